"""Choosing a back end. Torch and CUDA are imported only by a caller who asks for them."""

import functools
import importlib.metadata
import importlib.util
from typing import Any

import numpy as np

from rummy_env._support.arrays import is_tensor
from rummy_env._support.checks import brief
from rummy_env.engine.backends.base import Backend
from rummy_env.engine.backends.cpu import CPU, CpuBackend
from rummy_env.errors import RummyError


def backend_on(device: Any, threads: int = 1) -> Backend:
    """For numpy's arrays if `device` is None, and else for torch's tensors on that device."""
    if device is None:
        return CpuBackend(threads)
    if not importlib.util.find_spec("torch"):
        extra = "cuda" if str(device).startswith("cuda") else "train"
        raise RummyError(f"device {brief(device)} needs torch: {_install(extra)}")
    from rummy_env.engine.backends.tensors import TensorBackend, checked_device

    device = checked_device(device)
    return _on_gpu(device) if device.type == "cuda" else TensorBackend(device, threads)


def backend_of(array: Any) -> Backend:
    """The back end whose array this is."""
    return CPU if isinstance(array, np.ndarray) else _shared_on(array.device)


def backend_for_input(values: object) -> Backend:
    """What is on a GPU stays there. All else becomes numpy's, a tensor on the processor too."""
    return backend if is_tensor(values) and (backend := backend_of(values)).is_gpu else CPU


def has_cuda_extra() -> bool:
    """Whether it is there at the versions that work. Another package may have brought others."""
    try:
        numba_cuda, cuda_core = map(importlib.metadata.version, ("numba-cuda", "cuda-core"))
    except importlib.metadata.PackageNotFoundError:
        return False
    is_numpy_fit = np.lib.NumpyVersion(np.__version__) < "2.5.0"
    return numba_cuda.startswith("0.30.") and cuda_core.startswith("1.") and is_numpy_fit


_shared_on = functools.cache(backend_on)


@functools.cache
def _on_gpu(device: Any) -> Backend:
    if not has_cuda_extra():
        raise RummyError(f"games on {device} need the cuda extra: {_install('cuda')}")
    from rummy_env.engine.backends.cuda.backend import CudaBackend

    return CudaBackend(device)


def _install(extra: str) -> str:
    return f'pip install "rummy-env[{extra}]" (in a clone: pip install ".[{extra}]")'
