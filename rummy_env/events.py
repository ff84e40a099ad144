"""What every seat sees of a game: its events, and how each round ended."""

from dataclasses import dataclass
from typing import TypeAlias

Cards: TypeAlias = tuple[str, ...]

PHASES = ("draw", "play", "over")
ENDINGS = ("playing", "out", "stalemate", "turn_limit", "forfeit")
RESHUFFLE = "reshuffle"


@dataclass(frozen=True)
class Event:
    """Something that every seat saw."""

    seat: int | None
    """None for a reshuffle."""
    move: str
    """A move in notation, or `reshuffle`."""
    cards: Cards = ()
    """The cards that were played, taken from the pile or reshuffled."""
    passed: str | None = None
    """The top discard that a draw from the stock passed over."""


@dataclass(frozen=True)
class RoundResult:
    """How a round ended, with every hand shown. Tuples are by seat number."""

    round: int
    ending: str
    """`out`, `stalemate`, `turn_limit` or `forfeit`."""
    went_out: int | None
    hands: tuple[Cards, ...]
    melds: tuple[Cards, ...]
    hand_values: tuple[int, ...]
    """What each hand counts for the seat that goes out."""
    meld_points: tuple[int, ...]
    layoff_points: tuple[int, ...]
    out_bonus: int
    points: tuple[int, ...]
    """All that each seat scored in the round."""
    scores: tuple[int, ...]
    """The totals after it."""
