"""Deadwood and whole knocks, in cards and actions. The engine's own functions work them out."""

import types
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from rummy_env._support.checks import about
from rummy_env.engine.actions import DISCARD, is_meld
from rummy_env.engine.bits import RANKS, bit
from rummy_env.engine.deadwood import arrange
from rummy_env.engine.knock import KNOCK_KINDS, defenders_hand, knock_outcome, list_lay_downs
from rummy_env.engine.knock import shows_a_meld as shows_a_meld
from rummy_env.engine.melds import TableMelds, table_of
from rummy_env.engine.refusals import ALLOWED, judge_knocking_hand
from rummy_env.engine.rule_fields import RuleFields
from rummy_env.engine.state import MAX_HAND, State
from rummy_env.errors import RummyError
from rummy_env.events import Cards, Knock
from rummy_env.notation.card_reading import read_cards
from rummy_env.notation.cards import bitboard, card_id, names_in
from rummy_env.notation.knocks import GIN, KNOCK, Call
from rummy_env.notation.moves import MOVES
from rummy_env.rules import Rules, RulesLike


@dataclass(frozen=True)
class Melding:
    """A hand, arranged to leave the least deadwood."""

    melds: tuple[Cards, ...]
    layoffs: Cards
    """The cards that go on melds already on the table, in an order in which they can."""
    unmelded: Cards
    deadwood: int
    """What the unmelded cards count."""


def best_melds(hand: str | Iterable[str], rules: RulesLike = "gin") -> Melding:
    """Arrange a hand into the melds that leave the least deadwood.

    Args:
        hand: Up to 11 cards, as a list or as text.
        rules: They say whether an ace may be high, and what it counts.
    """
    rules = Rules.load(rules)
    with about("hand"):
        cards = read_cards(hand)
    if twice := [card for card in cards if cards.count(card) > 1]:
        raise RummyError(f"the hand holds {twice[0]} twice")
    if len(cards) > MAX_HAND:
        raise RummyError(f"a hand has at most {MAX_HAND} cards, not {len(cards)}")
    return _melding(bitboard(cards), table_with((), rules), rules.ace_points)


def table_with(melds: Sequence[Cards], rules: Rules) -> TableMelds:
    """The engine's form of a view's melds."""
    sets = lows = highs = 0
    for meld in melds:
        first, last = card_id(meld[0]), card_id(meld[-1])
        if first % RANKS == last % RANKS:
            sets |= bitboard(meld)
        else:
            lows |= bit(first)
            highs |= bit(first) << len(meld) - 1
    return TableMelds(sets, lows, highs, int(rules.ace_high), 0, int(rules.must_discard))


def as_attributes(state: State) -> State:
    """A copy of a game's state that the engine's functions can read without being compiled."""
    return types.SimpleNamespace(**{name: state[name].tolist() for name in state.dtype.names})


def whole_knocks(hand: int, table: TableMelds, rules: RuleFields, taken: int) -> dict[Call, int]:
    """Each knock that a hand which has drawn can make, with its deadwood, the least first."""
    barred, knocks = 0 if rules.rediscard else taken, {}
    for name in names_in(hand):
        verdict = judge_knocking_hand(
            hand, table, rules.ace_points, barred, bitboard([name]), rules.knock_limit
        )
        if verdict.reason == ALLOWED:
            knocks[Call(KNOCK if verdict.number else GIN, name)] = verdict.number
    return dict(sorted(knocks.items(), key=lambda knock: knock[1]))


def whole_knocks_in(state: State) -> dict[Call, int]:
    """The same for the mover of a game, who has drawn."""
    game = as_attributes(state)
    return whole_knocks(game.hands[game.to_move], table_of(game, game.to_move), game, game.taken)


def knock_actions(hand: int, table: TableMelds, ace_points: int, discard: str) -> list[int]:
    """The actions of the knock that discards this card and leaves the least deadwood."""
    kept = hand ^ bitboard([discard])
    return [*_lay_downs(kept, table, ace_points), DISCARD + card_id(discard)]


def knock_result(state: State) -> Knock:
    """How the knock that has just ended a round was defended."""
    game = as_attributes(state)
    defence = _melding(*defenders_hand(game), game.ace_points)
    kind, scorer, bonus = knock_outcome(game)
    return Knock(KNOCK_KINDS[kind], scorer, bonus, defence.melds, defence.layoffs, defence.unmelded)


def _melding(hand: int, table: TableMelds, ace_points: int) -> Melding:
    best, actions = arrange(hand, table, ace_points), _lay_downs(hand, table, ace_points)
    melds = tuple(MOVES[action].cards for action in actions if is_meld(action))
    layoffs = tuple(MOVES[action].cards[0] for action in actions if not is_meld(action))
    return Melding(melds, layoffs, names_in(best.unmelded), best.deadwood)


def _lay_downs(hand: int, table: TableMelds, ace_points: int) -> list[int]:
    actions = np.empty(MAX_HAND, int)
    return list(map(int, actions[: list_lay_downs(hand, table, ace_points, actions)]))
