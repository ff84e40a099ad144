"""The cards that seats are known to hold in a game that began from a view or an observation."""

from collections.abc import Sequence

from rummy_env.boundary.states import by_seat
from rummy_env.engine.state import State
from rummy_env.events import Cards, Event
from rummy_env.notation.cards import names_in


def shown_before(state: State, history: Sequence[Event]) -> tuple[Cards, ...]:
    """A view's `shown`: by seat, the known cards that neither `history` nor `taken` names.

    It is empty if there are none, as in every game that was played from its deal.
    """
    told = {card for event in history for card in event.cards}
    shown = tuple(
        tuple(card for card in names_in(cards & ~int(state["taken"])) if card not in told)
        for cards in by_seat(state, "shown")
    )
    return shown if any(shown) else ()
