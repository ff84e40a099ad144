"""What a seated guest may ask for. Each request is checked in full before anything changes."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeAlias, TypeVar

from rummy_app.table import coaching
from rummy_app.table.table import Table
from rummy_app.table.web import permissions
from rummy_app.table.web.guests import Guest
from rummy_app.table.web.hosted_game import HostedGame
from rummy_app.table.web.messages import (
    AdmitRequest,
    AnyTimeRequest,
    DealRequest,
    HintRequest,
    Message,
    MoveRequest,
    PauseRequest,
    PlayRequest,
    ReplaceRequest,
    SeatedRequest,
    SettingsRequest,
    VersionedRequest,
)
from rummy_app.table.web.room import Room
from rummy_env import RummyError
from rummy_env._support.checks import one_of, whole_number

T = TypeVar("T")
_Handler: TypeAlias = Callable[[Room, Guest, Any], Awaitable[None] | None]

# One thread, since each more would take turns with the event loop at Python's lock.
_COACH_THREAD = ThreadPoolExecutor(1)


async def handle(room: Room, guest: Guest, message: Message) -> None:
    """It waits only for the coach, which works on another thread once any change is made."""
    if guest not in room.seating.guests:
        raise RummyError("you have no seat at this table")
    kind = one_of("request", SeatedRequest.read(message).type, _REQUESTS)
    model, carry_out = _REQUESTS[kind]
    request = model.read(message)
    if _is_stale(request, room):
        raise RummyError("the table has changed since that was sent, so it was not played")
    if objection := permissions.objections(room, guest).get(kind):
        raise RummyError(objection)
    if unfinished := carry_out(room, guest, request):
        await unfinished
    room.last_used = time.monotonic()


def _is_stale(request: SeatedRequest, room: Room) -> bool:
    """Whether what the request answers is no longer there."""
    if isinstance(request, DealRequest) and request.game is not None:
        return room.game is None or request.game != room.game.id
    if isinstance(request, ReplaceRequest) and request.name is not None:
        return (request.seat, request.name) not in enumerate(s.name for s in room.seating.seats)
    return isinstance(request, VersionedRequest) and request.version != room.version


async def _move(room: Room, guest: Guest, request: MoveRequest) -> None:
    await _play(room, guest, request, lambda table, seat: table.play(seat, request.move))


async def _auto_meld(room: Room, guest: Guest, request: PlayRequest) -> None:
    await _play(room, guest, request, Table.auto_meld)


async def _play(
    room: Room, guest: Guest, request: PlayRequest, play: Callable[[Table, int], None]
) -> None:
    table, seat = _own_turn(room, guest)
    game, before = _hosted(room), table.game.copy()
    deal = game.deal
    play(table, seat)
    game.remarks.pop(seat, None)
    room.advance()
    if request.coach and room.settings.hints and table.mover is not None:
        actions = table.game.actions[len(before.actions) :]
        remark = await _off_the_loop(coaching.remark, room.lineup, before, actions, game.names)
        if remark and game.deal == deal and table.mover is not None:
            game.remarks[seat] = remark
            room.refresh()


def _undo(room: Room, guest: Guest, request: VersionedRequest) -> None:
    table, seat = _own_turn(room, guest)
    table.undo(seat)
    _hosted(room).remarks.pop(seat, None)
    room.advance()


async def _hint(room: Room, guest: Guest, request: HintRequest) -> None:
    if not room.settings.hints:
        raise RummyError("hints are off at this table")
    table, _ = _own_turn(room, guest)
    game, names = table.game.copy(), _hosted(room).names
    if request.explain and room.coach:
        hint = await _off_the_loop(coaching.hint, room.lineup, game, names)
    elif request.explain:  # the adviser is a bot, which only the event loop may ask
        hint = coaching.hint(room.lineup, game, names)
    else:
        hint = coaching.bare_hint(room.lineup, game)
    if room.version != request.version:  # a shared device may now be in other hands
        raise RummyError("the table has changed since that hint was asked for")
    guest.send({"type": "hint", "cards": hint.cards, **hint._asdict()})


def _uncover(room: Room, guest: Guest, request: VersionedRequest) -> None:
    if room.moving_guest is not guest or room.seating.uncovered_seat(guest) is not None:
        raise RummyError("no hand is waiting to be shown")
    guest.showing = room.mover
    room.advance()


def _ready(room: Room, guest: Guest, request: VersionedRequest) -> None:
    _between_rounds(room)
    if guest.ready:
        raise RummyError("you are ready already: the others are still looking")
    guest.ready = True
    room.go_on_if_ready()


def _next_round(room: Room, guest: Guest, request: VersionedRequest) -> None:
    _between_rounds(room).next_round()
    room.advance()


def _deal(room: Room, guest: Guest, request: DealRequest) -> None:
    room.deal(by=guest)


def _stand_in(room: Room, guest: Guest, request: VersionedRequest) -> None:
    room.stand_in("is away", by=guest)


def _replace(room: Room, guest: Guest, request: ReplaceRequest) -> None:
    seats = room.seating.seats
    other = seats[whole_number("seat", request.seat, 0, len(seats) - 1)].guest
    if objection := permissions.objection_to_replacing(room, guest, other):
        raise RummyError(objection)
    assert other is not None
    room.replace(other, by=guest)


def _admit(room: Room, guest: Guest, request: AdmitRequest) -> None:
    seats = room.seating.seats
    other = seats[whole_number("seat", request.seat, 0, len(seats) - 1)].person
    if objection := permissions.objection_to_admitting(room, guest, other):
        raise RummyError(objection)
    assert other is not None
    if request.agreed:
        other.admitted = True
    else:
        other.drop_claim()
    room.refresh()


def _settings(room: Room, guest: Guest, request: SettingsRequest) -> None:
    room.change_settings(room.settings.changed_by(request))


def _pause(room: Room, guest: Guest, request: PauseRequest) -> None:
    room.paused = request.paused
    room.refresh()


def _leave(room: Room, guest: Guest, request: AnyTimeRequest) -> None:
    room.leave(guest)


def _own_turn(room: Room, guest: Guest) -> tuple[Table, int]:
    if room.table is None:
        raise RummyError("the cards have not been dealt yet")
    seat = room.mover if room.moving_guest is guest else None
    room.table.check_turn(seat)
    if seat is None or seat != room.seating.uncovered_seat(guest):
        raise RummyError("show your hand first")
    return room.table, seat


async def _off_the_loop(work: Callable[..., T], *arguments: object) -> T:
    return await asyncio.wrap_future(_COACH_THREAD.submit(work, *arguments))


def _hosted(room: Room) -> HostedGame:
    assert room.game is not None
    return room.game


def _between_rounds(room: Room) -> Table:
    if room.table is None or not room.table.between_rounds:
        raise RummyError("there is no next round to deal")
    return room.table


_REQUESTS: dict[str, tuple[type[SeatedRequest], _Handler]] = {
    "admit": (AdmitRequest, _admit),
    "replace": (ReplaceRequest, _replace),
    "move": (MoveRequest, _move),
    "undo": (VersionedRequest, _undo),
    "auto_meld": (PlayRequest, _auto_meld),
    "hint": (HintRequest, _hint),
    "uncover": (VersionedRequest, _uncover),
    "ready": (VersionedRequest, _ready),
    "next_round": (VersionedRequest, _next_round),
    "deal": (DealRequest, _deal),
    "stand_in": (VersionedRequest, _stand_in),
    "settings": (SettingsRequest, _settings),
    "pause": (PauseRequest, _pause),
    "leave": (AnyTimeRequest, _leave),
}
