"""Seeding the random numbers that a user's module may draw."""

import contextlib
import random
from collections.abc import Iterator
from typing import Any

import numpy as np

from rummy_agents.bots.own.network import torch

_NUMPY_SEEDS = 2**32


@contextlib.contextmanager
def seeded(seed: int, device: Any) -> Iterator[None]:
    """Seed the global generators of torch, NumPy and Python, and put the caller's back after.

    Args:
        seed: From 0 to 2**63 - 1.
        device: The `torch.device` that the module is on. Its generator is seeded with the CPU's.
    """
    accelerators = [] if device.type == "cpu" else [device]
    with contextlib.ExitStack() as stack:
        stack.enter_context(torch.random.fork_rng(accelerators, device_type=device.type))
        stack.callback(np.random.set_state, np.random.get_state())  # noqa: NPY002
        stack.callback(random.setstate, random.getstate())
        torch.default_generator.manual_seed(seed)
        if accelerators:
            torch.get_device_module(device).manual_seed(seed)  # the current device of its kind
        np.random.seed(seed % _NUMPY_SEEDS)  # noqa: NPY002
        random.seed(seed)
        yield
