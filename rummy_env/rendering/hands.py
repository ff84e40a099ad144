"""Which hands lie face up."""

from collections.abc import Sequence

from rummy_env.events import Cards
from rummy_env.view import View


def open_hands(view: View, hands: Sequence[Cards] | None) -> Sequence[Cards | None]:
    """`hands` if given; else the view's own, or all once the game is over. None is face down."""
    if hands is not None:
        return hands
    if view.phase == "over" and view.last_round:
        return view.last_round.hands
    return [view.hand if seat == view.seat else None for seat in range(view.num_players)]
