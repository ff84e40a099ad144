"""How arguments reach a kernel: a number as it is, and an array as its address and shape."""

import ctypes
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch

from rummy_env.engine.jit import Role
from rummy_env.engine.state import STATE

_C_TYPES = {"b": ctypes.c_bool, "i": ctypes.c_int64, "f": ctypes.c_double}


class ParameterType(NamedTuple):
    """All of an argument that is compiled in. Sizes are not, so one kernel serves every batch."""

    dtype: np.dtype[Any]
    ndim: int
    """0 for a number."""

    @classmethod
    def of(cls, argument: Any, role: Role) -> "ParameterType":
        if role is Role.GAME:
            return cls(STATE, 1)
        if isinstance(argument, torch.Tensor):
            return cls(np.dtype(str(argument.dtype).removeprefix("torch.")), argument.ndim)
        return cls(np.dtype(_C_TYPES[np.dtype(type(argument)).kind]), 0)


def c_values(arguments: Sequence[Any], types: Sequence[ParameterType]) -> Iterator[Any]:
    for argument, (dtype, ndim) in zip(arguments, types, strict=True):
        if ndim:
            yield ctypes.c_void_p(argument.data_ptr())
            yield from map(ctypes.c_int64, argument.shape[:ndim])
        else:
            yield _C_TYPES[dtype.kind](argument)
