"""What follows the verb of a draw or a lay-off: the cards, and where they come from or go."""

import contextlib
import re

from rummy_env._support.checks import brief, one_of, unknown
from rummy_env.engine.bits import RANKS
from rummy_env.errors import RummyError
from rummy_env.notation.card_reading import card_id, rank_named, read_cards

LAYOFF_PLACES = ("set", "high", "low")
WHICH_PILE = "write 'draw stock' or 'draw discard'"

_PILES = {
    "stock": re.compile(r"(?i)\b(?:stock(?:pile)?|deck|draw pile)\b"),
    "discard": re.compile(r"(?i)\b(?:discards?|up-?card)\b"),
}
_DRAW_FILLER = re.compile(r"(?i)\b(?:(?:a |one )?card|from|off|top(?: of)?|the|pile)\b|[,.]")
_ON = re.compile(r"(?i) (?:on ?to|on) | ?(?:->|→) ?")
_TO = re.compile(r"(?i) to ")
_OWNER = re.compile(r"(?i)^(?:the|my|your|his|her|their|[^\W\d].+['\u2019]s) ")


def read_draw(verb: str, rest: str) -> tuple[tuple[str, ...], str]:
    """The card that a draw names, if any, and its pile.

    `verb` is `draw`, `take` or `pickup`. The pile is empty for a `draw` that names none.
    """
    others = rest = " ".join(rest.split())
    piles = [pile for pile, name in _PILES.items() if name.search(rest)]
    for words in (*_PILES.values(), _DRAW_FILLER):
        others = words.sub(" ", others).strip()
    if not piles and _is_meant_as_place(others):
        raise unknown("place to draw from", others, _PILES)
    cards = read_cards(others)
    # By custom a plain "draw" is from the stock and a plain "take" from the discards.
    # More words, as in "draw from the pile" or "took a card", are no longer that custom.
    customary = {"draw": ("", "a card", "one card"), "take": ("",)}.get(verb, ())
    if len(piles) > 1 or not (piles or cards or rest.lower().strip(" .,") in customary):
        raise RummyError(f"it could mean either pile: {WHICH_PILE}")
    return cards, piles[0] if piles else "" if verb == "draw" else "discard"


def read_layoffs(rest: str) -> list[tuple[str, str]]:
    """Each card that is laid off, and its place, which is empty if the text does not tell."""
    rest, target = _cards_and_target(rest)
    if target.lower() in LAYOFF_PLACES:
        rest = f"{rest} {target}"
    elif target:
        return _placed(read_cards(rest), target)
    cards, _, last = " ".join(rest.replace(",", " ").split()).rpartition(" ")
    if not cards or not _is_meant_as_place(last):
        return [(card, "") for card in read_cards(rest)]
    named, place = read_cards(cards), one_of("place to lay off", last, LAYOFF_PLACES)
    if len(named) != 1:
        raise RummyError(f"name one card before {place!r}, as in 'layoff 7H {place}'")
    return [(named[0], place)]


def meld_named(rest: str) -> tuple[str, ...]:
    """The cards by which a lay-off names its meld, as in "7H on 4H-6H". It may have none."""
    return _target_cards(_cards_and_target(rest)[1])


def _cards_and_target(rest: str) -> tuple[str, str]:
    """A lay-off's text before and after its "on" or "to"."""
    rest = " ".join(rest.split()).rstrip(".")
    word = _ON.search(rest) or _TO.search(rest)
    if not word:
        return rest, ""
    after = rest[word.end() :]
    target = _OWNER.sub("", after)
    if word.re is _TO and target == after and len(_target_cards(target)) == 1:
        return rest, ""  # "7H to 8H" is two cards to lay off
    return rest[: word.start()], target


def _target_cards(target: str) -> tuple[str, ...]:
    if target.lower() in LAYOFF_PLACES or rank_named(target):
        return ()
    try:
        return read_cards(target, runs=True)
    except RummyError as error:
        raise RummyError(f"name the meld by its cards, or say set, high or low: {error}") from None


def _placed(cards: tuple[str, ...], target: str) -> list[tuple[str, str]]:
    """Each card with its place on the meld, which grows as they are added."""
    layoffs, meld = [], _target_cards(target)
    for card in cards:
        places = ["set"] if card[0] == rank_named(target) else _places(card, meld)
        if not places:
            raise RummyError(f"{card} does not fit on {brief(target)}")
        # An ace fits both ends of a run from 2 to king.
        layoffs.append((card, places[0] if len(places) == 1 else ""))
        meld = (*meld, card)
    return layoffs


def _places(card: str, meld: tuple[str, ...]) -> list[str]:
    if {other[0] for other in meld} == {card[0]}:
        return ["set"]
    rank, ranks = card_id(card) % RANKS, {card_id(other) % RANKS for other in meld}
    in_a_row = sum((other + 1) % RANKS not in ranks for other in ranks) == 1
    if card in meld or {other[1] for other in meld} != {card[1]} or not in_a_row:
        return []
    return [place for place, step in (("high", -1), ("low", 1)) if (rank + step) % RANKS in ranks]


def _is_meant_as_place(word: str) -> bool:
    """Whether it is a plain word that is no part of a card's name."""
    for reading in (word, f"ace of {word}"):
        with contextlib.suppress(RummyError):
            read_cards(reading)
            return False
    return word.isalpha()
