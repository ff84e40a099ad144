"""Compiling for the processor, and running a function of one game over many on its threads."""

import contextlib
import functools
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Generic, NoReturn, cast

import numba
import numpy as np
import psutil
from numba.core import event

from rummy_env._support.arrays import Array, is_tensor
from rummy_env._support.buffers import BufferPool
from rummy_env._support.interrupts import interrupts_held
from rummy_env._support.threads import WorkerThreads, usable_cores
from rummy_env.engine.backends import cpu_instructions
from rummy_env.engine.backends.base import Backend
from rummy_env.engine.backends.cache import KernelCache
from rummy_env.engine.backends.rows import Signature, defined
from rummy_env.engine.jit import OPTIONS, F
from rummy_env.errors import RummyError

ROWS_PER_THREAD = 2048  # a smaller share saves less time than waking its thread takes
_NO_GAMES = np.empty(0, np.int64)

cpu_instructions.register()


def kernel(function: F, nogil: bool = False) -> F:
    """Compile, on first use, a function that Python calls. With `nogil` it releases the GIL."""
    if numba.config.DISABLE_JIT:  # type: ignore[attr-defined]
        return cast(F, _refuse_to_interpret)
    compiled: Any = numba.njit(nogil=nogil, **OPTIONS)(function)
    # An interrupted compile leaves numba's tables half filled, and every later one then fails.
    compiled.compile = interrupts_held()(compiled.compile)
    # With no writable folder anywhere, compiling in each process still works.
    with contextlib.suppress(RuntimeError):
        compiled._cache = KernelCache(function)
    return cast(F, compiled)


class DirectKernel(Generic[F]):
    """A kernel of integers and arrays, for a caller whose arrays are always of the same types.

    `call` goes straight to the machine code. Numba would first look up each argument's type, which
    takes longer than playing a move.
    """

    def __init__(self, function: F) -> None:
        self._kernel: Any = kernel(function)
        self.call = cast(F, self._first_call)

    def _first_call(self, *arguments: Any) -> Any:
        if self._kernel is _refuse_to_interpret:
            _refuse_to_interpret()
        types = [numba.typeof(each) if np.ndim(each) else numba.int64 for each in arguments]
        self.call = self._kernel.compile(tuple(types))
        return self.call(*arguments)


class CpuBackend(Backend):
    """Runs `per_game` functions over numpy arrays. The thread count never changes a result."""

    xp = np
    empty = staticmethod(np.empty)  # type: ignore[assignment]

    def __init__(self, threads: int = 1) -> None:
        self._most_threads = min(threads, usable_cores()) if threads > 1 else 1
        self._workers = WorkerThreads()

    def run(
        self,
        function: Callable[..., Any],
        *arguments: Any,
        out: Sequence[Array] = (),
        games: Array | None = None,
    ) -> None:
        loop, count = _loop(function), len(arguments[0] if games is None else games)
        arguments = _NO_GAMES if games is None else games, *arguments, *out
        if self._most_threads == 1 or count < 2 * ROWS_PER_THREAD:
            loop(0, count, *arguments)
        else:
            loop(0, 0, *arguments)  # any compiling happens here, before a row has changed
            threads = min(self._most_threads, count // ROWS_PER_THREAD)
            self._workers.run(loop, count, arguments, threads)

    def given(self, values: Any) -> Array:
        return np.asarray(values.numpy(force=True) if is_tensor(values) else values)

    def array(self, values: Any, dtype: str | None = None) -> Array:
        array = np.asarray(values, dtype, order="C")
        return array if array.flags.writeable else array.copy()  # read-only is another numba type

    def host(self, array: Array) -> Array:
        return array

    def states(self, states: Array) -> Array:
        return states

    def host_states(self, states: Array) -> Array:
        return states

    def field(self, states: Array, name: str) -> Array:
        return states[name]

    @property
    def memory(self) -> int:
        return psutil.virtual_memory().total

    def row_maker(self, most: int, width: int) -> Callable[[int], Array]:
        return BufferPool(most, width).empty

    def close(self) -> None:
        self._workers.dismiss()


CPU = CpuBackend()


@contextlib.contextmanager
def on_first_compile(announce: Callable[[], object]) -> Iterator[None]:
    """Call `announce` once if anything in the block has to be compiled."""
    announce_once = functools.cache(announce)

    class Listener(event.Listener):
        def on_start(self, event: object) -> None:
            announce_once()

        def on_end(self, event: object) -> None:
            pass

    with event.install_listener("numba:compile", Listener()):
        yield


@functools.cache
def _loop(function: Callable[..., Any]) -> Callable[..., None]:
    """A kernel that calls a `per_game` function for each row from `start` to `stop`."""
    signature = Signature.of(function)
    # The row is unsigned, which spares numba's test for an index that counts from the end.
    source = (
        f"def run(_start, _stop, {signature.parameters}):\n"
        f"    for _row in range(_unsigned(_start), _unsigned(_stop)):\n"
        f"        {signature.call()}\n"
    )
    loop = defined(source, like=function, _function=function, _unsigned=np.uint64)
    return kernel(loop, nogil=True)


def _refuse_to_interpret(*arguments: object) -> NoReturn:
    raise RummyError("the engine runs only when compiled: unset NUMBA_DISABLE_JIT")
