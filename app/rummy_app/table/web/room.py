"""One table on the server: its people, and the bots and clock that keep its game moving."""

import asyncio
import logging
import secrets
import time
from collections.abc import Callable
from typing import TypeAlias

from rummy_app.table.lineup import STAND_IN, BotPlayer, Lineup, told_apart
from rummy_app.table.table import Table
from rummy_app.table.thinking import BotError
from rummy_app.table.web.countdown import Countdown
from rummy_app.table.web.messages import RefusedError
from rummy_app.table.web.seats import Connection, Guest, seat_to_join
from rummy_app.table.web.setup import PACES, Settings, Setup
from rummy_app.table.web.snapshot import snapshot
from rummy_env import Game, Rules

Dealer: TypeAlias = Callable[[Rules, int], Game]

_log = logging.getLogger(__name__)


class Room:
    """It runs on the event loop alone, so each change is whole before the next begins."""

    def __init__(self, code: str, setup: Setup, lineup: Lineup, dealer: Dealer) -> None:
        self.code = code
        self.rules, self.seats, self.settings = setup.rules, setup.seats, setup.settings
        self.lineup = lineup
        self.guests = [setup.host]
        """The first is the host."""
        self.table: Table | None = None
        """None while friends are awaited."""
        self.version = 0
        """Counts changes to the game. A request made on an older version is refused."""
        self.game_id = ""
        self.game_seconds = 0.0
        self.last_used = self._dealt_at = time.monotonic()
        self.countdown = Countdown(lambda: self.stand_in("ran out of time"))
        self.standing_in = False
        """Whether a bot is finishing a person's turn."""
        self.paused = False
        self.visited = False
        """Whether anyone has ever connected."""
        self._dealer = dealer
        self._turn: object = None
        self._bots: dict[int, BotPlayer] = {}
        self._bot_task: asyncio.Task[None] | None = None
        if not any(seat.is_open for seat in self.seats):
            self.deal()

    @property
    def names(self) -> list[str]:
        return told_apart(
            [
                seat.bot.title if seat.bot and not seat.guest else seat.name or f"Player {number}"
                for number, seat in enumerate(self.seats, 1)
            ]
        )

    @property
    def mover(self) -> int | None:
        return self.table.mover if self.table else None

    @property
    def moving_guest(self) -> Guest | None:
        """The guest whose move is awaited."""
        return None if self.mover is None or self.standing_in else self.seats[self.mover].guest

    @property
    def in_play(self) -> bool:
        return self.table is not None and not self.table.game.is_over

    def seats_of(self, guest: Guest) -> list[int]:
        return [number for number, seat in enumerate(self.seats) if seat.guest is guest]

    def uncovered_seat(self, guest: Guest) -> int | None:
        """The seat whose hand the guest's screen may show."""
        own = self.seats_of(guest)
        return own[0] if len(own) == 1 else guest.showing

    def in_charge(self, guest: Guest) -> bool:
        """Whether the guest may move the table on: the host, or the next guest who is here."""
        return guest is next((guest for guest in self.guests if guest.connections), None)

    def guest_with(self, token: str) -> Guest:
        for guest in self.guests:
            if token.isascii() and secrets.compare_digest(token, guest.token):
                return guest
        raise RefusedError("you have no seat at this table", 403)

    def join(self, name: str) -> Guest:
        seat = seat_to_join(self.seats, name)
        if seat is None:
            raise RefusedError("that table has no free seat", 409)
        if self.in_play:
            raise RefusedError("that table is in the middle of a game: join when it ends", 409)
        if seat.guest:
            self.guests.remove(seat.guest)
        seat.name, seat.guest = name, Guest()
        self.guests.append(seat.guest)
        self.refresh()
        return seat.guest

    def leave(self, guest: Guest) -> None:
        """Give the guest's seats to a bot."""
        own = self.seats_of(guest)
        who = " and ".join(self.names[number] for number in own)
        for number in own:
            seat = self.seats[number]
            seat.guest, seat.bot, seat.for_friend = None, self.lineup.chosen[0], True
        self.guests.remove(guest)
        guest.dismiss("you left the table")
        if not self.guests:
            self.close("everyone left")
            return
        self.announce(f"{who} left the table.")
        self.go_on_if_ready()

    def connect(self, guest: Guest, connection: Connection) -> None:
        guest.connect(connection)
        self.paused, self.visited = False, True
        self.last_used = time.monotonic()
        if self.in_play and not guest.dealt_in:
            guest.dealt_in = True
            if self.mover in self.seats_of(guest):
                self._stop_bots()
                self._begin_turn()
        self.refresh()

    def disconnect(self, guest: Guest, connection: Connection) -> None:
        if connection in guest.connections:
            guest.connections.remove(connection)
            guest.away_since = time.monotonic()
            self.refresh()

    def close(self, reason: str) -> None:
        self._stop_bots()
        self.countdown.set(None)
        while self.guests:
            self.guests.pop().dismiss(reason)

    def deal(self) -> None:
        self._stop_bots()
        self.table = Table(self._dealer(self.rules, len(self.seats)))
        self.game_id, self._dealt_at = secrets.token_hex(8), time.monotonic()
        self._bots = {}
        for guest in self.guests:
            # A table with no friends is dealt before its host has had time to connect.
            guest.dealt_in = bool(guest.connections) or not self.visited
        self.advance()

    def go_on_if_ready(self) -> None:
        """Start a match's next round if nobody is still looking at the last one."""
        ready = [guest.ready for guest in self.guests if guest.dealt_in]
        if self.table and self.table.between_rounds and ready and all(ready):
            self.table.next_round()
            self.advance()
        else:
            self.refresh()

    def change_settings(self, settings: Settings) -> None:
        if settings.countdown != self.settings.countdown and self.moving_guest:
            self.countdown.set(settings.countdown or None)
        self.settings = settings
        self.refresh()

    def stand_in(self, why: str) -> None:
        """Have a bot finish the moving person's turn."""
        assert self.mover is not None
        self.standing_in = True
        self.announce(f"{self.names[self.mover]} {why}, so the {STAND_IN} bot finishes the turn.")
        self.advance()

    def announce(self, text: str) -> None:
        for guest in self.guests:
            guest.send({"type": "notice", "text": text})

    def advance(self) -> None:
        """Follow a change to the game."""
        self.version += 1
        self.game_seconds = time.monotonic() - self._dealt_at
        if (self.table, self.mover) != self._turn:
            self._begin_turn()
        self.refresh()

    def refresh(self) -> None:
        """Start whatever is due, and show everyone the table."""
        mover = self.moving_guest
        attended = any(guest.connections for guest in self.guests) and not self.paused
        if mover is None:
            self.countdown.set(None)
        elif attended and self.uncovered_seat(mover) == self.mover:
            self.countdown.run()
        else:
            self.countdown.pause()
        if self._bot_is_due() and (self._bot_task is None or self._bot_task.done()):
            self._bot_task = asyncio.create_task(self._play_bots())
        for guest in self.guests:
            if guest.connections:
                guest.send(snapshot(self, guest))

    def _begin_turn(self) -> None:
        self._turn = self.table, self.mover
        mover = None if self.mover is None else self.seats[self.mover].guest
        self.standing_in = mover is not None and not mover.dealt_in
        self.countdown.set(self.settings.countdown or None)
        for guest in self.guests:
            guest.showing, guest.ready = None, False

    def _bot_is_due(self) -> bool:
        return self.mover is not None and self.moving_guest is None

    async def _play_bots(self) -> None:
        while self.table and (seat := self.mover) is not None and self._bot_is_due():
            await asyncio.sleep(PACES[self.settings.pace])
            self.table.play(seat, await self._bot_move(self.table.game, seat))
            self.advance()

    async def _bot_move(self, game: Game, number: int) -> int:
        seat = self.seats[number]
        if seat.guest or not seat.bot:
            return self.lineup.stand_in.choose(game.observe(number))
        bot = self._bots.setdefault(number, BotPlayer(seat.bot))
        try:
            return await asyncio.wrap_future(bot.think(game.observe(number)))
        except BotError as error:
            _log.warning("The bot %s failed: %s", bot.entry.spec, error)
            self.announce(f"{self.names[number]} failed, so the {STAND_IN} bot takes its seat.")
            self._bots[number] = self.lineup.stand_in
            return self._bots[number].choose(game.observe(number))

    def _stop_bots(self) -> None:
        if self._bot_task is not None:
            self._bot_task.cancel()
            self._bot_task = None
