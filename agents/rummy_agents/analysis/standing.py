"""The chance of winning a game that the scores alone suggest."""

import math

from rummy_env.engine.jit import inner


@inner
def strength(score: int, target: int, num_players: int) -> float:
    """A seat's chance of winning is its share of all seats' strengths.

    A match is a race in which each seat needs a roughly Poisson number of rounds. The square root
    of such a count has constant spread, which makes the odds logistic in it.
    """
    round_points = 15 * num_players - 5
    rounds_needed = min(max(target - score, 0) / round_points, 100.0)
    return math.exp(-1.75 * math.sqrt(0.75 + rounds_needed * (target > 0)))
