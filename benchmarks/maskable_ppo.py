"""MaskablePPO as the learning benchmark trains it, with hand analysis or without.

It plays on the batch engine, so that little of its time goes to the environment, and against
`guide` itself, on whom it is then tested. Without the analysis a beginner never wins, so it plays
for points.
"""

import functools
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from gymnasium import spaces
from sb3_contrib import MaskablePPO
from stable_baselines3.common.torch_layers import FlattenExtractor
from stable_baselines3.common.vec_env import VecEnv, VecEnvWrapper

from rummy_agents import PolicyBot
from rummy_agents.sb3 import make_vec_env
from rummy_env.observation import observation_space

GAMES = 256
POINTS_PER_UNIT = 50  # brings returns near 1


class Reciprocal(FlattenExtractor):
    """One over each of the observation's numbers, so that the top discard and news stand out."""

    def __init__(self, space: spaces.Box) -> None:
        super().__init__(space)
        self._high = torch.as_tensor(observation_space()["observation"].high)

    def forward(self, observations: torch.Tensor) -> torch.Tensor:
        return (observations > 0) / (observations * self._high).clamp(min=1)


class SmallPoints(VecEnvWrapper):
    def reset(self) -> np.ndarray:
        return self.venv.reset()

    def step_wait(self) -> tuple[Any, ...]:
        observations, points, dones, infos = self.venv.step_wait()
        return observations, points / POINTS_PER_UNIT, dones, infos


SHARED: dict[str, Any] = {"n_steps": 32, "batch_size": 512, "n_epochs": 2, "ent_coef": 0.01}
# At the start; each falls to zero with the time left.
LEARNING_RATES = {"flat": 1e-3, "analysis": 2e-3}
SETTINGS: dict[str, dict[str, Any]] = {
    "flat": {
        "gae_lambda": 0.9,
        "policy_kwargs": {
            "features_extractor_class": Reciprocal,
            "net_arch": {"pi": [256, 128], "vf": [64, 64]},
            "activation_fn": torch.nn.ReLU,
        },
    },
    # As in examples/train_sb3.py.
    "analysis": {
        "gae_lambda": 0.8,
        "policy_kwargs": {"net_arch": {"pi": [128], "vf": [64]}, "activation_fn": torch.nn.ReLU},
    },
}

OnUpdate = Callable[[float, int, list[PolicyBot]], object]


def make_games(observe: str) -> VecEnv:
    reward = "points" if observe == "flat" else "win"
    games = make_vec_env(GAMES, observe=observe, reward=reward, on_illegal="raise")
    games.reset()
    games.step(np.zeros(GAMES, np.int64))  # so that compiling is off the clock
    return SmallPoints(games) if reward == "points" else games


def train(observe: str, budget: float, seed: int, on_update: OnUpdate) -> None:
    """`on_update` gets the time spent, the moves made, and the policy: sampling, and greedy."""
    torch.distributions.Distribution.set_default_validate_args(False)
    seconds = 0.0
    model = MaskablePPO(
        "MlpPolicy",
        make_games(observe),
        learning_rate=lambda _: LEARNING_RATES[observe] * (1 - seconds / budget),
        seed=seed,
        device="cpu",
        **SHARED,
        **SETTINGS[observe],
    )

    def play(greedy: bool, observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
        return model.predict(observations, deterministic=greedy, action_masks=masks)[0]

    bots = [PolicyBot(functools.partial(play, greedy), observe) for greedy in (False, True)]
    while seconds < budget:
        started = time.monotonic()
        model.learn(1, reset_num_timesteps=False)  # one rollout and update
        seconds += time.monotonic() - started
        on_update(seconds, model.num_timesteps, bots)
