"""Rewards to train on, good and bad."""

import numpy as np

from rummy_env import action_id, split_observation

TAKE = action_id("draw discard")
not_a_function = 3


def taking(step):
    return step.to_mover(step.action == TAKE)


def taking_in_thousands(step):
    return 1024 * taking(step)


def court_cards_at_the_end(step):
    """Paid only as a game ends, and so to be learned only by looking ahead."""
    hands = split_observation(step.after["observation"])["hand"].reshape(-1, 4, 13)
    return step.to_mover(step.game_ended * hands[:, :, 10:].sum((1, 2)))


def by_row(step):
    return step.action


def nan_at_the_end(step):
    return step.to_mover(np.where(step.round_ended, np.nan, 0))
