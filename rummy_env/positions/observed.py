"""Games that agree with an observation. The observer is their seat 0."""

import itertools
import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from rummy_env._support.arrays import Array, is_tensor
from rummy_env._support.checks import MAX_SEED, about, checked_seed
from rummy_env.boundary.saved_states import check_playable
from rummy_env.boundary.states import new_states, repeated
from rummy_env.engine import many
from rummy_env.engine.actions import NUM_ACTIONS, SHORTEST_RUN
from rummy_env.engine.backends.cpu import CPU
from rummy_env.engine.bits import ACES, CARD_BITS, CARDS, DECK, RANKS
from rummy_env.engine.deal import hand_size
from rummy_env.engine.layout import LAYOUTS, OBSERVATION_SIZES, WIDE_BASE
from rummy_env.engine.redeal import deal_unseen
from rummy_env.engine.rule_fields import RULE_SPECS
from rummy_env.engine.state import DRAW, MAX_HAND, PLAY
from rummy_env.errors import RummyError
from rummy_env.observation import Observation, split_observation
from rummy_env.positions.draws import most_fresh_cards
from rummy_env.positions.knocking import fit_knocker
from rummy_env.positions.offer import starter_of
from rummy_env.rules import Rules, checked_players

_Parts = dict[str, Array]


class Deals(NamedTuple):
    rules: Rules
    num_players: int
    version: int
    states: Array


def deals_from(observation: Observation | Array, count: int, seed: int | None) -> Deals:
    """`count` deals, drawn evenly from those that the observation does not rule out."""
    row = _checked_row(observation)
    parts, version = split_observation(row.astype(np.int64)), OBSERVATION_SIZES.index(len(row))
    if not parts["phase"].any():
        raise RummyError("the observation is of a game that is over")
    with about("the observation is not one that a game gives"):
        rules = _rules(parts)
        players = checked_players(parts["num_players"][0], rules)
        known, buried = _known_state(parts, rules, players)
        states = repeated(known, count)
        _deal(states, parts, buried, np.random.default_rng(checked_seed(seed)))
        check_playable(states[:1], rules, players)
        _check_observed_alike(states, row, version, buried)
    return Deals(rules, players, version, states)


def _checked_row(observation: Observation | Array) -> Array:
    given = observation.get("observation") if isinstance(observation, Mapping) else observation
    is_flat = isinstance(given, list) and all(map(np.isscalar, given))
    row = CPU.given(given if is_flat or isinstance(given, np.ndarray) or is_tensor(given) else ())
    if row.ndim != 1 or len(row) not in OBSERVATION_SIZES or row.dtype.kind not in "iuf":
        raise RummyError(
            f"expected one observation, such as env.observe(agent), not a {type(given).__name__} "
            f"of shape {row.shape}"
        )
    if not ((row >= 0) & (row <= 127) & (row == row.round())).all():
        raise RummyError("the observation has been scaled or changed: give the environment's own")
    return row


def _number(entries: Array) -> int:
    """One entry, or the two of a wide number."""
    return int(entries[0] if len(entries) == 1 else entries[0] * WIDE_BASE + entries[1])


def _board(planes: Array) -> Array:
    boards: Array = (planes != 0) @ CARD_BITS
    return boards


def _rules(parts: _Parts) -> Rules:
    given = {name: _number(parts[name]) for name in RULE_SPECS if name in parts}
    return Rules.from_dict({name: RULE_SPECS[name].value(n) for name, n in given.items()})


def _known_state(parts: _Parts, rules: Rules, players: int) -> tuple[Array, int]:
    """A state with every card that the observer can place, and how many are buried in the pile."""
    states = new_states(1, rules, players)
    state = states[0]
    for name in ("sets", "runs", "run_lows", "taken", "reshuffled", "shown"):
        state[name] = _board(parts[name])
    highs = _board(parts["run_highs"])
    state["run_highs"] = highs & ~ACES | (highs & ACES) << RANKS
    state["hands"] = [_board(parts["hand"]), *state["shown"][1:]]
    state["discarded"], state["passed"] = parts["discarded"], parts["passed"]
    state["scores"] = [_number(score) for score in parts["scores"]]
    turn, mover = _number(parts["turn"]), int(parts["to_move"].argmax())
    state["turn"], state["round"] = turn, _number(parts["round"])
    state["to_move"] = mover
    state["starter"] = starter_of(state)
    state["phase"] = DRAW if parts["phase"][DRAW] else PLAY

    pile, stock = (_from_bottom(parts.get(name, np.zeros(0))) for name in ("pile", "stock"))
    sizes, stock_size = parts["hand_sizes"], int(parts["stock_size"][0])
    melded = int(state["sets"] | state["runs"]).bit_count()
    buried = CARDS - int(sizes.sum()) - melded - len(pile) - stock_size
    if buried < 0 or len(stock) not in (0, stock_size):
        raise RummyError("its cards do not add up to a deck")
    state["pile_size"], state["stock_size"] = buried + len(pile), stock_size
    state["pile"][buried : buried + len(pile)], state["stock"][: len(stock)] = pile, stock

    laid = hand_size(rules, players) + parts["to_move"] * parts["phase"][PLAY] - sizes
    laid[players:] = 0
    state["has_melded"] = parts.get("has_melded", laid >= SHORTEST_RUN)
    state["first_laid"] = np.where(parts.get("laid_earlier", laid > 0), 1, turn * (laid > 0))
    return states, buried


def _from_bottom(depths: Array) -> Array:
    return np.argsort(-depths)[: np.count_nonzero(depths)]


def _deal(states: Array, parts: _Parts, buried: int, random: np.random.Generator) -> None:
    state = states[0]
    stock = parts.get("stock", np.zeros(CARDS))
    placed = [*state["hands"], state["sets"], state["runs"], _board(parts["pile"] + stock)]
    unseen = DECK & ~int(np.bitwise_or.reduce(placed))
    missing = parts["hand_sizes"] - np.bitwise_count(state["hands"])
    held = unseen & ~int(state["reshuffled"]) if state["reshuffled"] else 0
    not_in_hands = buried + int(state["stock_size"]) * (not stock.any())
    fresh_in_hands = (unseen ^ held).bit_count() - not_in_hands

    # A way to share out the fresh cards is as likely as the number of deals that it stands for.
    most = np.minimum(missing, most_fresh_cards(parts)) if held else missing
    choices = [range(0 if held else limit, limit + 1) for limit in most.tolist()]
    ways = [way for way in itertools.product(*choices) if sum(way) == fresh_in_hands]
    dealt_to = missing[: state["num_players"]]
    in_range = missing.min() >= 0 and parts["hand_sizes"].max() <= MAX_HAND
    if not (ways and in_range) or dealt_to.sum() != fresh_in_hands + held.bit_count():
        raise RummyError("its hand sizes do not fit its cards")
    deals = np.array([math.prod(map(math.comb, missing.tolist(), way)) for way in ways], float)
    from_stock = np.array(ways)[random.choice(len(ways), len(states), p=deals / deals.sum())]

    seeds, games = random.integers(MAX_SEED, size=len(states)), np.arange(len(states))
    CPU.run(
        deal_unseen, states, seeds, from_stock, missing, unseen ^ held, held, buried, games=games
    )
    fit_knocker(states, unseen ^ held, buried)


def _check_observed_alike(states: Array, row: Array, version: int, buried: int) -> None:
    seen, first = np.empty((1, len(row)), np.int8), np.zeros(1, np.int64)
    mask = np.empty((1, NUM_ACTIONS), np.int8)
    CPU.run(many.observe, states, first, seen, mask, out=[first.copy()], games=first)
    seen[0, LAYOUTS[version]["pile"].slice][states[0]["pile"][:buried]] = 0
    if (seen[0] != row).any():
        parts = LAYOUTS[version].values()
        name = next(part.name for part in parts if (seen[0, part.slice] != row[part.slice]).any())
        raise RummyError(f"its {name} does not fit the rest")
