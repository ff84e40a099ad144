"""What a knock is worth with more or less deadwood, before the defender's hand is seen.

The cost head values one knock: the bot's, which leaves the least. Any other is set beside it by
scoring both against the spread of the defender's deadwood that would explain the head's figure.
"""

import functools

import numpy as np

from rummy_agents.coach.going_out import standing
from rummy_env import Rules
from rummy_env._support.arrays import Array
from rummy_env.boundary.knocks import as_attributes
from rummy_env.engine.actions import PLACES, is_discard
from rummy_env.engine.bits import fold_aces
from rummy_env.engine.deadwood import deadwood_after_discard
from rummy_env.engine.knock import barred_card, knock_points
from rummy_env.engine.melds import TableMelds, after_laying, table_of
from rummy_env.engine.scoring import hand_points
from rummy_env.engine.state import State

_DEFENCES = np.arange(101)  # the deadwood that a defender may have
# [spread, deadwood]: gamma distributions, from a defender about to go gin to one just dealt.
_SPREADS = (_DEFENCES + 0.5) * np.exp(-2 * _DEFENCES / np.geomspace(2, 60, 40)[:, None])
_SPREADS /= _SPREADS.sum(axis=1, keepdims=True)


def worth_by_deadwood(state: State, rules: Rules, least: int, estimate: float) -> Array:
    """[deadwood]: the mover's chance of winning the game by a knock, from 0 to the limit.

    Args:
        state: The engine's state before the knock.
        rules: The game's.
        least: The least deadwood that the mover can knock with. Less is worth NaN.
        estimate: The head's figure for that knock. The rules overrule one that no defence gives.
    """
    mover = int(state["to_move"])
    scores = int(state["scores"][mover]), int(state["scores"][1 - mover])
    outcomes = _outcomes(scores, rules, bool(state["round"] == rules.max_rounds))
    level = np.clip(estimate, outcomes[least].min(), outcomes[least].max())
    means = _SPREADS @ outcomes.T
    fitting = means[np.abs(means[:, least] - level).argmin()]
    worth: Array = (level + (fitting - fitting[least])).clip(0, level)
    worth[:least] = np.nan
    return worth


def deadwood_of_knock(state: State, actions: list[int]) -> int:
    """The least deadwood of a knock that goes on with these legal actions, or ends with them."""
    game = as_attributes(state)
    hand, table = game.hands[game.to_move], table_of(game, game.to_move)
    for action in actions:
        hand &= ~fold_aces(int(PLACES[action]))
        if is_discard(action):
            return hand_points(hand, game.ace_points)
        table = TableMelds(*map(int, after_laying(table, action)))
    return deadwood_after_discard(hand, table, game.ace_points, barred_card(game))


def before_the_knock(states: Array) -> Array:
    """The states with any unfinished knock taken back: a network decides nothing within one."""
    states = states.copy()
    games = np.arange(len(states)), states["to_move"]
    states["hands"][games] |= states["sets"] | states["runs"]
    states["shown"][games] |= states["taken"]
    states["scores"] -= states["round_scores"]
    for name in ("sets", "runs", "run_lows", "run_highs", "has_melded", "first_laid"):
        states[name] = 0
    return states


@functools.lru_cache(maxsize=256)
def _outcomes(scores: tuple[int, int], rules: Rules, is_last_round: bool) -> Array:
    """[own deadwood, the defender's]: the knocker's chance once the knock is scored."""

    @functools.cache
    def chance(points: int) -> float:
        after = scores[0] + max(points, 0), scores[1] + max(-points, 0)
        return standing(after, rules.target_score, is_last_round)

    def outcome(own: int, theirs: int) -> float:
        undercut, points = knock_points(rules, own, theirs)
        if not rules.target_score:
            return float(not undercut)
        return chance(-points if undercut else points)

    owns = range(rules.knock_limit + 1)
    return np.array([[outcome(own, theirs) for theirs in _DEFENCES.tolist()] for own in owns])
