"""Real positions, chosen deals and untrained bots."""

import functools

import numpy as np

import rummy_agents
from rummy_agents.bots.learned.bot_file import BotFile, Network
from rummy_agents.bots.learned.network import Shape
from rummy_env import CARD_NAMES, BatchEnv


@functools.cache
def positions(rules, players, games=16, moves=100):
    """Observations from games in which `guide` and `holder` take turns at random."""
    batch, random = BatchEnv(games, rules, players), np.random.default_rng(0)
    bots = [rummy_agents.load(name, seed=0) for name in ("guide", "holder")]
    seen = [batch.reset(seed=0)]
    for _ in range(moves):
        seen.append(batch.step(bots[random.integers(2)].act_batch(seen[-1]))[0])
    return {key: np.concatenate([each[key] for each in seen]) for key in seen[0]}


def deck_with(*parts):
    """A deck that starts with these cards."""
    first = " ".join(parts).split()
    return first + [card for card in CARD_NAMES if card not in first]


def untrained(seed=0, trained_for=(("round", 2),), patience=None):
    shape, random, weights = Shape(8, 8, 1), np.random.default_rng(seed), {}
    for layer, size in shape.layers().items():
        weights[f"{layer}.weight"] = random.normal(0, 0.3 / size[1] ** 0.5, size).astype(np.float32)
        weights[f"{layer}.bias"] = np.zeros(size[0], np.float32)
    return BotFile((Network(shape, weights, trained_for, ({"seed": seed},)),), patience)
