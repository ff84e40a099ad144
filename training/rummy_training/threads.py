"""How many threads torch trains on.

Torch's threads spin while they wait for one another. If another program takes the core of one, the
rest wait for it at every operation, and the run is several times slower than on a single thread.
"""

import contextlib
import logging
import os
import time
from collections.abc import Callable, Iterator

import psutil
import torch

from rummy_env._support.threads import usable_cores
from rummy_training.recipe import Recipe

_MOST_THREADS = 4  # the network is too small to keep more busy; use ranks instead
_TOLERATED_LOAD = 0.25  # a core counts as free while other programs use less of it than this
_SHORTEST_READING = 0.5  # in seconds, since the system counts processor time in coarse ticks
_CROWDED_READINGS = 5  # in a row before a warning, so that a moment's load brings none

_logger = logging.getLogger(__name__)


class CoreWatch:
    """Tells how many of this process's cores other programs leave free."""

    def __init__(self) -> None:
        self._since, self._others_before = time.monotonic(), _seconds_used_by_others()

    def free_cores(self) -> int | None:
        """The number since the last reading, and at least 1. It is None if that was just now."""
        if (elapsed := time.monotonic() - self._since) < _SHORTEST_READING:
            return None
        others = _seconds_used_by_others()
        taken = (others - self._others_before) / elapsed
        self._since, self._others_before = self._since + elapsed, others
        free = int(len(_own_cores()) - taken + _TOLERATED_LOAD)
        return max(min(free, usable_cores()), 1)


@contextlib.contextmanager
def torch_threads(recipe: Recipe) -> Iterator[Callable[[], None]]:
    """Set torch's threads for a run, and put the caller's number back after.

    Yields:
        What to call before each update. It fits the threads to the free cores, unless the recipe
        fixes them. A budget in steps does too: it must repeat, and threads change how sums round.
    """
    before = torch.get_num_threads()
    most = recipe.threads or min(before, _MOST_THREADS)
    follows_load = not recipe.threads and not recipe.steps
    watch, crowded_readings, has_warned = CoreWatch(), 0, False
    threads_spin = os.environ.get("OMP_WAIT_POLICY", "").lower() != "passive"

    def adjust() -> None:
        nonlocal crowded_readings, has_warned
        if most == 1 or (free := watch.free_cores()) is None:
            return
        if follows_load:
            torch.set_num_threads(min(free, most))
        elif threads_spin and not has_warned:
            crowded_readings = crowded_readings + 1 if free < most else 0
            if has_warned := crowded_readings == _CROWDED_READINGS:
                _logger.warning(
                    f"Training on {most} threads is slow, since there are free cores for only "
                    f"{free}: --threads {free} would be faster"
                )

    # Until the load is known, too few threads cost far less than too many.
    torch.set_num_threads(1 if follows_load else most)
    try:
        yield adjust
    finally:
        torch.set_num_threads(before)


def _own_cores() -> set[int]:
    if hasattr(os, "sched_getaffinity"):
        return os.sched_getaffinity(0)
    return set(range(os.cpu_count() or 1))


def _seconds_used_by_others() -> float:
    """The processor time that other programs have had on this process's cores."""
    own_cores = _own_cores()
    everyone = sum(
        times.user + times.system + getattr(times, "nice", 0.0)  # Windows has no `nice`
        for core, times in enumerate(psutil.cpu_times(percpu=True))
        if core in own_cores
    )
    return everyone - time.process_time()
