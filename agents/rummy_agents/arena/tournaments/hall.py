"""Playing deals side by side, and giving their results in the schedule's order.

A thread referees each deal, and mostly waits for the entrants' processes. Our own bots need no
process, but threads would share one core among them. So once tables of only our bots have taken
longer than a process takes to start, each thread hands those to a deputy's process.
"""

import itertools
import threading
import time
from collections import deque
from collections.abc import Container, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from typing import Self, TypeAlias

from rummy_agents.arena.tournaments.entrants import Entrant
from rummy_agents.arena.tournaments.hosting import Hosted
from rummy_agents.arena.tournaments.players import Contestant, contestant
from rummy_agents.arena.tournaments.referee import Referee
from rummy_agents.arena.tournaments.results import Forfeiture, PlayedGame, SeatResult, from_json
from rummy_agents.arena.tournaments.schedule import PairedDeal
from rummy_agents.bots.outside.process import Fault
from rummy_env import Rules, RummyError

_DEALS_AHEAD = 64  # for each thread: how far play may run ahead of the first unfinished deal
_SECONDS_BEFORE_DEPUTIES = 3.0
_DEPUTY_SECONDS = 3600.0  # far more than any deal of our bots takes
_RETIRED = Forfeiture("retired", "it had been retired")

_Team: TypeAlias = list[Contestant]
"""An entrant's players, one for each game of a deal. So no process sees the same cards twice."""


class Hall:
    """Owns every process of a tournament, and ends them all on leaving its `with` block."""

    def __init__(
        self, entrants: Sequence[Entrant], rules: Rules, clock: float, loading: float, workers: int
    ) -> None:
        self._entrants, self._limits, self._workers = entrants, (clock, loading), workers
        ours = {index: each.factory for index, each in enumerate(entrants) if each.factory}
        self._referee = Referee(rules, tuple(each.name for each in entrants), ours)
        self._threads = ThreadPoolExecutor(workers)
        self._teams: list[list[_Team]] = [[] for _ in entrants]
        self._idle: list[list[_Team]] = [[] for _ in entrants]
        self._deputies: dict[int, Hosted] = {}
        self._seconds_on_ours = 0.0
        self._closing = threading.Event()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._closing.set()
        self._stop_processes()  # which wakes the threads that wait for them
        self._threads.shutdown()
        self._stop_processes()  # any that a thread was just then starting

    def play(
        self, deals: Iterable[PairedDeal], retired: Container[int]
    ) -> Iterator[tuple[PairedDeal, list[PlayedGame]]]:
        """Each deal with its games, in the order given.

        Args:
            deals: The rest of the schedule.
            retired: The caller adds to this as it reads. A later deal of such an entrant is a
                walkover even if it was played ahead, so timing never changes a result.
        """
        coming = iter(deals)
        unreported: deque[PairedDeal] = deque()
        waiting: list[PairedDeal] = []
        running: dict[Future[list[PlayedGame]], tuple[PairedDeal, dict[int, _Team]]] = {}
        finished: dict[int, list[PlayedGame]] = {}
        while True:
            for deal in itertools.islice(coming, _DEALS_AHEAD * self._workers - len(unreported)):
                unreported.append(deal)
                waiting.append(deal)
            if not unreported:
                return
            while waiting and len(running) < self._workers:
                deal = waiting.pop(self._best_to_start(waiting))
                if any(each in retired for each in deal.entrants):
                    finished[deal.number] = []
                else:
                    teams = {each: self._team(each, len(deal.games)) for each in deal.entrants}
                    running[self._threads.submit(self._play, deal, teams)] = deal, teams
            if unreported[0].number not in finished:
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    deal, teams = running.pop(future)
                    finished[deal.number] = future.result()
                    for entrant, team in teams.items():
                        self._idle[entrant].append(team)
            while unreported and unreported[0].number in finished:
                deal = unreported.popleft()
                games = finished.pop(deal.number)
                yield deal, _walkovers(deal, retired) or games

    def _best_to_start(self, waiting: Sequence[PairedDeal]) -> int:
        """The first deal that needs no further copy of an entrant, since copies cost memory."""
        for index, deal in enumerate(waiting):
            if all(self._is_free(entrant) for entrant in deal.entrants):
                return index
        return 0

    def _is_free(self, entrant: int) -> bool:
        is_ours = entrant in self._referee.factories
        return is_ours or bool(self._idle[entrant]) or not self._teams[entrant]

    def _team(self, entrant: int, size: int) -> _Team:
        if self._idle[entrant]:
            return self._idle[entrant].pop()
        team = [contestant(self._entrants[entrant], *self._limits) for _ in range(size)]
        self._teams[entrant].append(team)
        return team

    def _play(self, deal: PairedDeal, teams: dict[int, _Team]) -> list[PlayedGame]:
        are_ours = all(entrant in self._referee.factories for entrant in teams)
        if are_ours and self._workers > 1 and self._seconds_on_ours > _SECONDS_BEFORE_DEPUTIES:
            return self._by_deputy(deal)
        began = time.perf_counter()
        games = [
            self._referee.play(game, [teams[entrant][turn] for entrant in game.entrants])
            for turn, game in enumerate(deal.games)
            if not self._closing.is_set()
        ]
        if are_ours:
            self._seconds_on_ours += time.perf_counter() - began
        return games

    def _by_deputy(self, deal: PairedDeal) -> list[PlayedGame]:
        thread = threading.get_ident()
        if thread not in self._deputies:
            self._deputies[thread] = Hosted(self._referee, _DEPUTY_SECONDS)
        try:
            games = self._deputies[thread].call(_DEPUTY_SECONDS, "play_ours", deal)
        except Fault as fault:
            raise RummyError(f"a process that played our own bots failed: {fault}") from None
        return list(from_json(tuple[PlayedGame, ...], games))

    def _stop_processes(self) -> None:
        for teams in self._teams:
            for player in itertools.chain.from_iterable(teams):
                player.stop()
        for deputy in list(self._deputies.values()):
            deputy.stop()


def _walkovers(deal: PairedDeal, retired: Container[int]) -> list[PlayedGame]:
    """The deal's games if an entrant of it is retired, and otherwise none."""
    if not any(entrant in retired for entrant in deal.entrants):
        return []

    def seat(entrant: int) -> SeatResult:
        return SeatResult(entrant, forfeit=_RETIRED if entrant in retired else None)

    return [PlayedGame(tuple(map(seat, game.entrants))) for game in deal.games]
