"""Running a function of one game over many, on a GPU's tensors."""

import collections
import contextlib
import ctypes
from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor

from rummy_env.engine.backends.cuda.binaries import binary_of
from rummy_env.engine.backends.cuda.driver import Gpu
from rummy_env.engine.backends.cuda.parameters import ParameterType, c_values
from rummy_env.engine.backends.cuda.spot_check import spot_check
from rummy_env.engine.backends.rows import Signature
from rummy_env.engine.backends.tensors import TensorBackend
from rummy_env.engine.jit import Role
from rummy_env.errors import RummyError

_OLDEST_CAPABILITY = 7, 5  # that CUDA 13 compiles for


class CudaBackend(TensorBackend):
    """Kernels go on torch's current stream, in order with its own work, and nothing waits for them.

    The exception is a kernel's 1st, 2nd, 4th, 8th... launch at each rough size, which is checked.
    """

    is_gpu = True

    def __init__(self, device: torch.device) -> None:
        super().__init__(device)
        self._capability = torch.cuda.get_device_capability(device)
        # AMD's build of torch also calls its GPUs "cuda".
        if torch.version.hip or self._capability < _OLDEST_CAPABILITY:
            raise RummyError(f"games on {device} need an NVIDIA GPU of capability 7.5 or more")
        self._gpu = Gpu(device.index)
        self._no_games = self.empty(0, "int64")
        self._kernels: dict[tuple[Any, ...], Any] = {}
        self._launches: collections.Counter[tuple[Any, int]] = collections.Counter()

    def run(
        self,
        function: Callable[..., Any],
        *arguments: Any,
        out: Sequence[Tensor] = (),
        games: Tensor | None = None,
    ) -> None:
        count = len(arguments[0] if games is None else games)
        if not count:  # CUDA refuses an empty launch
            return
        given = self._no_games if games is None else games, *arguments, *out
        self._refuse_strays(function, given)
        roles = Role.SHARED, *Signature.of(function).roles.values(), *[Role.ROW] * len(out)
        types = tuple(map(ParameterType.of, given, roles))
        kernel, values = self._kernel(function, types), c_values(given, types)
        stream = torch.cuda.current_stream(self.device).cuda_stream

        kind = function, count.bit_length()
        is_checked = (self._launches[kind] + 1).bit_count() == 1
        check = spot_check(self, function, given[1:], games, count)
        with check if is_checked else contextlib.nullcontext():
            self._gpu.launch(kernel, count, [ctypes.c_int64(count), *values], stream)
        self._launches[kind] += 1  # only now, so that a launch after a failed check is checked too

    @property
    def memory(self) -> int:
        return int(torch.cuda.get_device_properties(self.device).total_memory)

    def _kernel(self, function: Callable[..., Any], types: tuple[ParameterType, ...]) -> Any:
        if (function, types) not in self._kernels:
            binary = binary_of(function, types, self._capability)
            self._kernels[function, types] = self._gpu.load(binary)
        return self._kernels[function, types]

    def _refuse_strays(self, function: Callable[..., Any], arguments: Sequence[Any]) -> None:
        """A kernel gets only an address, and would read such a tensor wrongly without a word."""
        for each in arguments:
            if isinstance(each, Tensor) and not (
                each.device == self._no_games.device and each.is_contiguous()
            ):
                raise ValueError(f"{function.__name__} needs contiguous tensors on {self.device}")
