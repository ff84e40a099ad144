"""Saying why the engine refused a move."""

from rummy_env.boundary.states import hands_of
from rummy_env.engine.state import DRAW, OVER, State
from rummy_env.errors import IllegalMoveError
from rummy_env.notation.moves import MOVES, Move, action_number


def refusal(state: State, action: int) -> IllegalMoveError:
    """The error for an action that is not legal in `state`."""
    move = MOVES[action_number(action)]
    return IllegalMoveError(f"cannot {move}: {_reason(state, move)}")


def _reason(state: State, move: Move) -> str:
    if state["phase"] == OVER:
        return "the game is over"
    if state["phase"] == DRAW:
        return "a turn begins with a draw, from the stock or the discard pile"
    if move.verb == "draw":
        return "a card has already been drawn this turn"
    missing = [card for card in move.cards if card not in hands_of(state)[state["to_move"]]]
    if missing:
        return f"{' '.join(missing)} {'is' if len(missing) == 1 else 'are'} not in the hand"
    if move.verb == "discard":
        return "it was just taken from the discard pile"
    if state["must_discard"] and len(move.cards) == len(hands_of(state)[state["to_move"]]):
        return "a hand's last card must be discarded under these rules"
    if move.verb == "layoff" and state["meld_first"] and not state["has_melded"][state["to_move"]]:
        return "under these rules a player must make a meld before laying off"
    above_king = move.cards[-1].startswith("A") and move.place == "high"
    if move.verb == "meld" or (above_king and not state["ace_high"]):
        return "aces are low under these rules"
    if move.place == "set":
        return "no set of its rank is on the table"
    if move.place == "high":
        return "no run on the table ends just below it"
    return "no run on the table starts just above it"
