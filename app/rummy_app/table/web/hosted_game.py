"""One game at a room, with what only the room can know of it: who played, and for how long."""

import secrets
import time
from collections.abc import Sequence
from typing import NamedTuple

from rummy_app.table.lineup import BotPlayer
from rummy_app.table.table import Table
from rummy_app.table.web.seating import Seat
from rummy_env import Game


class Occupant(NamedTuple):
    name: str
    bot: bool


class Author(NamedTuple):
    """Whose seat it was when a move was made, and whether a bot made it for them."""

    name: str
    stand_in: bool


class HostedGame:
    def __init__(self, game: Game, seats: Sequence[Seat]) -> None:
        self.table = Table(game)
        self.id = secrets.token_hex(8)
        self.seconds = 0.0
        """From the deal to the latest move."""
        self.players: list[Occupant] = []
        self.authors: list[Author | None] = []
        """One for each event of the round. A reshuffle has none."""
        self.bots: dict[int, BotPlayer] = {}
        """By seat, from their first move."""
        self._dealt_at = time.monotonic()
        self.note_players(seats)
        self.note_moves(stand_in=False)

    @property
    def deal(self) -> tuple[str, int]:
        """Tells the round on show from any other."""
        finished = len(self.table.game.rounds)
        return self.id, finished if self.table.mover is None else finished + 1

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

    def standing(self) -> str:
        """The scores, in words."""
        scores = zip(self.players, self.table.game.scores, strict=True)
        return ", ".join(f"{player.name}: {score}" for player, score in scores)
