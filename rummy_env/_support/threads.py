"""Threads that each take a share of a batch."""

import collections
import itertools
import math
import os
import threading
import time
import weakref
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from queue import SimpleQueue
from typing import Any, TypeAlias

# What each thread adds to a call, as they take turns at the GIL to start and to finish.
SECONDS_TO_WAKE = 100e-6
_LONGEST_REST = 64
_CPU_QUOTA = Path("/sys/fs/cgroup/cpu.max")

_Share: TypeAlias = list[tuple[Callable[..., None], tuple[Any, ...]]]
"""One call, until a thread claims it by taking it out."""
_Answers: TypeAlias = "SimpleQueue[Exception | None]"
_Inbox: TypeAlias = "SimpleQueue[tuple[_Share, _Answers] | None]"


@dataclass
class _Pace:
    """What one loop's calls have shown of how many threads it should have."""

    row_seconds: float = math.inf
    rest: int = 1  # calls to time on one thread before trying more
    next_rest: int = 1

    def note(self, own_row_seconds: float, shared_row_seconds: float) -> None:
        # A slow call was more likely interrupted than a sign of more work.
        self.row_seconds = min(own_row_seconds, 1.05 * self.row_seconds)
        if shared_row_seconds < 0.9 * self.row_seconds:
            self.next_rest = 1
        else:  # one thread would have been about as quick: the other cores may be busy
            self.rest, self.next_rest = self.next_rest, min(2 * self.next_rest, _LONGEST_REST)


class WorkerThreads:
    """Up to `most` threads, the caller's among them. A call uses as many as its work repays.

    A share goes to the same thread each time, in whose core's cache its games then stay. That, and
    answering in a fraction of the time, is why this is not a `ThreadPoolExecutor`.
    """

    def __init__(self, most: int) -> None:
        self._most = most
        self._paces: dict[Callable[..., None], _Pace] = collections.defaultdict(_Pace)
        self._process = os.getpid()
        self._inboxes: list[_Inbox] = []
        weakref.finalize(self, _dismiss, self._inboxes)

    def run(self, loop: Callable[..., None], count: int, arguments: tuple[Any, ...]) -> None:
        """Call `loop(start, stop, *arguments)` on stretches that make up `range(count)`."""
        pace = self._paces[loop]
        # n threads take `work / n + n * SECONDS_TO_WAKE`, which is least at the root of this.
        wakings = count * pace.row_seconds / SECONDS_TO_WAKE
        if wakings < 4:
            loop(0, count, *arguments)
        elif pace.rest:
            pace.rest -= 1
            pace.row_seconds, _ = self._share(loop, count, arguments, threads=1)
        else:
            threads = min(int(math.sqrt(wakings)), self._most, count)
            pace.note(*self._share(loop, count, arguments, threads))

    def dismiss(self) -> None:
        """Stop the threads. They start again if needed."""
        _dismiss(self._inboxes)

    def _share(
        self, loop: Callable[..., None], count: int, arguments: tuple[Any, ...], threads: int
    ) -> tuple[float, float]:
        """Returns the seconds for each row of the caller's own share, and of the whole call."""
        start = time.perf_counter()
        bounds = [count * index // threads for index in range(1, threads + 1)]
        shares: list[_Share] = [[(loop, ends + arguments)] for ends in itertools.pairwise(bounds)]
        answers: _Answers = SimpleQueue()
        for inbox, share in zip(self._started(len(shares)), shares, strict=False):
            inbox.put((share, answers))
        try:
            loop(0, bounds[0], *arguments)
            own = time.perf_counter() - start
        finally:
            for share in shares:  # a thread that has yet to start may have no core to run on
                _claim(share, answers)
            errors = [answers.get() for _ in shares]
        for error in filter(None, errors):
            raise error
        return own / bounds[0], (time.perf_counter() - start) / count

    def _started(self, count: int) -> list[_Inbox]:
        if self._process != os.getpid():  # a fork leaves the threads behind
            self._process = os.getpid()
            self._inboxes.clear()
        while len(self._inboxes) < count:
            self._inboxes.append(SimpleQueue())
            threading.Thread(target=_serve, args=(self._inboxes[-1],), daemon=True).start()
        return self._inboxes


def usable_cores() -> int:
    """How many cores this process may keep busy, by its affinity and its container's quota."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    try:
        quota, period = map(int, _CPU_QUOTA.read_text().split())
    except (OSError, ValueError):  # there is no such file, or its quota is `max`
        return cores or 1
    return max(min(cores or 1, quota // period), 1)


def _claim(share: _Share, answers: _Answers) -> None:
    """Do the share and answer for it, unless another thread has taken it."""
    try:
        loop, arguments = share.pop()
    except IndexError:
        return
    try:
        loop(*arguments)
    except Exception as error:
        answers.put(error)
    else:
        del arguments  # their memory must be free to use again when the caller goes on
        answers.put(None)


def _serve(inbox: _Inbox) -> None:
    while job := inbox.get():
        _claim(*job)


def _dismiss(inboxes: list[_Inbox]) -> None:
    while inboxes:
        inboxes.pop().put(None)
