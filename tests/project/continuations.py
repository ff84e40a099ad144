"""What stored objects go on to do. The release that made a fixture ran these to record its future.

They use public names alone, so that every release can run them.
"""

import dataclasses
import hashlib

import numpy as np

import rummy_agents
from rummy_env import BatchEnv, Game


class Digest:
    def __init__(self):
        self._hash = hashlib.sha256()

    def add(self, *values):
        for value in values:
            if isinstance(value, dict):
                self.add(*(value[key] for key in ("observation", "action_mask")))
            else:
                self._hash.update(np.asarray(value, np.float64).tobytes())

    def __str__(self):
        return self._hash.hexdigest()[:16]


def last_legal(masks):
    """Lays down what it can, and otherwise takes the pile's card or discards its highest."""
    return masks.shape[-1] - 1 - masks[..., ::-1].argmax(axis=-1)


def of_game(game):
    bot, before = rummy_agents.load("guide", seed=1), len(game.history)
    while not game.is_over:
        game.step(bot.act(game.observe(game.to_move)))
    rounds = [dataclasses.asdict(result) for result in game.rounds]
    return {"events": before, "moves": len(game.actions), "rounds": rounds}


def of_aec(env):
    bot, digest = rummy_agents.load("guide", seed=1), Digest()
    for _ in range(2):
        for _ in env.agent_iter():
            observation, reward, terminated, truncated, info = env.last()
            digest.add(observation, reward, terminated, truncated, info["score"])
            env.step(None if terminated or truncated else bot.act(observation))
        env.reset()
    return str(digest)


def of_batch(batch):
    digest = Digest()
    digest.add(*batch.results(), batch.final_observation())
    for _ in range(150):
        digest.add(*batch.step(batch.random_actions()))
    digest.add(batch.reset())
    return str(digest)


def of_solo(env):
    digest = Digest()
    for _ in range(120):
        *outcome, _ = env.step(last_legal(env.action_masks()))
        digest.add(*outcome)
        if any(outcome[2:]):
            digest.add(env.reset()[0])
    return str(digest)


def of_vector(envs):
    digest = Digest()
    for _ in range(120):
        digest.add(*envs.step(last_legal(envs.action_masks()))[:4])
    return str(digest)


def of_bot(bot):
    batch, moves = BatchEnv(4, "match", 3), []
    observations = batch.reset([1, 2, 3, 4])
    for _ in range(20):
        moves += bot.act_batch(observations).tolist()
        observations = batch.step(moves[-4:])[0]
    return moves


def moves_on_a_seed(name, rules, players, deterministic):
    """The start of a game that the bot plays against itself."""
    bot, game = rummy_agents.load(name, 7, deterministic), Game(rules, players, seed=10 + players)
    while not game.is_over and len(game.actions) < 100:
        game.step(bot.act(game.observe(game.to_move)))
    return " ".join(map(str, game.actions))


def moves_of_a_batch(name):
    """Enough rows that a learned bot takes them in several passes."""
    bot, batch, digest = rummy_agents.load(name, 7), BatchEnv(300, "basic", 2), Digest()
    observations = batch.reset(5)
    for _ in range(12):
        digest.add(actions := bot.act_batch(observations))
        observations = batch.step(actions)[0]
    return str(digest)


CONTINUATIONS = {
    "game": of_game,
    "aec": of_aec,
    "batch": of_batch,
    "solo": of_solo,
    "vector": of_vector,
    "learned_bot": of_bot,
    "rule_bot": of_bot,
}
