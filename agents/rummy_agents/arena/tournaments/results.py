"""What is kept of each game."""

import functools
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias


@dataclass(frozen=True)
class Forfeiture:
    """Why an entrant forfeited a game."""

    cause: str
    """`crash`, `exit`, `timeout`, `illegal`, `unreadable`, `resigned`, `load` or `retired`."""
    detail: str
    output: str = ""
    """The end of what its process printed."""


@dataclass(frozen=True)
class SeatResult:
    entrant: int
    """Its place in the order given, from 0."""
    won: bool = False
    """By play. A game that is forfeited has no such winner."""
    score: int = 0
    moves: int = 0
    seconds: float = 0.0
    slowest: float = 0.0
    forfeit: Forfeiture | None = None


GameResult: TypeAlias = tuple[SeatResult, ...]


class PlayedGame(NamedTuple):
    seats: GameResult
    record: str | None = None
    """Its text. None if the game did not begin, or is too long for a record."""


def from_json(kind: Any, values: object) -> Any:
    """JSON values as one of the types here, or else a `RummyError` that names the fault."""
    from rummy_env._support.validation import validated  # pydantic is slow to load

    return validated(_adapter(kind), values)


@functools.cache
def _adapter(kind: Any) -> Any:
    from pydantic import TypeAdapter

    return TypeAdapter(kind)


def printable(text: str) -> str:
    """An entrant's text, with nothing in it that a terminal would obey or a file refuse."""
    lines = text.expandtabs(4).replace("\r\n", "\n").split("\n")
    return "\n".join(
        "".join(letter if letter.isprintable() else "\N{REPLACEMENT CHARACTER}" for letter in line)
        for line in lines
    )
