"""Loading and launching kernels, in the CUDA context that torch uses."""

import contextlib
import ctypes
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from cuda.bindings import driver

from rummy_env.engine.backends.cuda import CUDA_MAJOR
from rummy_env.engine.backends.cuda.binaries import Binary
from rummy_env.errors import RummyError

# Games differ in how long they take, and a block holds its place until its slowest has finished.
_THREADS_IN_BLOCK = 64


class Gpu:
    def __init__(self, index: int) -> None:
        self._index = index
        self._call(driver.cuInit, 0)
        (version,) = self._call(driver.cuDriverGetVersion)
        if version // 1000 < CUDA_MAJOR:
            raise RummyError(
                f"games on cuda:{index} need a driver for CUDA {CUDA_MAJOR}, not {version // 1000}"
            )
        (device,) = self._call(driver.cuDeviceGet, index)
        (self._context,) = self._call(driver.cuDevicePrimaryCtxRetain, device)

    def load(self, binary: Binary) -> Any:
        with self._current():
            (module,) = self._call(driver.cuModuleLoadData, binary.cubin)
            (kernel,) = self._call(driver.cuModuleGetFunction, module, binary.entry.encode())
        return kernel

    def launch(self, kernel: Any, threads: int, values: Sequence[Any], stream: int) -> None:
        """Queue a kernel, whose parameters are these ctypes values, and return at once."""
        grid, block = (-(-threads // _THREADS_IN_BLOCK), 1, 1), (_THREADS_IN_BLOCK, 1, 1)
        addresses = (ctypes.c_void_p * len(values))(*map(ctypes.addressof, values))
        parameters = ctypes.addressof(addresses)
        with self._current():
            self._call(driver.cuLaunchKernel, kernel, *grid, *block, 0, stream, parameters, 0)

    @contextlib.contextmanager
    def _current(self) -> Iterator[None]:
        """This thread may have another GPU's context, or none yet."""
        self._call(driver.cuCtxPushCurrent, self._context)
        try:
            yield
        finally:
            driver.cuCtxPopCurrent()

    def _call(self, function: Callable[..., Any], *arguments: Any) -> list[Any]:
        status, *results = function(*arguments)
        if status != driver.CUresult.CUDA_SUCCESS:
            raise RummyError(f"cuda:{self._index} failed in {function.__name__}: {status.name}")
        return list(results)
