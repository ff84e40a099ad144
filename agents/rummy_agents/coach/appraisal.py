"""What every legal move costs in the chance of winning.

The cost head values each way of ending a turn. A meld or lay-off is worth the best ending that it
leaves open, so a turn's costs add up to the same however its moves are ordered. Where the rules
settle what an ending is worth, that takes the place of the head's figure.

Under knocking the head values the knock too, as one choice beside the discards.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rummy_agents.analysis.info_state import NO_MOVE
from rummy_agents.bots.learned.bot_file import BotFile
from rummy_agents.bots.learned.cost_head import TWINS, Head, HeadInputs
from rummy_agents.coach.going_out import chances_of_going_out
from rummy_agents.coach.knock_worth import before_the_knock, deadwood_of_knock, worth_by_deadwood
from rummy_agents.coach.opinion import KNOCK_COLUMN, Opinion, opinion_of
from rummy_agents.coach.settled import DRAWS, worth_of_last_discards, worth_of_last_draws
from rummy_agents.coach.turn_graph import (
    ACTIONS,
    TurnGraph,
    hand_sizes,
    observe,
    observe_without_buried,
    turn_graph,
)
from rummy_env import NUM_ACTIONS, Rules, RummyError
from rummy_env._support.arrays import Array
from rummy_env.engine.actions import is_discard, is_lay_down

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
    last_turn: Array
    """[position]: whether the round is about to end, so that the rules gave all of its costs."""
    dead_end: Array
    """[position, action]: whether, after that lay-down, the round must end with nobody out."""
    seen: Array
    """[position]: the observation that all this was worked out from."""
    states: Array
    """[position]: the engine's state, from which only what the mover knows may be read."""
    knocks: Array
    """[position, deadwood]: the chance of winning by a knock; NaN if none leaves so little."""


def appraise(
    file: BotFile,
    states: Array,
    rules: Rules,
    buried: int = 0,
    twins: Sequence[str] = TWINS,
) -> Appraisal:
    """Value every legal move of some positions, from only what each mover observes.

    Args:
        file: A bot whose network for this setting has learned its costs.
        states: [position]: the engine's states, all at one table size.
        rules: Their rules.
        buried: How many cards at the bottom of the pile are stand-ins for unknown ones.
        twins: Which of the two cost heads to take the mean of.
    """
    network, parts = file.network_for(rules, int(states["num_players"][0])), []
    assert network.costs is not None
    heads = [Head(network.costs.weights, twin, np) for twin in twins]
    nodes = 0

    def graph_of(states: Array) -> TurnGraph:
        nonlocal nodes
        graph = turn_graph(states, rules, buried)
        nodes += len(graph.seen)
        if nodes > MAX_NODES:
            raise RummyError(
                f"this game is too long to review: its turns could be played in over "
                f"{MAX_NODES:,} ways"
            )
        return graph

    for batch in _batches(states, rules):
        if rules.knocking:
            before = before_the_knock(batch)
            opinion = opinion_of(
                network, file.patience, *observe_without_buried(before, rules, buried)
            )
            parts.append(_appraise_knocking(batch, before, buried, opinion, heads, rules))
            continue
        graph, last_draws = graph_of(batch), worth_of_last_draws(batch, rules, graph_of)
        opinion = opinion_of(network, file.patience, graph.seen, graph.masks)
        parts.append(_appraise(graph, opinion, heads, last_draws, rules))
    return Appraisal(*map(np.concatenate, zip(*parts, strict=True)))


def _batches(states: Array, rules: Rules) -> list[Array]:
    """Split the positions so that each part's graph has about _NODES_AT_ONCE nodes.

    A position leads to about as many others as the square of its number of legal lay-downs.
    """
    _, masks = observe(states, rules)
    nodes = np.cumsum(1 + masks[:, is_lay_down(ACTIONS)].sum(axis=1) ** 2)
    return np.split(states, np.flatnonzero(np.diff(nodes // _NODES_AT_ONCE)) + 1)


def _appraise(
    graph: TurnGraph, opinion: Opinion, heads: list[Head], last_draws: Array, rules: Rules
) -> Appraisal:
    starts = graph.starts
    stopping = _worth_of_the_best_choice(opinion, heads)
    last_discards = worth_of_last_discards(graph.states, rules)
    settled = ~np.isnan(last_discards)
    stopping = np.where(settled, last_discards, stopping)
    worth, goes_out, stopping = _worth_of_laying(graph, opinion.favourite, stopping, settled, rules)
    dead_end = _leads_to(graph, settled) & ~goes_out
    worth, stopping, settled = worth[starts], stopping[starts], settled[starts]

    rows, columns = np.nonzero(opinion.choices[starts] != NO_MOVE)
    inputs, actions = opinion.inputs(starts[rows], columns), opinion.choices[starts[rows], columns]
    after = np.where(settled[rows], stopping[rows], _worth_beside(stopping[rows], inputs, heads))
    worth[rows, actions] = np.where(np.isnan(worth[rows, actions]), after, worth[rows, actions])
    worth[:, DRAWS] = np.where(np.isnan(last_draws), worth[:, DRAWS], last_draws)
    last_turn = settled | ~np.isnan(last_draws).all(axis=1)

    return Appraisal(
        *_chances_costs_and_best(worth, opinion.favourite[starts]),
        goes_out=goes_out[starts],
        last_turn=last_turn,
        dead_end=dead_end[starts],
        seen=graph.seen[starts],
        states=graph.states[starts],
        knocks=np.full((len(starts), 1), np.nan),
    )


def _appraise_knocking(
    states: Array, before: Array, buried: int, opinion: Opinion, heads: list[Head], rules: Rules
) -> Appraisal:
    """`before` is `states` with any knock taken back, and is what `opinion` is of."""
    seen, masks = observe_without_buried(states, rules, buried)
    rows, columns = np.nonzero(opinion.choices != NO_MOVE)
    level = _worth_of_the_best_choice(opinion, heads)
    worth = np.full(masks.shape, np.nan)
    worth[rows, opinion.choices[rows, columns]] = _worth_beside(
        level[rows], opinion.inputs(rows, columns), heads
    )
    last_discards = worth_of_last_discards(states, rules)
    last_turn = ~np.isnan(last_discards)
    discards = is_discard(ACTIONS) & (masks != 0)
    worth = np.where(last_turn[:, None] & discards, last_discards[:, None], worth)

    knocks = np.full((len(states), rules.knock_limit + 1), np.nan)
    has_begun = (states["sets"] | states["runs"]) != 0
    knocking = (masks != 0) & (is_lay_down(ACTIONS) | has_begun[:, None])
    for row in np.flatnonzero(knocking.any(axis=1)):
        estimate = worth[row, opinion.choices[row, KNOCK_COLUMN]]
        if last_turn[row] and rules.target_score:  # the policy is surer than the head
            agreeing = max if opinion.best[row] == KNOCK_COLUMN else min
            estimate = agreeing(estimate, last_discards[row])
        least = deadwood_of_knock(before[row], [])
        knocks[row] = worth_by_deadwood(before[row], rules, least, estimate)
        worth[row] = np.where(masks[row], worth[row], np.nan)
        if not least:  # the head sees few positions in which gin was passed up
            worth[row] = worth[row].clip(max=_MOST_FOR_STAYING_IN * knocks[row, 0])
        for action in np.flatnonzero(knocking[row]).tolist():
            worth[row, action] = knocks[row, deadwood_of_knock(states[row], [action])]
    return Appraisal(
        *_chances_costs_and_best(worth, opinion.favourite),
        goes_out=knocking,
        last_turn=last_turn,
        dead_end=np.zeros_like(knocking),
        seen=seen,
        states=states,
        knocks=knocks,
    )


def _worth_of_the_best_choice(opinion: Opinion, heads: list[Head]) -> Array:
    position = opinion.position(np.arange(len(opinion.best)))
    worth: Array = np.mean(
        [head.chance(head.best(position, opinion.log_odds)) for head in heads], 0
    )
    return worth


def _worth_beside(best: Array, choices: HeadInputs, heads: list[Head]) -> Array:
    """[choice]: the head says how much of the odds of its position's `best` each one keeps."""
    odds_kept = np.exp(-np.mean([head.loss(choices) for head in heads], axis=0, dtype=float))
    level = best.astype(float).clip(max=1 - 1e-9)
    return np.where(choices.gap == 0, best, level * odds_kept / (1 - level + level * odds_kept))


def _chances_costs_and_best(worth: Array, favourite: Array) -> tuple[Array, Array, Array]:
    chances = np.nanmax(worth, axis=1)
    costs = chances[:, None] - worth
    is_free = costs[np.arange(len(worth)), favourite] == 0
    return chances, costs, np.where(is_free, favourite, np.nanargmin(costs, 1))


def _leads_to(graph: TurnGraph, marked: Array) -> Array:
    """[node, action]: whether it is a lay-down that leads to a marked node."""
    leads = np.zeros((len(graph.seen), NUM_ACTIONS), np.bool_)
    leads[graph.laying.sources, graph.laying.actions] = marked[graph.laying.targets]
    return leads


def _worth_of_laying(
    graph: TurnGraph, favourite: Array, stopping: Array, settled: Array, rules: Rules
) -> tuple[Array, Array, Array]:
    """Value each meld and lay-off, working back from the smallest hands.

    Whether to stop is the bot's to say, since its policy is surer than its cost head. Where the two
    disagree, stopping and going on are made to be worth the same. The rules overrule both.

    Args:
        graph: The turns.
        favourite: [node]: the bot's move.
        stopping: [node]: the worth of the best draw or discard.
        settled: [node]: whether that worth is from the rules, and not from the head.
        rules: The game's.

    Returns:
        Each lay-down's worth [node, action], whether the mover can still go out after it
        [node, action], and `stopping` as corrected.
    """
    worth = np.full((len(graph.seen), NUM_ACTIONS), np.nan)
    goes_out = np.zeros(worth.shape, np.bool_)
    out, laying, sizes = graph.going_out, graph.laying, hand_sizes(graph.seen)
    worth[out.sources, out.actions] = chances_of_going_out(
        graph.seen[out.sources], graph.ended, rules
    )
    goes_out[out.sources, out.actions] = True
    stopping, best = stopping.astype(float), np.empty(len(worth))
    exact = _leads_to(graph, settled)
    for size in np.unique(sizes):
        sources, actions, targets = (part[sizes[laying.sources] == size] for part in laying)
        worth[sources, actions] = best[targets]
        goes_out[sources, actions] = goes_out[targets].any(axis=1)
        level = np.flatnonzero(sizes == size)
        nodes = level[~settled[level]]
        # The head sees few positions in which going out was passed up, and may flatter them.
        out_now = np.fmax.reduce(np.where(goes_out[nodes], worth[nodes], np.nan), axis=1)
        ceiling = np.nan_to_num(_MOST_FOR_STAYING_IN * out_now, nan=1.0)[:, None]
        trusted = goes_out[nodes] | exact[nodes]
        worth[nodes] = np.where(trusted, worth[nodes], worth[nodes].clip(max=ceiling))
        stopping[nodes] = stopping[nodes].clip(max=ceiling[:, 0])
        going_on, preferred = np.fmax.reduce(worth[nodes], axis=1), worth[nodes, favourite[nodes]]
        # The bot cannot see a stalemate coming, so heading for one says nothing against stopping.
        blind = exact[nodes, favourite[nodes]] & ~goes_out[nodes, favourite[nodes]]
        stopping[nodes] = np.where(
            ~is_lay_down(favourite[nodes]) & np.isnan(preferred),
            np.fmax(stopping[nodes], going_on),
            np.fmin(stopping[nodes], np.where(blind, np.nan, preferred)),
        )
        best[level] = np.fmax(stopping[level], np.fmax.reduce(worth[level], axis=1))
    return worth, goes_out, stopping
