"""Gin's words: `pass` for declining the upcard, and `knock 5C` or `gin 5C` for a whole knock."""

import re
from typing import NamedTuple

from rummy_env._support.checks import brief
from rummy_env.errors import MalformedMoveError, RummyError
from rummy_env.notation.card_reading import read_cards
from rummy_env.notation.moves import split_verb

PASS, KNOCK, GIN = "pass", "knock", "gin"
_FORMS = {
    PASS: r"pass(?:e[sd])?|decline[sd]?",
    KNOCK: r"knock(?:s|ed)?",
    GIN: r"(?:(?:go|goes|went)\s+)?gin(?:s|ned)?",
}
CALL_VERB = rf"(?:{'|'.join(_FORMS.values())})(?![a-z])"
"""A pattern for the verb of any call, in lower case."""

_CALL = re.compile(rf"(?is)[\s,]*({CALL_VERB})[\s,:!]*(.*?)[\s.!]*")
_THE_UPCARD = re.compile(r"(?i)(?:on )?(?:it|(?:the )?(?:first )?(?:up-?card|card|offer))")
_LEAD_IN = re.compile(r"(?i)^(?:with|(?:by |and )?discard(?:s|ed|ing)?)\b")
_A_COUNT = re.compile(r"(?i)\d+(?: (?:points?|deadwood))?")


class Call(NamedTuple):
    """A move whose actions depend on the position."""

    verb: str
    discard: str = ""

    def __str__(self) -> str:
        return f"{self.verb} {self.discard}".rstrip()


def read_call(text: str) -> Call | None:
    """The pass, knock or gin that the text is, or None if it begins with another word."""
    found = _CALL.fullmatch(" ".join(text.split()))
    if not found:
        return None
    verb = next(verb for verb, forms in _FORMS.items() if re.fullmatch(forms, found[1], re.I))
    rest = (_THE_UPCARD if verb == PASS else _LEAD_IN).sub("", found[2], count=1).strip()
    try:
        # Players also say "knocks with 5" of their deadwood, which names no card.
        cards = () if verb != PASS and _A_COUNT.fullmatch(rest) else read_cards(rest)
    except RummyError as error:
        raise MalformedMoveError(f"{brief(text)} is not a move: {error}") from None
    if len(cards) != (0 if verb == PASS else 1):
        usage = "write 'pass' alone" if verb == PASS else f"name the discard, as in '{verb} 5C'"
        raise MalformedMoveError(f"{brief(text)} is not a move: {usage}")
    return Call(verb, *cards)


def with_knocks_joined(entries: list[str]) -> list[str]:
    """A turn's entries, with a bare "knocks" and the discard beside it made into one."""
    joined = list(entries)
    for knock, discard in ((-2, -1), (-1, -2)) if len(entries) > 1 else ():
        bare = re.fullmatch(rf"(?i)\s*({_FORMS[KNOCK]}|{_FORMS[GIN]})[\s!]*", entries[knock])
        verb, card = split_verb(entries[discard])
        if bare and verb in ("discard", "discarding"):
            joined[-2:] = [f"{bare[1]} {card}"]
    return joined
