"""What a bot is."""

from collections.abc import Mapping
from typing import Protocol, runtime_checkable

import numpy as np

from rummy_env import NUM_ACTIONS, OBSERVATION_SIZE, Observation, RummyError
from rummy_env._support.arrays import Array
from rummy_env._support.checks import MAX_SEED, checked_seed


@runtime_checkable
class Bot(Protocol):
    """Anything that picks a move from an observation.

    A bot may also have `act_batch(observations)`, which takes a row for each position and keeps no
    memory, and `reset()`, which is called before each game.
    """

    def act(self, observation: Observation) -> int: ...


class BatchBot:
    """The shipped bots' common part: checking input, and playing one position as a batch."""

    def __init__(self, name: str, seed: int | None, deterministic: bool) -> None:
        self.name = name
        self.deterministic = deterministic
        self._random = np.random.default_rng(checked_seed(seed))

    def act(self, observation: Observation) -> int:
        return int(self._act(*checked_rows(observation, batched=False))[0])

    def act_batch(self, observations: Observation) -> Array:
        return self._act(*checked_rows(observations, batched=True))

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name}>"

    def _act(self, observations: Array, masks: Array) -> Array:
        actions = self._choose(observations, masks)
        if (actions < 0).any():
            raise RummyError(
                f"{self.name} has no move to make: the seat is waiting, the game is over, "
                "or the observation did not come from the environment"
            )
        return actions

    def _choose(self, observations: Array, masks: Array) -> Array:
        """An action for each row, negative where there is none."""
        raise NotImplementedError

    def _next_seed(self) -> int:
        return self._random.bit_generator.random_raw() & MAX_SEED


def checked_rows(observation: Observation, *, batched: bool) -> tuple[Array, Array]:
    """The observations and masks as the kernels need them, since kernels check no bounds."""
    if not isinstance(observation, Mapping) or not {"observation", "action_mask"} <= {*observation}:
        raise RummyError("a bot needs a dict with 'observation' and 'action_mask'")
    rows = np.shape(observation["observation"])[:1] if batched else ()

    def checked(key: str, size: int) -> Array:
        array = np.asarray(observation[key])
        if array.shape != (*rows, size) or array.dtype.kind not in "biuf":
            raise RummyError(
                f"'{key}' must be numbers of shape {(*rows, size)}, not {array.dtype} {array.shape}"
            )
        return np.require(array.reshape(-1, size), np.int8, ["C", "W"])

    return checked("observation", OBSERVATION_SIZE), checked("action_mask", NUM_ACTIONS)
