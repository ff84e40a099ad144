"""Positions from real games, on which one form of a network is checked against another."""

from collections.abc import Sequence

import numpy as np

from rummy_agents.bots.protocol import BatchBot
from rummy_agents.bots.rules.bot import RuleBot
from rummy_env import BatchEnv, Observation, Rules
from rummy_env._support.arrays import Array

POSITIONS = 2000
TOLERANCE = 1e-3  # room for sums in another order, magnified by a sharp policy

_KEYS = "observation", "action_mask"
_GAMES_EACH, _MOVES = 6, 400  # long enough for reshuffles, and for matches to be decided


def real_positions(
    bot: BatchBot,
    settings: Sequence[tuple[Rules, int]],
    count: int,
    seed: int = 0,
    version: int = 0,
) -> Observation:
    """Positions from the bot's games and from rule bots', which reach some that it avoids.

    Args:
        bot: Plays a quarter of the games.
        settings: Rules and table sizes, which get equal shares of the positions.
        count: How many positions.
        seed: Decides the deals and which positions are kept.
        version: The environment version of the observations.

    Returns:
        `observation` [count, entry] and `action_mask` [count, action].
    """
    players = [bot, *(RuleBot(name, seed, False) for name in ("guide", "holder", "random"))]
    games = np.arange(_GAMES_EACH * len(players)).reshape(len(players), _GAMES_EACH)
    random, kept = np.random.default_rng(seed), []
    shares = np.array_split(range(count), len(settings))
    for (rules, size), share in zip(settings, shares, strict=True):
        env = BatchEnv(games.size, rules, size, version=version)
        seen = [env.reset(int(random.integers(2**31)))]
        for _ in range(_MOVES):
            turns = zip(players, games, strict=True)
            actions = [player.act_batch(_rows(seen[-1], own)) for player, own in turns]
            seen.append(env.step(np.concatenate(actions))[0])
        chosen = random.choice(len(seen) * games.size, len(share), replace=False)
        kept.append(_rows(_joined(seen), chosen))
    return _joined(kept)


def _rows(batch: Observation, rows: Array | slice) -> Observation:
    return {key: batch[key][rows] for key in _KEYS}


def _joined(batches: Sequence[Observation]) -> Observation:
    return {key: np.concatenate([batch[key] for batch in batches]) for key in _KEYS}
