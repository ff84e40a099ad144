"""Every position that melds and lay-offs can lead to within a turn, found by the engine."""

from typing import NamedTuple

import numpy as np

from rummy_env import LAYOUT, NUM_ACTIONS, Rules
from rummy_env._support.arrays import Array
from rummy_env.boundary.versions import checked_version
from rummy_env.engine import many
from rummy_env.engine.actions import is_discard, is_lay_down
from rummy_env.engine.backends.cpu import CPU
from rummy_env.engine.jit import per_game
from rummy_env.engine.layout import OBSERVATION_SIZES
from rummy_env.engine.play import play
from rummy_env.engine.state import PLAYING, STATE, State

ACTIONS = np.arange(NUM_ACTIONS)


class Edges(NamedTuple):
    """Moves between nodes, as three arrays with an entry for each move."""

    sources: Array
    actions: Array
    targets: Array
    """A node, or for a move that goes out, a row of `TurnGraph.ended`."""


class TurnGraph(NamedTuple):
    """A node is what the mover observes, so equivalent orders of play meet in one."""

    starts: Array
    """[position]: the node of each position that was asked about."""
    states: Array
    """[node]: one of the engine's states that is observed so. They hold hidden cards."""
    seen: Array
    """[node, entry]: the mover's observation."""
    masks: Array
    """[node, action]: its legal moves."""
    laying: Edges
    going_out: Edges
    ended: Array
    """The engine's states once the mover has gone out. They hold hidden cards."""


def turn_graph(states: Array, rules: Rules, buried: int = 0) -> TurnGraph:
    """Follow every meld and lay-off from some positions.

    Args:
        states: [position]: the engine's states.
        rules: Their rules.
        buried: How many cards at the bottom of the pile are stand-ins, which nobody observes.
    """
    nodes: dict[bytes, int] = {}
    found: list[Array] = []
    ended: list[Array] = []
    levels, laying, going_out = [], [], []

    def add(states: Array) -> tuple[Array, Array, Array]:
        """Each state's node, and the states and masks of the nodes that are new."""
        (seen, masks), before = observe_without_buried(states, rules, buried), len(nodes)
        numbers = np.array([nodes.setdefault(row.tobytes(), len(nodes)) for row in seen], np.int64)
        distinct, first = np.unique(numbers, return_index=True)
        new = first[distinct >= before]
        levels.append((seen[new], masks[new]))
        found.append(states[new])
        return numbers, found[-1], masks[new]

    starts, states, masks = add(states)
    while len(states):
        first_node = len(nodes) - len(states)
        last_card = hand_sizes(levels[-1][0])[:, None] == 1
        followed = is_lay_down(ACTIONS) | (is_discard(ACTIONS) & last_card)
        rows, actions = np.nonzero((masks != 0) & followed)
        after = states[rows]
        advance(after, actions)
        out = after["ending"] != PLAYING
        targets = sum(len(part) for part in ended) + np.arange(out.sum())
        going_out.append((first_node + rows[out], actions[out], targets))
        ended.append(after[out])
        targets, states, masks = add(after[~out])
        laying.append((first_node + rows[~out], actions[~out], targets))
    seen, masks = map(np.concatenate, zip(*levels, strict=True))
    edges = (Edges(*map(np.concatenate, zip(*each, strict=True))) for each in (laying, going_out))
    states = np.concatenate(found, dtype=STATE)  # without the dtype it would drop the padding
    return TurnGraph(starts, states, seen, masks, next(edges), next(edges), np.concatenate(ended))


def hand_sizes(seen: Array) -> Array:
    """[position]: how many cards the observer holds."""
    return seen[:, LAYOUT["hand_sizes"].offset]


def observe(states: Array, rules: Rules, games: Array | None = None) -> tuple[Array, Array]:
    """The movers' observations [game, entry] and masks [game, action], in `games` or in all."""
    games = np.arange(len(states)) if games is None else games
    seen = np.empty((len(games), OBSERVATION_SIZES[checked_version(None, rules)]), np.int8)
    masks, seats = np.empty((len(games), NUM_ACTIONS), np.int8), np.full(len(games), many.MOVER)
    CPU.run(many.observe, states, seats, seen, masks, out=[seats], games=games)
    return seen, masks


def observe_without_buried(states: Array, rules: Rules, buried: int) -> tuple[Array, Array]:
    """The same for all games, leaving out the `buried` stand-ins at the bottom of the pile."""
    seen, masks = observe(states, rules)
    depths = seen[:, LAYOUT["pile"].slice]
    depths[depths > states["pile_size"][:, None] - buried] = 0
    return seen, masks


def advance(states: Array, actions: Array, games: Array | None = None) -> None:
    """Play a legal move in each of `games`, or in all, in place. No new round is dealt."""
    games = np.arange(len(states)) if games is None else games
    CPU.run(_play, states, np.ascontiguousarray(actions, np.int64), games=games)


@per_game
def _play(game: State, action: int) -> None:
    play(game, action)
