"""A room as JSON, and back. docs/server.md describes the format."""

import json
from collections.abc import Callable
from typing import Self

from pydantic import BaseModel, ConfigDict, NonNegativeInt, ValidationError

from rummy_app.table.lineup import Lineup
from rummy_app.table.web.guests import Guest
from rummy_app.table.web.hosted_game import Author, HostedGame, Occupant
from rummy_app.table.web.messages import SettingsChange
from rummy_app.table.web.notices import Kind, Notice
from rummy_app.table.web.room import Dealer, Room
from rummy_app.table.web.seating import Seat, Seating
from rummy_app.table.web.setup import Settings, Setup
from rummy_env import Record, Rules, RummyError
from rummy_env._support.files import check_format
from rummy_env.rules import checked_players
from rummy_env.transcripts.transcript import checked_names

ROOM_FORMAT = 1


class LaterFormatError(RummyError):
    """A later release saved the room."""


class _Saved(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class _SavedGuest(_Saved):
    token: str
    dealt_in: bool
    ready: bool
    removed: bool


class _Seat(_Saved):
    """A guest is named by its place in `guests`, here and in a notice."""

    name: str
    typed_name: str
    guest: NonNegativeInt | None
    bot: str | None
    for_friend: bool
    former: NonNegativeInt | None
    former_name: str


class _Notice(_Saved):
    number: int
    kind: Kind
    text: str
    audience: list[NonNegativeInt]
    cause: NonNegativeInt | None
    deal: tuple[str, int] | None
    after: int

    @classmethod
    def of(cls, notice: Notice, places: dict[Guest | None, int]) -> Self:
        audience = [places[guest] for guest in notice.audience if guest in places]
        people = {"audience": audience, "cause": places.get(notice.cause)}
        return cls.model_validate(notice._asdict() | people)

    def restored(self, guests: dict[int, Guest]) -> Notice:
        audience = tuple(guests[place] for place in self.audience if place in guests)
        cause = _at(guests, self.cause)
        return Notice(self.number, self.kind, self.text, audience, cause, self.deal, self.after)


class _Game(_Saved):
    id: str
    start: str
    """The record of the position at which play began."""
    moves: list[tuple[int, str, bool]]
    """Each action since, with its author's name and whether a bot stood in."""
    between_rounds: bool
    dealt_to: list[str]
    players: list[tuple[str, bool]]
    seconds: float

    @classmethod
    def of(cls, game: HostedGame) -> Self:
        return cls(
            id=game.id,
            start=game.start_record,
            moves=[(action, *author) for action, _, author in game.played],
            between_rounds=game.table.between_rounds,
            dealt_to=game.dealt_to,
            players=list(game.players),
            seconds=game.seconds,
        )

    def restored(self, setup: Setup) -> HostedGame:
        start, seats = Record.from_text(self.start).game_at(), setup.seating.seats
        if {start.num_players, len(self.dealt_to), len(self.players)} != {len(seats)}:
            raise RummyError("its game and its seats are for different numbers of players")
        checked_names([*self.dealt_to, *{name for _, name, _ in self.moves}])
        game = HostedGame(start, seats, setup.is_retry)
        game.id, game.dealt_to = self.id, self.dealt_to
        game.players = [Occupant(*player) for player in self.players]
        game.replay([(action, Author(name, by)) for action, name, by in self.moves], self.seconds)
        if game.table.between_rounds and not self.between_rounds:
            game.table.next_round()
        return game


class SavedRoom(_Saved):
    format: int = ROOM_FORMAT
    rules: dict[str, object]
    settings: SettingsChange
    retry: bool
    version: int
    guests: list[_SavedGuest]
    """Those who have a seat, the host first, and then those who left one."""
    seats: list[_Seat]
    farewells: dict[str, str]
    notices: list[_Notice]
    game: _Game | None

    @classmethod
    def of(cls, room: Room) -> Self:
        seating = room.seating
        places: dict[Guest | None, int] = {
            guest: place for place, guest in enumerate(seating.everyone)
        }
        return cls(
            rules=room.rules.to_dict(),
            settings=SettingsChange(**vars(room.settings)),
            retry=room.is_retry,
            version=room.version,
            guests=[
                _SavedGuest.model_validate(each, from_attributes=True) for each in seating.everyone
            ],
            seats=[
                _Seat(
                    name=seat.name,
                    typed_name=seat.typed_name,
                    guest=places.get(seat.guest),
                    bot=seat.bot.name if seat.bot else None,
                    for_friend=seat.for_friend,
                    former=places.get(seat.former),
                    former_name=seat.former_name,
                )
                for seat in seating.seats
            ],
            farewells=seating.farewells,
            notices=[_Notice.of(notice, places) for notice in room.notices.posted],
            game=_Game.of(room.game) if room.game else None,
        )

    @classmethod
    def read(cls, data: bytes) -> Self:
        try:
            fields = json.loads(data)
            version = fields["format"]
        except (ValueError, RecursionError, LookupError, TypeError):
            raise RummyError("it is not the JSON of a table") from None
        try:
            check_format("it", version, ROOM_FORMAT)
            return cls.model_validate(fields)
        except ValidationError as error:
            where = ".".join(map(str, error.errors()[0]["loc"]))
            raise RummyError(f"its field {where} is damaged") from None
        except RummyError as error:
            is_later = isinstance(version, int) and version > ROOM_FORMAT
            raise (LaterFormatError if is_later else RummyError)(str(error)) from None

    def restored(
        self, code: str, lineup: Lineup, dealer: Dealer, on_change: Callable[[Room], None]
    ) -> Room:
        """The room, at rest until someone connects."""
        guests = {place: Guest(**vars(saved)) for place, saved in enumerate(self.guests)}
        rules = Rules.from_dict(self.rules)
        checked_players(len(self.seats), rules)
        settings = Settings.usual_for(rules).changed_by(self.settings)
        setup = Setup(rules, self._seating(guests, lineup), settings, self.retry)
        game = self.game.restored(setup) if self.game else None
        if game and self.retry:
            dealer = lambda *_: game.start.copy()  # noqa: E731
        room = Room(code, setup, lineup, dealer, on_change)
        room.notices.posted.extend(saved.restored(guests) for saved in self.notices)
        gone = [
            number
            for number, saved in enumerate(self.seats)
            if saved.guest is None and saved.bot not in lineup.entries
        ]
        room.resume(game, self.version, seats_without_a_bot=gone)
        return room

    def _seating(self, guests: dict[int, Guest], lineup: Lineup) -> Seating:
        spare = lineup.chosen[0]
        seats = [
            Seat(
                typed_name=saved.typed_name,
                guest=_at(guests, saved.guest),
                bot=lineup.entries.get(saved.bot, spare) if saved.bot else None,
                for_friend=saved.for_friend,
                former=_at(guests, saved.former),
                former_name=saved.former_name,
            )
            for saved in self.seats
        ]
        seated = [guest for guest in guests.values() if any(s.guest is guest for s in seats)]
        if not seated:
            raise RummyError("nobody has a seat at it")
        seating = Seating(seats, seated[0], spare)
        seating.guests, seating.farewells = seated, self.farewells
        for seat, name in zip(seats, checked_names([s.name for s in self.seats]), strict=True):
            seat.name = name
        return seating


def _at(guests: dict[int, Guest], place: int | None) -> Guest | None:
    if place is not None and place not in guests:
        raise RummyError(f"it has no guest {place}")
    return None if place is None else guests[place]
