"""Move notation, and the action number of each move."""

import operator
from dataclasses import dataclass
from typing import Any, Literal

from rummy_env._support.checks import brief, one_of
from rummy_env.cards import CARD_NAMES, card_id, words_in
from rummy_env.engine import actions
from rummy_env.engine.actions import NUM_ACTIONS
from rummy_env.engine.bits import LANE, RANKS, SUITS
from rummy_env.errors import MalformedMoveError, RummyError

_LAYOFF_PLACES = ("set", "high", "low")


@dataclass(frozen=True)
class Move:
    """What an action number means."""

    verb: Literal["draw", "discard", "layoff", "meld"]
    cards: tuple[str, ...] = ()
    place: str = ""
    """`stock` or `discard` for a draw; `set`, `high` or `low` for a lay-off."""

    def __str__(self) -> str:
        return " ".join([self.verb, *self.cards, self.place]).rstrip()


def names_in_order(places: int) -> tuple[str, ...]:
    """The cards of a meld's bitboard, with a high ace last."""
    return tuple(
        CARD_NAMES[RANKS * (place // LANE) + place % LANE % RANKS]
        for place in range(SUITS * LANE)
        if places >> place & 1
    )


MOVES: tuple[Move, ...] = (
    Move("draw", place="stock"),
    Move("draw", place="discard"),
    *(Move("discard", (card,)) for card in CARD_NAMES),
    *(Move("layoff", (card,), place) for place in _LAYOFF_PLACES for card in CARD_NAMES),
    *(Move("meld", names_in_order(p)) for p in actions.PLACES[actions.MELD_SET :].tolist()),
)
ACTION_NAMES = tuple(str(move) for move in MOVES)

_EXACT_IDS = {name: action for action, name in enumerate(ACTION_NAMES)}
_ACTION_IDS = {(m.verb, tuple(sorted(m.cards)), m.place): i for i, m in enumerate(MOVES)}


def action_name(action: int) -> str:
    """An action in notation, such as `layoff 7H high`."""
    return ACTION_NAMES[action_number(action)]


def action_number(action: Any) -> int:
    """`action` as an int, if it is an integer within the action table."""
    try:
        number = operator.index(action)
    except TypeError:
        number = None
    if number is None or isinstance(action, bool):
        raise MalformedMoveError(f"an action must be an integer, not {brief(action)}")
    if not 0 <= number < NUM_ACTIONS:
        raise MalformedMoveError(
            f"action {brief(number)} is out of range: actions run from 0 to {NUM_ACTIONS - 1}"
        )
    return number


def action_id(move: str) -> int:
    """The number of a move in notation. A meld's cards may come in any order."""
    if isinstance(move, str) and move in _EXACT_IDS:
        return _EXACT_IDS[move]
    if not isinstance(move, str) or not words_in(move):
        raise MalformedMoveError(f"{brief(move)} is not a move: write one like 'discard KS'")
    try:
        return _parse(*words_in(move))
    except RummyError as error:
        raise MalformedMoveError(f"{brief(move)} is not a move: {error}") from None


def _parse(verb: str, *words: str) -> int:
    verb = one_of("kind of move", verb, ("draw", "meld", "layoff", "discard"))
    place = ""
    if verb == "draw" and words:
        place, words = one_of("place to draw from", words[-1], ("stock", "discard")), words[:-1]
    elif verb == "layoff" and len(words) > 1:
        place, words = one_of("place to lay off", words[-1], _LAYOFF_PLACES), words[:-1]
    key: Any = verb, tuple(sorted(CARD_NAMES[card_id(word)] for word in words)), place
    if key not in _ACTION_IDS:
        raise RummyError(_USAGE[verb])
    return _ACTION_IDS[key]


_USAGE = {
    "draw": "write 'draw stock' or 'draw discard'",
    "discard": "name one card, as in 'discard KS'",
    "layoff": "name one card and then set, high or low, as in 'layoff 7H high'",
    "meld": "a meld is 3 or 4 cards of one rank, or 3 or more in a row of one suit",
}
