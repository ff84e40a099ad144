"""Exact analysis of a hand under knocking, where deadwood counts and not the number of cards."""

from typing import NamedTuple

from rummy_agents.analysis.hand import completers
from rummy_agents.analysis.info_state import NO_MOVE, InfoState, v1_entry
from rummy_env._support.arrays import Array, Row
from rummy_env.engine import layout as at
from rummy_env.engine.actions import DISCARD
from rummy_env.engine.bits import lowest_card, read_plane
from rummy_env.engine.deadwood import (
    BARRED,
    NO_LAY_DOWN,
    Arrangement,
    arrange,
    deadwood_after_discard,
    deadwood_without,
    next_lay_down,
)
from rummy_env.engine.jit import inner
from rummy_env.engine.melds import TableMelds, fits_anywhere
from rummy_env.engine.rule_fields import KNOCK
from rummy_env.engine.scoring import hand_points


class Prospect(NamedTuple):
    """What one more draw, and the best discard after it, would do for a hand's deadwood."""

    deadwood: int
    total_saved: int  # by all the cards that were tried, together
    knocking: int  # cards that allow a knock
    ginning: int  # cards that leave no deadwood


class BestDiscards(NamedTuple):
    deadwood: int
    cards: int  # every discard that leaves that little


def any_knocking(observations: Array) -> bool:
    """Whether an observation, or any in a batch, is of a game with knocking."""
    going_out = observations[..., at.LAYOUTS[-1]["going_out"].slice]  # empty in rummy-v0
    return bool((going_out == KNOCK).any())


@inner
def plays_knocking(row: Row) -> bool:
    return v1_entry(row, at.RULE.going_out) == KNOCK


@inner
def barred_in(row: Row, position: InfoState) -> int:
    """The card that may not be discarded: the one taken from the pile, or about to be."""
    if row[at.REDISCARD]:
        return 0
    return position.top if position.drawing else read_plane(row, at.TAKEN)


@inner
def prospect(hand: int, table: TableMelds, ace_points: int, limit: int, draws: int) -> Prospect:
    """Try each of `draws` as the next card of a hand that has discarded."""
    deadwood = arrange(hand, table, ace_points).deadwood
    # A card that melds with nothing can only take the place of the hand's worst.
    without_worst = deadwood_after_discard(hand, table, ace_points, 0)
    melding = completers(hand, table.ace_high)
    saved = knocking = ginning = 0
    while draws:
        card = draws & -draws
        draws ^= card
        if card & melding:
            after = deadwood_after_discard(hand | card, table, ace_points, 0)
        else:
            after = min(deadwood, without_worst + hand_points(card, ace_points))
        saved += deadwood - after
        if after <= limit:
            knocking |= card
        if not after:
            ginning |= card
    return Prospect(deadwood, saved, knocking, ginning)


@inner
def best_discards(
    hand: int, table: TableMelds, ace_points: int, barred: int, allowed: int
) -> BestDiscards:
    """Of the `allowed` cards of a hand that has drawn, those that leave the least deadwood."""
    least, cards = BARRED, 0
    while allowed:
        card = allowed & -allowed
        allowed ^= card
        deadwood = deadwood_without(hand, table, ace_points, barred, card)
        if deadwood < least:
            least, cards = deadwood, card
        elif deadwood == least and deadwood != BARRED:
            cards |= card
    return BestDiscards(least, cards)


@inner
def knock_step(position: InfoState, discard: int) -> int:
    """The next action of the knock that discards this card and leaves the least deadwood.

    It is NO_MOVE if the knock would show no meld.
    """
    hand, table = position.hand, position.table
    if table.must_discard or arrange(hand, table, position.ace_points).deadwood:
        hand ^= discard
    action = next_lay_down(hand, arrange(hand, table, position.ace_points), table)
    if action != NO_LAY_DOWN:
        return action
    return DISCARD + lowest_card(discard) if position.melded else NO_MOVE


@inner
def best_knock(position: InfoState, barred: int) -> BestDiscards:
    """The least deadwood that the mover can end this turn with, counting the top discard as taken
    if it has yet to draw, and the discards that come nearest to it.
    """
    cards = position.hand | position.top if position.drawing else position.hand
    table, ace_points = position.table, position.ace_points
    best = best_discards(cards, table, ace_points, barred, cards)
    if not table.must_discard and not arrange(cards, table, ace_points).deadwood:
        return BestDiscards(0, best.cards)
    return best


@inner
def unmelded_cards(hand: int, table: TableMelds, ace_points: int) -> int:
    """The cards whose loss would lower a hand's deadwood."""
    deadwood, cards, remaining = arrange(hand, table, ace_points).deadwood, 0, hand
    while remaining:
        card = remaining & -remaining
        remaining ^= card
        if arrange(hand ^ card, table, ace_points).deadwood < deadwood:
            cards |= card
    return cards


@inner
def table_of_melds(melds: Arrangement, ace_high: int) -> TableMelds:
    """The table once these melds are on it."""
    lows, highs = melds.runs & ~(melds.runs << 1), melds.runs & ~(melds.runs >> 1)
    return TableMelds(melds.sets, lows, highs, ace_high, 0, 0)


@inner
def layoffs_on(melds: Arrangement, ace_high: int) -> int:
    return fits_anywhere(table_of_melds(melds, ace_high))
