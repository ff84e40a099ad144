"""One game at a room, with what only the room can know of it: who played, and for how long."""

import secrets
import time
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import NamedTuple

from rummy_app.table.coaching import Remark
from rummy_app.table.lineup import STAND_IN, BotPlayer
from rummy_app.table.table import Table
from rummy_app.table.web.messages import MAX_RECORD_MOVES
from rummy_app.table.web.seating import Seat
from rummy_env import MOVES, Game, Record


class Occupant(NamedTuple):
    name: str
    bot: bool


class Author(NamedTuple):
    """Whose seat it was when a move was made, and whether a bot made it for them."""

    name: str
    stand_in: bool


class Played(NamedTuple):
    action: int
    seat: int
    author: Author


class HostedGame:
    def __init__(self, game: Game, seats: Sequence[Seat], is_retry: bool) -> None:
        self.start = game.copy()
        self.table = Table(game, one_round=is_retry)
        self.id = secrets.token_hex(8)
        self.seconds = 0.0
        """From the deal to the latest move."""
        self.players: list[Occupant] = []
        self.note_players(seats)
        self.dealt_to = self.names
        self.played: list[Played] = []
        """Every move since `start`."""
        self.bots: dict[int, BotPlayer] = {}
        """By seat, from their first move."""
        self.remarks: dict[int, Remark] = {}
        """By seat, what the coach said of its latest move in this round."""
        self._dealt_at = time.monotonic()

    @property
    def deal(self) -> tuple[str, int]:
        """Tells the round on show from any other."""
        finished = len(self.table.game.rounds)
        return self.id, finished if self.table.mover is None else finished + 1

    @property
    def names(self) -> list[str]:
        return [player.name for player in self.players]

    @property
    def authors(self) -> list[Author | None]:
        """One for each event of the round. A reshuffle has none, nor has a move before `start`."""
        latest_first = (move.author for move in reversed(self.played))
        events = reversed(self.table.history)
        return [None if event.seat is None else next(latest_first, None) for event in events][::-1]

    @property
    def holders(self) -> list[list[str]]:
        """By seat, the names of all who have played it in this game, or else its player's."""
        names: list[dict[str, None]] = [{} for _ in self.players]
        for move in self.played:
            names[move.seat][move.author.name] = None
        return [list(own) or [name] for own, name in zip(names, self.names, strict=True)]

    @property
    def shares(self) -> list[Counter[Author]]:
        """By seat, in how many of this round's turns each of its players moved."""
        turns: list[Counter[Author]] = [Counter() for _ in self.players]
        moves = sum(event.seat is not None for event in self.table.history)
        before = None
        for action, seat, author in self.played[max(len(self.played) - moves, 0) :]:
            if MOVES[action].verb == "draw" or (seat, author) != before:
                turns[seat][author] += 1
            before = seat, author
        return turns

    @property
    def record(self) -> str | None:
        """None until the game is over, since it holds the seed.

        A retry has none at all: the match that it was taken from may still be in play.
        """
        return self._record if self.table.is_over and not self.table.one_round else None

    @cached_property
    def _record(self) -> str | None:
        if len(self.table.game.actions) > MAX_RECORD_MOVES:
            return None
        return self.recorder()().to_text()

    @cached_property
    def start_record(self) -> str:
        return Record(self.start).to_text()

    def recorder(self) -> Callable[[], Record]:
        """What makes the record of the game so far. Any thread may call it."""
        played_by = [None] * len(self.start.actions) + list(map(self._substitute, self.played))
        return partial(Record, self.table.game.copy(), self.dealt_to, played_by=played_by)

    def note_players(self, seats: Sequence[Seat]) -> None:
        """A finished round keeps those who finished it, whoever comes or goes."""
        if self.table.mover is not None or not self.players:
            self.players = [Occupant(seat.name, seat.guest is None) for seat in seats]

    def note_moves(self, seat: int, stand_in: bool) -> None:
        """Catch up with what the seat has just played or undone."""
        actions = self.table.game.actions[len(self.start.actions) :]
        author = Author(self.players[seat].name, stand_in)
        del self.played[len(actions) :]
        self.played += [Played(action, seat, author) for action in actions[len(self.played) :]]
        self.seconds = time.monotonic() - self._dealt_at
        if self.table.mover is None:
            self.remarks.clear()

    def replay(self, moves: Sequence[tuple[int, Author]], seconds: float) -> None:
        """Play a saved game's moves again, which took that long."""
        for action, author in moves:
            if self.table.mover is None:
                self.table.next_round()
            seat = self.table.mover
            assert seat is not None
            self.table.play(seat, action)
            self.played.append(Played(action, seat, author))
        self.seconds, self._dealt_at = seconds, time.monotonic() - seconds

    def standing(self) -> str:
        """The scores, in words."""
        scores = zip(self.holders, self.table.game.scores, strict=True)
        return ", ".join(f"{' / '.join(names)}: {score}" for names, score in scores)

    def _substitute(self, move: Played) -> str | None:
        if move.author.stand_in:
            return f"The {STAND_IN} bot"
        return None if move.author.name == self.dealt_to[move.seat] else move.author.name
