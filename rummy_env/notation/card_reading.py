"""Cards as people and programs write them. The one reader for hands, melds, decks and moves.

A text is cut into words, and a word into ranks and suits. A word with both stands by itself
(`4h`, `H4`, `4♥5♥`, `456H`). Words with one kind are read with their neighbours (`4 of hearts`).
"""

import itertools
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from rummy_env._support.checks import brief
from rummy_env.engine.bits import CARDS, RANKS
from rummy_env.errors import RummyError
from rummy_env.notation.articles import without_articles

RANK_LETTERS = "A23456789TJQK"
SUIT_LETTERS = "CDHS"
SUIT_SYMBOLS = "♣♦♥♠"
CARD_NAMES = tuple(rank + suit for suit in SUIT_LETTERS for rank in RANK_LETTERS)
"""The 52 cards by number, from `AC` to `KS`."""
FACE_DOWN = "##"
MAX_CHARACTERS = 4_000  # a whole deck in words takes about 1,000

_RANK_WORDS = "ace two three four five six seven eight nine ten jack queen king"
_SUIT_WORDS = "club diamond heart spade"
_RANKS = {
    **{name: rank for rank, name in enumerate(RANK_LETTERS.lower())},
    **{name: rank for rank, name in enumerate(_RANK_WORDS.split())},
    **{f"0{rank + 1}": rank for rank in range(1, 9)},
    **{"deuce": 1, "trey": 2, "10": 9, "0": 9, "knave": 10},
}
_SUITS = {
    spelling: suit
    for suit, word in enumerate(_SUIT_WORDS.split())
    for spelling in (word, f"{word}s", word[0], SUIT_SYMBOLS[suit], "♧♢♡♤"[suit])
}
_LONG_RANKS = "|".join(name for name in _RANKS if len(name) > 2)
_LONG_SUITS = "|".join(f"{word}s?" for word in _SUIT_WORDS.split())
# Cuts a word into ranks, suits and other characters. The look-arounds keep "kings" from being
# read as the king of spades, and "20" as a two and a ten.
_PART = re.compile(rf"(?:{_LONG_RANKS})(?!s\b)|{_LONG_SUITS}|of|10|(?<!\d)0[2-9]?(?!\d)|\d0|.")
_JOINERS = ("of", "-", "_")
_WORD = re.compile(r"""[^\s,;:/|+&()\[\]{}<>"'`\u2018-\u201f]+""")
_COMMAS = ",;/|+"
_WORD_OR_COMMA = re.compile(rf"{_WORD.pattern}|[{_COMMAS}&]")
# Words that name no card, each with its shape as articles.py knows it.
_FILLERS = {"of": "o", "the": "t", "an": "t", "and": "&", "&": "&"} | dict.fromkeys(_COMMAS, ",")
_DASH = re.compile(r" ?[-\u2010-\u2015\u2212] ?| to |\.\.+")
_MELD_BREAK = re.compile(r"[][(){};/|]")

_CARD_IDS = {name: card for card, name in enumerate(CARD_NAMES)}
# Turns Unicode's playing cards into names. Their order has a knight between jack and queen.
_PLAIN = {
    0x1F0D1 - 16 * (card // RANKS) + card % RANKS + (name[0] in "QK"): f" {name} "
    for card, name in enumerate(CARD_NAMES)
} | dict.fromkeys((0xFE0E, 0xFE0F, 0xFEFF, 0x200B), "")  # invisible marks from phones and the web

_HOW = "write a rank (A, 2 to 10, J, Q, K) and then a suit (C, D, H, S), as in 7H"
_CAUSES = {
    r"(?<!\d)0?1[1-4]?(?!\d)": "programs number aces and court cards in different ways",
    r"joker|🃏": "this game has no jokers",
    r"\..*\..*\.": "it does not say in which order its suits come",
    r"^(##|\?\??)$": "only the buried cards of the discard pile may be unknown",
}


class _Word(NamedTuple):
    written: str
    kinds: str
    """An R for each rank in it and an S for each suit."""
    values: list[int]


def card_id(name: object) -> int:
    """The number of one card: `TD`, `10d`, `10♦`, `D10` or `ten of diamonds`."""
    if isinstance(name, str) and name in _CARD_IDS:
        return _CARD_IDS[name]
    if isinstance(name, Mapping):
        fields = {str(key).lower(): value for key, value in name.items()}
        name = f"{fields.get('rank', fields.get('value'))} of {fields.get('suit')}"
    if not isinstance(name, str):
        cause = "programs number cards in different ways" if type(name) is int else ""
        raise _no_card(name, cause)
    cards = _cards_in(name, runs=False)
    if len(cards) != 1:
        raise _no_card(name, f"it names {len(cards)} cards" if cards else "")
    return cards[0]


def read_cards(written: object, *, runs: bool = False) -> tuple[str, ...]:
    """The names of the cards in a text or a list, in the order written.

    `4H-6H` could be two cards or three, so it is read only alone and with `runs`.
    """
    if isinstance(written, str):
        cards = _cards_in(written, runs)
    elif isinstance(written, Iterable) and not isinstance(written, Mapping | bytes):
        cards = []
        for item in itertools.islice(written, 2 * CARDS):
            several = isinstance(item, str) and item not in _CARD_IDS and _cards_in(item, runs)
            cards += several or [card_id(item)]
    else:
        raise RummyError(f"expected cards, in a list or in one string, not {brief(written)}")
    if len(cards) >= 2 * CARDS:
        raise RummyError("that is more than a deck of cards")
    return tuple(CARD_NAMES[card] for card in cards)


def read_pile(written: object) -> tuple[int, tuple[str, ...]]:
    """How many unknown cards (`##` or `?`) lie at the bottom of a pile, and the cards above."""
    items = [written] if isinstance(written, str) else written
    if not isinstance(items, list | tuple) or not all(isinstance(item, str) for item in items):
        return 0, read_cards(written)
    text = _plain(", ".join(items))
    if re.search(r"\(\w+\)[ ,]*\w", text) and text.count("(") == 1:
        raise RummyError("brackets mark the top card, which comes last: list it from the bottom")
    unknown = re.match(r"(?:[ ,]*(?:##|\?\??))*", text)
    count = len(re.findall(r"##|\?\??", unknown[0])) if unknown else 0
    return count, read_cards(text[unknown.end() :] if unknown and count else written)


def split_melds(text: str) -> list[str]:
    """The melds in one text, such as `[4H 5H 6H] [9C 9D 9S]` or `4H 5H 6H, 9C 9D 9S`."""
    melds = []
    for group in _MELD_BREAK.split(_plain(text.replace("\n", ";"))):
        pieces = [piece for piece in group.split(",") if piece.strip()]
        try:
            commas_part_melds = all(len(read_cards(piece, runs=True)) > 1 for piece in pieces)
        except RummyError:  # as for the 4 of "4, 5, 6 of hearts"
            commas_part_melds = False
        melds += pieces if commas_part_melds else [group]
    return [meld for meld in melds if read_cards(meld, runs=True)]


def rank_named(text: str) -> str | None:
    """The letter of the rank that is all of `text`, such as `9`, `king` or `kings`."""
    word = _plain(text).lower()
    plurals = {f"{name}{'es' if name == 'six' else 's'}": name for name in _RANK_WORDS.split()}
    rank = _RANKS.get(plurals.get(word, word))
    return None if rank is None else RANK_LETTERS[rank]


def _plain(text: str) -> str:
    text = " ".join(text.split())
    if len(text) > MAX_CHARACTERS:
        raise RummyError(f"{brief(text)} is longer than the limit of {MAX_CHARACTERS:,} characters")
    return unicodedata.normalize("NFKC", text.translate(_PLAIN)).strip()


def _cards_in(text: str, runs: bool) -> list[int]:
    text = _DASH.sub("-", _plain(text))
    if text.lower() == "none":
        return []
    written = _WORD_OR_COMMA.findall(text)
    if "a" in written or "A" in written:
        written = without_articles(written, [_shape(word) for word in written], meld=runs)
    words = [_word(word) for word in written if word.lower() not in _FILLERS]
    units: list[_Word] = []
    for whole, group in itertools.groupby(words, lambda word: len(set(word.kinds)) == 2):
        neighbours = list(group)
        units += neighbours if whole else [_joined(neighbours)]
    cards = []
    for unit in units:
        found = list(_paired(unit))
        # Among other cards, the dash might as well stand between two melds.
        cards += _run(unit, found, runs and len(units) == 1) if _is_span(unit, found) else found
    return cards


def _word(written: str) -> _Word:
    kinds, values = "", []
    for part in _PART.findall(written.lower().removesuffix(".")):
        if part in _RANKS or part in _SUITS:
            kinds += "R" if part in _RANKS else "S"
            values.append(_RANKS[part] if part in _RANKS else _SUITS[part])
        elif part not in _JOINERS:
            causes = (cause for sign, cause in _CAUSES.items() if re.search(sign, written.lower()))
            raise _no_card(written, next(causes, ""))
    return _Word(written, kinds, values)


def _shape(written: str) -> str:
    """The word's letters in the table of articles.py."""
    word = written.lower().removesuffix(".")
    if word in _FILLERS or written in ("a", "A"):
        return _FILLERS.get(word, "a")
    kinds = _word(written).kinds
    if "R" in kinds and "S" in kinds:
        return "c" if len(kinds) == 2 else "m"
    if "R" in kinds:
        return ("w" if re.match(_LONG_RANKS, word) else "r") * len(kinds)
    if word in _SUIT_WORDS.split():
        return "n"
    return ("s" if word.isascii() else "y") * len(kinds)


def _joined(words: list[_Word]) -> _Word:
    return _Word(
        " ".join(word.written for word in words),
        "".join(word.kinds for word in words),
        [value for word in words for value in word.values],
    )


def _paired(word: _Word) -> Iterator[int]:
    """The word's cards. Ranks may share a suit (`456H`, `H456`), or suits a rank (`9CDS`)."""
    shape = next((s for s in ("R+S", "SR+", "RS+") if re.fullmatch(f"(?:{s})*", word.kinds)), None)
    if shape is None:
        causes = {"R": "it has no suit", "S": "it has no rank"}
        unclear = "it is unclear which suit goes with which rank"
        raise _no_card(word.written, causes.get("".join(set(word.kinds)), unclear))
    for group in re.finditer(shape, word.kinds):
        parts = list(zip(group[0], word.values[group.start() : group.end()], strict=True))
        for suit in (value for kind, value in parts if kind == "S"):
            yield from (RANKS * suit + value for kind, value in parts if kind == "R")


def _is_span(word: _Word, cards: list[int]) -> bool:
    """Whether a dash joins just two cards, of one suit, that have others between them."""
    if len(cards) != 2 or word.written.count("-") != 1 or cards[0] // RANKS != cards[1] // RANKS:
        return False
    return abs(cards[0] - cards[1]) not in (0, 1, RANKS - 1)


def _run(word: _Word, ends: list[int], allowed: bool) -> list[int]:
    if not allowed:
        raise RummyError(f"{brief(word.written)} could be two cards or a run: write each card")
    first, last = ends
    suit, low, high = first // RANKS, first % RANKS, last % RANKS or RANKS  # a last ace is high
    low, high = sorted((low, high))
    return [RANKS * suit + rank % RANKS for rank in range(low, high + 1)]


def _no_card(written: object, cause: str) -> RummyError:
    because = f"{cause}, so " if cause else ""
    return RummyError(f"{brief(written)} is not a card: {because}{_HOW}")
