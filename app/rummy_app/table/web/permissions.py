"""Who may do what to a table. The page offers, and the server allows, by the same answers."""

from rummy_app.table.web.guests import Guest
from rummy_app.table.web.room import Room


def objections(room: Room, guest: Guest) -> dict[str, str | None]:
    """For each request that is not for everyone: why the guest may not make it now, or None."""
    is_host, in_charge = guest is room.seating.host, guest is room.seating.in_charge
    mover = room.moving_guest
    conditions = {
        "deal": [
            (is_host or not room.in_play, "only the host can abandon a game"),
            (in_charge, "only the host can deal"),
        ],
        "next_round": [
            (in_charge, "only the host can deal before everyone is ready"),
            (bool(room.table and room.table.between_rounds), "there is no next round to deal"),
        ],
        "stand_in": [
            (
                mover is not None and not mover.connections,
                "a bot can only play the turn of someone who is away",
            ),
            (in_charge, "only the host can have a bot play someone's turn"),
        ],
        "settings": [(is_host, "only the host can change the table's settings")],
        "pause": [
            (
                len(room.seating.guests) == 1,
                "the countdown cannot be paused while friends are at the table",
            )
        ],
    }
    return {
        request: next((reason for holds, reason in checks if not holds), None)
        for request, checks in conditions.items()
    }


def objection_to_admitting(room: Room, guest: Guest, other: Guest | None) -> str | None:
    if other is None or other.asked_at is None or other.admitted or not room.in_play:
        return "nobody is asking for that seat"
    return None if guest is room.seating.in_charge else "only the host can let someone back in"


def objection_to_replacing(room: Room, guest: Guest, other: Guest | None) -> str | None:
    """The host may replace anyone. Whoever is in charge meanwhile may replace those away."""
    if other is None or other is guest:
        return "only someone on another device can be replaced by a bot"
    if guest is room.seating.host or (guest is room.seating.in_charge and not other.connections):
        return None
    return "only the host can give that seat to a bot"
