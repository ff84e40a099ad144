"""The features of a position as a whole, as in `rummy_agents.features.v1.context`."""

import numpy as np

from rummy_agents.features.v1.layout import MOST_LOOSE, Context, SeatContext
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
    whole = Context(
        prior=_prior(position),
        drawing=position.drawing,
        two_players=players == 2,
        four_players=players == 4,
        is_match=position.wide(at.TARGET_SCORE) > 0,
        ace_high=position.entry(at.ACE_HIGH) != 0,
        rediscard=position.entry(at.REDISCARD) != 0,
        stock_size=stock / 16,
        stock_is_low=stock <= 2 * players,
        turns_up_to_4=minimum(turns, 4) / 4,
        turns_up_to_12=minimum(turns, 12) / 8,
        turns_up_to_32=minimum(turns, 32) / 16,
        reshuffled=position.plane(at.RESHUFFLED) != 0,
        cards_on_table=popcount(position.melded) / 8,
        unseen_that_fit=popcount(fits_anywhere(position.table) & position.unseen) / 3,
        unseen=popcount(position.unseen) / 24,
        loose_count=position.loose_count / 4,
        loose_points=hand_points(position.loose) / 25,
        hand_points=hand_points(position.hand) / 40,
    )
    features = [*whole, minimum(position.loose_count, MOST_LOOSE) == np.arange(MOST_LOOSE) + 1]
    for place in range(MAX_PLAYERS):
        size, needed = position.entry(at.HAND_SIZES + place), _points_needed(position, place)
        features += SeatContext(
            hand_size=size / 6,
            nearly_out=(size > 0) & (size <= 3),
            shown=popcount(position.plane(at.SHOWN + CARDS * place)) / 2,
            points_needed=minimum(needed, 200) / 50,
            near_target=apply("Exp", -needed / 25) * (needed > 0),
        )
    return concatenate(features)


def _points_needed(position: TensorInfoState, place: int) -> Tensor:
    short = position.wide(at.TARGET_SCORE) - position.wide(at.SCORES + 2 * place)
    return maximum(short, 0) * (position.num_players > place)


def _prior(position: TensorInfoState) -> Tensor:
    """The log-odds of winning that the scores alone suggest: see `analysis.standing`."""
    needed = concatenate([_points_needed(position, place) for place in range(MAX_PLAYERS)])
    rounds_needed = minimum(needed / (15 * position.num_players - 5), 100)
    log_strength = -1.75 * apply("Sqrt", 0.75 + rounds_needed)
    strength = apply("Exp", log_strength) * (position.num_players > np.arange(MAX_PLAYERS))
    # A clamp, since optimisers drop the addition of a constant this small.
    others = maximum(strength[:, 1:].sum(1, keepdims=True), 1e-30)
    return log_strength[:, :1] - apply("Log", others)
