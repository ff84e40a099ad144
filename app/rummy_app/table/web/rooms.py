"""All of a server's rooms, by code."""

import asyncio
import secrets
import time
from collections.abc import Sequence

from rummy_app.table.web.messages import OpenRequest, RefusedError, RetryRequest
from rummy_app.table.web.room import Dealer, Room
from rummy_app.table.web.setup import Menu, Setup
from rummy_app.table.web.snapshot import publish
from rummy_env import Game

MAX_ROOMS = 200
IDLE_SECONDS = 2 * 3600.0
UNVISITED_SECONDS = 60.0

_CODE_LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"  # none that reads as another
_CODE_LENGTH = 6


class Rooms:
    def __init__(
        self,
        menu: Menu,
        dealer: Dealer = Game,
        limit: int = MAX_ROOMS,
        idle_seconds: float = IDLE_SECONDS,
    ) -> None:
        self.menu = menu
        self.idle_seconds = idle_seconds
        self._dealer = dealer
        self._limit = limit
        self._rooms: dict[str, Room] = {}

    def open(self, request: OpenRequest) -> Room:
        return self._add(self.menu.read(request), self._dealer)

    def open_retry(self, game: Game, names: Sequence[str], request: RetryRequest) -> Room:
        """A room in which every deal is this position again, with the mover against bots."""
        return self._add(self.menu.retry(game, names, request), lambda *_: game.copy())

    def __getitem__(self, code: str) -> Room:
        if room := self.get(code):
            return room
        raise RefusedError("no table has that code: it may have closed", 404)

    def get(self, code: str) -> Room | None:
        """The code may be in any letter case, and spaced out."""
        room = self._rooms.get("".join(filter(str.isalnum, code)).upper())
        return room if room and room.seating.guests else None

    def sweep(self) -> None:
        """Drop the rooms that are empty or idle, and sooner those that nobody came to."""
        for code, room in list(self._rooms.items()):
            patience = self.idle_seconds if room.visited else UNVISITED_SECONDS
            if not room.seating.guests or time.monotonic() - room.last_used > patience:
                room.close("the table closed because nobody was playing")
                del self._rooms[code]

    async def keep_sweeping(self) -> None:
        while True:
            await asyncio.sleep(min(UNVISITED_SECONDS, self.idle_seconds / 2))
            self.sweep()

    def _add(self, setup: Setup, dealer: Dealer) -> Room:
        self.sweep()
        if len(self._rooms) >= self._limit:
            raise RefusedError(f"all {self._limit} tables are in use: try again later", 503)
        while (code := _new_code()) in self._rooms:
            pass
        self._rooms[code] = Room(code, setup, self.menu.lineup, dealer, publish)
        return self._rooms[code]


def _new_code() -> str:
    return "".join(secrets.choice(_CODE_LETTERS) for _ in range(_CODE_LENGTH))
