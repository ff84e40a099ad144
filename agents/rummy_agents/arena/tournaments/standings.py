"""What a tournament found."""

import dataclasses
from dataclasses import dataclass
from typing import Any

from rummy_agents.arena.tournaments.results import Forfeiture
from rummy_env import Rules

STANDINGS_FORMAT = 1


@dataclass(frozen=True)
class Standing:
    """How one entrant fared."""

    name: str
    games: int
    """All that were on its schedule, forfeits included."""
    played_out: int
    """Those in which nobody forfeited."""
    rating: float
    """On the Elo scale. The mean is zero, without the retired if two or more others are left."""
    rating_ci: tuple[float, float]
    """A 95% interval, computed over deals."""
    win_rate: float
    """The seats that are left share the win of a forfeited game."""
    win_rate_ci: tuple[float, float]
    """A 95% interval, computed over deals."""
    forfeits: dict[str, int]
    """The games that it forfeited, by cause. Only causes that occurred are listed."""
    last_forfeit: Forfeiture | None
    """Its last in play, with its `cause`, a `detail` and the end of its `output`."""
    retired: bool
    """Whether it failed so often that its later games were not played."""
    seconds_per_move: float | None
    """The mean time from asking to answer. None if it never moved."""
    slowest_move: float | None
    """In seconds."""
    steps: int | None
    """How long it had trained, if it is a run's checkpoint."""


@dataclass(frozen=True)
class Meetings:
    """The games at which two entrants both sat. One beats the other by winning, or by forfeit."""

    games: int
    wins: int
    losses: int


@dataclass(frozen=True)
class Standings:
    """What `tournament` found."""

    rules: Rules
    num_players: int
    deals: int
    """For each two entrants."""
    clock: float
    """The seconds allowed for a move."""
    bots: tuple[Standing, ...]
    """In the order given."""
    cross_table: tuple[tuple[Meetings | None, ...], ...]
    """`[a][b]` has a's `games`, `wins` and `losses` against b; None where they did not meet."""

    @property
    def ranking(self) -> list[int]:
        """Places in `bots`, from the highest rating to the lowest. The retired come last."""
        order = [(bot.retired, -round(bot.rating, 6)) for bot in self.bots]
        return sorted(range(len(order)), key=order.__getitem__)

    def to_dict(self) -> dict[str, Any]:
        """The standings as JSON values, with the number of their format."""
        return {"format": STANDINGS_FORMAT} | dataclasses.asdict(self)
