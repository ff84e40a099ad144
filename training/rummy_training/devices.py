"""Where a run's network learns, and where its games are played."""

import contextlib
import logging
import os
from collections.abc import Iterator

import torch

from rummy_env import RummyError
from rummy_env._support.checks import brief
from rummy_env.engine.backends.cpu import CPU
from rummy_env.engine.backends.devices import backend_on
from rummy_env.engine.backends.tensors import gpu_number

HOST = torch.device("cpu")

_logger = logging.getLogger(__name__)


@contextlib.contextmanager
def training_on(name: str, *, with_others: bool) -> Iterator[torch.device]:
    """This process's device, ready for use. Among other ranks, `cuda` is a GPU of its own."""
    try:
        device = torch.device(name)
    except (RuntimeError, TypeError):
        raise RummyError(
            f"cannot train on device {brief(name)}: name one such as 'cpu', 'cuda' or 'cuda:1'"
        ) from None
    with _refusing(name):
        if device.type == "cuda":
            device = torch.device("cuda", _own_gpu(device.index, with_others))
    with contextlib.ExitStack() as stack:
        with _refusing(name):
            if device.type == "cuda":  # first, or torch would also take memory on GPU 0
                stack.enter_context(torch.cuda.device(device))
                stack.enter_context(_tensor_cores())
            torch.zeros(1, device=device).cpu()
        try:
            yield device
        except torch.OutOfMemoryError as error:
            raise RummyError(
                f"{device} ran out of memory: lower games or rollout, or raise minibatches"
            ) from error


def games_device(device: torch.device) -> torch.device:
    """Where the games and the experience are, for a network on this device."""
    return device if device.type == "cuda" and not _obstacle(device) else HOST


def warn_of_idle_gpu(device: torch.device) -> None:
    if device.type == "cuda" and (obstacle := _obstacle(device)):
        _logger.warning("The games stay on the CPU, since %s", obstacle)


def _obstacle(gpu: torch.device) -> str:
    """Why games cannot be played there, if they cannot. A network can still learn there."""
    try:
        backend_on(gpu)
    except RummyError as error:
        return str(error)
    return ""


def memory_of(device: torch.device) -> int:
    """In bytes. Any device but a CUDA GPU is taken to share the machine's."""
    if device.type == "cuda":
        return int(torch.cuda.get_device_properties(device).total_memory)
    return CPU.memory


def _own_gpu(asked: int | None, with_others: bool) -> int:
    """The GPU's number: the one asked for, or among several ranks on a machine the rank's own."""
    rank, ranks = 0, 1
    if with_others:
        rank = int(os.environ.get("LOCAL_RANK", "0"))
        ranks = max(int(os.environ.get("LOCAL_WORLD_SIZE", "1")), rank + 1)
    if ranks == 1 or not torch.cuda.is_available():
        return gpu_number(asked)
    if ranks > (count := torch.cuda.device_count()):
        raise ValueError(
            f"{ranks} ranks need a GPU each, and this machine has {count}: "
            f"give --nproc-per-node {count}"
        )
    if asked not in (None, 0, rank):
        raise ValueError(
            "each rank takes a GPU of its own: give --device cuda, "
            "and choose the GPUs with CUDA_VISIBLE_DEVICES"
        )
    if asked == 0 != rank:  # people often write cuda:0 for cuda
        _logger.warning("Each rank takes a GPU of its own, so this one trains on cuda:%d", rank)
    return rank


@contextlib.contextmanager
def _tensor_cores() -> Iterator[None]:
    """Allow TF32 in products of matrices, and put the caller's choice back after."""
    matmul = torch.backends.cuda.matmul
    if (before := matmul.fp32_precision) == "tf32":
        yield
        return
    # `allow_tf32` sets `fp32_precision` too. Setting only the latter would leave the two at odds,
    # which parts of torch refuse.
    matmul.allow_tf32 = True
    try:
        yield
    finally:
        matmul.allow_tf32 = False
        matmul.fp32_precision = before


@contextlib.contextmanager
def _refusing(name: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # torch has a different error for each kind of missing device
        cause = str(error).partition("\n")[0][:200]
        raise RummyError(f"cannot train on device {name!r}: {cause}") from None
