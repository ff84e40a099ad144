"""Bitboards as tensors, for the steps that the engine does with loops or machine instructions.

Its straight-line functions, such as `fold_aces` and `run_starts`, work on tensors as they are.
"""

from typing import Any, TypeAlias

import numpy as np

from rummy_agents.graph.tensor import Tensor, apply, lookup
from rummy_env.engine.bits import CARD_BITS, CARDS, LANE, RANKS, SUITS
from rummy_env.engine.melds import TableMelds
from rummy_env.engine.scoring import card_points
from rummy_env.engine.state import MAX_HAND

Board: TypeAlias = Any  # an int64 tensor, which the engine's functions take in place of an int

CARD_POINTS = np.array([card_points(card) for card in range(CARDS)], np.float32)

_PLACES_IN_A_SUIT = RANKS + 1
_BIT_COUNTS = np.bitwise_count(np.arange(1 << _PLACES_IN_A_SUIT)).astype(np.float32)


def flags_of(cards: Board) -> Tensor:
    """[..., card]: whether each card is on the board."""
    flags: Tensor = cards[..., None] & CARD_BITS != 0
    return flags


def board_of(flags: Tensor) -> Board:
    """The reverse of `flags_of`."""
    return (flags @ CARD_BITS[:, None])[..., 0]


def suit_counts(places: Board) -> Tensor:
    """[..., suit]: how many bits are set in each lane."""
    return lookup(_BIT_COUNTS, places[..., None] >> LANE * np.arange(SUITS) & len(_BIT_COUNTS) - 1)


def popcount(places: Board) -> Tensor:
    return suit_counts(places).sum(-1)


def hand_points(cards: Board) -> Tensor:
    return (flags_of(cards) * CARD_POINTS).sum(-1)


def one_by_one(cards: Board) -> tuple[Board, Tensor]:
    """From [batch, 1] to [batch, token]: each card's bit and number, in order, and then zeros."""
    flags = flags_of(cards)
    place = apply("CumSum", flags * 1.0, cards.graph.constant(-1)) * flags
    is_nth = place == np.arange(1, MAX_HAND + 1)[:, None]
    return board_of(is_nth), (is_nth @ np.arange(CARDS)[:, None])[..., 0]


def together(cards: Board) -> Board:
    """The reverse of `one_by_one`: from [batch, token] to one board of [batch, 1]."""
    return cards @ np.ones((MAX_HAND, 1), np.int64)


def widened(table: TableMelds) -> TableMelds:
    """The table with one more axis, to go with many hands in place of one."""
    fields: list[Board] = [each[..., None] if isinstance(each, Tensor) else each for each in table]
    return TableMelds(*fields)
