"""The one place where a game becomes a message, so the one place that could leak a card."""

import dataclasses
from typing import TYPE_CHECKING

from rummy_app.table.table import Table
from rummy_app.table.web.messages import Message
from rummy_app.table.web.seats import Guest
from rummy_env import MOVES, View, action_id

if TYPE_CHECKING:
    from rummy_app.table.web.room import Room


def snapshot(room: "Room", guest: Guest) -> Message:
    """All that the guest's screen shows."""
    return {
        "type": "state",
        "version": room.version,
        "code": room.code,
        "rules": room.rules.name,
        "settings": vars(room.settings),
        "is_host": guest is room.guests[0],
        "in_charge": room.in_charge(guest),
        "devices": len(room.guests),
        "paused": room.paused,
        "seats": [
            {
                "name": name,
                "bot": seat.guest is None,
                "open": seat.is_open,
                "yours": seat.guest is guest,
                "away": seat.is_away,
                "ready": seat.guest is not None and seat.guest.ready,
            }
            for name, seat in zip(room.names, room.seats, strict=True)
        ],
        "game": _game(room, room.table, guest) if room.table and guest.dealt_in else None,
    }


def _game(room: "Room", table: Table, guest: Guest) -> Message:
    uncovered = room.uncovered_seat(guest)
    awaited = room.moving_guest is guest
    seat = table.mover if awaited else uncovered
    view = table.view(room.seats_of(guest)[0] if seat is None else seat)
    covered = uncovered is None and table.mover is not None
    can_move = awaited and not covered
    if covered:
        view = dataclasses.replace(view, hand=())
    if not can_move:
        view = dataclasses.replace(view, legal_moves=())
    if table.mover is not None:
        view = dataclasses.replace(view, last_round=None)
    return {
        "id": room.game_id,
        "over": table.game.is_over,
        "view": _plain(view),
        "covered": covered,
        "handover": awaited and covered,
        "can_move": can_move,
        "can_undo": can_move and table.can_undo,
        "plays": _plays(table, view),
        "standing_in": room.standing_in,
        "countdown": {"left": room.countdown.left, "running": room.countdown.running},
        "sheet": [result.points for result in table.game.rounds],
        "turns": table.turns[view.seat],
        "seconds": room.game_seconds,
    }


def _plain(view: View) -> Message:
    # A long history is most of a view, and its events are flat enough to go as they are.
    plain = dataclasses.replace(view, history=()).to_dict()
    return plain | {"history": [vars(event) for event in view.history]}


def _plays(table: Table, view: View) -> list[Message]:
    """The legal melds and lay-offs, with where each lands, so that the page needs no rules."""
    return [
        {
            "move": str(move),
            "cards": move.cards,
            "place": move.place,
            "meld": table.meld_reached(view.seat, action) if move.verb == "layoff" else None,
        }
        for action in map(action_id, view.legal_moves)
        if (move := MOVES[action]).verb in ("meld", "layoff")
    ]
