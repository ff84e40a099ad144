"""A function as C and WebAssembly call it. Each parameter's annotation says how it is passed.

A call returns a number from zero up, or an error's code, which is below zero.
"""

import inspect
from collections.abc import Callable
from typing import Annotated, Any, NamedTuple, TypeAlias

import numpy as np

BAD_POINTER, DAMAGED = -1000, -1001
ERRORS = {
    BAD_POINTER: ("bad_pointer", "a pointer is null or misaligned, or a size is below zero"),
    DAMAGED: ("damaged", "a game or a bot's weights have been damaged"),
}
"""What any call can return, with each one's name and sentence."""


class Number(NamedTuple):
    dtype: str


class Struct(NamedTuple):
    """A pointer to one item of a structured dtype."""

    name: str
    dtype: np.dtype[Any]
    is_output: bool = False
    may_be_null: bool = False


class Items(NamedTuple):
    """A pointer to `length` numbers. With no length, a second parameter gives one."""

    dtype: str
    length: int | None = None
    is_output: bool = False


class Local(NamedTuple):
    """Not passed at all: one item of a structured dtype, all zeros, on the call's own stack."""

    dtype: np.dtype[Any]


Passing: TypeAlias = Number | Struct | Items | Local
Int: TypeAlias = Annotated[int, Number("int32")]
Long: TypeAlias = Annotated[int, Number("int64")]


def parameters_of(function: Callable[..., int]) -> dict[str, Passing]:
    hints = inspect.get_annotations(function)
    return {name: hint.__metadata__[-1] for name, hint in hints.items() if name != "return"}


def passed_by_caller(function: Callable[..., int]) -> dict[str, Number | Struct | Items]:
    """The parameters as a caller sees them."""
    passed: dict[str, Number | Struct | Items] = {}
    for name, how in parameters_of(function).items():
        if not isinstance(how, Local):
            passed[name] = how
        if isinstance(how, Items) and how.length is None:
            passed[f"{name}_size"] = Number("int32")
    return passed


def symbol_of(function: Callable[..., int]) -> str:
    return f"rummy_{function.__name__}"
