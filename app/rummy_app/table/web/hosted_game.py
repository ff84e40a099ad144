"""One game at a room, with what only the room can know of it: who played, and for how long."""

import secrets
import time
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from rummy_app.table.coaching import Remark
from rummy_app.table.lineup import BotPlayer
from rummy_app.table.table import Table
from rummy_app.table.web.messages import MAX_RECORD_MOVES
from rummy_app.table.web.seating import Seat
from rummy_env import Game, Record


class Occupant(NamedTuple):
    name: str
    bot: bool


class Author(NamedTuple):
    """Whose seat it was when a move was made, and whether a bot made it for them."""

    name: str
    stand_in: bool


class HostedGame:
    def __init__(self, game: Game, seats: Sequence[Seat], is_retry: bool) -> None:
        self.table = Table(game, one_round=is_retry)
        self.id = secrets.token_hex(8)
        self.seconds = 0.0
        """From the deal to the latest move."""
        self.players: list[Occupant] = []
        self.authors: list[Author | None] = []
        """One for each event of the round. A reshuffle has none."""
        self.bots: dict[int, BotPlayer] = {}
        """By seat, from their first move."""
        self.remarks: dict[int, Remark] = {}
        """By seat, what the coach said of its latest move in this round."""
        self._dealt_at = time.monotonic()
        self.note_players(seats)
        self.note_moves(stand_in=False)

    @property
    def deal(self) -> tuple[str, int]:
        """Tells the round on show from any other."""
        finished = len(self.table.game.rounds)
        return self.id, finished if self.table.mover is None else finished + 1

    @property
    def names(self) -> list[str]:
        return [player.name for player in self.players]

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
        return Record(self.table.game, self.names).to_text()

    def note_players(self, seats: Sequence[Seat]) -> None:
        """A finished round keeps those who finished it, whoever comes or goes."""
        if self.table.mover is not None or not self.players:
            self.players = [Occupant(seat.name, seat.guest is None) for seat in seats]

    def note_moves(self, stand_in: bool) -> None:
        """Catch up with the round's history, which an undo or a new round shortens."""
        history = self.table.history
        del self.authors[len(history) :]
        self.authors += [
            None if event.seat is None else Author(self.players[event.seat].name, stand_in)
            for event in history[len(self.authors) :]
        ]
        self.seconds = time.monotonic() - self._dealt_at
        if self.table.mover is None:
            self.remarks.clear()

    def standing(self) -> str:
        """The scores, in words."""
        scores = zip(self.players, self.table.game.scores, strict=True)
        return ", ".join(f"{player.name}: {score}" for player, score in scores)
