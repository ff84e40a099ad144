"""What all bots that are networks have in common."""

import numpy as np

from rummy_agents.analysis.info_state import NO_MOVE
from rummy_agents.bots.protocol import BatchBot, checked_rows
from rummy_agents.bots.sampling import sample_slots
from rummy_env import NUM_ACTIONS, Observation
from rummy_env._support.arrays import Array, DeviceArray
from rummy_env.engine.backends.devices import backend_of


class NetworkBot(BatchBot):
    """A bot with a probability for every move, and a value for the position."""

    estimates_value = True
    """If not, `predict` gives zeros for the values."""

    @property
    def reward(self) -> str:
        """What it was trained for: `win` or `points`."""
        raise NotImplementedError

    def predict(self, observations: Observation) -> tuple[Array, Array]:
        """For a batch: each action's probability, and each position's value.

        The value is the seat's chance of winning the game or, if `reward` is `points`, the margin
        that it expects from the rest of the round. A row with no move to make gets zeros.
        """
        rows = checked_rows(observations, batched=True)
        backend = backend_of(rows[0])
        probabilities, values = self._predict(*map(backend.host, rows))
        return backend.array(probabilities), backend.array(values)

    def _predict(self, observations: Array, masks: Array) -> tuple[Array, Array]:
        raise NotImplementedError

    def _choose(self, observations: Array, masks: Array) -> Array:
        probabilities, _ = self._predict(observations, masks)
        possible = probabilities > 0
        logits = np.log(probabilities, out=np.zeros_like(probabilities), where=possible)
        actions, _ = sample_slots(logits, as_options(possible), self._next_seed())
        return np.where(possible.any(axis=1), actions, NO_MOVE)


def as_options(masks: Array) -> DeviceArray:
    """Masks as options, with a slot for each action."""
    backend = backend_of(masks)
    return backend.xp.where(masks, backend.arange(NUM_ACTIONS, "int16"), NO_MOVE)


def resized(observations: Array, size: int) -> DeviceArray:
    """Observations for a network of another environment version. Each begins with the last's."""
    count, given = observations.shape
    if given >= size:
        return observations[:, :size]
    padded = backend_of(observations).zeros((count, size), "int8")
    padded[:, :given] = observations
    return padded
