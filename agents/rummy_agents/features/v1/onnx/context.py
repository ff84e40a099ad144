"""The features of a position as a whole, as in `rummy_agents.kernels.features`."""

import numpy as np

from rummy_agents.graph.boards import hand_points, popcount
from rummy_agents.graph.info_state import TensorInfoState
from rummy_agents.graph.tensor import Tensor, apply, concatenate, maximum, minimum
from rummy_env.engine import layout as at
from rummy_env.engine.bits import CARDS
from rummy_env.engine.melds import fits_anywhere
from rummy_env.engine.state import MAX_PLAYERS


def context(position: TensorInfoState) -> Tensor:
    """[batch, CONTEXT_SIZE]"""
    players, turns, stock = position.num_players, position.own_turns, position.entry(at.STOCK_SIZE)
    features = [
        _prior(position),
        position.drawing,
        players == 2,
        players == 4,
        position.wide(at.TARGET_SCORE) > 0,
        position.entry(at.ACE_HIGH) != 0,
        position.entry(at.REDISCARD) != 0,
        stock / 16,
        stock <= 2 * players,
        minimum(turns, [4, 12, 32]) / [4, 8, 16],
        position.plane(at.RESHUFFLED) != 0,
        popcount(position.melded) / 8,
        popcount(fits_anywhere(position.table) & position.unseen) / 3,
        popcount(position.unseen) / 24,
        position.loose_count / 4,
        hand_points(position.loose) / 25,
        hand_points(position.hand) / 40,
        minimum(position.loose_count, 9) == np.arange(1, 10),
    ]
    for place in range(MAX_PLAYERS):
        size, needed = position.entry(at.HAND_SIZES + place), _points_needed(position, place)
        features += [
            size / 6,
            (size > 0) & (size <= 3),
            popcount(position.plane(at.SHOWN + CARDS * place)) / 2,
            minimum(needed, 200) / 50,
            apply("Exp", -needed / 25) * (needed > 0),
        ]
    return concatenate(features)


def _points_needed(position: TensorInfoState, place: int) -> Tensor:
    short = position.wide(at.TARGET_SCORE) - position.wide(at.SCORES + 2 * place)
    return maximum(short, 0) * (position.num_players > place)


def _prior(position: TensorInfoState) -> Tensor:
    """The log-odds of winning that the scores alone suggest: see `kernels.standing`."""
    needed = concatenate([_points_needed(position, place) for place in range(MAX_PLAYERS)])
    rounds_needed = minimum(needed / (15 * position.num_players - 5), 100)
    log_strength = -1.75 * apply("Sqrt", 0.75 + rounds_needed)
    strength = apply("Exp", log_strength) * (position.num_players > np.arange(MAX_PLAYERS))
    # A clamp, since optimisers drop the addition of a constant this small.
    others = maximum(strength[:, 1:].sum(1, keepdims=True), 1e-30)
    return log_strength[:, :1] - apply("Log", others)
