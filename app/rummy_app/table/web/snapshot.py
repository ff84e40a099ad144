"""The one place where a round in play becomes a message, and so could leak a card."""

import dataclasses

from rummy_app.table import knocking
from rummy_app.table.results import earnings, knock_sum, shown_hands, why_nobody_went_out
from rummy_app.table.table import Table
from rummy_app.table.web import guided, permissions
from rummy_app.table.web.guests import Guest
from rummy_app.table.web.hosted_game import HostedGame
from rummy_app.table.web.messages import Message
from rummy_app.table.web.notices import Notice
from rummy_app.table.web.room import Room
from rummy_app.table.web.seating import Seat
from rummy_app.table.web.setup import rules_in_words
from rummy_env import MOVES, View, action_id
from rummy_env.notation.knocks import GIN, KNOCK
from rummy_env.rendering.rulebook import bar_to_laying_off, is_at_the_wall, knock_needs


def publish(room: Room) -> None:
    for guest in room.seating.guests:
        if guest.connections:
            guest.send(snapshot(room, guest))


def snapshot(room: Room, guest: Guest) -> Message:
    """All that the guest's screen shows."""
    seating, objections = room.seating, permissions.objections(room, guest)
    return {
        "type": "state",
        "version": room.version,
        "code": room.code,
        "rules": room.rules.name,
        **rules_in_words(room.rules),
        "settings": vars(room.settings),
        "is_host": guest is seating.host,
        "in_charge": guest is seating.in_charge,
        "may": {request: objection is None for request, objection in objections.items()},
        "devices": len(seating.guests),
        "retry": room.is_retry,
        "coached": room.coach is not None,
        "paused": room.paused,
        "saved": room.is_saved,
        "seats": [_seat(room, seat, guest) for seat in seating.seats],
        "notices": [_notice(room, notice, guest) for notice in room.notices.shown_to(guest)],
        "game": _game(room, room.game, guest) if room.game and guest.dealt_in else None,
    }


def _seat(room: Room, seat: Seat, guest: Guest) -> Message:
    may_admit = permissions.objection_to_admitting(room, guest, seat.person) is None
    return {
        "name": seat.name,
        "bot": seat.guest is None,
        "open": seat.is_open,
        "yours": seat.guest is guest,
        "away": seat.is_away,
        "ready": seat.guest is not None and seat.guest.ready,
        "replaceable": permissions.objection_to_replacing(room, guest, seat.guest) is None,
        "claimed_by": room.seating.name_of(seat.person) if may_admit and seat.person else None,
    }


def _notice(room: Room, notice: Notice, guest: Guest) -> Message:
    return {
        "number": notice.number,
        "kind": notice.kind,
        "text": notice.text,
        "own": notice.cause is guest,
        "after": notice.after if room.game and notice.deal == room.game.deal else None,
    }


def _game(room: Room, game: HostedGame, guest: Guest) -> Message:
    table, uncovered = game.table, room.seating.uncovered_seat(guest)
    awaited = room.moving_guest is guest
    seat = table.mover if awaited else uncovered
    view = table.view(room.seating.seats_of(guest)[0] if seat is None else seat)
    covered = uncovered is None and table.mover is not None
    can_move = awaited and not covered
    if covered:
        view = dataclasses.replace(view, hand=())
    if not can_move:
        view = dataclasses.replace(view, legal_moves=())
    if table.mover is not None:
        view = dataclasses.replace(view, last_round=None)
    remark = game.remarks.get(view.seat) if room.settings.hints and not covered else None
    return {
        "id": game.id,
        "over": table.is_over,
        "view": _plain(view),
        "players": [player._asdict() for player in game.players],
        "holders": game.holders,
        "played_by": _played_by(game, view),
        "covered": covered,
        "handover": awaited and covered,
        "can_move": can_move,
        "can_undo": can_move and table.can_undo,
        "offered": view.is_offered,
        "plays": [] if view.rules.knocking else _plays(table, view),
        "holding": _holding(view, can_move) if view.rules.knocking and not covered else None,
        "knock": knock._asdict() if (knock := knocking.whole_knock(view)) else None,
        "layoffs_barred": bar_to_laying_off(view) if can_move else None,
        "result": _result(game, view),
        "remark": remark and remark._asdict(),
        "lesson": guided.lesson_at(table),
        "record": game.record,
        "standing_in": room.standing_in,
        "countdown": {"left": room.countdown.left, "running": room.countdown.running},
        "sheet": [result.points for result in table.game.rounds],
        "turns": table.turns[view.seat],
        "seconds": game.seconds,
    }


def _result(game: HostedGame, view: View) -> Message | None:
    if (result := view.last_round) is None:
        return None
    hands = shown_hands(result, view.rules) if view.rules.knocking else None
    return {
        "earnings": [earnings(result, seat)._asdict() for seat in range(view.num_players)],
        "note": why_nobody_went_out(view),
        "hands": hands and [vars(hand) for hand in hands],
        "sum": knock_sum(result),
        "shares": [
            [author._asdict() | {"turns": turns} for author, turns in own.items()]
            for own in game.shares
        ],
    }


def _holding(view: View, can_move: bool) -> Message:
    """The seat's own hand under knocking, and what each discard would make of it."""
    if view.last_round is None:
        hand = knocking.arranged(view.hand, view.rules)
    else:
        hand = shown_hands(view.last_round, view.rules)[view.seat]
    discards = knocking.discards(view) if can_move else []
    return {
        **vars(hand),
        "needs": knock_needs(view.rules),
        "call": KNOCK if view.rules.knock_limit else GIN,
        "at_the_wall": is_at_the_wall(view),
        "discards": [discard._asdict() for discard in discards],
    }


def _plain(view: View) -> Message:
    # A long history is most of a view, and its events are flat enough to go as they are.
    plain = dataclasses.replace(view, history=()).to_dict()
    return plain | {"history": [vars(event) for event in view.history]}


def _played_by(game: HostedGame, view: View) -> list[Message | None]:
    """For each event, who played it if that was not the seat's present player."""
    return [
        None
        if event.seat is None or author is None or author == (game.players[event.seat].name, False)
        else author._asdict()
        for event, author in zip(view.history, game.authors, strict=True)
    ]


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
