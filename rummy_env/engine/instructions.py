"""The few operations that a back end may spell in its own machine instructions.

The bodies here say what they mean, and are what Python runs.
"""

from typing import Any

import numpy as np

from rummy_env._support.arrays import Array, Row

# A bitboard has four lanes of 16 bits, and a plane has a byte for each of the low 13 of each.
LANES, LANE_BITS, LANE_FLAGS = 4, 16, 13
FLAGS = LANES * LANE_FLAGS
SCRATCH_SIZE = 64


def popcount(word: int) -> int:
    return int(word).bit_count()


def trailing_zeros(word: int) -> int:
    """The place of the lowest bit of a word that is not zero."""
    return popcount((word & -word) - 1)


def clear(row: Row) -> None:
    """Zero a contiguous row."""
    for index in range(len(row)):
        row[index] = 0


def store_lanes(row: Row, offset: int, lanes: int) -> None:
    """Write a bitboard as 52 bytes of a contiguous row. Those must be blank, to skip zeros."""
    for index in range(FLAGS):
        row[offset + index] = lanes >> index // LANE_FLAGS * LANE_BITS + index % LANE_FLAGS & 1


def load_flags(row: Row, offset: int) -> int:
    """52 bytes as 52 bits, with a one for each that is not zero."""
    flags = 0
    for index in range(FLAGS):
        flags |= (1 if row[offset + index] else 0) << index
    return flags


def copy_plane(row: Row, offset: int, plane: Row) -> None:
    """Copy 52 bytes, which must also go where the row is blank."""
    for index in range(FLAGS):
        row[offset + index] = plane[index]


def age_plane(plane: Row, oldest: int) -> None:
    """Add one to each of 52 ages that is neither zero nor the oldest."""
    for index in range(FLAGS):
        plane[index] += (plane[index] > 0) & (plane[index] < oldest)


def copy_state(target: Any, source: Any) -> None:
    """Overwrite one game's state with another's."""
    for name in source.dtype.names:
        target[name] = source[name]


def scratch() -> Array:
    """Room for small numbers, on the stack: the caller must not return it."""
    return np.empty(SCRATCH_SIZE, np.int16)
