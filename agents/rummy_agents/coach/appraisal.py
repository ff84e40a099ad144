"""What every legal move costs in the chance of winning.

The cost head values each way of ending a turn. A meld or lay-off is worth the best ending that it
leaves open, so a turn's costs add up to the same however its moves are ordered.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rummy_agents.analysis.info_state import NO_MOVE
from rummy_agents.bots.learned.bot_file import BotFile
from rummy_agents.bots.learned.cost_head import TWINS, Head
from rummy_agents.coach.going_out import chances_of_going_out
from rummy_agents.coach.opinion import Opinion, opinion_of
from rummy_agents.coach.turn_graph import TurnGraph, hand_sizes, observe, turn_graph
from rummy_env import NUM_ACTIONS, Rules, RummyError
from rummy_env._support.arrays import Array
from rummy_env.engine.actions import LAYOFF_SET, is_lay_down
from rummy_env.engine.bits import CARDS

_MOST_FOR_STAYING_IN = 0.99  # as a share of what going out is worth
_NODES_AT_ONCE = 1024  # roughly; each takes about 12 kB
MAX_NODES = 200_000  # some seconds' work; an ordinary match has about a thousand


class Appraisal(NamedTuple):
    chances: Array
    """[position]: the mover's chance of winning the game, with best play."""
    costs: Array
    """[position, action]: NaN where it is not legal."""
    best: Array
    """[position]: a move that costs nothing, which is the bot's own wherever that does."""
    goes_out: Array
    """[position, action]: whether the mover can still go out this turn after that lay-down."""
    seen: Array
    """[position]: the observation that all this was worked out from."""


def appraise(
    file: BotFile,
    states: Array,
    rules: Rules,
    known_discards: int = CARDS,
    twins: Sequence[str] = TWINS,
) -> Appraisal:
    """For the engine's records, at one table size. Only what each mover observes is used."""
    network, parts = file.network_for(rules, int(states["num_players"][0])), []
    assert network.costs is not None
    heads = [Head(network.costs.weights, twin, np) for twin in twins]
    nodes = 0
    for batch in _batches(states, rules):
        graph = turn_graph(batch, rules, known_discards)
        if (nodes := nodes + len(graph.seen)) > MAX_NODES:
            raise RummyError(
                f"this game is too long to review: its turns could be played in over "
                f"{MAX_NODES:,} ways"
            )
        opinion = opinion_of(network, file.patience, graph.seen, graph.masks)
        parts.append(_appraise(graph, opinion, heads, rules))
    return Appraisal(*map(np.concatenate, zip(*parts, strict=True)))


def _batches(states: Array, rules: Rules) -> list[Array]:
    """A position leads to about as many others as the square of its legal lay-downs."""
    _, masks = observe(states, rules)
    nodes = np.cumsum(1 + masks[:, LAYOFF_SET:].sum(axis=1) ** 2)
    return np.split(states, np.flatnonzero(np.diff(nodes // _NODES_AT_ONCE)) + 1)


def _appraise(graph: TurnGraph, opinion: Opinion, heads: list[Head], rules: Rules) -> Appraisal:
    nodes, starts = np.arange(len(graph.seen)), graph.starts
    position = opinion.position(nodes)
    stopping = np.mean([head.chance(head.best(position, opinion.log_odds)) for head in heads], 0)
    worth, goes_out, stopping = _worth_of_laying(graph, opinion.favourite, stopping, rules)
    worth, stopping = worth[starts], stopping[starts]

    rows, columns = np.nonzero(opinion.choices[starts] != NO_MOVE)
    inputs, actions = opinion.inputs(starts[rows], columns), opinion.choices[starts[rows], columns]
    odds_kept = np.exp(-np.mean([head.loss(inputs) for head in heads], axis=0, dtype=float))
    level = stopping[rows].clip(max=1 - 1e-9)
    after = np.where(
        inputs.gap == 0, stopping[rows], level * odds_kept / (1 - level + level * odds_kept)
    )
    worth[rows, actions] = np.where(np.isnan(worth[rows, actions]), after, worth[rows, actions])

    chances = np.nanmax(worth, axis=1)
    costs, favourite = chances[:, None] - worth, opinion.favourite[starts]
    best = np.where(
        costs[np.arange(len(starts)), favourite] == 0, favourite, np.nanargmin(costs, 1)
    )
    return Appraisal(chances, costs, best, goes_out[starts], graph.seen[starts])


def _worth_of_laying(
    graph: TurnGraph, favourite: Array, stopping: Array, rules: Rules
) -> tuple[Array, Array, Array]:
    """Work back from the smallest hands: [node, action] worth and `goes_out`, and `stopping`.

    Whether to stop is the bot's to say, since its policy is surer than its cost head. Where the two
    disagree, stopping and going on are made to be worth the same.
    """
    worth = np.full((len(graph.seen), NUM_ACTIONS), np.nan)
    goes_out = np.zeros(worth.shape, np.bool_)
    out, laying, sizes = graph.going_out, graph.laying, hand_sizes(graph.seen)
    worth[out.sources, out.actions] = chances_of_going_out(
        graph.seen[out.sources], graph.ended, rules
    )
    goes_out[out.sources, out.actions] = True
    stopping, best = stopping.astype(float), np.empty(len(worth))
    for size in np.unique(sizes):
        sources, actions, targets = (part[sizes[laying.sources] == size] for part in laying)
        worth[sources, actions] = best[targets]
        goes_out[sources, actions] = goes_out[targets].any(axis=1)
        nodes = np.flatnonzero(sizes == size)
        # The head sees few positions in which going out was passed up, and may flatter them.
        out_now = np.fmax.reduce(np.where(goes_out[nodes], worth[nodes], np.nan), axis=1)
        ceiling = np.nan_to_num(_MOST_FOR_STAYING_IN * out_now, nan=1.0)[:, None]
        worth[nodes] = np.where(goes_out[nodes], worth[nodes], worth[nodes].clip(max=ceiling))
        stopping[nodes] = stopping[nodes].clip(max=ceiling[:, 0])
        going_on, preferred = np.fmax.reduce(worth[nodes], axis=1), worth[nodes, favourite[nodes]]
        stopping[nodes] = np.where(
            ~is_lay_down(favourite[nodes]) & np.isnan(preferred),
            np.fmax(stopping[nodes], going_on),
            np.fmin(stopping[nodes], preferred),
        )
        best[nodes] = np.fmax(stopping[nodes], going_on)
    return worth, goes_out, stopping
