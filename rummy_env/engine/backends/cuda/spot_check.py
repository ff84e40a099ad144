"""Running some rows of a launch on the processor too. A GPU's mistakes raise no error."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from torch import Tensor

from rummy_env._support.arrays import Array
from rummy_env.engine.backends.base import Backend
from rummy_env.engine.backends.cpu import CPU
from rummy_env.engine.backends.rows import Signature
from rummy_env.engine.jit import Role
from rummy_env.errors import mismatch

_MOST_ROWS = 256


@contextlib.contextmanager
def spot_check(
    gpu: Backend, function: Callable[..., Any], arguments: Sequence[Any], games: Any, count: int
) -> Iterator[None]:
    """Hold the launch in this block to the processor's results. Outputs end the `arguments`."""
    signature = Signature.of(function)
    roles = signature.roles | dict.fromkeys(signature.outputs, Role.ROW)
    rows = gpu.array(np.linspace(0, count - 1, min(count, _MOST_ROWS)).round(), "int64")

    def on_host(argument: Any, role: Role) -> Any:
        if not isinstance(argument, Tensor):
            return argument
        if role is Role.GAME:
            return gpu.host_states(argument[games[rows]])
        return gpu.host(argument[rows] if role is Role.ROW else argument.clone())

    before, expected = (list(map(on_host, arguments, roles.values())) for _ in range(2))
    inputs, outputs = expected[: len(signature.roles)], expected[len(signature.roles) :]
    CPU.run(function, *inputs, out=outputs, games=np.arange(len(rows)))
    yield
    for (name, role), argument, old, new in zip(
        roles.items(), arguments, before, expected, strict=True
    ):
        if isinstance(argument, Tensor):
            agrees = _agreement(on_host(argument, role), new)
            if role is Role.SHARED:  # the other rows have written their own parts of it
                agrees |= _agreement(old, new)
            if not agrees.all():
                what = "result" if name in signature.outputs else f"`{name}`"
                raise mismatch(gpu.device, f"the {what} of {function.__name__}")


def _agreement(got: Array, expected: Array) -> Array:
    """The two round `exp` and `log` differently, so floats may differ in their last places."""
    if got.dtype.kind == "f":
        return np.isclose(got, expected, rtol=1e-5, atol=1e-6, equal_nan=True)
    return np.equal(got.view(np.uint8), expected.view(np.uint8))
