"""MaskablePPO as the learning benchmark trains it, with every help short of hand analysis.

It plays on the batch engine, so that little of its time goes to the environment; against `guide`
itself, on whom it is then tested; and for points, since a beginner never wins.
"""

import time
from collections.abc import Callable
from typing import Any

import gymnasium
import numpy as np
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.torch_layers import FlattenExtractor
from stable_baselines3.common.vec_env import VecEnv

from rummy_env import Observation

GAMES = 256
POINTS_PER_UNIT = 50  # brings returns near 1
LEARNING_RATE = 1e-3  # at the start; it falls to zero with the time left
SETTINGS: dict[str, Any] = {
    "n_steps": 32,
    "batch_size": 512,
    "n_epochs": 2,
    "gamma": 0.99,
    "gae_lambda": 0.9,
    "ent_coef": 0.01,
}
LAYERS = {"pi": [256, 128], "vf": [64, 64]}


class Games(VecEnv):
    """The native vector environment in Stable-Baselines3's terms."""

    def __init__(self) -> None:
        self._envs = gymnasium.make_vec(
            "rummy_agents:Rummy-v0", GAMES, opponents="guide", reward="points", on_illegal="raise"
        )
        space = self._envs.single_observation_space["observation"]
        super().__init__(GAMES, space, self._envs.single_action_space)

    def reset(self) -> np.ndarray:
        self._seen, _ = self._envs.reset(seed=self._seeds[0])
        return self._seen["observation"]

    def step_async(self, actions: np.ndarray) -> None:
        self._actions = actions

    def step_wait(self) -> tuple[np.ndarray, np.ndarray, np.ndarray, list[dict[str, Any]]]:
        self._seen, points, terminated, truncated, _ = self._envs.step(self._actions)
        infos: list[dict[str, Any]] = [{} for _ in range(GAMES)]
        return self._seen["observation"], points / POINTS_PER_UNIT, terminated | truncated, infos

    def env_method(self, method_name: str, *args: Any, **kwargs: Any) -> Any:
        return getattr(self._envs, method_name)(*args, **kwargs)

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        return [getattr(self._envs, attr_name)] * GAMES

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        setattr(self._envs, attr_name, value)

    def env_is_wrapped(self, wrapper_class: Any, indices: Any = None) -> list[bool]:
        return [False] * GAMES

    def close(self) -> None:
        self._envs.close()


class Reciprocal(FlattenExtractor):
    """Flags stay as they are, and the top discard and the newest events get 1."""

    def forward(self, observations: torch.Tensor) -> torch.Tensor:
        return (observations > 0) / observations.clamp(min=1)


class Player:
    """The model as a bot."""

    name = "MaskablePPO"

    def __init__(self, model: MaskablePPO, deterministic: bool) -> None:
        self._model, self._deterministic = model, deterministic

    def act_batch(self, observations: Observation) -> np.ndarray:
        rows, masks = observations["observation"], observations["action_mask"]
        return self._model.predict(rows, deterministic=self._deterministic, action_masks=masks)[0]

    def act(self, observation: Observation) -> int:
        return int(self.act_batch(observation))


OnUpdate = Callable[[float, int, list[Player]], object]


class Stopwatch(BaseCallback):
    """Reports after each update, off the clock, and stops training once the time is spent."""

    def __init__(self, budget: float, on_update: OnUpdate) -> None:
        super().__init__()
        self.budget, self.seconds, self._on_update = budget, 0.0, on_update

    def _on_rollout_start(self) -> None:
        if self.model.num_timesteps:
            self.seconds += time.monotonic() - self._started
            players = [Player(self.model, deterministic) for deterministic in (False, True)]
            self._on_update(self.seconds, self.model.num_timesteps, players)
        self._started = time.monotonic()

    def _on_step(self) -> bool:
        return self.seconds < self.budget


def train(seconds: float, seed: int, on_update: OnUpdate) -> None:
    """`on_update` gets the time spent, the moves made, and the policy: sampling, and greedy."""
    torch.distributions.Distribution.set_default_validate_args(False)
    games, stopwatch = Games(), Stopwatch(seconds, on_update)
    games.reset()
    games.step(np.zeros(GAMES, np.int64))  # so that compiling is off the clock
    model = MaskablePPO(
        "MlpPolicy",
        games,
        learning_rate=lambda _: LEARNING_RATE * (1 - stopwatch.seconds / seconds),
        policy_kwargs={
            "features_extractor_class": Reciprocal,
            "net_arch": LAYERS,
            "activation_fn": torch.nn.ReLU,
        },
        seed=seed,
        device="cpu",
        **SETTINGS,
    )
    model.learn(2**62, callback=stopwatch)
