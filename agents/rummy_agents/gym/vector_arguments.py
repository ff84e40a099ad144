"""The arguments that Gymnasium defines for every vector environment, checked."""

import sys
import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode

from rummy_env import RummyError
from rummy_env._support.arrays import Array
from rummy_env._support.checks import brief, checked_seed, whole_number


def autoreset_mode(given: object) -> AutoresetMode:
    """One of Gymnasium's modes, given as itself or by its value, such as `SameStep`."""
    try:
        return AutoresetMode(given)
    except ValueError:
        choices = ", ".join(repr(mode.value) for mode in AutoresetMode)
        raise RummyError(f"autoreset_mode must be one of {choices}, not {brief(given)}") from None


def step_limit(max_episode_steps: int | None) -> int:
    """The most steps in an episode. No limit is given as one that is never reached."""
    if max_episode_steps in (None, -1):  # `gymnasium.make` takes either for no limit
        return sys.maxsize
    return whole_number("max_episode_steps", max_episode_steps, 1, sys.maxsize)


def seeds(seed: Any, num_envs: int) -> Array:
    """[game]: a seed for each, from a list of them or by counting up from one seed."""
    listed = seed if np.ndim(seed) else [checked_seed(seed) + game for game in range(num_envs)]
    if len(listed) != num_envs:
        raise RummyError(f"expected one seed, or {num_envs}, but got {len(listed)}")
    return np.array([checked_seed(each) for each in listed], np.int64)


def reset_mask(options: Mapping[str, Any] | None, num_envs: int) -> Array:
    """[game]: whether to reset it. `options` is not changed, since wrappers read it afterwards."""
    options = options or {}
    if not isinstance(options, Mapping):
        raise RummyError(f"options must be a dict, not {brief(options)}")
    if ignored := [name for name in options if name != "reset_mask"]:
        warnings.warn(f"ignoring the reset options {brief(ignored)}", stacklevel=3)
    mask = np.asarray(options.get("reset_mask", np.ones(num_envs, np.bool_)))
    if mask.dtype != np.bool_ or mask.shape != (num_envs,):
        raise RummyError(
            f"reset_mask must be {num_envs} booleans, not {mask.dtype} of shape {mask.shape}"
        )
    return mask
