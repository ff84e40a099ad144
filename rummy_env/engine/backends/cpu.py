"""Compiling for the processor, and running a function of one game over many on its threads."""

import contextlib
import functools
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NoReturn, cast

import numba
import numpy as np
import psutil
from numba.core import event

from rummy_env._support.arrays import Array, is_tensor
from rummy_env._support.buffers import BufferPool
from rummy_env._support.threads import WorkerThreads, usable_cores
from rummy_env.engine.backends import cpu_instructions
from rummy_env.engine.backends.base import Backend
from rummy_env.engine.backends.cache import KernelCache
from rummy_env.engine.backends.rows import Signature, defined
from rummy_env.engine.jit import OPTIONS, F
from rummy_env.errors import RummyError

FEWEST_SHARED = 1024  # with fewer rows, even asking how many threads to use is a loss
_NO_GAMES = np.empty(0, np.int64)

cpu_instructions.register()


def kernel(function: F) -> F:
    """Compile, on first use, a function that Python calls. It runs without the GIL."""
    if numba.config.DISABLE_JIT:  # type: ignore[attr-defined]
        return cast(F, _refuse_to_interpret)
    compiled: Any = numba.njit(nogil=True, **OPTIONS)(function)
    # With no writable folder anywhere, compiling in each process still works.
    with contextlib.suppress(RuntimeError):
        compiled._cache = KernelCache(function)
    return cast(F, compiled)


class CpuBackend(Backend):
    """Runs `per_game` functions over numpy arrays. The thread count never changes a result."""

    xp = np
    empty = staticmethod(np.empty)  # type: ignore[assignment]

    def __init__(self, threads: int = 1) -> None:
        most = min(threads, usable_cores()) if threads > 1 else 1
        self._workers = WorkerThreads(most) if most > 1 else None

    def run(
        self,
        function: Callable[..., Any],
        *arguments: Any,
        out: Sequence[Array] = (),
        games: Array | None = None,
    ) -> None:
        loop, count = _loop(function), len(arguments[0] if games is None else games)
        arguments = _NO_GAMES if games is None else games, *arguments, *out
        if count < FEWEST_SHARED or self._workers is None:
            loop(0, count, *arguments)
        else:
            self._workers.run(loop, count, arguments)

    def given(self, values: Any) -> Array:
        return np.asarray(values.numpy(force=True) if is_tensor(values) else values)

    def array(self, values: Any, dtype: str | None = None) -> Array:
        array = np.asarray(values, dtype, order="C")
        return array if array.flags.writeable else array.copy()  # or numba would compile anew

    def host(self, array: Array) -> Array:
        return array

    def records(self, records: Array) -> Array:
        return records

    def host_records(self, records: Array) -> Array:
        return records

    def field(self, records: Array, name: str) -> Array:
        return records[name]

    @property
    def memory(self) -> int:
        return psutil.virtual_memory().total

    def row_maker(self, most: int, width: int) -> Callable[[int], Array]:
        return BufferPool(most, width).empty

    def close(self) -> None:
        if self._workers is not None:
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
    signature = Signature.of(function)
    # Numba tests a signed index, in case it counts from the end.
    source = (
        f"def run(_start, _stop, {signature.parameters}):\n"
        f"    for _row in range(_unsigned(_start), _unsigned(_stop)):\n"
        f"        {signature.call()}\n"
    )
    return kernel(defined(source, like=function, _function=function, _unsigned=np.uint64))


def _refuse_to_interpret(*arguments: object) -> NoReturn:
    raise RummyError("the engine runs only when compiled: unset NUMBA_DISABLE_JIT")
