"""From `pass`, `knock 5C` and `gin 5C` to the actions that they stand for in a position."""

from collections.abc import Sequence

from rummy_env.boundary.knocks import as_attributes, knock_actions, shows_a_meld, whole_knocks_in
from rummy_env.boundary.refusals import JUST_TAKEN, basic_reason, too_much_deadwood
from rummy_env.engine.actions import DRAW_STOCK, is_lay_down
from rummy_env.engine.deadwood import BARRED, deadwood_without
from rummy_env.engine.knock import barred_card
from rummy_env.engine.melds import table_of
from rummy_env.engine.offer import offer_is_open
from rummy_env.engine.rule_fields import KNOCK
from rummy_env.engine.state import OVER, State
from rummy_env.errors import IllegalMoveError
from rummy_env.notation.cards import bitboard
from rummy_env.notation.knocks import GIN, PASS, Call
from rummy_env.notation.moves import ACTION_NAMES, Move


def called_actions(state: State, call: Call) -> list[int]:
    """The call's actions, all of them legal in turn, or else an error with the cause."""
    game = as_attributes(state)
    if reason := _bar_to_passing(game) if call.verb == PASS else _bar_to_knocking(game, call):
        raise IllegalMoveError(f"cannot {call}: {reason}")
    if call.verb == PASS:
        return [DRAW_STOCK]
    hand, table = game.hands[game.to_move], table_of(game, game.to_move)
    return knock_actions(hand, table, game.ace_points, call.discard)


def in_words(state: State, actions: Sequence[int], step: int) -> tuple[str, int]:
    """The move that begins with `actions[step]` as people write it, and how many actions it is.

    A knock is one move only if `called_actions` gives back those very actions.
    """
    action = actions[step]
    if action == DRAW_STOCK and state["turn"] == 1 and offer_is_open(as_attributes(state)):
        return PASS, 1
    if is_lay_down(action) and state["going_out"] == KNOCK and not (state["sets"] | state["runs"]):
        for call in whole_knocks_in(state):
            called = called_actions(state, call)
            if called == list(actions[step : step + len(called)]):
                return str(call), len(called)
    return ACTION_NAMES[action], 1


def _bar_to_passing(game: State) -> str | None:
    if game.phase == OVER:
        return "the game is over"
    if not game.first_offer:
        return "these rules have no first offer to decline"
    return None if offer_is_open(game) else "only the first upcard may be declined, and only once"


def _bar_to_knocking(game: State, call: Call) -> str | None:
    if game.going_out != KNOCK:
        return "these rules have no knocking: a round ends when a hand is empty"
    if reason := basic_reason(game, Move("discard", (call.discard,))):
        return reason
    hand, table = game.hands[game.to_move], table_of(game, game.to_move)
    card = bitboard([call.discard])
    deadwood = deadwood_without(hand, table, game.ace_points, barred_card(game), card)
    if deadwood == BARRED:
        return JUST_TAKEN
    if deadwood > (limit := 0 if call.verb == GIN else game.knock_limit):
        return too_much_deadwood(deadwood, limit)
    if not shows_a_meld(hand ^ card, table, game.ace_points):
        return "a knock shows at least one meld"
    return None
