"""States that were saved, perhaps by an earlier release, made fit for the engine."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from rummy_env._support.arrays import Array
from rummy_env._support.checks import brief
from rummy_env.boundary.knocks import as_attributes
from rummy_env.boundary.states import MAX_SCORE, new_states
from rummy_env.engine.bits import (
    CARD_BITS,
    CARDS,
    DECK,
    HIGH_ACES,
    fold_aces,
    run_starts,
    set_ranks,
)
from rummy_env.engine.deal import hand_size
from rummy_env.engine.knock import mover_can_knock
from rummy_env.engine.state import DRAW, MAX_PLAYERS, NOBODY, PLAY, PLAYING, STATE
from rummy_env.errors import RummyError
from rummy_env.rules import Rules

_NAMES = STATE.names or ()
# The first release's. New fields go after them, and take their defaults where they were not saved.
_REQUIRED = _NAMES[: _NAMES.index("passed") + 1]


def upgraded(saved: Mapping[str, Array] | Array, count: int) -> Array:
    """A copy in today's layout, from states or from a mapping of their fields."""
    if isinstance(saved, np.ndarray) and saved.dtype.names:
        saved = {name: saved[name] for name in saved.dtype.names}
    if not isinstance(saved, Mapping):
        raise RummyError(
            f"expected a batch's records, or a dict of their fields, not {brief(saved)}"
        )
    if missing := [name for name in _REQUIRED if name not in saved]:
        raise RummyError(f"the saved games lack the field {missing[0]}")
    states = new_states(count, Rules(), num_players=2)
    for name in filter(saved.__contains__, _NAMES):
        try:
            values = np.asarray(saved[name])
        except ValueError:
            raise RummyError(f"the saved {name} has rows of different lengths") from None
        if values.shape != states[name].shape:
            raise RummyError(f"the saved {name} has shape {values.shape}, not {states[name].shape}")
        if values.dtype.kind not in "biu":
            raise RummyError(f"the saved {name} must be integers, not {values.dtype}")
        states[name] = values
        if (states[name] != values).any():
            raise RummyError(f"the saved {name} holds a number too large for {STATE[name].base}")
    return states


def check_playable(states: Array, rules: Rules, num_players: int) -> None:
    """Refuse states that are not games in progress. The engine would read out of bounds."""
    expected = new_states(1, rules, num_players)
    settings = [*vars(rules), "num_players"]
    if other := [name for name in settings if (states[name] != expected[name]).any()]:
        raise RummyError(f"the saved games differ from this batch in {', '.join(other)}")
    for fault, holds in _conditions(states, rules, num_players):
        if not holds.all():
            raise RummyError(f"saved game {np.argwhere(~holds)[0, 0]} is impossible: {fault}")


def _conditions(states: Array, rules: Rules, num_players: int) -> Iterator[tuple[str, Array]]:
    """Each fault, and for each game whether it is free of it. Later ones rely on earlier ones."""
    ranges = {
        ("to_move", "starter"): (0, num_players - 1),
        ("phase",): (DRAW, PLAY),
        ("ending", "truncated"): (PLAYING, PLAYING),
        ("has_melded",): (0, 1),
        ("winner",): (NOBODY, NOBODY),
        ("stock_size", "pile_size"): (0, CARDS),
        ("stock", "pile"): (0, CARDS - 1),
        ("turn",): (1, rules.max_turns),
        ("round",): (1, rules.max_rounds),
        ("scores", "round_scores", "first_laid", "discarded", "passed"): (0, MAX_SCORE),
    }
    for names, (low, high) in ranges.items():
        for name in names:
            values = states[name].astype(np.int64)
            yield f"{name} must be from {low} to {high:,}", (low <= values) & (values <= high)
    for name in ("hands", "shown", "sets", "runs", "run_lows", "taken", "reshuffled"):
        yield f"{name} holds something that is no card", states[name] & ~DECK == 0

    hands, drawn = states["hands"], states["phase"] == PLAY
    places = [*hands.T, states["sets"], states["runs"]]
    copies = (np.array(places)[..., None] & CARD_BITS != 0).sum(axis=0)
    for name in ("stock", "pile"):
        games, depths = np.nonzero(np.arange(CARDS) < states[f"{name}_size"][:, None])
        np.add.at(copies, (games, states[name][games, depths]), 1)
    yield "a card is in two places, or in none", np.equal(copies, 1)

    seats, dealt, sizes = (
        np.arange(MAX_PLAYERS),
        hand_size(rules, num_players),
        np.bitwise_count(hands),
    )
    most = dealt + (drawn[:, None] & (seats == states["to_move"][:, None]))
    fitting = np.where(seats < num_players, (sizes > 0) & (sizes <= most), sizes == 0)
    yield "a hand has too many cards, or too few", fitting
    in_piles = states["stock_size"] + states["pile_size"]
    yield (
        "the hands and melds have not kept their total",
        (in_piles == CARDS - dealt * num_players - drawn),
    )
    both_piles = (states["stock_size"] > 0) & (states["pile_size"] > 0)
    yield "there is nothing to draw", drawn | both_piles
    yield "a card is shown that its seat does not hold", states["shown"] & ~hands == 0
    yield "taken is not this turn's card", np.bitwise_count(states["taken"]) <= drawn
    yield "the melds are not sets and runs", _are_melds(states, rules)
    if rules.wall:
        stock_at_start = states["stock_size"] + (drawn & (states["taken"] == 0))
        yield "the stock has gone past the wall", stock_at_start > rules.wall
    if rules.first_offer:  # the engine would offer such a pile for ever
        offering = ~drawn & (states["turn"] == 1)
        yield "the first upcard is not alone in the pile", ~offering | (states["pile_size"] == 1)
    if rules.knocking:
        waiting = (seats < num_players) & (most == dealt)
        yield "melds are on the table outside a knock", ~waiting | (sizes == dealt)
        yield "a knock has begun that cannot be finished", _knocks_can_finish(states)


def _knocks_can_finish(states: Array) -> Array:
    can_finish = np.ones(len(states), bool)
    for game in np.flatnonzero(states["sets"] | states["runs"]):
        can_finish[game] = mover_can_knock(as_attributes(states[game]))
    return can_finish


def _are_melds(states: Any, rules: Rules) -> Any:
    sets, lows, highs = states["sets"], states["run_lows"], states["run_highs"]
    places = 2 * highs - lows  # every bit from each low to its high, if the two alternate
    faults = sets & ~set_ranks(sets) | places & ~(DECK | HIGH_ACES * rules.ace_high)
    faults |= (places & ~lows) ^ (places & ~highs) << 1  # a run goes on until its high, no further
    faults |= highs & ~places | lows & ~run_starts(places) | highs & (lows | lows << 1)
    one_each = np.bitwise_count(places) == np.bitwise_count(states["runs"])
    return (faults == 0) & one_each & (fold_aces(places) == states["runs"])
