"""What every seat sees of a game: its events, and how each round ended."""

from dataclasses import dataclass
from typing import Any, TypeAlias

from rummy_env.engine.actions import DRAW_STOCK
from rummy_env.notation.knocks import PASS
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
    """A move in notation, `pass` for declining the first upcard, `reshuffle` or `turn over`."""
    cards: Cards = ()
    """The cards played, drawn in the open or reshuffled; or a turned-over stock, from its top."""
    passed: str | None = None
    """The top discard that a draw from the stock, or a `pass`, passed over."""

    @property
    def kind(self) -> str:
        """`draw`, `meld`, `layoff`, `discard`, `pass`, `reshuffle` or `turn over`."""
        return self.move if self.move in (PASS, *SEATLESS) else MOVES[action_id(self.move)].verb

    @property
    def action(self) -> int | None:
        """The move's number, or None for an event that is no seat's."""
        if self.move in SEATLESS:
            return None
        return DRAW_STOCK if self.move == PASS else action_id(self.move)


@dataclass(frozen=True)
class Knock:
    """How a knock came out. The knocker's melds and deadwood are in the `RoundResult`."""

    kind: str
    """`knock`, `gin` or `undercut`."""
    scorer: int
    bonus: int
    """What the scorer got for gin or for the undercut, besides the difference in deadwood."""
    melds: tuple[Cards, ...]
    """The defender's own."""
    layoffs: Cards
    """The defender's cards that go on the knocker's melds."""
    unmelded: Cards
    """The rest of the defender's hand."""


@dataclass(frozen=True)
class RoundResult:
    """How a round ended, with every hand shown. Tuples are by seat number."""

    round: int
    ending: str
    """`out`, `stalemate`, `turn_limit` or `forfeit`."""
    went_out: int | None
    """The seat that emptied its hand, or that knocked."""
    hands: tuple[Cards, ...]
    melds: tuple[Cards, ...]
    hand_values: tuple[int, ...]
    """What each hand counts for the seat that goes out; with knocking, its deadwood."""
    meld_points: tuple[int, ...]
    layoff_points: tuple[int, ...]
    out_bonus: int
    points: tuple[int, ...]
    """All that each seat scored in the round."""
    scores: tuple[int, ...]
    """The totals after it."""
    multiplier: int = 1
    """What the hands were multiplied by: `rummy_multiplier` for going rummy, and otherwise 1."""
    knock: Knock | None = None
    """If the round ended in one."""

    def __setstate__(self, saved: dict[str, Any]) -> None:
        vars(self).update({"multiplier": 1, "knock": None} | saved)
