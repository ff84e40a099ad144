"""What every back end provides: arrays in one place, and running functions of one game on them."""

import abc
from collections.abc import Callable, Sequence
from typing import Any

from rummy_env._support.arrays import Array


class Backend(abc.ABC):
    """Its arrays are numpy's or torch's. A dtype is given by the name that both have for it."""

    xp: Any
    """numpy or torch, for the operations that the two spell alike."""
    device: Any = None
    is_gpu = False

    @abc.abstractmethod
    def run(
        self,
        function: Callable[..., Any],
        *arguments: Any,
        out: Sequence[Any] = (),
        games: Any = None,
    ) -> None:
        """Call a `per_game` function once for each of `games`, or else for each row of the first.

        Nothing is checked: the arrays must be this back end's, contiguous, long enough and apart.
        """

    @abc.abstractmethod
    def given(self, values: object) -> Any:
        """A caller's values as some array, not yet moved or converted."""

    @abc.abstractmethod
    def array(self, values: Any, dtype: str | None = None) -> Any:
        """A contiguous array here. It is a copy only if it has to be."""

    @abc.abstractmethod
    def host(self, array: Any) -> Array:
        """One of this back end's arrays as numpy's."""

    @abc.abstractmethod
    def records(self, records: Array) -> Any:
        """The engine's records, from numpy's into the form that `run` takes."""

    @abc.abstractmethod
    def host_records(self, records: Any) -> Array:
        """The reverse, which may share their memory."""

    @abc.abstractmethod
    def field(self, records: Any, name: str) -> Any:
        """A view of one field of every record."""

    @property
    @abc.abstractmethod
    def memory(self) -> int:
        """All that the device has, in bytes."""

    @abc.abstractmethod
    def close(self) -> None:
        """Stop any worker threads. They start again if needed."""

    def empty(self, shape: int | tuple[int, ...], dtype: str) -> Any:
        return self.xp.empty(shape, dtype=getattr(self.xp, dtype), device=self.device)

    def zeros(self, shape: int | tuple[int, ...], dtype: str) -> Any:
        return self.xp.zeros(shape, dtype=getattr(self.xp, dtype), device=self.device)

    def full(self, shape: tuple[int, ...], value: float, dtype: str) -> Any:
        return self.xp.full(shape, value, dtype=getattr(self.xp, dtype), device=self.device)

    def arange(self, count: int, dtype: str = "int64") -> Any:
        return self.xp.arange(count, dtype=getattr(self.xp, dtype), device=self.device)

    def row_maker(self, most: int, width: int) -> Callable[[int], Any]:
        """Makes unfilled int8 arrays of up to `most` rows, for a caller that does so every step."""
        return lambda count: self.empty((count, width), "int8")
