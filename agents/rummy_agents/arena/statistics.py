"""Intervals and ratings for the arena."""

import math

import numpy as np

from rummy_env._support.arrays import Array

_Z = 1.959964  # 95% of a normal distribution lies within this many deviations
_ELO_PER_LOG_ODDS = 400 / math.log(10)


def share_interval(per_deal: Array) -> tuple[float, float]:
    """A 95% interval for the mean of a share that was measured once for each deal.

    The games of one deal are not independent, so this is Wilson's interval for the number of
    independent games that would give the spread seen between deals.

    Args:
        per_deal: [deal]: the share, from 0 to 1.
    """
    deals, mean = len(per_deal), float(per_deal.mean())
    variance = float(per_deal.var(ddof=1)) if deals > 1 else 0.0
    games = deals * mean * (1 - mean) / variance if variance > 1e-12 else deals
    pull = _Z**2 / games
    centre = (mean + pull / 2) / (1 + pull)
    margin = math.sqrt(pull * mean * (1 - mean) + pull**2 / 4) / (1 + pull)
    # Rounding must not leave a clean sweep outside its own interval.
    return min(max(centre - margin, 0.0), mean), max(min(centre + margin, 1.0), mean)


def ratio_interval(totals: Array, counts: Array) -> tuple[float, float] | None:
    """A 95% interval for `totals.sum() / counts.sum()`.

    It is the delta method's, since the counts vary too. One deal shows no spread, and gets None.

    Args:
        totals: [deal]: such as the points scored in each.
        counts: [deal]: such as the rounds played in each.
    """
    if len(totals) < 2:
        return None
    ratio = float(totals.sum() / counts.sum())
    error = float(np.std(totals - ratio * counts, ddof=1) / counts.mean()) / math.sqrt(len(totals))
    return ratio - _Z * error, ratio + _Z * error


def ratings(wins: Array, losses: Array, num_players: int) -> Array:
    """Elo-scale ratings with mean zero, from games of one row bot against copies of a column bot.

    Each seat is taken to win in proportion to its bot's strength (Bradley-Terry), fitted by
    minorise-maximise steps. One imagined even game for each pair keeps a clean sweep finite.

    Args:
        wins: [bot, rival]: the games that the lone bot won.
        losses: [bot, rival]: the games that one of the copies won.
        num_players: The seats at each table.

    Returns:
        [bot]: the ratings.
    """
    copies = num_players - 1
    met = ~np.eye(len(wins), dtype=bool)
    wins = np.where(met, wins + 1 / num_players, wins)
    losses = np.where(met, losses + copies / num_players, losses)
    won = wins.sum(axis=1) + losses.sum(axis=0)
    strength = np.ones(len(wins))
    for _ in range(100_000):
        rate = (wins + losses) / (strength[:, None] + copies * strength)
        previous, strength = strength, won / (rate.sum(axis=1) + copies * rate.sum(axis=0))
        strength /= np.exp(np.log(strength).mean())
        if np.abs(strength / previous - 1).max() < 1e-9:
            break
    elo: Array = _ELO_PER_LOG_ODDS * np.log(strength)
    return elo
