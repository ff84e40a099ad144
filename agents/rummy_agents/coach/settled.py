"""Chances that the rules settle, because the round is about to end.

A network knows nothing of such endings. They are found by playing on the engine, so no rule about
the stock, the turn limit or a stalemate is repeated here.
"""

from collections.abc import Callable

import numpy as np

from rummy_agents.coach.going_out import chances_of_going_out, standing
from rummy_agents.coach.turn_graph import TurnGraph, advance, hand_sizes, observe
from rummy_env import Rules, split_observation
from rummy_env._support.arrays import Array
from rummy_env.boundary.states import repeated
from rummy_env.engine.actions import DRAW_DISCARD, DRAW_STOCK, LAYOFF_SET, is_discard
from rummy_env.engine.state import DRAW, OVER, PLAYING, STALEMATE, TURN_LIMIT

DRAWS = [DRAW_STOCK, DRAW_DISCARD]

GraphOf = Callable[[Array], TurnGraph]
"""Gives the turn graph of some of the engine's states."""


def settled_chance(state: Array, rules: Rules, graph_of: GraphOf) -> float | None:
    """The mover's chance of winning from one state, or None if the rules leave it open."""
    if rules.knocking:  # a knock's worth is always open, since the other hand may undercut it
        can_knock = observe(state, rules)[1][0, LAYOFF_SET:].any()
        chance = np.nan if can_knock else worth_of_last_discards(state, rules)[0]
    elif state["phase"][0] == DRAW:
        chance = np.fmax.reduce(worth_of_last_draws(state, rules, graph_of)[0])
    elif np.isnan(worth_of_last_discards(state, rules)[0]):
        return None
    else:
        chance = _best_of_the_turn(graph_of(state), rules)[0]
    return None if np.isnan(chance) else float(chance)


def worth_of_last_discards(states: Array, rules: Rules) -> Array:
    """[position]: the mover's chance of winning once it discards, or NaN if that is still open.

    It is settled if the discard ends the round with nobody out. In a single round it is also
    settled if the mover can have no other turn, however long the others drag the round out.
    Neither depends on which card is discarded, so one is tried.
    """
    states, seats = states.copy(), states["to_move"].copy()
    moves = _slowest_moves(states, rules, np.arange(len(states)))
    games = np.flatnonzero(is_discard(moves))
    advance(states, moves[games], games)
    while not rules.target_score:  # in a match it would matter who goes out meanwhile
        games = games[(states["ending"] == PLAYING)[games] & (states["to_move"] != seats)[games]]
        if not len(games):
            break
        advance(states, _slowest_moves(states, rules, games), games)

    worth = np.full(len(states), np.nan)
    for row in np.flatnonzero(np.isin(states["ending"], (STALEMATE, TURN_LIMIT))):
        ended, seat = states[row], seats[row]
        if ended["phase"] == OVER:
            worth[row] = ended["winner"] == seat
        else:
            scores = np.roll(ended["scores"][: ended["num_players"]], -seat)
            worth[row] = standing(scores.tolist(), rules.target_score)
    return worth


def worth_of_last_draws(states: Array, rules: Rules, graph_of: GraphOf) -> Array:
    """[position, draw]: the mover's chance after each of DRAWS, where one begins its last turn.

    It is NaN in other positions, and for a draw that is not legal.
    """
    legal = observe(states, rules)[1][:, DRAWS] != 0
    is_last = np.zeros_like(legal)
    for draw in DRAWS:
        rows = np.flatnonzero(legal[:, draw])
        drawn = states[rows]
        advance(drawn, np.full(len(rows), draw))
        is_last[rows, draw] = ~np.isnan(worth_of_last_discards(drawn, rules))

    worth = np.full(is_last.shape, np.nan)
    for row in np.flatnonzero(is_last.any(axis=1)):
        state = states[row : row + 1]
        seen = graph_of(state).seen[0]  # which leaves out the stand-ins for buried cards
        for draw in np.flatnonzero(legal[row]).tolist():
            drawn = _after_each_card(state, seen, draw)
            worth[row, draw] = _best_of_the_turn(graph_of(drawn), rules).mean()
        # Taking the discard may put the end off. A network would overrate that, not seeing the end
        # coming, so it counts as no worse than the last draw, and better only if it goes out.
        put_off = legal[row] & ~is_last[row]
        worth[row, put_off] = np.fmax(worth[row, put_off], worth[row, is_last[row]].max())
    return worth


def _slowest_moves(states: Array, rules: Rules, games: Array) -> Array:
    """Moves that leave the stock and the melds alone: take the discard, and discard any card."""
    _, masks = observe(states, rules, games)
    return np.where(masks[:, DRAW_DISCARD], DRAW_DISCARD, masks.argmax(axis=1))


def _after_each_card(state: Array, seen: Array, draw: int) -> Array:
    """The state after a draw, once for each card that the mover thinks it may bring."""
    if draw == DRAW_STOCK:
        cards = _possible_tops(seen)
        states = repeated(state, len(cards))
        # The card may now lie in a hidden place too, which changes nothing that the mover observes.
        states["stock"][:, state["stock_size"][0] - 1] = cards
    else:
        states = state.copy()
    advance(states, np.full(len(states), draw))
    return states


def _possible_tops(seen: Array) -> Array:
    """The cards that may lie on top of the stock, all equally likely."""
    parts = split_observation(seen)
    if "stock" in parts and parts["stock"].any():
        return np.flatnonzero(parts["stock"] == 1)
    planes = [parts["hand"], parts["pile"], parts["sets"], parts["runs"], *parts["shown"]]
    placed = np.any(planes, axis=0)
    if parts["reshuffled"].any():
        placed |= parts["reshuffled"] == 0
    return np.flatnonzero(~placed)


def _best_of_the_turn(graph: TurnGraph, rules: Rules) -> Array:
    """[start]: the best chance among the turn's settled endings, or NaN if it has none."""
    best, out = worth_of_last_discards(graph.states, rules), graph.going_out
    np.fmax.at(best, out.sources, chances_of_going_out(graph.seen[out.sources], graph.ended, rules))
    sources, _, targets = graph.laying
    sizes = hand_sizes(graph.seen)[sources]
    for size in np.unique(sizes):  # a lay-down leads to a smaller hand, so those come first
        np.fmax.at(best, sources[sizes == size], best[targets[sizes == size]])
    chances: Array = best[graph.starts]
    return chances
