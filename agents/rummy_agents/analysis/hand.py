"""Exact hand analysis.

A hand's *loose* cards are those left by the melds and lay-offs that leave the fewest. Their
number is unique though the arrangement may not be, so everything here is defined by the number.
It is exact under every rule: where a seat must meld first, an arrangement needs a meld of its own.
"""

from typing import NamedTuple

from rummy_env.engine.actions import PLACES
from rummy_env.engine.bits import (
    ACES,
    LANE,
    ONE_SUIT,
    RANKS,
    SUITS,
    fold_aces,
    run_starts,
    same_ranks,
    set_ranks,
    with_high_aces,
)
from rummy_env.engine.instructions import popcount
from rummy_env.engine.jit import inner
from rummy_env.engine.melds import (
    TableMelds,
    after_laying,
    fits_high,
    fits_low,
    fits_set,
    run_cover,
)


class Outlook(NamedTuple):
    """What one more card would do for a hand. A card's gain is how many it stops being loose."""

    loose: int
    total_gain: int
    helpful: int  # cards that gain one or more
    melding: int  # cards that gain three or more, as completing a meld does
    nearing: int  # cards that leave at most two loose
    winning: int  # cards that go out


@inner
def _laid_without_new_sets(hand: int, table: TableMelds) -> int:
    on_sets = hand & fits_set(table)
    places = with_high_aces(hand, table.ace_high)
    cover = run_cover(places, table)
    laid = fold_aces(cover) | on_sets
    torn = cover & cover >> RANKS & ACES  # aces wanted at both ends of their suit
    if not torn:
        return int(popcount(laid))
    low = run_cover(places ^ torn << RANKS, table)
    high = run_cover(places ^ torn, table)
    count = 0
    for suit in range(SUITS):
        lane = ONE_SUIT << LANE * suit
        count += max(
            popcount((fold_aces(low) | on_sets) & lane),
            popcount((fold_aces(high) | on_sets) & lane),
        )
    return count


@inner
def loose_count(hand: int, table: TableMelds) -> int:
    """The fewest cards that melds and lay-offs can leave."""
    contested = hand & set_ranks(hand)
    if contested:
        contested &= fold_aces(run_cover(with_high_aces(hand, table.ace_high), table))
    # Only a card wanted by both a set and a run needs a choice: try each way of sharing those.
    most, for_runs = 0, contested
    while True:
        in_sets = hand & ~for_runs & set_ranks(hand & ~for_runs)
        rest = hand & ~in_sets
        if not table.locked or in_sets or run_starts(with_high_aces(rest, table.ace_high)):
            most = max(most, popcount(in_sets) + _laid_without_new_sets(rest, table))
        if not for_runs:
            return int(popcount(hand) - most)
        for_runs = for_runs - 1 & contested  # the next smaller subset


@inner
def loose_after_draw(hand: int, table: TableMelds) -> int:
    """The same for a hand that has yet to discard, which may have to keep a card back for that.

    The hand can go out if this is at most one.
    """
    loose = loose_count(hand, table)
    if loose or not table.must_discard:
        return loose
    loose, remaining = popcount(hand), hand
    while remaining and loose > 1:
        loose = min(loose, 1 + loose_count(hand ^ remaining & -remaining, table))
        remaining &= remaining - 1
    return loose


@inner
def run_completers(places: int) -> int:
    """The places that would make a run of three with two of these."""
    return places >> 1 & (places >> 2 | places << 1) | places << 1 & places << 2


@inner
def completers(cards: int, ace_high: int) -> int:
    """The cards that would make a meld with two of these."""
    clubs, diamonds, hearts, spades = cards, cards >> LANE, cards >> 2 * LANE, cards >> 3 * LANE
    pairs = (clubs | diamonds) & (hearts | spades) | clubs & diamonds | hearts & spades
    places = run_completers(with_high_aces(cards, ace_high))
    places &= with_high_aces(ONE_SUIT * ACES, ace_high)
    return (same_ranks(pairs & ONE_SUIT) | fold_aces(places)) & ~cards


@inner
def _connecting(hand: int, table: TableMelds) -> int:
    """Every card that might be laid down with this hand. No other can gain anything."""
    places = with_high_aces(hand, table.ace_high)
    above, under = fits_high(table), fits_low(table)
    chained = above | under | (above & places) << 1 | (under & places) >> 1
    return completers(hand, table.ace_high) | fits_set(table) | fold_aces(chained)


@inner
def outlook(hand: int, table: TableMelds, candidates: int) -> Outlook:
    """Try each of `candidates` as the next card of a hand that has discarded."""
    loose = loose_count(hand, table)
    total = helpful = melding = 0
    nearing = candidates if loose <= 1 else 0
    winning = candidates if loose == 0 else 0
    remaining = candidates & _connecting(hand, table)
    while remaining:
        card = remaining & -remaining
        remaining ^= card
        after = loose_after_draw(hand | card, table)
        gain = loose + 1 - after
        total += gain
        helpful |= card * (gain >= 1)
        melding |= card * (gain >= 3)
        nearing |= card * (after <= 2)
        winning |= card * (after <= 1)
    return Outlook(loose, total, helpful, melding, nearing, winning)


@inner
def loose_cards(hand: int, table: TableMelds, loose: int) -> int:
    """The cards that some best arrangement leaves loose, given their number."""
    cards, remaining = 0, hand
    while remaining:
        card = remaining & -remaining
        remaining ^= card
        cards |= card * (loose_count(hand ^ card, table) < loose)
    return cards


@inner
def is_tidy(hand: int, table: TableMelds, loose: int, action: int) -> bool:
    """Whether a legal meld or lay-off is part of a best arrangement."""
    rest = hand & ~fold_aces(PLACES[action])
    return loose_after_draw(rest, after_laying(table, action)) == loose
