"""Array types."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Row: TypeAlias = NDArray[np.int8]
"""One observation, or one action mask."""
DeviceArray: TypeAlias = Any
"""A back end's array: numpy's, or a torch tensor."""


def kind_of(array: DeviceArray) -> str:
    """Numpy's letter for an array's kind of number, or for a tensor's."""
    if isinstance(array, np.ndarray):
        return str(array.dtype.kind)
    if array.is_floating_point() or array.is_complex():
        return "c" if array.is_complex() else "f"
    return "b" if str(array.dtype) == "torch.bool" else "i"


def is_tensor(values: object) -> bool:
    """Whether this is torch's, which need not be installed."""
    return hasattr(values, "is_cuda")
