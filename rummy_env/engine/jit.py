"""Marking the functions that a back end compiles. They know nothing of devices or batches."""

import enum
from collections.abc import Callable
from typing import Annotated, Any, TypeAlias, TypeVar

from numba.extending import register_jitable

F = TypeVar("F", bound=Callable[..., Any])
T = TypeVar("T")

# Kernels never allocate, so they skip reference counting, whose atomics threads would fight over.
OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


class Role(enum.Enum):
    """How a `per_game` function's parameter is taken from the argument given for a batch."""

    ROW = "{name}[_row]"
    GAME = "{name}[_games[_row]]"
    SHARED = "{name}"


Shared: TypeAlias = Annotated[T, Role.SHARED]
"""A parameter that is the same for every game."""


def inner(function: F) -> F:
    """Let compiled code call a function. Python still calls the function as it is written."""
    return register_jitable(forceinline=False, **OPTIONS)(function)


def inlined(function: F) -> F:
    """An `inner` function that is copied into each caller, for those that every move goes through.

    LLVM does this by itself only for small functions. Each copy adds to the time to compile.
    """
    return register_jitable(forceinline=True, **OPTIONS)(function)


def per_game(function: F) -> F:
    """Mark a function of one game, for a back end to run over many.

    A parameter is a row of its argument, unless it is `Shared`, or a `State`, which is that of
    the row's game. Each value that the function returns goes into a row of an output.
    """
    return inlined(function)
