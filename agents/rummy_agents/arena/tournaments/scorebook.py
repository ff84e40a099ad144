"""From each deal's results to retirements and standings."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from rummy_agents.arena.statistics import Contests, rated, share_interval
from rummy_agents.arena.tournaments.entrants import Entrant
from rummy_agents.arena.tournaments.results import Forfeiture, GameResult, SeatResult
from rummy_agents.arena.tournaments.standings import Meetings, Standing

FORFEITS_TO_RETIRE = 10
LOAD_FAILURES_TO_RETIRE = 2  # each may take the whole allowance for loading


@dataclass
class _Account:
    shares: list[float] = field(default_factory=list)
    """Of each deal's games, the share that it won."""
    forfeits: Counter[str] = field(default_factory=Counter)
    last_forfeit: Forfeiture | None = None
    streak: list[str] = field(default_factory=list)
    """The causes of its forfeits since it last played a game to the end."""
    played_out: int = 0
    moves: int = 0
    seconds: float = 0.0
    slowest: float = 0.0

    def add(self, seat: SeatResult, was_finished: bool) -> None:
        self.moves += seat.moves
        self.seconds += seat.seconds
        self.slowest = max(self.slowest, seat.slowest)
        if was_finished:
            self.played_out += 1
            self.streak.clear()
        elif seat.forfeit:
            self.forfeits[seat.forfeit.cause] += 1
            if seat.forfeit.cause != "retired":
                self.last_forfeit = seat.forfeit
                self.streak.append(seat.forfeit.cause)

    @property
    def keeps_failing(self) -> bool:
        loads = self.streak.count("load")
        return len(self.streak) >= FORFEITS_TO_RETIRE or loads >= LOAD_FAILURES_TO_RETIRE


class Scorebook:
    """Takes the deals in the schedule's order, whether just played or read from the folder."""

    def __init__(self, entrants: Sequence[Entrant], num_players: int) -> None:
        self.retired: set[int] = set()
        self.games = 0
        self._entrants, self._seats = entrants, num_players
        self._accounts = [_Account() for _ in entrants]
        # By table: for each deal, how often each of its entrants beat each other.
        self._beaten: defaultdict[tuple[int, ...], bytearray] = defaultdict(bytearray)

    def add(self, games: Sequence[GameResult]) -> None:
        """Count the games of one deal."""
        by_entrant = [sorted(game, key=lambda seat: seat.entrant) for game in games]
        table = tuple(seat.entrant for seat in by_entrant[0])
        places = range(len(table))
        self._beaten[table].extend(
            sum(_beats(game[a], game[b]) for game in by_entrant) for a in places for b in places
        )
        for place, entrant in enumerate(table):
            account, wins = self._accounts[entrant], 0.0
            for game in by_entrant:
                left = sum(seat.forfeit is None for seat in game)
                account.add(game[place], was_finished=left == len(game))
                if game[place].forfeit is None:
                    wins += game[place].won if left == len(game) else 1 / left
            account.shares.append(wins / len(games))
            if account.keeps_failing:
                self.retired.add(entrant)
        self.games += len(games)

    def bots(self) -> tuple[Standing, ...]:
        """Each entrant's standing."""
        count = len(self._entrants)
        active = [each for each in range(count) if each not in self.retired]
        # An imagined game with every rival would pull a large field's ratings together.
        ratings, intervals = rated(
            self._contests(),
            count,
            imagined=1 / (count - 1),
            centre=active if len(active) > 1 else (),
        )
        return tuple(map(self._standing, range(count), ratings, intervals))

    def cross_table(self) -> tuple[tuple[Meetings | None, ...], ...]:
        """Each entrant's games, wins and losses against each other."""
        everyone = range(len(self._entrants))
        games, wins = np.zeros((2, len(everyone), len(everyone)), np.int64)
        for contests in self._contests():
            table = np.ix_(contests.bots, contests.bots)
            games[table] += len(contests.wins) * self._seats
            wins[table] += contests.wins.sum(axis=0, dtype=np.int64)

        def meetings(a: int, b: int) -> Meetings | None:
            met = a != b and games[a, b]
            return Meetings(int(games[a, b]), int(wins[a, b]), int(wins[b, a])) if met else None

        return tuple(tuple(meetings(a, b) for b in everyone) for a in everyone)

    def _contests(self) -> list[Contests]:
        tables = {
            table: np.array(beaten, np.uint8).reshape(-1, self._seats, self._seats)
            for table, beaten in self._beaten.items()
        }
        return [Contests(table, wins, np.zeros_like(wins)) for table, wins in tables.items()]

    def _standing(self, index: int, rating: float, interval: tuple[float, float]) -> Standing:
        entrant, account = self._entrants[index], self._accounts[index]
        shares = np.array(account.shares)
        return Standing(
            name=entrant.name,
            games=len(shares) * self._seats,
            played_out=account.played_out,
            rating=rating,
            rating_ci=interval,
            win_rate=float(shares.mean()),
            win_rate_ci=share_interval(shares),
            forfeits=dict(account.forfeits),
            last_forfeit=account.last_forfeit,
            retired=index in self.retired,
            seconds_per_move=account.seconds / account.moves if account.moves else None,
            slowest_move=account.slowest if account.moves else None,
            steps=entrant.steps,
        )


def _beats(seat: SeatResult, other: SeatResult) -> bool:
    return (seat.won and not other.won) or (seat.forfeit is None and other.forfeit is not None)
