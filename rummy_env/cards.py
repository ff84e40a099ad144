"""Card notation. A card's number is `13 * suit + rank`, with suits C D H S and the ace first."""

import re
from collections.abc import Iterable

from rummy_env._support.checks import brief
from rummy_env.engine.bits import CARDS, bit
from rummy_env.engine.scoring import card_points
from rummy_env.errors import RummyError

RANK_LETTERS = "A23456789TJQK"
SUIT_LETTERS = "CDHS"
SUIT_SYMBOLS = "♣♦♥♠"
CARD_NAMES = tuple(rank + suit for suit in SUIT_LETTERS for rank in RANK_LETTERS)

_CARD_IDS = {name: card for card, name in enumerate(CARD_NAMES)}
_CARDS_BY_BIT = {bit(card): card for card in range(CARDS)}
_GAP_BEFORE_SYMBOL = re.compile(r"(?<=\w) +(?=[♠-♧])")
# Phones put a variation selector after a suit symbol.
_PLAIN = str.maketrans(SUIT_SYMBOLS + "♧♢♡♤", SUIT_LETTERS * 2, "\ufe0e\ufe0f")


def card_id(name: object) -> int:
    """The number of a card written like `TD`, `10d` or `10♦`."""
    if isinstance(name, str):
        if name in _CARD_IDS:
            return _CARD_IDS[name]
        plain = "".join(name.split()).translate(_PLAIN).upper().replace("10", "T")
        if plain in _CARD_IDS:
            return _CARD_IDS[plain]
    raise RummyError(
        f"{brief(name)} is not a card: write a rank (A, 2 to 10, J, Q, K) "
        "and then a suit (C, D, H, S), as in 7H"
    )


def words_in(text: str) -> list[str]:
    """Cards or a move's words, between spaces or commas. `10 ♦` is one card."""
    return _GAP_BEFORE_SYMBOL.sub("", text).replace(",", " ").split()


def bitboard(names: Iterable[str]) -> int:
    return sum({bit(card_id(name)) for name in names})


def cards_in(cards: int) -> list[int]:
    """The card numbers of a bitboard, by suit and then rank."""
    found = []
    while cards:
        lowest = cards & -cards
        found.append(_CARDS_BY_BIT[lowest])
        cards ^= lowest
    return found


def names_in(cards: int) -> tuple[str, ...]:
    return tuple(CARD_NAMES[card] for card in cards_in(cards))


def hand_value(names: Iterable[str]) -> int:
    """What these cards count for the seat that goes out."""
    return sum(card_points(card_id(name)) for name in names)


def parse_deck(deck: object) -> list[int]:
    """Card numbers from all 52 names, in a list or in one string."""
    if isinstance(deck, str):
        deck = words_in(deck)
    if not isinstance(deck, Iterable):
        raise RummyError(f"deck must be a list of 52 cards, not {brief(deck)}")
    try:
        cards = [card_id(name) for name in deck]
    except RummyError as error:
        raise RummyError(f"deck: {error}") from None
    repeated = [name for card, name in enumerate(CARD_NAMES) if cards.count(card) > 1]
    missing = [name for card, name in enumerate(CARD_NAMES) if card not in cards]
    faults = [
        f"{fault} {' '.join(names)}"
        for fault, names in (("repeats", repeated), ("lacks", missing))
        if names
    ]
    if faults:
        raise RummyError(f"deck must hold each of the 52 cards once, but {' and '.join(faults)}")
    return cards
