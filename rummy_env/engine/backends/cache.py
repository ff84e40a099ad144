"""Keeping compiled code for as long as what it was compiled from stays the same."""

import contextlib
import functools
import hashlib
import inspect
from collections.abc import Callable, Iterator
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any

import numpy as np
from numba.core.caching import FunctionCache, IndexDataCacheFile


class KernelCache(FunctionCache):
    """Numba watches only a kernel's own file. This also watches all that the kernel reaches."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        """The stored kernel, or None if it has to be compiled."""
        # The base method would first load numba's whole compiler, the slowest part of start-up.
        with self._guard_against_spurious_io_errors(), dropped_if_damaged(self):
            return self._load_overload(sig, target_context)

    def _index_key(self, sig: Any, codegen: Any) -> tuple[Any, ...]:
        return (*super()._index_key(sig, codegen), fingerprint(self._py_func), _compiler_sources())


@contextlib.contextmanager
def dropped_if_damaged(cache: FunctionCache | IndexDataCacheFile) -> Iterator[None]:
    """If reading the cache in this block fails, empty it and go on, to compile again."""
    try:
        yield
    except Exception:  # unpickling damaged bytes can raise any kind of error
        cache.flush()  # saving reads the index too, so a damaged one cannot stay


def fingerprint(function: Callable[..., Any]) -> str:
    """A digest of the function's code, and of every function and constant that it reaches."""
    return _digest(function, _bytecode)


def source_digest(function: Callable[..., Any]) -> str:
    """The same from their source, which unlike bytecode is the same on every version of Python."""
    return _digest(function, _source)


def _digest(function: Callable[..., Any], code_of: Callable[[FunctionType], object]) -> str:
    reached, digest = [function], hashlib.sha256()
    for each in reached:
        own, called = _summary(each, code_of)
        digest.update(own.encode())
        reached += [other for other in called if other not in reached]
    return digest.hexdigest()


def _bytecode(function: FunctionType) -> object:
    codes = _with_nested(function.__code__)
    return [(code.co_code, code.co_names, _literals(code)) for code in codes]


def _source(function: FunctionType) -> object:
    """A function that was written from a table has no source, but names all that it uses."""
    code = function.__code__
    return code.co_names if code.co_firstlineno == 1 else inspect.getsource(function)


@functools.cache
def _summary(
    function: FunctionType, code_of: Callable[[FunctionType], object]
) -> tuple[str, list[FunctionType]]:
    """The function's code and constants as text, and the functions that it names."""
    codes = list(_with_nested(function.__code__))
    names = [name for code in codes for name in code.co_names]
    closure = [cell.cell_contents for cell in function.__closure__ or ()]
    named = [function.__globals__[name] for name in names if name in function.__globals__]
    # Numba also freezes a module's attributes, as in `layout.HAND`.
    modules = {value: vars(value) for value in named if inspect.ismodule(value) and value is not np}
    named += [scope[name] for scope in modules.values() for name in names if name in scope]
    used = [getattr(value, "py_func", value) for value in (*named, *closure, function.__defaults__)]
    called = dict.fromkeys(filter(inspect.isfunction, used))
    return repr((code_of(function), [_described(value) for value in used])), list(called)


def _with_nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _with_nested(constant)


def _literals(code: CodeType) -> list[object]:
    return [constant for constant in code.co_consts if not isinstance(constant, CodeType)]


def _described(value: Any) -> object:
    if isinstance(value, np.ndarray):
        return value.dtype, value.shape, hashlib.sha256(value.tobytes()).hexdigest()
    if isinstance(value, tuple):
        return getattr(value, "_fields", ()), [_described(item) for item in value]
    # A named tuple's class is its fields. Functions, modules and other classes are their names.
    return getattr(value, "__name__", value), getattr(value, "_fields", ())


@functools.cache
def _compiler_sources() -> str:
    """A digest of the back ends and the compiler's options, which `fingerprint` cannot reach."""
    folder = Path(__file__).parent
    paths = [*sorted(folder.glob("*.py")), folder.parent / "jit.py"]
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()
