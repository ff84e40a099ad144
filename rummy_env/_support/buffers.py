"""Reusing the memory of large arrays that a caller has dropped."""

import collections
import weakref

import numpy as np

from rummy_env._support.arrays import Array

_SMALLEST_WORTH_KEEPING = 1 << 21  # bytes; below this, keeping track costs more than it saves


class BufferPool:
    """Makes int8 arrays. Those of `rows` rows give their memory back once nothing uses it.

    Allocators hand large blocks back to the system, which then has to clear them page by page.
    That would be much of the cost of a large batch's step.
    """

    def __init__(self, rows: int, width: int) -> None:
        self._rows, self._width = rows, width
        self._spare: collections.deque[Array] = collections.deque(maxlen=2)

    def empty(self, rows: int) -> Array:
        if rows != self._rows or rows * self._width < _SMALLEST_WORTH_KEEPING:
            return np.empty((rows, self._width), np.int8)
        memory = self._spare.pop() if self._spare else np.empty(rows * self._width, np.int8)
        # Made from a memoryview, `lease` becomes the base of every view that the caller takes. So
        # it is freed only with the last of those, and `memory` can then be used again.
        lease = np.frombuffer(memory.data, np.int8)
        weakref.finalize(lease, self._spare.append, memory)
        return lease.reshape(rows, self._width)

    def __reduce__(self) -> tuple[type, tuple[int, int]]:
        return BufferPool, (self._rows, self._width)
