"""Why a move is refused. Python, JavaScript and C all tell the cause from this table."""

from collections import namedtuple
from collections.abc import Collection
from typing import Any, NamedTuple, Protocol, cast

import numpy as np

from rummy_env.engine.actions import (
    DISCARD,
    PLACES,
    is_discard,
    is_draw,
    is_layoff_high,
    is_layoff_low,
    is_meld,
)
from rummy_env.engine.bits import fold_aces, with_high_aces
from rummy_env.engine.deadwood import BARRED, deadwood_after_discard, deadwood_without
from rummy_env.engine.instructions import popcount
from rummy_env.engine.jit import inner
from rummy_env.engine.knock import barred_card, shows_a_meld
from rummy_env.engine.melds import TableMelds, after_laying, fits_high, fits_low, fits_set, table_of
from rummy_env.engine.offer import offer_is_open
from rummy_env.engine.rule_fields import KNOCK
from rummy_env.engine.scoring import hand_points
from rummy_env.engine.state import DRAW, OVER, State

# C programs see these as numbers, from 1. Add new ones at the end.
REASONS = {
    "game_over": "the game is over",
    "all_declined": "everyone has declined that card, so this draw is from the stock",
    "draw_first": "a turn begins with a draw, from the stock or the discard pile",
    "already_drawn": "a card has already been drawn this turn",
    "card_not_held": "{cards} is not in the hand",
    "cards_not_held": "{cards} are not in the hand",
    "just_taken": "it was just taken from the discard pile",
    "over_the_limit": "that leaves {number} deadwood, and a knock needs {limit} or less",
    "not_gin": "that leaves {number} deadwood, and gin needs none",
    "must_discard": "a hand's last card must be discarded under these rules",
    "meld_first": "under these rules a player must make a meld before laying off",
    "aces_low": "aces are low under these rules",
    "no_set": "no set of its rank is on the table",
    "no_run_below": "no run on the table ends just below it",
    "no_run_above": "no run on the table starts just above it",
    "no_offer": "these rules have no first offer to decline",
    "offer_closed": "only the first upcard may be declined, and only once",
    "no_knocking": "these rules have no knocking: a round ends when a hand is empty",
    "no_meld_shown": "a knock shows at least one meld",
}


class Numbered(Protocol):
    def __getattr__(self, name: str) -> int: ...


def numbered(names: Collection[str], first: int) -> Numbered:
    """Each name's number as an attribute, which compiled code can read."""
    kind: Any = namedtuple("Numbered", names)  # type: ignore[misc]
    return cast(Numbered, kind(*range(first, first + len(names))))


WHY = numbered(REASONS, first=1)
ALLOWED = 0


class Ruling(NamedTuple):
    """ALLOWED or one of WHY, and what fills the gaps in its sentence."""

    reason: int
    cards: int
    """A bitboard, with a high ace at bit 13."""
    number: int
    limit: int


@inner
def ruling_of(reason: int, cards: int = 0, number: int = 0, limit: int = 0) -> Ruling:
    """Compiled code has no defaults for a named tuple, and needs all rulings to be of one type."""
    return Ruling(reason, int(np.int64(cards)), int(np.int64(number)), int(np.int64(limit)))


@inner
def why_refused(game: State, action: int) -> Ruling:
    """The cause, for an action that `is_legal` has refused."""
    ruling = _judge_time_and_cards(game, action)
    if ruling.reason:
        return ruling
    hand, table = game.hands[game.to_move], table_of(game, game.to_move)
    cards = fold_aces(int(PLACES[action]))
    if is_discard(action):
        if cards == barred_card(game):
            return ruling_of(WHY.just_taken)
        return over_limit(hand_points(hand ^ cards, game.ace_points), game.knock_limit)
    if game.must_discard and cards == hand:
        return ruling_of(WHY.must_discard)
    if table.locked and not is_meld(action):
        return ruling_of(WHY.meld_first)
    if not game.ace_high and cards != PLACES[action]:
        return ruling_of(WHY.aces_low)
    if not is_meld(action):
        fitting, reason = _places_for(table, action)
        if not (fitting & PLACES[action]):
            return ruling_of(reason)
    # The move is sound in itself, so it must be that it leads to no knock.
    after = after_laying(table, action)
    deadwood = deadwood_after_discard(hand ^ cards, after, game.ace_points, barred_card(game))
    return over_limit(deadwood, game.knock_limit)


@inner
def judge_pass(game: State) -> Ruling:
    if game.phase == OVER:
        return ruling_of(WHY.game_over)
    if not game.first_offer:
        return ruling_of(WHY.no_offer)
    return ruling_of(ALLOWED if offer_is_open(game) else WHY.offer_closed)


@inner
def judge_knock(game: State, card: int, as_gin: bool) -> Ruling:
    """On the mover's whole knock with this discard. One that is allowed has its deadwood."""
    if game.going_out != KNOCK:
        return ruling_of(WHY.no_knocking)
    ruling = _judge_time_and_cards(game, DISCARD + card)
    if ruling.reason:
        return ruling
    hand, table = game.hands[game.to_move], table_of(game, game.to_move)
    discard, limit = int(PLACES[DISCARD + card]), 0 if as_gin else game.knock_limit
    return judge_knocking_hand(hand, table, game.ace_points, barred_card(game), discard, limit)


@inner
def judge_knocking_hand(
    hand: int, table: TableMelds, ace_points: int, barred: int, discard: int, limit: int
) -> Ruling:
    """The same for any hand that has drawn. `barred` and `discard` are bitboards."""
    deadwood = deadwood_without(hand, table, ace_points, barred, discard)
    if deadwood == BARRED:
        return ruling_of(WHY.just_taken)
    if deadwood > limit:
        return over_limit(deadwood, limit)
    if not shows_a_meld(hand ^ discard, table, ace_points):
        return ruling_of(WHY.no_meld_shown)
    return ruling_of(ALLOWED, 0, deadwood)


@inner
def over_limit(deadwood: int, limit: int) -> Ruling:
    return ruling_of(WHY.over_the_limit if limit else WHY.not_gin, 0, deadwood, limit)


@inner
def _judge_time_and_cards(game: State, action: int) -> Ruling:
    """A draw comes here only once it has been refused."""
    if game.phase == OVER:
        return ruling_of(WHY.game_over)
    if game.phase == DRAW:
        return ruling_of(WHY.all_declined if is_draw(action) else WHY.draw_first)
    if is_draw(action):
        return ruling_of(WHY.already_drawn)
    missing = int(PLACES[action]) & ~with_high_aces(game.hands[game.to_move], 1)
    if missing:
        return ruling_of(
            WHY.card_not_held if popcount(missing) == 1 else WHY.cards_not_held, missing
        )
    return ruling_of(ALLOWED)


@inner
def _places_for(table: TableMelds, layoff: int) -> tuple[int, int]:
    """Where a lay-off of this kind fits, and the reason if it is not there."""
    if is_layoff_high(layoff):
        return fits_high(table), WHY.no_run_below
    if is_layoff_low(layoff):
        return fits_low(table), WHY.no_run_above
    return fits_set(table), WHY.no_set
