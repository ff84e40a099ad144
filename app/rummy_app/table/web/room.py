"""One table on the server: whose turn it is, and the bots and clock that keep it moving."""

import asyncio
import logging
import time
from collections.abc import Callable, Sequence
from typing import TypeAlias

from rummy_app.table.knocking import is_mid_knock
from rummy_app.table.lineup import STAND_IN, BotPlayer, Lineup
from rummy_app.table.table import Table
from rummy_app.table.thinking import BotError
from rummy_app.table.web.countdown import Countdown
from rummy_app.table.web.guests import Connection, Guest, new_token
from rummy_app.table.web.hosted_game import HostedGame
from rummy_app.table.web.messages import PACES, RefusedError
from rummy_app.table.web.notices import Kind, NoticeBoard
from rummy_app.table.web.setup import Settings, Setup
from rummy_env import Game, Rules

Dealer: TypeAlias = Callable[[Rules, int], Game]

SECONDS_BETWEEN_ASKING = 20.0

_log = logging.getLogger(__name__)


class Room:
    """It runs on the event loop alone, so each change is whole before the next begins.

    `on_change` is called with the room after each.
    """

    def __init__(
        self,
        code: str,
        setup: Setup,
        lineup: Lineup,
        dealer: Dealer,
        on_change: Callable[["Room"], None],
    ) -> None:
        self.code = code
        self.rules, self.seating, self.settings = setup.rules, setup.seating, setup.settings
        self.is_retry = setup.is_retry
        self.lineup = lineup
        self.coach = lineup.coach_for(self.rules, len(self.seating.seats))
        self.game: HostedGame | None = None
        """None while friends are awaited."""
        self.notices = NoticeBoard()
        self.version = 0
        """Counts changes to the game. A request made on an older version is refused."""
        self.last_used = time.monotonic()
        self.countdown = Countdown(lambda: self.stand_in("ran out of time"))
        self.standing_in = False
        """Whether a bot is finishing a person's turn."""
        self.paused = False
        self.visited = False
        """Whether anyone has ever connected."""
        self.is_saved = False
        """Whether it would outlast the server, as it is now."""
        self._dealer = dealer
        self._on_change = on_change
        self._turn: tuple[HostedGame | None, int | None] = None, None
        self._bot_task: asyncio.Task[None] | None = None

    @property
    def table(self) -> Table | None:
        return self.game.table if self.game else None

    @property
    def mover(self) -> int | None:
        return self.table.mover if self.table else None

    @property
    def moving_guest(self) -> Guest | None:
        """The guest whose move is awaited."""
        if self.mover is None or self.standing_in:
            return None
        return self.seating.seats[self.mover].guest

    @property
    def in_play(self) -> bool:
        return self.table is not None and not self.table.is_over

    def resume(
        self, game: HostedGame | None, version: int, seats_without_a_bot: Sequence[int]
    ) -> None:
        """Take up a saved game. Nothing moves until someone connects."""
        self.game, self.version, self.visited = game, version, True
        self._give_turn()
        self._announce("restarted", "The server was restarted, and this table was kept.")
        for number in seats_without_a_bot:
            seat = self.seating.seats[number]
            name = seat.name
            self.seating.give_to_spare_bot([seat])
            self._announce("left", f"{name} is no longer on offer, so {seat.name} takes its seat.")

    def join(self, name: str, token: str = "") -> Guest:
        """Someone who has been here, known by their token or else their name, gets their seat."""
        known = next((guest for guest in self.seating.everyone if guest.has_token(token)), None)
        guest = known or self.seating.absentee_called(name)
        if guest is None:
            return self._seat_newcomer(name)
        # Anyone can type a name, and during a game the seat comes with a hand.
        if self.in_play and (known is None or guest.removed) and not guest.admitted:
            raise self._ask_for_seat(guest)
        if known is None:
            guest.token, guest.dealt_in = new_token(), guest.dealt_in and self.in_play
        guest.removed = False
        guest.drop_claim()
        if guest not in self.seating.guests:
            self._reseat(guest)
        self.refresh()
        return guest

    def _reseat(self, guest: Guest) -> None:
        self.seating.reseat(guest)
        guest.dealt_in = guest.ready = False  # so bots play on until its page has connected
        self.standing_in |= self.mover in self.seating.seats_of(guest)
        if self.game:
            self._announce("returned", f"{self.seating.name_of(guest)} came back.", guest)

    def _ask_for_seat(self, guest: Guest) -> RefusedError:
        name, judge = self.seating.name_of(guest), self.seating.in_charge
        if judge is None:
            return RefusedError("that table is in the middle of a game, and nobody is there", 409)
        if guest.asked_at is None or time.monotonic() - guest.asked_at > SECONDS_BETWEEN_ASKING:
            guest.asked_at = time.monotonic()
            self._announce("asked", f"Someone asks to come back as {name}.")
            self.refresh()
        return RefusedError(
            f"that table is in the middle of a game, so {self.seating.name_of(judge)} has been "
            f"asked to let you back in as {name}: join again once they agree",
            409,
        )

    def _seat_newcomer(self, name: str) -> Guest:
        guest, seat = Guest(), self.seating.seat_for_newcomer()
        if self.in_play:
            raise RefusedError("that table is in the middle of a game: join when it ends", 409)
        self.seating.sit(guest, seat, name)
        if self.game:  # before the first, the lobby shows who has come
            self._announce("joined", f"{seat.name} joined for the next game.", guest)
        self.refresh()
        return guest

    def leave(self, guest: Guest) -> None:
        self._unseat(guest, f"{self.seating.name_of(guest)} left the table", "you left the table")

    def replace(self, guest: Guest, by: Guest) -> None:
        """Give the guest's seats to bots for good, on another's word."""
        who, whom = self.seating.name_of(by), self.seating.name_of(guest)
        guest.removed = True
        self._unseat(guest, f"{who} removed {whom}", f"{who} gave your seat to a bot", by)

    def connect(self, guest: Guest, connection: Connection) -> None:
        guest.connect(connection)
        self.paused, self.visited = False, True
        self.last_used = time.monotonic()
        if self.in_play and not guest.dealt_in:
            guest.dealt_in = True
            if self.mover in self.seating.seats_of(guest):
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
        while self.seating.guests:
            self.seating.guests.pop().dismiss(reason)
        self._on_change(self)

    def deal(self, by: Guest) -> None:
        self._stop_bots()
        seating, abandoned = self.seating, self.game if self.in_play else None
        if self.game is None:
            seating.name_open_seats()
        game = self._dealer(self.rules, len(seating.seats))
        self.game = HostedGame(game, seating.seats, self.is_retry)
        if abandoned and len(seating.guests) > 1:
            who, scores = seating.name_of(by), abandoned.standing()
            text = f"{who} abandoned the last game. The scores were {scores}."
            self._announce("abandoned", text, by)
        for guest in seating.everyone:
            guest.drop_claim()
        for guest in seating.guests:
            # A table with no friends is dealt before its host has had time to connect.
            guest.dealt_in = bool(guest.connections) or not self.visited
        self.advance()

    def go_on_if_ready(self) -> None:
        """Start a match's next round if nobody is still looking at the last one."""
        ready = [guest.ready for guest in self.seating.guests if guest.dealt_in]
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

    def stand_in(self, why: str, by: Guest | None = None) -> None:
        """Have a bot finish the moving person's turn."""
        assert self.mover is not None
        self.standing_in = True
        name = self.seating.seats[self.mover].name
        self._announce("stand_in", f"{name} {why}, so the {STAND_IN} bot finishes the turn.", by)
        self.advance()

    def advance(self) -> None:
        """Follow a change to the game."""
        assert self.game is not None
        self.version += 1
        game, seat = self._turn
        if game is self.game and seat is not None:
            has_failed = game.bots.get(seat) is self.lineup.stand_in and game.players[seat].bot
            game.note_moves(seat, stand_in=self.standing_in or has_failed)
        if (self.game, self.mover) != self._turn:
            self._begin_turn()
        self.refresh()

    def refresh(self) -> None:
        """Start whatever is due, and show everyone the table."""
        mover = self.moving_guest
        attended = self.seating.in_charge is not None and not self.paused
        if mover is None:
            self.countdown.set(None)
        elif attended and self.seating.uncovered_seat(mover) == self.mover:
            self.countdown.run()
        else:
            self.countdown.pause()
        if self.game:
            self.game.note_players(self.seating.seats)
            if self._bot_is_due() and (self._bot_task is None or self._bot_task.done()):
                self._bot_task = asyncio.create_task(self._play_bots(self.game))
        self._on_change(self)

    def _unseat(self, guest: Guest, news: str, reason: str, by: Guest | None = None) -> None:
        was_host = guest is self.seating.host
        self.standing_in &= self.mover not in self.seating.seats_of(guest)
        seats = self.seating.unseat(guest, reason)
        if not self.seating.guests:
            self.close("everyone left")
            return
        if self.in_play:
            news += f", so the seat goes to {' and '.join(seat.name for seat in seats)}"
        self._announce("left", f"{news}.", by)
        if was_host:
            self._announce("host", f"{self.seating.name_of(self.seating.host)} is now the host.")
        self.go_on_if_ready()

    def _announce(self, kind: Kind, text: str, cause: Guest | None = None) -> None:
        self.notices.post(kind, text, tuple(self.seating.guests), self.game, cause)

    def _begin_turn(self) -> None:
        self._give_turn()
        for guest in self.seating.guests:
            guest.showing, guest.ready = None, False

    def _give_turn(self) -> None:
        self._turn = self.game, self.mover
        mover = None if self.mover is None else self.seating.seats[self.mover].guest
        self.standing_in = mover is not None and not mover.dealt_in
        self.countdown.set(self.settings.countdown or None)

    def _bot_is_due(self) -> bool:
        return self.mover is not None and self.moving_guest is None

    async def _play_bots(self, game: HostedGame) -> None:
        while (seat := self.mover) is not None and self._bot_is_due():
            await asyncio.sleep(PACES[self.settings.pace])
            for action in await self._bot_move(game, seat):
                game.table.play(seat, action)
            self.advance()

    async def _bot_move(self, game: HostedGame, seat: int) -> list[int]:
        """One action, or all of a knock. That is made on a copy, so nobody sees it half done."""
        trial = game.table.game.copy()
        before = len(trial.actions)
        while len(trial.actions) == before or is_mid_knock(trial):
            for action in await self._bot_actions(game, seat, trial):
                trial.step(action)
        return trial.actions[before:]

    async def _bot_actions(self, game: HostedGame, number: int, position: Game) -> list[int]:
        seat = self.seating.seats[number]
        if seat.guest or not seat.bot:
            return self.lineup.stand_in.choose(position)
        bot = game.bots.setdefault(number, BotPlayer(seat.bot))
        try:
            choice = bot.think(position)
            return choice.result() if choice.done() else await asyncio.wrap_future(choice)
        except BotError as error:
            _log.warning("The bot %s failed: %s", bot.entry.spec, error)
            text = f"{seat.name} failed, so the {STAND_IN} bot takes its seat."
            self._announce("bot_failed", text)
            game.bots[number] = self.lineup.stand_in
            return self.lineup.stand_in.choose(position)

    def _stop_bots(self) -> None:
        if self._bot_task is not None:
            self._bot_task.cancel()
            self._bot_task = None
