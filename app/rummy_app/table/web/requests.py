"""What a seated guest may ask for. Each request is checked in full before anything changes."""

import time
from collections.abc import Callable
from typing import NamedTuple

from rummy_app.table.table import Table
from rummy_app.table.web.messages import Message, allow_only, field
from rummy_app.table.web.room import Room
from rummy_app.table.web.seats import Guest
from rummy_env import MOVES, RummyError
from rummy_env._support.checks import one_of


def handle(room: Room, guest: Guest, message: Message) -> None:
    if guest not in room.guests:
        raise RummyError("you have no seat at this table")
    request = _REQUESTS[one_of("request", field(message, "type", str), _REQUESTS)]
    allow_only(message, ("type", "version", *request.fields))
    if request.versioned and field(message, "version", int) != room.version:
        raise RummyError("the table has changed since that was sent, so it was not played")
    request.carry_out(room, guest, message)
    room.last_used = time.monotonic()


def _move(room: Room, guest: Guest, message: Message) -> None:
    table, seat = _own_turn(room, guest)
    table.play(seat, field(message, "move", str))
    room.advance()


def _undo(room: Room, guest: Guest, message: Message) -> None:
    table, seat = _own_turn(room, guest)
    table.undo(seat)
    room.advance()


def _auto_meld(room: Room, guest: Guest, message: Message) -> None:
    table, seat = _own_turn(room, guest)
    table.auto_meld(seat)
    room.advance()


def _hint(room: Room, guest: Guest, message: Message) -> None:
    if not room.settings.hints:
        raise RummyError("hints are off at this table")
    table, seat = _own_turn(room, guest)
    move = MOVES[room.lineup.adviser.choose(table.game.observe(seat))]
    guest.send({"type": "hint", "move": str(move), "cards": move.cards})


def _uncover(room: Room, guest: Guest, message: Message) -> None:
    if room.moving_guest is not guest or room.uncovered_seat(guest) is not None:
        raise RummyError("no hand is waiting to be shown")
    guest.showing = room.mover
    room.advance()


def _ready(room: Room, guest: Guest, message: Message) -> None:
    _between_rounds(room)
    if guest.ready:
        raise RummyError("you are ready already: the others are still looking")
    guest.ready = True
    room.go_on_if_ready()


def _next_round(room: Room, guest: Guest, message: Message) -> None:
    _check_in_charge(room, guest, "deal before everyone is ready")
    _between_rounds(room).next_round()
    room.advance()


def _deal(room: Room, guest: Guest, message: Message) -> None:
    if room.in_play and guest is not room.guests[0]:
        raise RummyError("only the host can abandon a game")
    _check_in_charge(room, guest, "deal")
    room.deal()


def _stand_in(room: Room, guest: Guest, message: Message) -> None:
    mover = room.moving_guest
    if mover is None or mover.connections:
        raise RummyError("a bot can only play the turn of someone who is away")
    _check_in_charge(room, guest, "have a bot play someone's turn")
    room.stand_in("is away")


def _settings(room: Room, guest: Guest, message: Message) -> None:
    if guest is not room.guests[0]:
        raise RummyError("only the host can change the table's settings")
    room.change_settings(room.settings.changed_by(message))


def _pause(room: Room, guest: Guest, message: Message) -> None:
    if len(room.guests) > 1:
        raise RummyError("the countdown cannot be paused while friends are at the table")
    room.paused = field(message, "paused", bool)
    room.refresh()


def _leave(room: Room, guest: Guest, message: Message) -> None:
    room.leave(guest)


def _own_turn(room: Room, guest: Guest) -> tuple[Table, int]:
    if room.table is None:
        raise RummyError("the cards have not been dealt yet")
    seat = room.mover if room.moving_guest is guest else None
    room.table.check_turn(seat)
    if seat is None or seat != room.uncovered_seat(guest):
        raise RummyError("show your hand first")
    return room.table, seat


def _between_rounds(room: Room) -> Table:
    if room.table is None or not room.table.between_rounds:
        raise RummyError("there is no next round to deal")
    return room.table


def _check_in_charge(room: Room, guest: Guest, what: str) -> None:
    if not room.in_charge(guest):
        raise RummyError(f"only the host can {what}")


class _Request(NamedTuple):
    carry_out: Callable[[Room, Guest, Message], None]
    fields: tuple[str, ...] = ()
    versioned: bool = True


_REQUESTS = {
    "move": _Request(_move, ("move",)),
    "undo": _Request(_undo),
    "auto_meld": _Request(_auto_meld),
    "hint": _Request(_hint),
    "uncover": _Request(_uncover),
    "ready": _Request(_ready),
    "next_round": _Request(_next_round),
    "deal": _Request(_deal),
    "stand_in": _Request(_stand_in),
    "settings": _Request(_settings, ("countdown", "hints", "pace"), versioned=False),
    "pause": _Request(_pause, ("paused",), versioned=False),
    "leave": _Request(_leave, versioned=False),
}
