"""Deadwood: what the cards outside a hand's melds count, arranged to count least. It is exact."""

from typing import NamedTuple

from rummy_env.engine.actions import (
    LAYOFF_HIGH,
    LAYOFF_LOW,
    LAYOFF_SET,
    MELD_SET,
    RUN_ACTIONS,
    SET_SHAPES,
)
from rummy_env.engine.bits import (
    ACES,
    LANE,
    RANKS,
    SUITS,
    fold_aces,
    lowest_card,
    run_starts,
    set_ranks,
    with_high_aces,
)
from rummy_env.engine.instructions import trailing_zeros
from rummy_env.engine.jit import inner
from rummy_env.engine.melds import TableMelds, fits_high, fits_low, fits_set, run_cover
from rummy_env.engine.scoring import hand_points, highest_points

NO_LAY_DOWN = -1
BARRED = 1 << 20  # in place of the deadwood after a discard that is not allowed


class Arrangement(NamedTuple):
    """One way to share a hand out. Any card that is in none of the bitboards joins a set."""

    deadwood: int
    sets: int
    """The cards in new sets."""
    runs: int
    """The places in new runs, or on the ends of the table's."""
    unmelded: int


@inner
def arrange(hand: int, table: TableMelds, ace_points: int) -> Arrangement:
    """The melds, and the lay-offs on `table`, that leave the least deadwood."""
    return _search(hand, table, ace_points, 0)


@inner
def deadwood_without(hand: int, table: TableMelds, ace_points: int, barred: int, card: int) -> int:
    """The least deadwood after discarding `card`, which is a bitboard.

    `barred` is the card just taken from the pile, if the rules forbid discarding that. It may
    still go when it is the only card left, which is when it leaves no deadwood.
    """
    deadwood = arrange(hand ^ card, table, ace_points).deadwood
    return BARRED if deadwood and card == barred else deadwood


@inner
def deadwood_after_discard(hand: int, table: TableMelds, ace_points: int, barred: int) -> int:
    """The least deadwood that a hand which has drawn can end its turn with."""
    best = _search(hand, table, ace_points, ~barred)
    if (best.unmelded & ~barred) or (best.deadwood == 0 and not table.must_discard):
        return best.deadwood
    # The discard has to come out of a meld, which the search does not consider.
    least, remaining = BARRED, hand
    while remaining and least:
        card = remaining & -remaining
        remaining ^= card
        least = min(least, deadwood_without(hand, table, ace_points, barred, card))
    return least


@inner
def can_knock(hand: int, table: TableMelds, ace_points: int, barred: int, limit: int) -> bool:
    """Whether a hand that has drawn can end its turn with no more deadwood than `limit`."""
    # Most hands fail by the cards that are in no meld at all, and need no search.
    in_runs = fold_aces(run_cover(with_high_aces(hand, table.ace_high), table))
    isolated = hand & ~(in_runs | set_ranks(hand) | fits_set(table))
    if hand_points(isolated, ace_points) - highest_points(isolated, ace_points) > limit:
        return False
    return deadwood_after_discard(hand, table, ace_points, barred) <= limit


@inner
def _search(hand: int, table: TableMelds, ace_points: int, discardable: int) -> Arrangement:
    """The best arrangement, when the highest unmelded card among `discardable` counts nothing.

    Few cards need a choice: those that both a set and a run want, and an ace that is wanted at
    both ends of its suit. Every way of deciding those is tried.
    """
    places = with_high_aces(hand, table.ace_high)
    cover = run_cover(places, table)
    contested, torn = set_ranks(hand) & fold_aces(cover), cover & (cover >> RANKS) & ACES
    choices = contested | (torn << RANKS)  # a bit at a high ace's place plays the ace there
    best, chosen = Arrangement(BARRED, 0, 0, 0), choices
    while True:
        sets = hand & ~chosen & set_ranks(hand & ~chosen)
        high = (chosen >> RANKS) & ACES
        unused = with_high_aces(sets, 1) | high | ((torn ^ high) << RANKS)
        runs = run_cover(places & ~unused, table)
        unmelded = hand & ~(sets | fold_aces(runs) | fits_set(table))
        deadwood = hand_points(unmelded, ace_points)
        if discardable:
            is_last = not (unmelded & (unmelded - 1))  # the last card may always be discarded
            deadwood -= highest_points(unmelded if is_last else unmelded & discardable, ace_points)
        if deadwood < best.deadwood:
            best = Arrangement(deadwood, sets, runs, unmelded)
        if not chosen:
            return best
        chosen = (chosen - 1) & choices  # the next smaller subset


@inner
def next_lay_down(hand: int, arrangement: Arrangement, table: TableMelds) -> int:
    """The next action that lays an arrangement down, melds first, or NO_LAY_DOWN when it is done.

    `hand` is what is left of the hand that was arranged.
    """
    if hand & arrangement.sets:
        rank = trailing_zeros(hand & arrangement.sets) % LANE
        missing = (ACES << rank) & ~arrangement.sets
        return (
            MELD_SET + SET_SHAPES * rank + (trailing_zeros(missing) // LANE if missing else SUITS)
        )
    places = arrangement.runs & with_high_aces(hand, table.ace_high)
    if run_starts(places):
        low = trailing_zeros(run_starts(places))
        return int(RUN_ACTIONS[trailing_zeros(~(places >> low)), low])
    if places & fits_high(table):
        return LAYOFF_HIGH + lowest_card(fold_aces(places & fits_high(table)))
    if places & fits_low(table):
        return LAYOFF_LOW + lowest_card(places & fits_low(table))
    if hand & ~arrangement.unmelded:
        return LAYOFF_SET + lowest_card(hand & ~arrangement.unmelded)
    return NO_LAY_DOWN
