"""Who sits where at one table, and under what name."""

import secrets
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
        self._spare_bot = spare_bot
        self._unseated: dict[str, str] = {}
        self._name([seat for seat in seats if not seat.is_open])
        self.name_open_seats()

    @property
    def host(self) -> Guest:
        return self.guests[0]

    @property
    def in_charge(self) -> Guest | None:
        """Who may move the table on: the host, or the next guest who is here."""
        return next((guest for guest in self.guests if guest.connections), None)

    def seats_of(self, guest: Guest) -> list[int]:
        return [number for number, seat in enumerate(self.seats) if seat.guest is guest]

    def name_of(self, guest: Guest) -> str:
        return " and ".join(seat.name for seat in self.seats if seat.guest is guest)

    def uncovered_seat(self, guest: Guest) -> int | None:
        """The seat whose hand the guest's screen may show."""
        own = self.seats_of(guest)
        return own[0] if len(own) == 1 else guest.showing

    def guest_with(self, token: str) -> Guest:
        for guest in self.guests:
            if token.isascii() and secrets.compare_digest(token, guest.token):
                return guest
        raise RefusedError(self._unseated.get(token, "you have no seat at this table"), 403)

    def seat_to_join(self, name: str) -> Seat:
        """An open seat, or else an absent friend's: one of that name, or the one left longest."""

        def rank(seat: Seat) -> tuple[bool, bool, float]:
            if seat.guest is None:
                return False, False, 0
            return True, seat.typed_name != name, seat.guest.away_since

        free = [seat for seat in self.seats if seat.is_open or (seat.for_friend and seat.is_away)]
        if not free:
            raise RefusedError("that table has no free seat", 409)
        return min(free, key=rank)

    def sit(self, guest: Guest, seat: Seat, name: str) -> None:
        if seat.guest:
            self.guests.remove(seat.guest)
        seat.typed_name, seat.guest = name, guest
        self.guests.append(guest)
        self._name([seat])

    def unseat(self, guest: Guest, reason: str) -> list[Seat]:
        """Give the guest's seats to bots, and return them."""
        own = [seat for seat in self.seats if seat.guest is guest]
        for seat in own:
            seat.guest, seat.bot, seat.for_friend = None, self._spare_bot, True
        self._name(own)
        self.guests.remove(guest)
        if not guest.connections:
            self._unseated[guest.token] = reason  # to tell them when they return
        guest.dismiss(reason)
        return own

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
        for seat, name in zip(newcomers, told_apart(wanted, taken), strict=True):
            seat.name = name
