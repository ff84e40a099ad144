"""What a reward function costs: processor time with one, over the time with `reward="win"`.

The function returns `step.win`, so the environments play the same games for the same pay. The two
take turns in short spells, and a figure is the median of the ratios within each pair of spells.
"""

import argparse
import functools
import statistics
import time
from collections.abc import Callable

import numpy as np
import torch
from timing import Figure, machine, report

import rummy_env
from rummy_agents.gym.solo import SoloEnv
from rummy_agents.gym.solo_vector import SoloVectorEnv
from rummy_env.own_reward import RewardLike, Step
from rummy_training import Recipe
from rummy_training.devices import HOST
from rummy_training.ppo.learner import Learner
from rummy_training.ranks import Ranks

Spell = Callable[[], object]


def win(step: Step) -> np.ndarray:
    return step.win


def aec(reward: RewardLike) -> Spell:
    env, game = rummy_env.env(reward=reward), rummy_env.Game(seed=1)
    random = np.random.default_rng(0)
    while not game.is_over:
        game.step(random.choice(game.legal_actions()))

    def play() -> None:
        env.reset(seed=1)
        for action in game.actions:
            env.last()
            env.step(action)

    return play


def batch(reward: RewardLike) -> Spell:
    env = rummy_env.BatchEnv(1024, reward=reward)
    env.reset(1)
    return lambda: [env.step(env.random_actions()) for _ in range(40)]


def solo(reward: RewardLike) -> Spell:
    env = SoloEnv(reward=reward)
    env.reset(seed=1)

    def play() -> None:
        for _ in range(100):
            if any(env.step(env.action_masks().argmax())[2:4]):
                env.reset()

    return play


def solo_vector(reward: RewardLike) -> Spell:
    env = SoloVectorEnv(1024, reward=reward)
    env.reset(seed=1)
    return lambda: [env.step(env.action_masks().argmax(1)) for _ in range(6)]


def trainer(reward: RewardLike) -> Spell:
    # With no learning, both keep making the same number of decisions in an update.
    recipe = Recipe().replace(reward=reward, learning_rate=0, rollout=32, minibatches=8)
    return Learner.start(recipe, Ranks(HOST)).update


def seconds(spell: Spell) -> float:
    start = time.process_time()
    spell()
    return time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="fewer spells")
    pairs = 5 if parser.parse_args().quick else 21
    torch.set_num_threads(1)
    print(machine(), end="\n\n")
    contestants = {
        "rummy_env.env()": aec,
        "BatchEnv(1024)": batch,
        "SoloEnv": solo,
        "SoloVectorEnv(1024)": solo_vector,
        "An update of the trainer": trainer,
    }
    figures = []
    for name, make in contestants.items():
        own, plain = (functools.partial(seconds, make(reward)) for reward in (win, "win"))
        _compiling, *ratios = (own() / plain() for _ in range(pairs + 1))
        figures.append(Figure(name, statistics.median(ratios), "x"))
    report("Time with a function / with win", figures)


if __name__ == "__main__":
    main()
