"""Between the engine's states and the outside: setting them up, and reading them as cards."""

import functools
from collections.abc import Sequence

import numpy as np

from rummy_env._support.arrays import Array
from rummy_env.boundary.knocks import knock_result
from rummy_env.engine.bits import ACES, RANKS
from rummy_env.engine.deal import stock_is_known
from rummy_env.engine.rule_fields import KNOCK, RULE_SPECS
from rummy_env.engine.state import NOBODY, STATE, WENT_OUT, State
from rummy_env.events import ENDINGS, Cards, Event, RoundResult
from rummy_env.notation.cards import CARD_NAMES, names_in
from rummy_env.notation.moves import names_in_order
from rummy_env.rules import Rules

MAX_SCORE = 2**53  # what JSON numbers hold exactly, and far from overflowing the engine's


def new_states(count: int, rules: Rules, num_players: int) -> Array:
    """States that hold their rules and await a deal."""
    return repeated(_undealt(rules, num_players), count)


@functools.lru_cache  # numpy is slow to set fields by name, and every reset needs this
def _undealt(rules: Rules, num_players: int) -> Array:
    states = np.zeros(1, STATE)
    for name, spec in RULE_SPECS.items():
        states[name] = spec.number(getattr(rules, name))
    states["num_players"] = num_players
    states["multiplier"] = 1
    states["winner"] = NOBODY
    return states


def repeated(states: Array, count: int) -> Array:
    """As bytes, since numpy copies states a field at a time."""
    return np.tile(states.view(np.uint8), count).view(STATE)


def hands_of(state: State) -> tuple[Cards, ...]:
    return tuple(names_in(hand) for hand in by_seat(state, "hands"))


def by_seat(state: State, field: str) -> tuple[int, ...]:
    return tuple(state[field][: state["num_players"]].tolist())


def pile_of(state: State) -> Cards:
    return tuple(CARD_NAMES[card] for card in state["pile"][: state["pile_size"]].tolist())


def known_stock_of(state: State) -> Cards:
    """The stock from its top, if every seat knows it."""
    if not stock_is_known(state["restock"], state["reshuffled"]):
        return ()
    return tuple(CARD_NAMES[card] for card in state["stock"][: state["stock_size"]][::-1])


def melds_of(state: State, history: Sequence[Event] = ()) -> tuple[Cards, ...]:
    """The melds on the table, in the order in which `history` made them."""
    sets, lows, highs = int(state["sets"]), int(state["run_lows"]), int(state["run_highs"])
    melds = [names_in(cards) for rank in range(RANKS) if (cards := sets & ACES << rank)]
    while lows:
        low, high = lows & -lows, highs & -highs
        melds.append(names_in_order(2 * high - low))  # every bit from low to high
        lows, highs = lows ^ low, highs ^ high
    if len(melds) < 2:  # nothing to order, which spares a search of the whole history
        return tuple(melds)
    made = {
        card: index
        for index, event in enumerate(history)
        if len(event.cards) > 1 and event.kind == "meld"  # the first test is far quicker
        for card in event.cards
    }
    return tuple(sorted(melds, key=lambda meld: max(made.get(card, -1) for card in meld)))


def round_result(state: State, history: Sequence[Event]) -> RoundResult:
    """The result of the round that has just ended in `state`."""
    knocked = state["going_out"] == KNOCK and state["ending"] == WENT_OUT
    return RoundResult(
        round=int(state["round"]),
        ending=ENDINGS[state["ending"]],
        went_out=int(state["to_move"]) if state["ending"] == WENT_OUT else None,
        hands=hands_of(state),
        melds=melds_of(state, history),
        hand_values=by_seat(state, "hand_values"),
        meld_points=by_seat(state, "meld_scores"),
        layoff_points=by_seat(state, "layoff_scores"),
        out_bonus=int(state["bonus"]),
        points=by_seat(state, "round_scores"),
        scores=by_seat(state, "scores"),
        multiplier=int(state["multiplier"]),
        knock=knock_result(state) if knocked else None,
    )
