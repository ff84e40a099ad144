"""Observations as users meet them: their spaces, and their parts by name."""

from typing import Any, TypeAlias

import numpy as np
from gymnasium import spaces

from rummy_env._support.arrays import Array
from rummy_env.engine.actions import NUM_ACTIONS
from rummy_env.engine.bits import CARDS
from rummy_env.engine.layout import LAYOUTS, OBSERVATION_SIZE, OBSERVATION_SIZES
from rummy_env.engine.state import MAX_PLAYERS
from rummy_env.errors import RummyError

Observation: TypeAlias = dict[str, Array]
"""What a seat knows, as `observation` and `action_mask`. A batch's also has `player`."""

HIGHS = [
    np.concatenate([np.full(part.size, part.high, np.int8) for part in layout.values()])
    for layout in LAYOUTS
]
"""For each environment version, the highest value of each entry."""
_HIDDEN_HIGH = np.repeat(np.array([1] * MAX_PLAYERS + [CARDS], np.int8), CARDS)


def observation_space(version: int = 0) -> spaces.Space[Any]:
    return spaces.Dict(
        observation=spaces.Box(0, HIGHS[version], dtype=np.int8),
        action_mask=spaces.Box(0, 1, (NUM_ACTIONS,), np.int8),
    )


def action_space() -> "spaces.Discrete[Any]":
    return spaces.Discrete(NUM_ACTIONS)


def state_space(version: int = 0) -> spaces.Box:
    """Seat 0's observation, then each seat's hand, then each card's depth in the stock."""
    return spaces.Box(0, np.concatenate([HIGHS[version], _HIDDEN_HIGH]), dtype=np.int8)


def version_of(length: int) -> int:
    """The environment version whose observations have this length, or else the first."""
    return OBSERVATION_SIZES.index(length) if length in OBSERVATION_SIZES else 0


def split_observation(observation: Array) -> dict[str, Array]:
    """The named parts of an observation array, or of a batch of them.

    Args:
        observation: An array or tensor of shape `(..., length)`. A `state` will do too.

    Returns:
        A view of shape `(..., *part.shape)` for each part in `LAYOUTS`, by its name.
    """
    shape = tuple(getattr(observation, "shape", ()))  # tensors work too, and so does a state
    if not shape or shape[-1] < OBSERVATION_SIZE:
        given = f"one of shape {shape}" if shape else f"a {type(observation).__name__}"
        raise RummyError(
            f"expected an array with {OBSERVATION_SIZE} entries on its last axis, such as "
            f"env.observe(agent)['observation'], not {given}"
        )
    rows, length = shape[:-1], shape[-1]
    version = version_of(length) or version_of(length - len(_HIDDEN_HIGH))
    return {
        name: observation[..., part.slice].reshape(*rows, *part.shape)
        for name, part in LAYOUTS[version].items()
    }
