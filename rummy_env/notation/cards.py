"""Card notation. A card's number is `13 * suit + rank`, with suits C D H S and the ace first."""

from collections.abc import Iterable

from rummy_env._support.checks import about
from rummy_env.engine.bits import CARDS, bit
from rummy_env.engine.scoring import card_points
from rummy_env.errors import RummyError
from rummy_env.notation.card_reading import CARD_NAMES as CARD_NAMES
from rummy_env.notation.card_reading import RANK_LETTERS as RANK_LETTERS
from rummy_env.notation.card_reading import SUIT_LETTERS as SUIT_LETTERS
from rummy_env.notation.card_reading import SUIT_SYMBOLS as SUIT_SYMBOLS
from rummy_env.notation.card_reading import card_id as card_id
from rummy_env.notation.card_reading import read_cards

_CARDS_BY_BIT = {bit(card): card for card in range(CARDS)}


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


def hand_value(names: Iterable[str], ace_points: int = 1) -> int:
    """What these cards count for the seat that goes out."""
    return sum(card_points(card_id(name), ace_points) for name in names)


def parse_deck(deck: object) -> list[int]:
    """Card numbers from all 52 names, in a list or in one string."""
    with about("deck"):
        cards = [card_id(name) for name in read_cards(deck)]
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
