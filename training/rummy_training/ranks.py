"""The processes that train together under `torchrun`. Without it there is one."""

import contextlib
import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import torch
from torch import distributed

from rummy_env import RummyError
from rummy_training.devices import training_on

T = TypeVar("T")


@dataclass(frozen=True)
class Ranks:
    device: torch.device
    rank: int = 0
    count: int = 1

    @property
    def leads(self) -> bool:
        """Whether this is the one rank that reads and writes the run's folder."""
        return self.rank == 0

    def gather(self, value: T) -> list[T]:
        """Every rank's value, in rank order."""
        values = [value] * self.count
        if self.count > 1:
            with _losing_a_rank():
                distributed.all_gather_object(values, value)
        return values

    def on_leader(self, work: Callable[[], T]) -> T:
        """Do something on the leader alone. Every rank gets its result, or its refusal."""
        outcome: Any = None
        if self.leads:
            try:
                outcome = work()
            except RummyError as error:
                outcome = error
        outcome = self.gather(outcome)[0]
        if isinstance(outcome, RummyError):
            raise outcome
        return outcome  # type: ignore[no-any-return]

    def average_gradients(self, parameters: Sequence[torch.nn.Parameter]) -> None:
        if self.count == 1:
            return
        # All gradients go in one message, since sending one costs far more than its bytes do.
        gradients = [torch.zeros_like(p) if p.grad is None else p.grad for p in parameters]
        flat = torch.cat([gradient.flatten() for gradient in gradients]) / self.count
        with _losing_a_rank():
            distributed.all_reduce(flat)
        for parameter, part in zip(
            parameters, flat.split([p.numel() for p in parameters]), strict=True
        ):
            parameter.grad = part.view_as(parameter)

    def share_buffers(self, module: torch.nn.Module) -> None:
        """Give every rank the leader's running statistics, such as a batch norm's."""
        if self.count > 1:
            with _losing_a_rank():
                for buffer in module.buffers():
                    distributed.broadcast(buffer, 0)


@contextlib.contextmanager
def joined(device_name: str) -> Iterator[Ranks]:
    """Join the other ranks, if `torchrun` started any: by NCCL on GPUs, and by gloo otherwise."""
    # Clusters often set WORLD_SIZE for other uses; a launcher also says which rank this is.
    with_others = "RANK" in os.environ and os.environ.get("WORLD_SIZE", "1") != "1"
    with contextlib.ExitStack() as stack:
        device = stack.enter_context(training_on(device_name, with_others=with_others))
        if not with_others:
            yield Ranks(device)
            return
        if not distributed.is_initialized():
            try:
                distributed.init_process_group("nccl" if device.type == "cuda" else "gloo")
            except (ValueError, RuntimeError) as error:
                raise RummyError(f"cannot join the other ranks: {error}") from error
            stack.callback(distributed.destroy_process_group)
        yield Ranks(device, distributed.get_rank(), distributed.get_world_size())


@contextlib.contextmanager
def _losing_a_rank() -> Iterator[None]:
    try:
        yield
    except RuntimeError as error:
        cause = str(error).partition("\n")[0]
        raise RummyError(f"lost contact with another rank; resume to go on ({cause})") from error
