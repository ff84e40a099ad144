"""All of a server's rooms, by code."""

import asyncio
import secrets
import time
from collections.abc import Sequence
from pathlib import Path

from rummy_app.table.web.messages import OpenRequest, RefusedError, RetryRequest
from rummy_app.table.web.room import Dealer, Room
from rummy_app.table.web.room_folder import RoomFolder
from rummy_app.table.web.setup import Menu, Setup
from rummy_app.table.web.snapshot import publish
from rummy_env import Game, RummyError

MAX_ROOMS = 200
IDLE_SECONDS = 2 * 3600.0
UNVISITED_SECONDS = 60.0

_CODE_LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"  # none that reads as another
_CODE_LENGTH = 6


class Rooms:
    """With a `folder` they are saved there, and one is opened again when its code is next used."""

    def __init__(
        self,
        menu: Menu,
        dealer: Dealer = Game,
        limit: int = MAX_ROOMS,
        idle_seconds: float = IDLE_SECONDS,
        folder: Path | None = None,
    ) -> None:
        self.menu = menu
        self.idle_seconds = idle_seconds
        self._dealer = dealer
        self._limit = limit
        self._rooms: dict[str, Room] = {}
        self._folder = RoomFolder(folder) if folder else None
        if self._folder:
            self._folder.remove_forgotten()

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
        code = "".join(filter(str.isalnum, code)).upper()
        room = self._rooms.get(code) or self._reopen(code)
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

    def let_go(self) -> None:
        """Leave the saved rooms to the next server."""
        if self._folder:
            self._folder.close()

    def _add(self, setup: Setup, dealer: Dealer) -> Room:
        self._make_room()
        while (code := _new_code()) in self._rooms or self._is_saved(code):
            pass
        room = Room(code, setup, self.menu.lineup, dealer, self._follow)
        if not any(seat.is_open for seat in room.seating.seats):
            room.deal(room.seating.host)
        self._rooms[code] = room
        return room

    def _reopen(self, code: str) -> Room | None:
        if not (self._folder and self._is_saved(code)):
            return None
        self._make_room()
        saved = self._folder.load(code)
        try:
            self._rooms[code] = saved.restored(code, self.menu.lineup, self._dealer, self._follow)
        except RummyError as error:
            raise self._folder.unreadable(code, error) from None
        return self._rooms[code]

    def _is_saved(self, code: str) -> bool:
        is_code = len(code) == _CODE_LENGTH and set(code) <= set(_CODE_LETTERS)
        return is_code and self._folder is not None and code in self._folder

    def _make_room(self) -> None:
        self.sweep()
        if len(self._rooms) >= self._limit:
            raise RefusedError(f"all {self._limit} tables are in use: try again later", 503)

    def _follow(self, room: Room) -> None:
        """A change is saved before it is shown, so a restart takes back nothing that was seen."""
        if self._folder and room.seating.guests:
            room.is_saved = self._folder.save(room)
        elif self._folder:
            self._folder.remove(room.code)
        publish(room)


def _new_code() -> str:
    return "".join(secrets.choice(_CODE_LETTERS) for _ in range(_CODE_LENGTH))
