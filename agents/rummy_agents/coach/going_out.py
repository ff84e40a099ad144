"""The chance of winning the game by going out now, before the other hands are seen."""

import functools
import statistics
from collections.abc import Sequence

import numpy as np

from rummy_agents.analysis.standing import strength
from rummy_env import Rules, split_observation
from rummy_env._support.arrays import Array
from rummy_env.engine.bits import CARDS
from rummy_env.engine.scoring import card_points

_QUANTILES = [statistics.NormalDist().inv_cdf((index + 0.5) / 15) for index in range(15)]


def chances_of_going_out(seen: Array, ended: Array, rules: Rules) -> Array:
    """[position]: the mover's chance of winning the game by a move that goes out.

    Args:
        seen: [position, entry]: what the mover observed before the move.
        ended: [position]: the engine's state after it.
        rules: The game's.
    """
    if not rules.target_score:
        return np.ones(len(ended))
    rows, multipliers = np.arange(len(ended)), ended["multiplier"].astype(np.int64)
    scores, movers = ended["scores"].copy(), ended["to_move"]
    # The other hands are hidden, so their true count gives way to a spread of likely ones.
    scores[rows, movers] -= multipliers * ended["hand_values"].sum(axis=1)
    means, spreads = (np.rint(multipliers * part).tolist() for part in _held_points(seen, rules))
    chances = [
        _mean_standing(
            tuple(np.roll(scores[row, :size], -mover).tolist()),
            *points,
            rules.target_score,
            bool(ended["round"][row] == rules.max_rounds),
        )
        for row, (size, mover, *points) in enumerate(
            zip(ended["num_players"], movers, means, spreads, strict=True)
        )
    ]
    return np.array(chances)


def standing(scores: Sequence[float], target: int, no_more_rounds: bool = False) -> float:
    """The first seat's chance of winning a match to `target`, from the scores after a round."""
    highest = max(scores)
    if highest >= target and scores.count(highest) == 1:
        return float(scores[0] == highest)
    if no_more_rounds:
        return 0.0
    strengths = [strength(round(score), target, len(scores)) for score in scores]
    return strengths[0] / sum(strengths)


def _held_points(seen: Array, rules: Rules) -> tuple[Array, Array]:
    """The mean and standard deviation of what the other hands count."""
    parts = split_observation(seen)
    points = np.array([card_points(card, rules.ace_points) for card in range(CARDS)])
    shown = parts["shown"][:, 1:].any(axis=1)
    placed = [parts[name] for name in ("hand", "pile", "sets", "runs", "stock") if name in parts]
    unseen = ~(np.any(placed, axis=0) | shown)
    pool = unseen.sum(axis=1).clip(min=1)
    unknown = parts["hand_sizes"][:, 1:].sum(axis=1) - shown.sum(axis=1)
    mean = unseen @ points / pool
    variance = (unseen @ points**2 / pool - mean**2) * unknown * (1 - unknown / pool)
    return shown @ points + unknown * mean, np.sqrt(variance.clip(min=0))


@functools.lru_cache(maxsize=4096)
def _mean_standing(
    scores: tuple[int, ...], mean: float, spread: float, target: int, no_more_rounds: bool
) -> float:
    totals = (scores[0] + round(mean + spread * quantile) for quantile in _QUANTILES)
    return statistics.fmean(
        standing((total, *scores[1:]), target, no_more_rounds) for total in totals
    )
