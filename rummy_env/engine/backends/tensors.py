"""Torch tensors as a back end's arrays. A state is a row of bytes, since torch has no fields."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor

from rummy_env._support.arrays import Array
from rummy_env._support.checks import brief
from rummy_env.engine.backends.base import Backend
from rummy_env.engine.backends.cpu import CpuBackend
from rummy_env.engine.backends.rows import Signature
from rummy_env.engine.jit import Role
from rummy_env.engine.state import STATE
from rummy_env.errors import RummyError

_FIELDS: Any = STATE.fields


class TensorBackend(Backend):
    """The processor's kernels, working in the tensors' own memory."""

    xp = torch

    def __init__(self, device: torch.device, threads: int = 1) -> None:
        self.device, self._cpu = device, CpuBackend(threads)

    def run(
        self,
        function: Callable[..., Any],
        *arguments: Any,
        out: Sequence[Tensor] = (),
        games: Tensor | None = None,
    ) -> None:
        roles = Signature.of(function).roles.values()
        self._cpu.run(
            function,
            *map(self._on_host, arguments, roles),
            out=[self.host(each) for each in out],
            games=None if games is None else self.host(games),
        )

    def given(self, values: object) -> Tensor | Array:
        return values.detach() if isinstance(values, Tensor) else np.asarray(values)

    def array(self, values: Tensor | Array, dtype: str | None = None) -> Tensor:
        if not isinstance(values, Tensor):
            values = torch.from_numpy(np.array(values, dtype, order="C"))
        return values.to(self.device, getattr(torch, dtype) if dtype else None).contiguous()

    def host(self, array: Tensor) -> Array:
        return array.numpy(force=True)

    def states(self, states: Array) -> Tensor:
        return self.array(states.view(np.uint8).reshape(len(states), STATE.itemsize))

    def host_states(self, states: Tensor) -> Array:
        return self.host(states).reshape(-1).view(STATE)

    def field(self, states: Tensor, name: str) -> Tensor:
        dtype, offset = _FIELDS[name]
        items = states[:, offset : offset + dtype.itemsize].view(getattr(torch, dtype.base.name))
        return items.view(len(states), *dtype.shape)

    @property
    def memory(self) -> int:
        return self._cpu.memory

    def close(self) -> None:
        self._cpu.close()

    def _on_host(self, argument: Any, role: Role) -> Any:
        if not isinstance(argument, Tensor):
            return argument
        return self.host_states(argument) if role is Role.GAME else self.host(argument)


def checked_device(name: Any) -> torch.device:
    """The processor, or a GPU that is there, with its number."""
    try:
        device = torch.device(name) if isinstance(name, str | torch.device) else None
    except RuntimeError:
        device = None
    if device is None or device.type not in ("cpu", "cuda"):
        raise RummyError(f"device must be 'cpu', 'cuda' or one such as 'cuda:1', not {brief(name)}")
    if device.type == "cpu":
        return torch.device("cpu")
    try:
        return torch.device("cuda", gpu_number(device.index))
    except ValueError as error:
        raise RummyError(f"cannot use device '{device}': {error}") from None


def gpu_number(asked: int | None) -> int:
    """The GPU asked for, or else the current one. A ValueError says why it is not there."""
    if not torch.cuda.is_available():
        raise ValueError(
            "torch finds no GPU" if torch.version.cuda else "this torch was built without CUDA"
        )
    if asked is not None and asked >= (count := torch.cuda.device_count()):
        raise ValueError(f"the last GPU here is cuda:{count - 1}")
    return torch.cuda.current_device() if asked is None else asked
