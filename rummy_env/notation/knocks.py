"""Gin's words: `pass` for declining the upcard, and `knock 5C` or `gin 5C` for a whole knock."""

from typing import NamedTuple

from rummy_env._support.checks import brief
from rummy_env.errors import MalformedMoveError, RummyError
from rummy_env.notation.card_reading import read_cards
from rummy_env.notation.moves import split_verb

PASS, KNOCK, GIN = "pass", "knock", "gin"
_VERBS = {
    form: verb
    for verb, forms in (
        (PASS, "pass passes passed"),
        (KNOCK, "knock knocks knocked"),
        (GIN, "gin gins ginned"),
    )
    for form in forms.split()
}


class Call(NamedTuple):
    """A move whose actions depend on the position."""

    verb: str
    discard: str = ""

    def __str__(self) -> str:
        return f"{self.verb} {self.discard}".rstrip()


def read_call(text: str) -> Call | None:
    """The pass, knock or gin that the text is, or None if it begins with another word."""
    word, rest = split_verb(text)
    if word not in _VERBS:
        return None
    verb = _VERBS[word]
    try:
        cards = read_cards(rest.rstrip(".!"))
    except RummyError as error:
        raise MalformedMoveError(f"{brief(text)} is not a move: {error}") from None
    if len(cards) != (0 if verb == PASS else 1):
        usage = "write 'pass' alone" if verb == PASS else f"name the discard, as in '{verb} 5C'"
        raise MalformedMoveError(f"{brief(text)} is not a move: {usage}")
    return Call(verb, *cards)
