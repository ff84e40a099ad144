"""Who meets whom, in what order, and with which seeds."""

import hashlib
import itertools
import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

T = TypeVar("T")


class Fixture(NamedTuple):
    """One game of a deal."""

    entrants: tuple[int, ...]
    """By seat."""
    deal_seed: int
    bot_seeds: tuple[int, ...]


class PairedDeal(NamedTuple):
    """A table's deal, which is played once with each of its entrants in each seat."""

    number: int
    """From 1. No other table gets these cards."""
    games: tuple[Fixture, ...]

    @property
    def entrants(self) -> tuple[int, ...]:
        return self.games[0].entrants


@dataclass(frozen=True)
class Schedule:
    """Cycles of tables, in each of which all entrants play equally often.

    With two seats a cycle is every pairing. With more, all the tables would be too many, so the
    entrants are shuffled into a ring and seated in turn, until each two have met about `deals`
    times. Either way, a schedule of more deals begins with the one of fewer.
    """

    num_entrants: int
    num_players: int
    deals: int
    secret: Callable[..., int]
    """Gives 63 bits for any labels, which say nothing of those for other labels."""

    def __len__(self) -> int:
        return self._cycles * len(self._tables(0))

    def __iter__(self) -> Iterator[PairedDeal]:
        tables = itertools.chain.from_iterable(map(self._tables, range(self._cycles)))
        return itertools.starmap(self._deal, enumerate(tables, start=1))

    @property
    def _cycles(self) -> int:
        meetings = len(self._tables(0)) * math.comb(self.num_players, 2)
        return math.ceil(self.deals * math.comb(self.num_entrants, 2) / meetings)

    def _tables(self, cycle: int) -> list[tuple[int, ...]]:
        count, seats = self.num_entrants, self.num_players
        if seats == 2:
            return _shuffled(itertools.combinations(range(count), 2), cycle)
        ring = _shuffled(range(count), cycle) * (seats // math.gcd(count, seats))
        return [tuple(ring[first : first + seats]) for first in range(0, len(ring), seats)]

    def _deal(self, number: int, table: tuple[int, ...]) -> PairedDeal:
        seats, deal_seed = range(len(table)), self.secret("deal", number)
        games = (
            Fixture(
                table[turn:] + table[:turn],
                deal_seed,
                # Most libraries refuse seeds of more than 32 bits.
                tuple(self.secret("bot", number, turn, seat) % 2**31 for seat in seats),
            )
            for turn in seats
        )
        return PairedDeal(number, tuple(games))


def _shuffled(items: Iterable[T], cycle: int) -> list[T]:
    """By a hash, so that no new release of a library changes the order of a stored tournament."""
    return sorted(items, key=lambda item: hashlib.sha256(f"{cycle} {item}".encode()).digest())
