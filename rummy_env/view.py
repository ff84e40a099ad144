"""What one seat knows, in card notation."""

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from rummy_env.boundary.knocks import table_with, whole_knocks
from rummy_env.engine.bits import CARDS
from rummy_env.events import Cards, Event, RoundResult
from rummy_env.notation.cards import bitboard
from rummy_env.notation.knocks import PASS
from rummy_env.positions.format import VIEW_FORMAT
from rummy_env.positions.rebuild import rebuild
from rummy_env.rules import Rules

# Fields added since the first release are left out while they say nothing.
_UNSAID = {"shown": (), "stock": (), "multiplier": 1, "knock": None}
_ALREADY_PLAIN = {str, int, type(None)}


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
    """From bottom to top, less any unknown cards: see `buried`."""
    stock_size: int
    history: tuple[Event, ...]
    """This round's events."""
    winner: int | None
    last_round: RoundResult | None
    shown: tuple[Cards, ...] = ()
    """By seat, cards taken from the pile and still held. Only for what `history` does not tell."""
    stock: Cards = ()
    """From its top, once it is a pile that was turned over."""

    @classmethod
    def from_dict(cls, values: Mapping[str, Any]) -> "View":
        """Read a view, refusing with its cause a position that cannot arise.

        Only `rules`, `phase`, `hand`, `hand_sizes`, `melds` and `discard_pile` are needed.
        `history` may hold just the latest events. With `stock_size`, `discard_pile` may hold just
        the top cards; without, it is taken to be the whole pile.
        """
        return cls(**rebuild(values).view_fields)

    @property
    def num_players(self) -> int:
        """How many seats the table has."""
        return len(self.hand_sizes)

    @property
    def buried(self) -> int:
        """How many unknown cards lie under those of `discard_pile`. A game's views have none."""
        placed = sum(self.hand_sizes) + sum(map(len, self.melds)) + len(self.discard_pile)
        return CARDS - placed - self.stock_size

    @property
    def is_offered(self) -> bool:
        """Whether the mover is being offered the first upcard, so that action 0 is `pass`."""
        passes = sum(event.kind == PASS for event in self.history)
        first_draw = self.rules.first_offer and self.turn == 1 and self.phase == "draw"
        return first_draw and passes < self.num_players

    @property
    def knocks(self) -> dict[str, int]:
        """The seat's whole knocks, such as `knock 5C`, each with its deadwood, the least first."""
        if not self.rules.knocking or self.phase != "play" or self.to_move != self.seat:
            return {}
        table, taken = table_with(self.melds, self.rules), bitboard(filter(None, [self.taken]))
        knocks = whole_knocks(bitboard(self.hand), table, self.rules, taken)
        return {str(call): deadwood for call, deadwood in knocks.items()}

    def to_dict(self) -> dict[str, Any]:
        """The view as plain JSON values."""
        return {"format": VIEW_FORMAT, **_plain(self)}


def _plain(value: object) -> Any:
    """Nearly every item is plain already, and sparing those a call saves much time."""
    if isinstance(value, tuple):
        return [item if type(item) in _ALREADY_PLAIN else _plain(item) for item in value]
    if isinstance(value, Rules):
        return value.to_dict()
    if dataclasses.is_dataclass(value):
        return {
            name: field if type(field) in _ALREADY_PLAIN else _plain(field)
            for name, field in vars(value).items()
            if name not in _UNSAID or field != _UNSAID[name]
        }
    return value
