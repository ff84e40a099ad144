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
        """Call a `per_game` function once for each row.

        Nothing is checked: the arrays must be this back end's, contiguous and long enough, and
        must not overlap.

        Args:
            function: The function of one game.
            arguments: One for each of its parameters: all games' states for a `State`, the value
                itself for a `Shared`, and otherwise an array `[row, ...]`.
            out: An array `[row]` for each value that it returns.
            games: `int64[row]`, the state that each row plays. A function with no `State` may
                leave it out, and then runs for each row of its first argument.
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
    def states(self, states: Array) -> Any:
        """The engine's states, from numpy's into the form that `run` takes."""

    @abc.abstractmethod
    def host_states(self, states: Any) -> Array:
        """This back end's states as numpy's. The two may share memory."""

    @abc.abstractmethod
    def field(self, states: Any, name: str) -> Any:
        """A view of one field of every state."""

    @property
    @abc.abstractmethod
    def memory(self) -> int:
        """The device's total memory, in bytes."""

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
