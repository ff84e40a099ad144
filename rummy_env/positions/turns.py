"""Whether a history has gaps. It may begin anywhere, but must run from there to the present."""

from typing import Any

from rummy_env.engine.deal import hand_size
from rummy_env.errors import RummyError
from rummy_env.events import Event
from rummy_env.notation.knocks import PASS

_ADVICE = "It must hold every move since its first: to say only what a seat took, use 'shown'"


def event_name(index: int, event: Event) -> str:
    return f"history: event {index + 1} ({event.move})"


def check_no_gaps(claims: dict[str, Any]) -> None:
    mover, phase, knocking = None, "", False
    for index, event in enumerate(claims["history"]):
        if event.seat is None:
            continue
        needs = "draw" if event.kind in ("draw", PASS) else "play"
        if knocking and needs == "draw":
            raise RummyError(f"{event_name(index, event)}: the knock before it ends the round")
        knocking |= claims["rules"].knocking and event.kind in ("meld", "layoff")
        if mover is not None and (event.seat, needs) != (mover, phase):
            order = f"seat {mover} was to move, not seat {event.seat}: " * (event.seat != mover)
            missing = f"{_next_move(mover, phase)} is missing before it"
            raise RummyError(f"{event_name(index, event)}: {order}{missing}")
        mover, phase = event.seat, "play"
        if event.kind in ("discard", PASS):
            mover, phase = (event.seat + 1) % len(claims["hand_sizes"]), "draw"
    if mover is None or claims["phase"] == "over":
        return
    if phase != claims["phase"] or _to_move(claims) not in (None, mover):
        raise RummyError(
            f"history is incomplete: it stops before {_next_move(mover, phase)}. {_ADVICE}"
        )


def _to_move(claims: dict[str, Any]) -> int | None:
    """Who is to move, as far as the view says without its history."""
    sizes = claims["hand_sizes"]
    dealt = hand_size(claims["rules"], len(sizes))
    holds_a_drawn_card = sizes.index(max(sizes)) if max(sizes) > dealt else None
    return holds_a_drawn_card if claims.get("to_move") is None else int(claims["to_move"])


def _next_move(seat: int, phase: str) -> str:
    return f"seat {seat}'s {'draw' if phase == 'draw' else 'discard'}"
