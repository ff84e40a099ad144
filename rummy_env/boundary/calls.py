"""From `pass`, `knock 5C` and `gin 5C` to the actions that they stand for in a position."""

from collections.abc import Sequence

from rummy_env.boundary.knocks import as_attributes, knock_actions, whole_knocks_in
from rummy_env.boundary.refusals import error_for
from rummy_env.engine.actions import DRAW_STOCK, is_lay_down
from rummy_env.engine.melds import table_of
from rummy_env.engine.offer import offer_is_open
from rummy_env.engine.refusals import ALLOWED, judge_knock, judge_pass
from rummy_env.engine.rule_fields import KNOCK
from rummy_env.engine.state import State
from rummy_env.notation.cards import card_id
from rummy_env.notation.knocks import GIN, PASS, Call
from rummy_env.notation.moves import ACTION_NAMES


def called_actions(state: State, call: Call) -> list[int]:
    """The call's actions, all of them legal in turn, or else an error with the cause."""
    game = as_attributes(state)
    if call.verb == PASS:
        verdict = judge_pass(game)
    else:
        verdict = judge_knock(game, card_id(call.discard), call.verb == GIN)
    if verdict.reason != ALLOWED:
        raise error_for(call, verdict)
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
