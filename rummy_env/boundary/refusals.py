"""The engine's reasons for refusing a move, as sentences."""

from rummy_env.boundary.knocks import as_attributes
from rummy_env.engine.refusals import REASONS, Ruling, over_limit, why_refused
from rummy_env.engine.state import State
from rummy_env.errors import IllegalMoveError
from rummy_env.notation.moves import MOVES, action_number, names_in_order

_SENTENCES = dict(enumerate(REASONS.values(), 1))


def refusal(state: State, action: int) -> IllegalMoveError:
    """The error for an action that is not legal in `state`."""
    action = action_number(action)
    return error_for(MOVES[action], why_refused(as_attributes(state), action))


def error_for(move: object, ruling: Ruling) -> IllegalMoveError:
    return IllegalMoveError(f"cannot {move}: {_sentence(ruling)}")


def too_much_deadwood(deadwood: int, limit: int) -> str:
    return _sentence(over_limit(deadwood, limit))


def _sentence(ruling: Ruling) -> str:
    cards = " ".join(names_in_order(ruling.cards))
    return _SENTENCES[ruling.reason].format_map(ruling._asdict() | {"cards": cards})
