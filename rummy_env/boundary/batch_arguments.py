"""Checking what a batch is given, since kernels check no bounds. Tensors stay on their device."""

import sys

from rummy_env._support.arrays import DeviceArray, kind_of
from rummy_env._support.checks import whole_number
from rummy_env.engine.actions import NUM_ACTIONS
from rummy_env.engine.backends.base import Backend
from rummy_env.engine.layout import OBSERVATION_SIZES
from rummy_env.engine.state import STATE
from rummy_env.errors import MalformedMoveError, RummyError

# A game and its last round, and two observations: the caller holds one while the next is written.
_BYTES_PER_GAME = 2 * (STATE.itemsize + max(OBSERVATION_SIZES) + NUM_ACTIONS)


def checked_size(backend: Backend, num_games: object) -> int:
    """The number of games, unless that many cannot fit in the device's memory."""
    count, memory = whole_number("num_games", num_games, 1, sys.maxsize), backend.memory
    if count * _BYTES_PER_GAME > memory:
        raise RummyError(
            f"num_games of {count:,} needs {count * _BYTES_PER_GAME / 1e9:,.0f} GB, and this "
            f"{'GPU' if backend.is_gpu else 'machine'} has {memory / 1e9:,.0f} GB: "
            f"at most {memory // _BYTES_PER_GAME:,} games fit"
        )
    return count


def as_given(
    backend: Backend, name: str, values: object, error: type[RummyError] = RummyError
) -> DeviceArray:
    try:
        return backend.given(values)
    except (TypeError, ValueError):
        raise error(f"{name} must be a flat list of integers") from None


def checked_actions(backend: Backend, actions: object, count: int) -> DeviceArray:
    """An integer for each of `count` games, as given."""
    moves = as_given(backend, "actions", actions, MalformedMoveError)
    if moves.shape != (count,):
        raise MalformedMoveError(
            f"expected {count} actions, one for each game, but got shape {tuple(moves.shape)}"
        )
    if count and kind_of(moves) not in "iu":
        raise MalformedMoveError(f"actions must be integers, not {moves.dtype}")
    return moves


def checked_indices(backend: Backend, name: str, values: object, bound: int) -> DeviceArray:
    """Integers in `range(bound)`, of any shape, as int64 on the back end."""
    given = as_given(backend, name, values)
    if 0 in given.shape or kind_of(given) in "iu":
        indices = backend.array(given, "int64")
        if not ((indices < 0) | (indices >= bound)).any():
            return indices
    raise RummyError(f"{name} must be whole numbers from 0 to {bound - 1}")


def checked_games(backend: Backend, games: object, num_games: int) -> DeviceArray:
    """int64 [row]: game numbers. None may come twice, since two threads would then share a game."""
    chosen = checked_indices(backend, "games", games, num_games)
    increasing = chosen.ndim == 1 and (chosen[1:] > chosen[:-1]).all()
    if not increasing and (chosen.ndim != 1 or len(backend.xp.unique(chosen)) < len(chosen)):
        raise RummyError("games must be a list of game numbers, each at most once")
    return chosen
