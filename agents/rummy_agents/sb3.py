"""The vector environment in Stable-Baselines3's terms. It needs the `sb3` extra."""

from typing import Any

import numpy as np

from rummy_agents.gym.solo_vector import SoloVectorEnv
from rummy_env import RummyError
from rummy_env._support.arrays import Array
from rummy_env._support.checks import checked_seed

try:
    from stable_baselines3.common.vec_env import VecEnv, VecMonitor
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        f"rummy_agents.sb3 needs {error.name}: pip install sb3-contrib", name=error.name
    ) from error


def make_vec_env(
    n_envs: int = 1, seed: int | None = None, *, observe: str = "analysis", **settings: Any
) -> VecEnv:
    """`n_envs` games on the batch engine, with the masks and episode records that SB3 looks for.

    The settings are those of `SoloVectorEnv`, such as `opponents`, `rules` and `reward`.
    """
    if "autoreset_mode" in settings:
        raise RummyError("Stable-Baselines3 always resets in the same step: omit autoreset_mode")
    envs = VecMonitor(SoloVecEnv(SoloVectorEnv(n_envs, observe=observe, **settings)))
    if seed is not None:
        envs.seed(checked_seed(seed))
    return envs


class SoloVecEnv(VecEnv):  # type: ignore[misc]
    """The games are one object, so they share every attribute, and a method is called once."""

    def __init__(self, envs: SoloVectorEnv) -> None:
        self._envs = envs
        super().__init__(envs.num_envs, envs.single_observation_space, envs.single_action_space)

    def reset(self) -> Any:
        if any(self._options):
            self._reset_options()
            raise RummyError("the batch engine takes no reset options")
        seeds = None if self._seeds[0] is None else self._seeds
        observations, info = self._envs.reset(seed=seeds)
        self._reset_seeds()
        self.reset_infos = [{"score": score} for score in info["score"].tolist()]
        return observations

    def step_async(self, actions: Array) -> None:
        self._actions = actions

    def step_wait(self) -> tuple[Any, Array, Array, list[dict[str, Any]]]:
        observations, rewards, terminated, truncated, info = self._envs.step(self._actions)
        dones = terminated | truncated
        infos = [{"score": score, "TimeLimit.truncated": False} for score in info["score"].tolist()]
        for game in np.flatnonzero(dones):
            self.reset_infos[game] = {"score": infos[game]["score"]}
            # From these SB3 adds the critic's value of a game that was cut short to its reward.
            infos[game] = {
                "score": int(info["final_info"]["score"][game]),
                "TimeLimit.truncated": not terminated[game],
                "terminal_observation": info["final_obs"][game],
            }
        return observations, rewards.astype(np.float32), dones, infos

    def env_method(self, method_name: str, *args: Any, indices: Any = None, **kwargs: Any) -> Any:
        result = getattr(self._envs, method_name)(*args, **kwargs)
        has_rows = method_name == "action_masks"
        return [result[game] if has_rows else result for game in self._get_indices(indices)]

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        return [getattr(self._envs, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        if set(self._get_indices(indices)) != set(range(self.num_envs)):
            raise RummyError(f"the games share {attr_name}, so it can only be set for all of them")
        setattr(self._envs, attr_name, value)

    def env_is_wrapped(self, wrapper_class: type, indices: Any = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]

    def close(self) -> None:
        self._envs.close()
