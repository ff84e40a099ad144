"""Intervals and ratings for the arena."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rummy_env._support.arrays import Array

_Z = 1.959964  # 95% of a normal distribution lies within this many deviations
_ELO_PER_LOG_ODDS = 400 / math.log(10)
_CAUTIOUS_DEALS = 2


class Contests(NamedTuple):
    """Deals among some bots, in each of which one row bot may have met copies of a column bot."""

    bots: Sequence[int]
    wins: Array
    """[deal, bot, rival]: the games that the lone bot won."""
    losses: Array
    """[deal, bot, rival]: the games that one of the copies won."""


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


def ratings(wins: Array, losses: Array, num_players: int, imagined: float = 1.0) -> Array:
    """Elo-scale ratings with mean zero, from games of one row bot against copies of a column bot.

    Each seat is taken to win in proportion to its bot's strength (Bradley-Terry), fitted by
    Newton's method.

    Args:
        wins: [bot, rival]: the games that the lone bot won.
        losses: [bot, rival]: the games that one of the copies won.
        num_players: The seats at each table.
        imagined: Even games added for each ordered pair, which keep a clean sweep finite.

    Returns:
        [bot]: the ratings.
    """
    even = imagined * (1 - np.eye(len(wins)))
    wins, games = wins + even / num_players, wins + losses + even
    elo = np.zeros(len(wins))
    for _ in range(1000):
        chance = _chances(elo, num_players)
        curvature = _over_pairs(games * chance * (1 - chance))
        step = _inverse(curvature) @ _net(wins - games * chance)
        longest = np.abs(step).max()
        elo += _ELO_PER_LOG_ODDS * step / max(longest, 1.0)  # a long step could overshoot
        if longest < 1e-10:
            break
    return elo


def rated(
    contests: Sequence[Contests],
    num_bots: int,
    num_players: int = 2,
    imagined: float = 1.0,
    centre: Sequence[int] = (),
) -> tuple[list[float], list[tuple[float, float]]]:
    """Each bot's rating, and a 95% interval for it.

    The games of one deal are not independent, so the spread is measured between whole deals, by
    how far each one's results were from what the ratings expect (the sandwich estimator).

    Args:
        contests: Different ones have different deals.
        num_bots: How many bots there are in all.
        num_players: As for `ratings`.
        imagined: As for `ratings`.
        centre: The bots whose mean is zero. With none, it is all of them.
    """
    wins, losses, spread = np.zeros((3, num_bots, num_bots))
    for each in contests:
        wins[np.ix_(each.bots, each.bots)] += each.wins.sum(axis=0)
        losses[np.ix_(each.bots, each.bots)] += each.losses.sum(axis=0)
    elo = ratings(wins, losses, num_players, imagined)
    chance = _chances(elo, num_players)
    for each in contests:
        table = np.ix_(each.bots, each.bots)
        surprises = _net(each.wins * (1 - chance[table]) - each.losses * chance[table])
        spread[table] += surprises.T @ surprises

    # A few deals may show no spread by luck, and a clean sweep shows none. So each bot is also
    # given the spread of a couple of deals of independent games, and of the imagined games.
    variance, even = chance * (1 - chance), 1 / num_players
    deals_each = sum(len(each.wins) * len(each.bots) for each in contests) / num_bots
    spread += _over_pairs((wins + losses) * variance) * _CAUTIOUS_DEALS / deals_each
    spread += _over_pairs(imagined * (even * (1 - chance) ** 2 + (1 - even) * chance**2))

    members = list(centre) or list(range(num_bots))
    sensitivity = _inverse(_over_pairs((wins + losses + imagined) * variance))
    sensitivity -= sensitivity[members].mean(axis=0)
    errors = _Z * _ELO_PER_LOG_ODDS * np.sqrt(np.diag(sensitivity @ spread @ sensitivity.T))
    elo -= elo[members].mean()
    return elo.tolist(), list(zip((elo - errors).tolist(), (elo + errors).tolist(), strict=True))


def _chances(elo: Array, num_players: int) -> Array:
    """[bot, rival]: the chance that one seat of the bot beats the rival's copies."""
    chances: Array = 1 / (1 + (num_players - 1) * np.exp((elo - elo[:, None]) / _ELO_PER_LOG_ODDS))
    return chances


def _net(by_pair: Array) -> Array:
    """[..., bot]: what each bot got as the row, less what it gave as the column."""
    net: Array = by_pair.sum(axis=-1) - by_pair.sum(axis=-2)
    return net


def _over_pairs(variances: Array) -> Array:
    """[bot, bot]: the covariance of `_net`, for independent amounts with these variances."""
    both_ways = variances + variances.T
    covariance: Array = np.diag(both_ways.sum(axis=1)) - both_ways
    return covariance


def _inverse(curvature: Array) -> Array:
    """Its inverse among ratings of mean zero. Games say nothing of the mean itself."""
    mean = 1 / len(curvature)
    return np.linalg.inv(curvature + mean) - mean
