"""Checking what a renderer is given, and choosing which hands lie face up."""

from collections.abc import Sequence
from typing import Any

from rummy_env._support.checks import about, brief
from rummy_env.errors import RummyError
from rummy_env.events import Cards
from rummy_env.notation.card_reading import read_cards
from rummy_env.view import View


def check_view(view: object) -> None:
    if not isinstance(view, View):
        raise RummyError(
            f"expected a View, not a {type(view).__name__}: "
            "get one from game.view(seat), env.unwrapped.view(agent) or View.from_dict(values)"
        )


def by_seat(name: str, values: Any, view: View) -> list[Any]:
    is_list = hasattr(values, "__len__") and not isinstance(values, str)
    if not is_list or len(values) < view.num_players:
        raise RummyError(
            f"{name} must list one for each of {view.num_players} seats, not {brief(values)}"
        )
    return list(values)[: view.num_players]


def open_hands(view: View, hands: Sequence[Cards | None] | None) -> Sequence[Cards | None]:
    """`hands` if given; else the view's own, or all once the game is over. None is face down."""
    if hands is not None:
        given = by_seat("hands", hands, view)
        with about("hands"):
            return [None if hand is None else read_cards(hand) for hand in given]
    if view.phase == "over" and view.last_round:
        return view.last_round.hands
    return [view.hand if seat == view.seat else None for seat in range(view.num_players)]
