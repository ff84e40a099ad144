"""Move notation, and the action number of each move."""

import contextlib
import operator
import re
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from rummy_env._support.checks import brief, one_of
from rummy_env.engine import actions
from rummy_env.engine.actions import NUM_ACTIONS
from rummy_env.engine.bits import LANE, RANKS, SUITS
from rummy_env.errors import MalformedMoveError, RummyError
from rummy_env.notation.card_reading import CARD_NAMES, read_cards

_LAYOFF_PLACES = ("set", "high", "low")
_VERBS = ("draw", "meld", "layoff", "discard")
# The tables tell of moves in the past tense.
_OTHER_VERBS = {"drew": "draw", "melded": "meld", "discarded": "discard", "took": "take"}
_VERB = re.compile(r"(?i)[\s,]*(la(?:y|id)[\s_-]*off|[a-z]*)[\s,:]*(.*)", re.DOTALL)
_PILES = {"stock": "stock", "deck": "stock", "discard": "discard", "discards": "discard"}
_FILLER = re.compile(r"(?i)\b(?:a card|from|the|pile)\b|[,.]")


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
"""Each action as a `Move`, by its number."""
ACTION_NAMES = tuple(str(move) for move in MOVES)
"""Each action in notation, by its number."""

_BOOLS = bool, np.bool_  # older NumPy takes its own as an index too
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
    if number is None or type(action) in _BOOLS:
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
    return action_of(read_move(move), move)


def read_move(text: object) -> Move:
    """A move as it was written. A draw may name its card, and the rest may be incomplete."""
    if not isinstance(text, str) or not text.strip():
        raise MalformedMoveError(f"{brief(text)} is not a move: write one like 'discard KS'")
    if text in _EXACT_IDS:
        return MOVES[_EXACT_IDS[text]]
    try:
        return _parse(*split_verb(text))
    except RummyError as error:
        raise MalformedMoveError(f"{brief(text)} is not a move: {error}") from None


def action_of(move: Move, text: str) -> int:
    """The number of the move that was read from `text`."""
    cards = () if move.verb == "draw" and len(move.cards) == 1 else tuple(sorted(move.cards))
    if (move.verb, cards, move.place) not in _ACTION_IDS:
        raise MalformedMoveError(f"{brief(text)} is not a move: {_USAGE[move.verb]}")
    return _ACTION_IDS[move.verb, cards, move.place]


def split_verb(text: str) -> tuple[str, str]:
    """A move's first word, in lower case and the present tense, and what follows it."""
    word, rest = _VERB.findall(text)[0]
    verb = "layoff" if re.fullmatch(r"(?is)la.*off", word) else word.lower()
    return _OTHER_VERBS.get(verb, verb), rest.strip()


def _parse(verb: str, rest: str) -> Move:
    if verb in ("draw", "take"):
        return _parse_draw(_FILLER.sub(" ", rest).split(), "discard" if verb == "take" else "")
    kind: Any = one_of("kind of move", verb or rest, _VERBS)
    cards, _, last = " ".join(rest.replace(",", " ").split()).rpartition(" ")
    if kind == "layoff" and cards and _is_meant_as_place(last):
        return Move(kind, read_cards(cards), one_of("place to lay off", last, _LAYOFF_PLACES))
    return Move(kind, read_cards(rest, runs=kind == "meld"))


def _parse_draw(words: list[str], usual_place: str) -> Move:
    places = {_PILES[word.lower()] for word in words if word.lower() in _PILES}
    others = " ".join(word for word in words if word.lower() not in _PILES)
    if not places and _is_meant_as_place(others):
        places = {one_of("place to draw from", others, ("stock", "discard"))}
    return Move("draw", read_cards(others), " ".join(places) or usual_place)


def _is_meant_as_place(word: str) -> bool:
    """Whether it is a plain word that is no part of a card's name."""
    for reading in (word, f"ace of {word}"):
        with contextlib.suppress(RummyError):
            read_cards(reading)
            return False
    return word.isalpha()


_USAGE = {
    "draw": "write 'draw stock' or 'draw discard'",
    "discard": "name one card, as in 'discard KS'",
    "layoff": "name one card and then set, high or low, as in 'layoff 7H high'",
    "meld": "a meld is 3 or 4 cards of one rank, or 3 or more in a row of one suit",
}
