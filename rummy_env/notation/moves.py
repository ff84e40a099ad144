"""Move notation, and the action number of each move."""

import operator
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from rummy_env._support.checks import brief, one_of
from rummy_env.engine import actions
from rummy_env.engine.actions import NUM_ACTIONS
from rummy_env.engine.bits import LANE, RANKS, SUITS
from rummy_env.errors import IllegalMoveError, MalformedMoveError, RummyError
from rummy_env.notation.card_reading import CARD_NAMES, read_cards
from rummy_env.notation.move_reading import (
    LAYOFF_PLACES,
    WHICH_PILE,
    meld_named,
    read_draw,
    read_layoffs,
)

_VERBS = ("draw", "meld", "layoff", "discard")
_DRAW_VERBS = ("draw", "take", "pickup")
# People, and our own tables, tell of moves in other tenses too.
_OTHER_FORMS = {
    "draw": "draws drew",
    "take": "takes took",
    "pickup": "picksup pickedup",
    "meld": "melds melded",
    "layoff": "laysoff laidoff",
    "discard": "discards discarded",
}
_PLAIN_FORM = {form: verb for verb, forms in _OTHER_FORMS.items() for form in forms.split()}
_VERB = re.compile(r"(?is)[\s,]*(la(?:ys?|id)[\s_-]*off|pick(?:s|ed)?[\s_-]*up|[a-z]*)[\s,:]*(.*)")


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
    *(Move("layoff", (card,), place) for place in LAYOFF_PLACES for card in CARD_NAMES),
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
    move, *more = read_moves(text)
    if more:
        raise MalformedMoveError(f"{brief(text)} is not a move: {_USAGE[move.verb]}")
    return move


def read_moves(text: object) -> list[Move]:
    """As `read_move`, but a lay-off of several cards gives a move for each."""
    if not isinstance(text, str) or not text.strip():
        raise MalformedMoveError(f"{brief(text)} is not a move: write one like 'discard KS'")
    if text in _EXACT_IDS:
        return [MOVES[_EXACT_IDS[text]]]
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


def check_named(text: str, pile: Sequence[str], melds: Sequence[Sequence[str]]) -> None:
    """Refuse a move whose text names a top discard or a meld that is not on the table.

    An action's number holds neither, so the engine would play it on some other card or meld.
    """
    verb, rest = split_verb(text)
    if verb in _DRAW_VERBS:
        cards, place = read_draw(verb, rest)
        if place == "discard" and cards and pile and cards[0] != pile[-1]:
            raise IllegalMoveError(f"cannot take {cards[0]}: {pile[-1]} is on top")
    named = meld_named(rest) if verb == "layoff" else ()
    # A single card is not checked, since "on the 7s" may mean the sevens.
    if len(named) > 1 and not any({*named} <= {*meld} for meld in melds):
        raise IllegalMoveError(f"no meld on the table holds {' '.join(named)}")


def split_verb(text: str) -> tuple[str, str]:
    """A move's verb, as one word in its plain form (`Lays off` is `layoff`), and what follows."""
    words, rest = _VERB.findall(text)[0]
    verb = re.sub(r"[\s_-]", "", words.lower())
    return _PLAIN_FORM.get(verb, verb), rest.strip()


def _parse(verb: str, rest: str) -> list[Move]:
    if verb in _DRAW_VERBS:
        return [Move("draw", *read_draw(verb, rest))]
    if verb in ("pass", "knock", "gin"):
        raise RummyError(
            "its actions depend on the position, and only a game can give them. Among actions, "
            "a pass is 'draw stock', and a knock is its melds and then its discard"
        )
    kind: Any = one_of("kind of move", verb or rest, _VERBS)
    if kind == "layoff":
        return [Move(kind, (card,), place) for card, place in read_layoffs(rest)] or [Move(kind)]
    return [Move(kind, read_cards(rest, runs=kind == "meld"))]


_USAGE = {
    "draw": WHICH_PILE,
    "discard": "name one card, as in 'discard KS'",
    "layoff": "name one card and then set, high or low, as in 'layoff 7H high'",
    "meld": "a meld is 3 or 4 cards of one rank, or 3 or more in a row of one suit",
}
