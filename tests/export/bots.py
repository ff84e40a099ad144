"""Untrained bots. Random weights make every feature matter, which trained ones need not."""

import numpy as np

from rummy_agents import BotFile
from rummy_agents.bots.learned.bot_file import Network
from rummy_agents.bots.learned.network import Shape


def random_network(seed, shape, *trained_for):
    random, weights = np.random.default_rng(seed), {}
    for layer, (outputs, inputs) in shape.layers().items():
        weights[f"{layer}.weight"] = random.normal(0, 0.5 / inputs**0.5, (outputs, inputs))
        weights[f"{layer}.bias"] = random.normal(0, 0.1, outputs)
    weights = {name: weight.astype(np.float32) for name, weight in weights.items()}
    return Network(shape, weights, trained_for, ({"seed": seed},))


def random_bot(patience=None):
    """Three networks of different shapes, which share out the six settings."""
    networks = (
        random_network(1, Shape(16, 24, 1), ("round", 2)),
        random_network(2, Shape(8, 16, 2), ("round", 3), ("round", 4)),
        random_network(3, Shape(12, 8, 1), ("match", 2)),
    )
    return BotFile(networks, patience)
