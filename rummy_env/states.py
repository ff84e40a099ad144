"""Between the engine's records and the outside: setting them up, and reading them as cards."""

from collections.abc import Sequence

import numpy as np

from rummy_env._support.arrays import Array
from rummy_env.cards import CARD_NAMES, hand_value, names_in
from rummy_env.engine.bits import ACES, RANKS
from rummy_env.engine.state import NOBODY, STATE, WENT_OUT, State
from rummy_env.events import ENDINGS, Cards, Event, RoundResult
from rummy_env.moves import names_in_order
from rummy_env.rules import Rules


def new_states(count: int, rules: Rules, num_players: int) -> Array:
    """Records that hold their rules and await a deal."""
    records = np.zeros(count, STATE)
    for name, value in rules.to_dict().items():
        records[name] = value
    records["num_players"] = num_players
    records["winner"] = NOBODY
    return records


def hands_of(state: State) -> tuple[Cards, ...]:
    return tuple(names_in(hand) for hand in state["hands"][: state["num_players"]].tolist())


def scores_of(state: State) -> tuple[int, ...]:
    return tuple(state["scores"][: state["num_players"]].tolist())


def pile_of(state: State) -> Cards:
    return tuple(CARD_NAMES[card] for card in state["pile"][: state["pile_size"]])


def melds_of(state: State, history: Sequence[Event] = ()) -> tuple[Cards, ...]:
    """The melds on the table, in the order in which `history` made them."""
    sets, lows, highs = int(state["sets"]), int(state["run_lows"]), int(state["run_highs"])
    melds = [names_in(cards) for rank in range(RANKS) if (cards := sets & ACES << rank)]
    while lows:
        low, high = lows & -lows, highs & -highs
        melds.append(names_in_order(2 * high - low))  # every bit from low to high
        lows, highs = lows ^ low, highs ^ high
    made = {
        card: index
        for index, event in enumerate(history)
        if event.move.startswith("meld")
        for card in event.cards
    }
    return tuple(sorted(melds, key=lambda meld: max(made.get(card, -1) for card in meld)))


def points_earned(
    rules: Rules, history: Sequence[Event], num_players: int
) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """Each seat's points for the melds in `history`, and for the lay-offs."""
    melds, layoffs = [0] * num_players, [0] * num_players
    for event in history:
        if event.seat is not None and event.move.startswith("meld"):
            melds[event.seat] += rules.meld_points * len(event.cards)
        elif event.seat is not None and event.move.startswith("layoff"):
            layoffs[event.seat] += rules.layoff_points
    return tuple(melds), tuple(layoffs)


def round_result(state: State, rules: Rules, history: Sequence[Event]) -> RoundResult:
    """The result of the round that has just ended in `state`."""
    hands = hands_of(state)
    seats = range(len(hands))
    went_out = int(state["to_move"]) if state["ending"] == WENT_OUT else None
    values = tuple(map(hand_value, hands))
    bonus = 0 if went_out is None else int(state["out_bonus"])
    for_melds, for_layoffs = points_earned(rules, history, len(hands))
    return RoundResult(
        round=int(state["round"]),
        ending=ENDINGS[state["ending"]],
        went_out=went_out,
        hands=hands,
        melds=melds_of(state, history),
        hand_values=values,
        meld_points=for_melds,
        layoff_points=for_layoffs,
        out_bonus=bonus,
        points=tuple(
            for_melds[seat] + for_layoffs[seat] + (bonus + sum(values)) * (seat == went_out)
            for seat in seats
        ),
        scores=scores_of(state),
    )
