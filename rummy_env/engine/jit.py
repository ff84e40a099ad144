"""How kernels are compiled and cached."""

import contextlib
import functools
import hashlib
import inspect
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.core.caching import FunctionCache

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
        compiled._cache = _FolderCache(function)
    return cast(F, compiled)


class _FolderCache(FunctionCache):
    """Numba watches only a kernel's own file; this watches the folders of all that it calls."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        called = [each for each in function.__globals__.values() if inspect.isfunction(each)]
        files = [__file__, inspect.getfile(function), *map(inspect.getfile, called)]
        folders = {Path(file).parent for file in files}
        self._sources = tuple(sorted(_fingerprint(folder) for folder in folders))

    def _index_key(self, sig: Any, codegen: Any) -> tuple[Any, ...]:
        return (*super()._index_key(sig, codegen), self._sources)


@functools.cache
def _fingerprint(folder: Path) -> str:
    sources = b"".join(path.read_bytes() for path in sorted(folder.glob("*.py")))
    return hashlib.sha256(sources).hexdigest()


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
