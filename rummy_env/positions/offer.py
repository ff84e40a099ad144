"""The passes at the first offer that a position implies, where its history does not tell them."""

from typing import Any

from rummy_env.engine.actions import DRAW_STOCK
from rummy_env.engine.state import DRAW, State
from rummy_env.events import Event
from rummy_env.notation.cards import CARD_NAMES
from rummy_env.notation.knocks import PASS
from rummy_env.notation.moves import ACTION_NAMES


def with_every_pass(claims: dict[str, Any]) -> dict[str, Any]:
    """The claims, with the passes that are missing if `legal_moves` says that all have declined."""
    history, players = claims["history"], len(claims["hand_sizes"])
    declined = claims.get("legal_moves") == (ACTION_NAMES[DRAW_STOCK],)
    if not (declined and claims["rules"].first_offer) or any(e.kind != PASS for e in history):
        return claims
    seats = [(claims["seat"] + place) % players for place in range(players - len(history))]
    return claims | {"history": (*(Event(seat, PASS) for seat in seats), *history)}


def declined_before(history: tuple[Event, ...]) -> int | None:
    """For a history that begins in the first turn: the starter, if its pass came before that.

    Only the starter can draw the round's first card from the stock, and only after declining.
    """
    first = next((event for event in history if event.kind != PASS), None)
    if first is None or first.action != DRAW_STOCK or first.seat is None:
        return None
    passers = [event.seat for event in history if event.kind == PASS]
    return None if first.seat in passers else first.seat


def starter_of(state: State) -> int:
    """Who began the round. Those who declined the upcard sit just before the first turn's seat."""
    players, turn = int(state["num_players"]), int(state["turn"])
    first = (int(state["to_move"]) - turn + 1) % players
    declined = (state["passed"][:players] == turn).any(axis=1)
    if not state["first_offer"] or declined[first]:
        return first
    return (first - int(declined.sum())) % players


def passes_so_far(state: State) -> list[Event]:
    """The events of a round in which no card has been drawn yet. Any other round gives none."""
    if state["turn"] != 1 or state["phase"] != DRAW:
        return []
    players, upcard = int(state["num_players"]), state["pile"][0]
    seats = [(int(state["starter"]) + place) % players for place in range(players)]
    return [
        Event(seat, PASS, passed=CARD_NAMES[upcard])
        for seat in seats
        if state["passed"][seat, upcard]
    ]
