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
from rummy_env.engine.backends.cuda import CUDA_MAJOR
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
    """The GPU's back end for a tensor on a GPU, and numpy's for anything else."""
    return backend if is_tensor(values) and (backend := backend_of(values)).is_gpu else CPU


def has_cuda_extra() -> bool:
    """Whether the extra's packages are installed, at versions that work."""
    try:
        numba_cuda, cuda_core = map(importlib.metadata.version, ("numba-cuda", "cuda-core"))
    except importlib.metadata.PackageNotFoundError:
        return False
    is_numpy_fit = np.lib.NumpyVersion(np.__version__) < "2.5.0"
    return numba_cuda.startswith("0.30.") and cuda_core.startswith("1.") and is_numpy_fit


_shared_on = functools.cache(backend_on)


@functools.cache
def _on_gpu(device: Any) -> Backend:
    _refuse_older_torch_build(device)  # first, since its cure installs the extra too
    if not has_cuda_extra():
        raise RummyError(f"games on {device} need the cuda extra: {_install('cuda')}")
    from rummy_env.engine.backends.cuda.backend import CudaBackend

    return CudaBackend(device)


def _refuse_older_torch_build(device: Any) -> None:
    """Torch loads its own CUDA's linker, which cannot read what a later CUDA's compiler writes."""
    import torch

    if (built_for := torch.version.cuda) and int(built_for.partition(".")[0]) < CUDA_MAJOR:
        raise RummyError(
            f"games on {device} need a torch built for CUDA {CUDA_MAJOR}, not {built_for}: "
            'pip uninstall torch && pip install "torch>=2.11" "rummy-env[cuda]" '
            '(in a clone: ".[cuda]")'
        )


def _install(extra: str) -> str:
    return f'pip install "rummy-env[{extra}]" (in a clone: pip install ".[{extra}]")'
