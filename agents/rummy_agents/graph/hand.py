"""The exact hand analysis of `rummy_agents.analysis.hand`, with no loop or branch.

Eleven cards hold at most three ranks that can form a set, and each of those forms none or one of
five: 216 ways in all. What is left loose in a suit depends only on which of the three ranks it
gives to sets. So each suit is worked out for its eight choices, and a way is a sum of four.
"""

import itertools
from typing import NamedTuple

import numpy as np

from rummy_agents.graph.boards import (
    Board,
    board_of,
    flags_of,
    one_by_one,
    popcount,
    suit_counts,
    widened,
)
from rummy_agents.graph.tensor import INT, Tensor, apply, lookup, minimum, where
from rummy_env._support.arrays import Array
from rummy_env.engine.actions import NUM_ACTIONS, PLACES
from rummy_env.engine.bits import (
    ACES,
    CARD_BITS,
    ONE_SUIT,
    SUITS,
    fold_aces,
    run_starts,
    set_ranks,
    with_high_aces,
)
from rummy_env.engine.melds import TableMelds, after_laying, fits_set, run_cover
from rummy_env.engine.state import MAX_HAND

_MOST_SETS = MAX_HAND // 3
_CHOICES = np.arange(2**_MOST_SETS)  # bit n: the suit gives its card of the nth rank to a set
_IMPOSSIBLE = MAX_HAND + 1.0  # more loose cards than any real way leaves


def _ways() -> Array:
    """[choice and suit, way]: 1 for the choice that each suit makes in that way."""
    one_rank = [
        suits for suits in itertools.product((0, 1), repeat=SUITS) if sum(suits) in (0, 3, 4)
    ]
    gives = np.array(list(itertools.product(one_rank, repeat=_MOST_SETS)))  # [way, rank, suit]
    choices = (gives << np.arange(_MOST_SETS)[:, None]).sum(axis=1).T
    made: Array = np.equal.outer(_CHOICES, choices)
    return made.reshape(-1, len(gives)).astype(np.float32)


_WAYS = _ways()
_PLAYED = [fold_aces(places) for places in PLACES.tolist()]
# [field, action]: the bits of a table's sets, run lows and run highs that each move flips.
_FLIPS = np.transpose([after_laying(TableMelds(0, 0, 0, 0), a)[:3] for a in range(NUM_ACTIONS)])


class TensorOutlook(NamedTuple):
    """As the kernels' `Outlook`, but over the whole deck: mask the boards to choose candidates."""

    gains: Tensor
    """[..., card]"""
    helpful: Board
    melding: Board
    nearing: Board
    winning: Board

    def total_gain(self, candidates: Board) -> Tensor:
        return (self.gains * flags_of(candidates)).sum(-1)


def loose_count(hands: Board, table: TableMelds, axes: int = 2) -> Tensor:
    """The fewest cards that melds and lay-offs can leave, for hands of so many axes."""
    ranks, for_sets = set_ranks(hands) & ONE_SUIT, 0
    for nth in range(_MOST_SETS):
        lowest: Board = ranks & -ranks
        ranks ^= lowest
        for_sets |= lowest[..., None] * (ACES * (_CHOICES >> nth & 1))

    hands, table = hands[..., None], widened(table)
    rest = hands & ~for_sets
    # An ace serves at only one end of its suit, so each suit takes the better end.
    aces_on_top = with_high_aces(rest, table.ace_high) & ~ACES
    unmatched = rest & ~fits_set(table)
    low, high = (
        suit_counts(unmatched & ~fold_aces(run_cover(places, table)))
        for places in (rest, aces_on_top)
    )
    by_choice = minimum(low, high) + _IMPOSSIBLE * suit_counts(for_sets & ~hands)
    by_way = by_choice.reshape(*[0] * axes, len(_WAYS)) @ _WAYS
    if isinstance(table.locked, Tensor):  # rummy-v0's graph has no house rules
        own_melds = suit_counts(for_sets | run_starts(with_high_aces(rest, table.ace_high)))
        has_none = own_melds.reshape(*[0] * axes, len(_WAYS)) @ _WAYS == 0
        by_way = where(has_none & (table.locked != 0), popcount(hands), by_way)
    return by_way.min(-1)


def loose_after_draw(hands: Board, table: TableMelds, axes: int = 2) -> Tensor:
    """The same for hands that have yet to discard."""
    loose = loose_count(hands, table, axes)
    if not isinstance(table.must_discard, Tensor):
        return loose
    # Trying each discard of every hand would cost eleven times as much, so pick out the few hands
    # that need it. The first is always picked, since runtimes dislike empty tensors.
    needs_it = ((loose == 0) & (table.must_discard != 0)).reshape(-1)
    is_first = apply("CumSum", needs_it * 0.0 + 1, hands.graph.constant(0)) == 1
    places = apply("NonZero", needs_it | is_first, dtype=INT).reshape(-1)
    everywhere = loose.astype(INT) * 0

    def picked(values: Board) -> Board:
        return apply("Gather", (values + everywhere).reshape(-1), places)[..., None]

    cards, _ = one_by_one(picked(hands))
    rest = loose_count(picked(hands) ^ cards, TableMelds(*map(picked, table)))
    kept_back = 1 + where(cards != 0, rest, _IMPOSSIBLE).min(-1)
    flat = loose.reshape(-1)
    flat = where(needs_it, apply("ScatterElements", flat, places, kept_back), flat)
    return apply("Reshape", flat, apply("Shape", loose, dtype=INT))


def outlook(hands: Board, table: TableMelds, loose: Tensor) -> TensorOutlook:
    """Try every card as the next one of hands of [batch, token], given their loose counts."""
    after = loose_after_draw(hands[..., None] | CARD_BITS, widened(table), axes=3)
    gains = loose[..., None] + 1 - after
    return TensorOutlook(gains, *map(board_of, (gains >= 1, gains >= 3, after <= 2, after <= 1)))


def is_tidy(hand: Board, table: TableMelds, loose: Tensor, actions: Tensor) -> Tensor:
    """[batch, token, slot]: whether each legal meld or lay-off is part of a best arrangement."""
    before = widened(table)
    flipped: list[Board] = [lookup(flips, actions) for flips in _FLIPS]
    sets, lows, highs = (old ^ flips for old, flips in zip(before[:3], flipped, strict=True))
    rest = hand[..., None] & ~lookup(_PLAYED, actions)
    unlocked = before._replace(sets=sets, run_lows=lows, run_highs=highs, locked=before.locked * 0)
    after = loose_after_draw(rest, unlocked, axes=3)
    return after == loose[..., None]
