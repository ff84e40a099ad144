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
    taken = int(state["taken"])
    known = [names_in(cards & ~taken) for cards in by_seat(state, "shown")]
    untold = set().union(*known)
    for event in reversed(history):  # a long round is seldom read to its start
        if not untold:
            break
        untold.difference_update(event.cards)
    if not untold:
        return ()
    return tuple(tuple(card for card in cards if card in untold) for cards in known)
