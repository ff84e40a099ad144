"""Every position that melds and lay-offs can lead to within a turn, found by the engine."""

from typing import NamedTuple

import numpy as np

from rummy_env import LAYOUT, NUM_ACTIONS, Rules
from rummy_env._support.arrays import Array
from rummy_env.boundary.versions import checked_version
from rummy_env.engine import many
from rummy_env.engine.actions import DISCARD, LAYOFF_SET
from rummy_env.engine.backends.cpu import CPU
from rummy_env.engine.bits import CARDS
from rummy_env.engine.jit import per_game
from rummy_env.engine.layout import OBSERVATION_SIZES
from rummy_env.engine.play import play
from rummy_env.engine.state import State


class Edges(NamedTuple):
    sources: Array
    actions: Array
    targets: Array
    """A node, or for a move that goes out, a row of `TurnGraph.ended`."""


class TurnGraph(NamedTuple):
    """A node is what the mover observes, so equivalent orders of play meet in one."""

    starts: Array
    """The node of each position that was asked about."""
    seen: Array
    masks: Array
    laying: Edges
    going_out: Edges
    ended: Array
    """The engine's records once the mover has gone out. They hold hidden cards."""


def turn_graph(states: Array, rules: Rules, known_discards: int = CARDS) -> TurnGraph:
    """From the engine's records. Only the top `known_discards` of the pile are observed."""
    nodes: dict[bytes, int] = {}
    ended: list[Array] = []
    levels, laying, going_out = [], [], []

    def add(states: Array) -> tuple[Array, Array, Array]:
        """Each state's node, and the states and masks of the nodes that are new."""
        seen, masks = observe(states, rules)
        depths, before = seen[:, LAYOUT["pile"].slice], len(nodes)
        depths[depths > known_discards] = 0
        numbers = np.array([nodes.setdefault(row.tobytes(), len(nodes)) for row in seen], np.int64)
        distinct, first = np.unique(numbers, return_index=True)
        new = first[distinct >= before]
        levels.append((seen[new], masks[new]))
        return numbers, states[new], masks[new]

    starts, states, masks = add(states)
    while len(states):
        first_node = len(nodes) - len(states)
        followed = masks != 0
        last_card = hand_sizes(levels[-1][0]) == 1
        followed[:, :DISCARD] = False
        followed[~last_card, :LAYOFF_SET] = False
        rows, actions = np.nonzero(followed)
        after = states[rows]
        advance(after, actions)
        out = after["ending"] != 0
        targets = sum(len(part) for part in ended) + np.arange(out.sum())
        going_out.append((first_node + rows[out], actions[out], targets))
        ended.append(after[out])
        targets, states, masks = add(after[~out])
        laying.append((first_node + rows[~out], actions[~out], targets))
    seen, masks = map(np.concatenate, zip(*levels, strict=True))
    edges = (Edges(*map(np.concatenate, zip(*each, strict=True))) for each in (laying, going_out))
    return TurnGraph(starts, seen, masks, next(edges), next(edges), np.concatenate(ended))


def hand_sizes(seen: Array) -> Array:
    """The observer's."""
    return seen[:, LAYOUT["hand_sizes"].offset]


def observe(states: Array, rules: Rules, games: Array | None = None) -> tuple[Array, Array]:
    """The movers' observations and masks."""
    games = np.arange(len(states)) if games is None else games
    seen = np.empty((len(games), OBSERVATION_SIZES[checked_version(None, rules)]), np.int8)
    masks, seats = np.empty((len(games), NUM_ACTIONS), np.int8), np.full(len(games), many.MOVER)
    CPU.run(many.observe, states, seats, seen, masks, out=[seats], games=games)
    return seen, masks


def advance(states: Array, actions: Array, games: Array | None = None) -> None:
    """Play legal moves in place. A round that ends stays on the table."""
    games = np.arange(len(states)) if games is None else games
    CPU.run(_play, states, np.ascontiguousarray(actions, np.int64), games=games)


@per_game
def _play(game: State, action: int) -> None:
    play(game, action)
