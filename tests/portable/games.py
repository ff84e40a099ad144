"""Seeded games under every kind of setting, for holding a portable build to Python."""

import functools
import random

import rummy_agents
from rummy_env import PRESETS, Game
from tests.env.playing import any_gin_setting, any_setting, eager_action

EVERY_PRESET = [
    (rules, players)
    for rules in PRESETS.values()
    for players in ((2,) if rules.knocking else (2, 3, 4))
]


def setting(number):
    """In turn: a preset, classic house rules, and Gin's."""
    kind, seed = number % 3, number // 3
    if kind == 0:
        return EVERY_PRESET[seed % len(EVERY_PRESET)]
    return (any_setting if kind == 1 else any_gin_setting)(seed)


@functools.cache
def _bot(name):
    return rummy_agents.load(name, deterministic=True)


def positions(number, most=400):
    """One game, yielded at its deal and after each move. Bots and chance share the moves."""
    chance = random.Random(number)
    game = Game(*setting(number), seed=chance.getrandbits(63))
    bot, careless = _bot(chance.choice(["expert", "guide", "holder"])), chance.choice([0.05, 0.6])
    yield game
    while not game.is_over and len(game.actions) < most:
        if chance.random() < careless:
            game.step(eager_action(game.legal_actions(), chance))
        else:
            game.step(bot.act(game.observe(game.to_move)))
        yield game
