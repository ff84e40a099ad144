"""How kernels are compiled and cached."""

import contextlib
import functools
from collections.abc import Callable, Iterator
from typing import Any, TypeVar, cast

import numba
from numba.core import event

from rummy_env.engine.backends.cache import KernelCache

F = TypeVar("F", bound=Callable[..., Any])

# Kernels never allocate, so they skip reference counting, whose atomics threads would fight over.
_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def inner(function: F) -> F:
    """Compile a function for use in kernels. Called from Python, it runs as plain Python."""
    return numba.extending.register_jitable(**_OPTIONS)(function)


def kernel(function: F) -> F:
    """Compile, on first use, a function that Python calls. It runs without the GIL."""
    compiled: Any = numba.njit(nogil=True, **_OPTIONS)(function)
    # With no writable folder anywhere, compiling in each process still works.
    with contextlib.suppress(RuntimeError):
        compiled._cache = KernelCache(function)
    return cast(F, compiled)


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
