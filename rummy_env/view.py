"""What one seat knows, in card notation."""

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

from rummy_env.rules import Rules

Cards: TypeAlias = tuple[str, ...]

VIEW_FORMAT = 1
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


@dataclass(frozen=True)
class View:
    """All that one seat knows. Seats are by number; rounds and turns count from 1."""

    rules: Rules
    seat: int
    to_move: int | None
    phase: str
    round: int
    turn: int
    hand: Cards
    taken: str | None
    """The card that the mover took from the pile this turn."""
    legal_moves: tuple[str, ...]
    hand_sizes: tuple[int, ...]
    scores: tuple[int, ...]
    melds: tuple[Cards, ...]
    """In the order they were made, runs low to high."""
    discard_pile: Cards
    """From bottom to top."""
    stock_size: int
    history: tuple[Event, ...]
    """This round's events."""
    winner: int | None
    last_round: RoundResult | None

    @classmethod
    def from_dict(cls, values: Mapping[str, Any]) -> "View":
        """Read a view, refusing with its cause a position that cannot arise.

        Only `rules`, `phase`, `hand`, `hand_sizes`, `melds` and `discard_pile` are needed.
        `history` may hold just the latest events.
        """
        from rummy_env.positions.rebuild import rebuild  # which itself makes a View

        return rebuild(values).view

    @property
    def num_players(self) -> int:
        return len(self.hand_sizes)

    def to_dict(self) -> dict[str, Any]:
        """The view as plain JSON values."""
        return {"format": VIEW_FORMAT, **_plain(self)}


def _plain(value: object) -> Any:
    if isinstance(value, tuple):
        return [_plain(item) for item in value]
    if dataclasses.is_dataclass(value):
        return {name: _plain(field) for name, field in vars(value).items()}
    return value
