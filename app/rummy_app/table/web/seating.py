"""Who sits where at one table, and under what name."""

from collections.abc import Sequence
from dataclasses import dataclass

from rummy_app.table.lineup import Entry, told_apart
from rummy_app.table.web.guests import Guest
from rummy_app.table.web.messages import RefusedError

_READER = "You"  # what the page calls its own player, so nobody's name


@dataclass(eq=False)
class Seat:
    """`bot` plays it whenever it has no guest."""

    typed_name: str = ""
    guest: Guest | None = None
    bot: Entry | None = None
    for_friend: bool = False
    name: str = ""
    """Unlike any other seat's. It is given on sitting down, and others' comings leave it alone."""
    former: Guest | None = None
    """Whoever left it to a bot, until they or someone else sits down."""
    former_name: str = ""

    @property
    def person(self) -> Guest | None:
        return self.guest or self.former

    @property
    def is_open(self) -> bool:
        return self.for_friend and self.guest is None

    @property
    def is_away(self) -> bool:
        return self.guest is not None and not self.guest.connections


class Seating:
    def __init__(self, seats: list[Seat], host: Guest, spare_bot: Entry) -> None:
        self.seats = seats
        self.guests = [host]
        """In order of arrival."""
        self.farewells: dict[str, str] = {}
        """By token, why a seat was lost while its player was away."""
        self._spare_bot = spare_bot
        self._name([seat for seat in seats if not seat.is_open])
        self.name_open_seats()

    @property
    def host(self) -> Guest:
        return self.guests[0]

    @property
    def in_charge(self) -> Guest | None:
        """Who may move the table on: the host, or the next guest who is here."""
        return next((guest for guest in self.guests if guest.connections), None)

    @property
    def everyone(self) -> list[Guest]:
        """The guests, and then those who left a seat that is still theirs to come back to."""
        return list(dict.fromkeys([*self.guests, *(s.former for s in self.seats if s.former)]))

    def seats_of(self, guest: Guest) -> list[int]:
        return [number for number, seat in enumerate(self.seats) if seat.guest is guest]

    def name_of(self, guest: Guest) -> str:
        own = [seat for seat in self.seats if seat.person is guest]
        return " and ".join(seat.name if seat.guest else seat.former_name for seat in own)

    def uncovered_seat(self, guest: Guest) -> int | None:
        """The seat whose hand the guest's screen may show."""
        own = self.seats_of(guest)
        return own[0] if len(own) == 1 else guest.showing

    def guest_with(self, token: str) -> Guest:
        for guest in self.guests:
            if guest.has_token(token):
                return guest
        raise RefusedError(self.farewells.get(token, "you have no seat at this table"), 403)

    def absentee_called(self, name: str) -> Guest | None:
        """Someone who is away or has left, and went by this name."""
        for seat in self.seats:
            names = seat.typed_name, seat.name if seat.guest else seat.former_name
            is_absent = seat.person is not None and not seat.person.connections
            if name and is_absent and name.casefold() in map(str.casefold, names):
                return seat.person
        return None

    def seat_for_newcomer(self) -> Seat:
        """One that nobody has had, or else one that was left, or else the longest unattended."""

        def rank(seat: Seat) -> tuple[bool, bool, float]:
            if seat.person is None:
                return False, False, 0
            return True, seat.is_away, seat.person.away_since

        free = [seat for seat in self.seats if seat.is_open or (seat.for_friend and seat.is_away)]
        if not free:
            raise RefusedError("that table has no free seat", 409)
        return min(free, key=rank)

    def sit(self, guest: Guest, seat: Seat, name: str) -> None:
        displaced = seat.guest
        seat.typed_name, seat.guest, seat.former = name, guest, None
        if displaced and not self.seats_of(displaced):
            self.guests.remove(displaced)
        self.guests.append(guest)
        self._name([seat])

    def unseat(self, guest: Guest, reason: str) -> list[Seat]:
        """Give the guest's seats to bots, and return them."""
        own = [seat for seat in self.seats if seat.guest is guest]
        for seat in own:
            seat.guest, seat.for_friend = None, True
            seat.former, seat.former_name = guest, seat.name
        self.give_to_spare_bot(own)
        self.guests.remove(guest)
        if not guest.connections:
            self.farewells[guest.token] = reason
        guest.dismiss(reason)
        return own

    def give_to_spare_bot(self, seats: Sequence[Seat]) -> None:
        for seat in seats:
            seat.bot = self._spare_bot
        self._name(seats)

    def reseat(self, guest: Guest) -> None:
        """Give back the seats that the guest left, under the names that they had."""
        for seat in self.seats:
            if seat.former is guest:
                seat.guest, seat.former, seat.name = guest, None, seat.former_name
        self.farewells.pop(guest.token, None)
        self.guests.append(guest)

    def name_open_seats(self) -> None:
        self._name([seat for seat in self.seats if seat.is_open])

    def _name(self, newcomers: Sequence[Seat]) -> None:
        wanted = [
            seat.bot.title
            if seat.bot and not seat.guest
            else seat.typed_name or f"Player {self.seats.index(seat) + 1}"
            for seat in newcomers
        ]
        taken = {_READER, *(seat.name for seat in self.seats if seat not in newcomers)}
        taken |= {seat.former_name for seat in self.seats if seat.former}
        for seat, name in zip(newcomers, told_apart(wanted, taken), strict=True):
            seat.name = name
