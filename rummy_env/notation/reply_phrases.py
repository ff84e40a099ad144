"""What a phrase of a reply says of its move, which may be less than all: "meld the nines"."""

import contextlib
import re
from typing import NamedTuple

from rummy_env.errors import RummyError
from rummy_env.notation.card_reading import rank_named, read_cards
from rummy_env.notation.knocks import GIN, KNOCK, read_call
from rummy_env.notation.moves import read_move

_FORMS = {
    "draw": r"draw(?:ing)?",
    "take": r"tak(?:e|ing)|grab(?:bing)?",
    "pick up": r"pick(?:ing)?[ -]?up",
    "discard": r"discard(?:ing)?|(?:throw|toss)(?:ing)?(?: away| out)?|drop(?:ping)?",
    "meld": r"meld(?:ing)?|lay(?:ing)? down",
    "layoff": r"lay(?:ing)?[ -]?off",
    "pass": r"pass(?:ing)?|declin(?:e|ing)",
    KNOCK: r"knock(?:ing)?",
    GIN: r"(?:go(?:ing)? |declare )?gin(?! rummy)",
}
VERB = re.compile(rf"(?i)(?<!the )(?<!top )\b(?:{'|'.join(_FORMS.values())})\b")

_THEN_A_KNOCK = re.compile(
    rf"(?i)(.+?),? (?:and then |and |then |to )?(?:{_FORMS[KNOCK]}|(?P<gin>{_FORMS[GIN]}))"
)
_IDLE_WORDS = re.compile(r"(?i)^(?:the |a |my )?(?:card|(?:set|run)(?: of)?)\b:?(?= \S)(?! from)")
_ONE_OF_A_RANK = re.compile(r"(?i)(?:the|an?) (\w+)")
_SEVERAL_OF_A_RANK = re.compile(r"(?i)(?:the )?(?:(three|four) )?([a-z]+s)")
_COUNTS = {"three": 3, "four": 4}
_A_PILE = re.compile(r"(?i)(?:the )?(?:stock(?: ?pile)?|deck|up-?card)")
_WORDS_THAT_SPELL_CARDS = ("as", "As", "ah", "Ah", "ad")


class Described(NamedTuple):
    """A move, with whatever was not said left empty."""

    verb: str = ""
    cards: tuple[str, ...] = ()
    place: str = ""
    rank: str = ""
    size: int = 0

    def fits(self, move: "Described") -> bool:
        """Whether a move that is told in full could be this one."""
        return (
            (self.verb in ("", move.verb) or (self.verb, move.verb) == (KNOCK, GIN))
            and self.cards in ((), move.cards)
            and self.place in ("", move.place)
            and (not self.rank or {card[0] for card in move.cards} == {self.rank})
            and self.size in (0, len(move.cards))
        )


def in_notation(text: str) -> Described:
    """A move as `Game.step` reads it. A draw's card is left out, as legal moves name none."""
    if isinstance(text, str) and (call := read_call(text)):
        return Described(call.verb, (call.discard,) if call.discard else ())
    move = read_move(text)
    return Described(move.verb, () if move.verb == "draw" else (*sorted(move.cards),), move.place)


def described(phrase: str) -> Described | None:
    """What the whole phrase says of a move, or None if any of it cannot be read."""
    with contextlib.suppress(RummyError):
        found = VERB.match(phrase)
        if not found:
            return _without_a_verb(phrase)
        verb = next(verb for verb, forms in _FORMS.items() if re.fullmatch(forms, found[0], re.I))
        rest = phrase[found.end() :].strip(" :")
        if verb == "discard" and (knock := _THEN_A_KNOCK.fullmatch(rest)):
            verb, rest = GIN if knock["gin"] else KNOCK, knock[1]
        return _after_its_verb(verb, rest)
    return None


def _after_its_verb(verb: str, rest: str) -> Described:
    if verb in ("draw", "take", "pick up") and not rest:  # "take" may begin "take a look"
        return Described("draw")
    if verb in ("draw", "take", "pick up"):
        rest = re.sub(r"(?i)\bnew (?=card)", "", re.sub(r"(?i)face[ -]up card", "upcard", rest))
        return in_notation(f"{verb} {rest}")
    rest = re.sub(r"(?i)\bmy\b", "the", _IDLE_WORDS.sub("", rest)).strip()
    if not rest:
        return Described(verb)
    if verb == "meld":
        several = _SEVERAL_OF_A_RANK.fullmatch(rest)
        if several and len(several[2]) > 2 and (rank := rank_named(several[2])):
            return Described(verb, rank=rank, size=_COUNTS.get(str(several[1]).lower(), 0))
    elif (one := _ONE_OF_A_RANK.fullmatch(rest)) and (rank := rank_named(one[1])):
        return Described(verb, rank=rank)
    return in_notation(f"{verb} {rest}")


def _without_a_verb(phrase: str) -> Described | None:
    """Cards alone, a pile alone, or a move in another tense."""
    if _A_PILE.fullmatch(phrase):
        return in_notation(f"draw {phrase}")
    with contextlib.suppress(RummyError):
        return in_notation(phrase)
    cards = () if phrase in _WORDS_THAT_SPELL_CARDS else read_cards(phrase, runs=True)
    return Described(cards=(*sorted(cards),)) if cards else None
