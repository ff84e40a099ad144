"""Playing one game, whatever its players do."""

import contextlib
import dataclasses
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from rummy_agents.arena.games import MAX_GAME_MOVES, MAX_ROUND_MOVES
from rummy_agents.arena.tournaments.players import Contestant, OurContestant
from rummy_agents.arena.tournaments.results import Forfeiture, PlayedGame, SeatResult, printable
from rummy_agents.arena.tournaments.schedule import Fixture, PairedDeal
from rummy_agents.bots.loading import Factory
from rummy_agents.bots.outside.process import Fault
from rummy_env import Game, IllegalMoveError, Record, Rules, RummyError

_MAX_DETAIL = 500
_MAX_MOVE_TEXT = 1000


@dataclass(frozen=True)
class Referee:
    """Holds every card. It can be pickled, to play our own bots' games on another core."""

    rules: Rules
    names: tuple[str, ...]
    factories: Mapping[int, Factory]
    """Those of the entrants that are ours."""

    def play(self, fixture: Fixture, players: Sequence[Contestant]) -> PlayedGame:
        """Play to the end, to a forfeit, or to the limits at which `evaluate` abandons a game."""
        game = Game(self.rules, len(players), fixture.deal_seed)
        times: list[list[float]] = [[] for _ in players]
        forfeits, record = _begin(game, players, fixture.bot_seeds), None
        if not forfeits:
            forfeits = _play_out(game, players, times)
            with contextlib.suppress(RummyError):  # it is too long for a record
                record = Record(game, [self.names[each] for each in fixture.entrants]).to_text()
        seats = (
            SeatResult(
                entrant,
                won=game.winner == seat,
                score=game.scores[seat],
                moves=len(times[seat]),
                seconds=round(sum(times[seat]), 6),
                slowest=round(max(times[seat], default=0.0), 6),
                forfeit=forfeits.get(seat),
            )
            for seat, entrant in enumerate(fixture.entrants)
        )
        return PlayedGame(tuple(seats), record)

    def play_ours(self, deal: PairedDeal) -> list[Any]:
        """The games of a deal among our own bots, as JSON values."""
        games = (
            self.play(game, [OurContestant(self.factories[each]) for each in game.entrants])
            for game in deal.games
        )
        return [([dataclasses.asdict(seat) for seat in seats], record) for seats, record in games]


def _begin(
    game: Game, players: Sequence[Contestant], seeds: Sequence[int]
) -> dict[int, Forfeiture]:
    forfeits = {}
    for seat, (player, seed) in enumerate(zip(players, seeds, strict=True)):
        try:
            player.begin(game, seat, seed)
        except Fault as fault:
            forfeits[seat] = _forfeiture(player, Fault("load", fault.detail))
    return forfeits


def _play_out(
    game: Game, players: Sequence[Contestant], times: list[list[float]]
) -> dict[int, Forfeiture]:
    rounds, limit = 0, MAX_ROUND_MOVES
    while (seat := game.to_move) is not None and len(game.actions) < min(limit, MAX_GAME_MOVES):
        asked = time.perf_counter()
        try:
            move = players[seat].move(game, seat)
            times[seat].append(time.perf_counter() - asked)
            _step(game, move)
        except Fault as fault:
            game.forfeit()
            return {seat: _forfeiture(players[seat], fault)}
        if len(game.rounds) > rounds:
            rounds, limit = len(game.rounds), len(game.actions) + MAX_ROUND_MOVES
    return {}


def _step(game: Game, move: str | int) -> None:
    if isinstance(move, str) and len(move) > _MAX_MOVE_TEXT:
        raise Fault("unreadable", f"a text of {len(move):,} characters is no move")
    try:
        game.step(move)
    except RummyError as error:
        cause = "illegal" if isinstance(error, IllegalMoveError) else "unreadable"
        raise Fault(cause, str(error)) from None


def _forfeiture(player: Contestant, fault: Fault) -> Forfeiture:
    """Its process is ended, so that its next game starts clean."""
    return Forfeiture(fault.cause, printable(fault.detail[:_MAX_DETAIL]), printable(player.stop()))
