"""Bots to exploit."""

import numpy as np

from rummy_agents import load
from rummy_env import observation_from_view, split_observation
from rummy_env.engine.layout import WIDE_BASE


class Rattled:
    """`holder`, but it plays at random if the other seat takes the upcard on its first turn.

    No sound player would take a useless card, so only one who has studied this bot gains by it.
    """

    def __init__(self, seed):
        self._calm, self._rattled = load("holder", seed), load("random", seed)

    def act(self, observation):
        return int(self.act_batch({key: row[None] for key, row in observation.items()})[0])

    def act_batch(self, observations):
        seen = split_observation(observations["observation"])
        turn = seen["turn"].astype(int) @ [WIDE_BASE, 1]
        # A card's entry is 1 + the turns since it was passed over, in turn 1 or 2 for a first turn.
        ages = seen["passed"][:, 1]
        passed_first = ((ages > 0) & (ages >= turn[:, None] - 1)).any(1)
        moves = (bot.act_batch(observations) for bot in (self._rattled, self._calm))
        return np.where((turn > 2) & ~passed_first, *moves)


class Reader:
    """Knocks when it can, and checks that its views follow the game that it is in."""

    def __init__(self, seed):
        self._guide = load("guide", seed)

    def choose(self, view):
        assert view.turn == 1 or view.history
        return next(iter(view.knocks), None) or self._guide.act(observation_from_view(view))


class Chatty:
    def __init__(self, seed):
        self._guide = load("guide", seed)

    def act(self, observation):
        print("hmm")
        return self._guide.act(observation)
