"""The action table. Its numbers are public and never change within an environment version."""

from typing import Any

import numpy as np

from rummy_env.engine.bits import CARDS, LANE, RANKS, SUITS
from rummy_env.engine.jit import inner
from rummy_env.engine.state import MAX_HAND

SHORTEST_RUN = 3
SET_SHAPES = SUITS + 1  # a set leaves out one suit, or none

DRAW_STOCK = 0
DRAW_DISCARD = 1
DISCARD = 2  # this block and the next three are indexed by card
LAYOFF_SET = DISCARD + CARDS
LAYOFF_HIGH = LAYOFF_SET + CARDS
LAYOFF_LOW = LAYOFF_HIGH + CARDS
MELD_SET = LAYOFF_LOW + CARDS  # by rank, then by the suit left out
MELD_RUN = MELD_SET + RANKS * SET_SHAPES  # by length, then suit, then lowest rank

_SETS = [
    sum(1 << LANE * suit + rank for suit in range(SUITS) if suit != left_out)
    for rank in range(RANKS)
    for left_out in range(SET_SHAPES)
]
_RUNS = [
    (length, LANE * suit + rank)
    for length in range(SHORTEST_RUN, MAX_HAND + 1)
    for suit in range(SUITS)
    for rank in range(RANKS + 2 - length)
]
NUM_ACTIONS = MELD_RUN + len(_RUNS)
"""How many actions there are, in every environment version."""

_SINGLES = [1 << LANE * suit + rank for suit in range(SUITS) for rank in range(RANKS)]
_ABOVE = [1 << LANE * suit + (rank or RANKS) for suit in range(SUITS) for rank in range(RANKS)]

# The bitboard that each action plays, with a high ace at bit 13.
PLACES = np.array(
    [0, 0, *_SINGLES, *_SINGLES, *_ABOVE, *_SINGLES, *_SETS]
    + [(1 << length) - 1 << start for length, start in _RUNS],
    np.int64,
)

# RUN_ACTIONS[length, bit of the lowest card]
RUN_ACTIONS = np.zeros((MAX_HAND + 1, SUITS * LANE), np.int16)
RUN_ACTIONS[tuple(np.transpose(_RUNS))] = np.arange(MELD_RUN, NUM_ACTIONS)


# The kinds of action. Each takes one action's number, or an array of them.


@inner
def is_draw(action: Any) -> Any:
    return action < DISCARD


@inner
def is_discard(action: Any) -> Any:
    return (action >= DISCARD) & (action < LAYOFF_SET)


@inner
def is_lay_down(action: Any) -> Any:
    """Whether it is a meld or a lay-off."""
    return action >= LAYOFF_SET


@inner
def is_meld(action: Any) -> Any:
    return action >= MELD_SET


@inner
def is_run_meld(action: Any) -> Any:
    return action >= MELD_RUN


@inner
def is_layoff_high(action: Any) -> Any:
    return (action >= LAYOFF_HIGH) & (action < LAYOFF_LOW)


@inner
def is_layoff_low(action: Any) -> Any:
    return (action >= LAYOFF_LOW) & (action < MELD_SET)
