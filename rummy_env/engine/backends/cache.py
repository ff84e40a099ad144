"""Keeping compiled code for as long as what it was compiled from stays the same."""

import functools
import hashlib
import inspect
from collections.abc import Callable, Iterator
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any

import numpy as np
from numba.core.caching import FunctionCache


class KernelCache(FunctionCache):
    """Numba watches only a kernel's own file. This also watches all that the kernel reaches."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        # Numba's own first loads its whole compiler, which takes longer than all else at start-up.
        with self._guard_against_spurious_io_errors():
            return self._load_overload(sig, target_context)

    def _index_key(self, sig: Any, codegen: Any) -> tuple[Any, ...]:
        return (*super()._index_key(sig, codegen), fingerprint(self._py_func), _compiler_sources())


@functools.cache
def fingerprint(function: Callable[..., Any]) -> str:
    """A digest of the function's code, and of every function and constant that it names."""
    assert isinstance(function, FunctionType)
    codes = list(_with_nested(function.__code__))
    names = [name for code in codes for name in code.co_names]
    own = [(code.co_code, code.co_names, _literals(code)) for code in codes]
    closure = [cell.cell_contents for cell in function.__closure__ or ()]
    named = [function.__globals__[name] for name in names if name in function.__globals__]
    # Numba also freezes a module's attributes, as in `layout.HAND`.
    modules = {value: vars(value) for value in named if inspect.ismodule(value) and value is not np}
    named += [scope[name] for scope in modules.values() for name in names if name in scope]
    used = [_described(value) for value in (*named, *closure, function.__defaults__)]
    return hashlib.sha256(repr((own, used)).encode()).hexdigest()


def _with_nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _with_nested(constant)


def _literals(code: CodeType) -> list[object]:
    return [constant for constant in code.co_consts if not isinstance(constant, CodeType)]


def _described(value: Any) -> object:
    value = getattr(value, "py_func", value)  # a kernel that another calls
    if inspect.isfunction(value):
        return fingerprint(value)
    if isinstance(value, np.ndarray):
        return value.dtype, value.shape, hashlib.sha256(value.tobytes()).hexdigest()
    if isinstance(value, tuple):
        return getattr(value, "_fields", ()), [_described(item) for item in value]
    # A named tuple's class is its fields. Other classes and modules are their names.
    return getattr(value, "__name__", value), getattr(value, "_fields", ())


@functools.cache
def _compiler_sources() -> str:
    """The back ends' machine instructions and the compiler's options, which no kernel names."""
    folder = Path(__file__).parent
    paths = [*sorted(folder.glob("*.py")), folder.parent / "jit.py"]
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()
