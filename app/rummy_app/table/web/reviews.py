"""Reviews and retries, of a record that a browser holds or of a room's finished rounds."""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from rummy_agents.coach.between_rounds import chances_after_rounds
from rummy_app.table.web.messages import (
    MAX_RECORD_MOVES,
    GameChoice,
    Message,
    RefusedError,
    RetryRequest,
    ReviewRequest,
)
from rummy_app.table.web.review_positions import positions
from rummy_app.table.web.room import Room
from rummy_app.table.web.rooms import Rooms
from rummy_env import Game, Record, RummyError
from rummy_env._support.checks import whole_number

MAX_WAITING = 32

T = TypeVar("T")


class Reviews:
    """They are worked out one at a time on another thread, so that the tables play on."""

    def __init__(self, rooms: Rooms) -> None:
        self._rooms = rooms
        self._lineup = rooms.menu.lineup
        self._turn = asyncio.Lock()
        self._waiting = 0

    async def review(self, request: ReviewRequest) -> Message:
        load = self._loader(request)
        return await self._in_turn(lambda: self._review(load(), request.seat))

    async def retry(self, request: RetryRequest) -> Room:
        load = self._loader(request)
        game, names = await self._in_turn(lambda: _decision(load(), request.step))
        return self._rooms.open_retry(game, names, request)

    def _loader(self, choice: GameChoice) -> Callable[[], Record]:
        """What makes the record. It is tied to no room, so any thread may call it."""
        if choice.record is not None and choice.ticket is None:
            return partial(Record.from_text, choice.record, max_moves=MAX_RECORD_MOVES)
        if choice.ticket is None or choice.record is not None:
            raise RummyError("the request needs either 'record' or 'ticket'")
        room = self._rooms[choice.ticket.code]
        guest, hosted = room.seating.guest_with(choice.ticket.token), room.game
        if hosted is None or not guest.dealt_in or hosted.table.mover is not None:
            raise RefusedError("a review waits for the end of the round", 409)
        if len(hosted.table.game.actions) > MAX_RECORD_MOVES:
            raise RefusedError(f"a review takes at most {MAX_RECORD_MOVES:,} moves", 413)
        return hosted.recorder()

    async def _in_turn(self, work: Callable[[], T]) -> T:
        if self._waiting >= MAX_WAITING:
            raise RefusedError("the coach is busy: try again in a moment", 503)
        self._waiting += 1
        try:
            async with self._turn:
                return await asyncio.to_thread(work)
        finally:
            self._waiting -= 1

    def _review(self, record: Record, seat: int | None) -> Message:
        if not record.actions:
            raise RummyError("that game has no moves to review")
        bots = [self._lineup.titled(name) is not None for name in record.names]
        known = [seat for seat in range(len(bots)) if seat not in record.hidden_seats]
        if seat is None:
            seat = min(known, key=bots.__getitem__, default=0)  # the first person
        review = self._lineup.reviewer_for(record.rules, len(bots)).review(record, seat)
        return {
            "review": review.to_dict(),
            "after_rounds": chances_after_rounds(record.game_at(), seat),
            "rules": record.rules.to_dict(),
            "players": [
                {"name": name, "bot": bots[seat], "known": seat in known}
                for seat, name in enumerate(record.names)
            ],
            "positions": list(positions(record)),
        }


def _decision(record: Record, step: int) -> tuple[Game, tuple[str, ...]]:
    """Only a move that was made can be retried: past the last may lie a round still to be dealt."""
    if not record.actions:
        raise RummyError("that game has no moves to retry")
    return record.game_at(whole_number("step", step, 0, len(record.actions) - 1)), record.names
