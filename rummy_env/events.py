"""What every seat sees of a game: its events, and how each round ended."""

from dataclasses import dataclass
from typing import Any, TypeAlias

from rummy_env.notation.moves import MOVES, action_id

Cards: TypeAlias = tuple[str, ...]

PHASES = ("draw", "play", "over")
ENDINGS = ("playing", "out", "stalemate", "turn_limit", "forfeit")
RESHUFFLE = "reshuffle"
TURN_OVER = "turn over"
SEATLESS = RESHUFFLE, TURN_OVER


@dataclass(frozen=True)
class Event:
    """Something that every seat saw."""

    seat: int | None
    """None when the pile becomes the stock."""
    move: str
    """A move in notation, `reshuffle` or `turn over`."""
    cards: Cards = ()
    """The cards played, drawn in the open or reshuffled; or a turned-over stock, from its top."""
    passed: str | None = None
    """The top discard that a draw from the stock passed over."""

    @property
    def kind(self) -> str:
        """`draw`, `meld`, `layoff`, `discard`, `reshuffle` or `turn over`."""
        return self.move if self.move in SEATLESS else MOVES[action_id(self.move)].verb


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
    multiplier: int = 1
    """What the hands were multiplied by: `rummy_multiplier` for going rummy, and otherwise 1."""

    def __setstate__(self, saved: dict[str, Any]) -> None:
        vars(self).update({"multiplier": 1} | saved)
