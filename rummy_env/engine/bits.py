"""Sets of cards as bitboards.

A card is `13 * suit + rank`. A bitboard gives each suit a lane of 16 bits: bits 0 to 12 are ace
to king, and bit 13 is an ace played above the king. The spare bits keep shifts inside a suit.
"""

import numpy as np

from rummy_env._support.arrays import Row
from rummy_env.engine.instructions import load_flags, popcount, store_lanes, trailing_zeros
from rummy_env.engine.jit import inner

RANKS = 13
SUITS = 4
CARDS = RANKS * SUITS
NO_CARD = -1

LANE = 16
ONE_SUIT = (1 << RANKS) - 1
ACES = sum(1 << LANE * suit for suit in range(SUITS))
DECK = ONE_SUIT * ACES
HIGH_ACES = ACES << RANKS


@inner
def bit(card: int) -> int:
    return 1 << card + (LANE - RANKS) * (card // RANKS)


CARD_BITS = np.array([bit(card) for card in range(CARDS)])


@inner
def lowest_card(cards: int) -> int:
    place: int = trailing_zeros(cards)
    return place - (LANE - RANKS) * (place // LANE)


@inner
def nth_card(cards: int, n: int) -> int:
    """Counting from zero. It searches by halves, which leaves no branch to be mispredicted."""
    place = 0
    for power in range(5, -1, -1):
        below = cards & (1 << place + (1 << power)) - 1
        place += (popcount(below) <= n) << power
    return lowest_card(1 << place)


@inner
def with_high_aces(cards: int, ace_high: int) -> int:
    """The places in a run that these cards can fill: where aces may be high, both ends."""
    return cards | (cards & ACES * ace_high) << RANKS


@inner
def fold_aces(places: int) -> int:
    """The cards that fill these places in a run."""
    return places & DECK | (places & HIGH_ACES) >> RANKS


@inner
def run_starts(places: int) -> int:
    return places & places >> 1 & places >> 2


@inner
def same_ranks(cards: int) -> int:
    """All four cards of each rank that is present."""
    cards |= cards >> 2 * LANE
    return ((cards | cards >> LANE) & ONE_SUIT) * ACES


@inner
def set_ranks(cards: int) -> int:
    """All four cards of each rank that is present three times or more."""
    clubs, diamonds, hearts, spades = cards, cards >> LANE, cards >> 2 * LANE, cards >> 3 * LANE
    ranks = clubs & diamonds & (hearts | spades) | hearts & spades & (clubs | diamonds)
    return (ranks & ONE_SUIT) * ACES


@inner
def write_plane(row: Row, offset: int, cards: int) -> None:
    """Write a bitboard as zeros and ones, where the row is blank."""
    store_lanes(row, offset, cards)


@inner
def read_plane(row: Row, offset: int) -> int:
    """The bitboard of the cards whose entries are not zero."""
    flags = load_flags(row, offset)
    cards = 0
    for suit in range(SUITS):
        cards |= (flags >> RANKS * suit & ONE_SUIT) << LANE * suit
    return cards
