"""Threads that each take a share of a batch."""

import itertools
import os
import threading
import weakref
from collections.abc import Callable
from pathlib import Path
from queue import SimpleQueue
from typing import Any, TypeAlias

from rummy_env._support.interrupts import interrupts_held

_CPU_QUOTA = Path("/sys/fs/cgroup/cpu.max")

_Share: TypeAlias = list[tuple[Callable[..., None], tuple[Any, ...]]]
"""One call, until a thread claims it by taking it out."""
_Answers: TypeAlias = "SimpleQueue[Exception | None]"
_Inbox: TypeAlias = "SimpleQueue[tuple[_Share, _Answers] | None]"


class WorkerThreads:
    """Threads that start when first needed, and then wait for their share of each call.

    A share goes to the same thread each time, in whose core's cache its games then stay. That, and
    answering in a fraction of the time, is why this is not a `ThreadPoolExecutor`.
    """

    def __init__(self) -> None:
        self._process = os.getpid()
        self._inboxes: list[_Inbox] = []
        weakref.finalize(self, _dismiss, self._inboxes)

    def run(
        self, loop: Callable[..., None], count: int, arguments: tuple[Any, ...], threads: int
    ) -> None:
        """Call `loop(start, stop, *arguments)` on `threads` equal stretches of `range(count)`.

        The caller is one of the threads. All have stopped when this returns or raises.
        """
        bounds = [count * index // threads for index in range(1, threads + 1)]
        shares: list[_Share] = [[(loop, ends + arguments)] for ends in itertools.pairwise(bounds)]
        answers: _Answers = SimpleQueue()
        with interrupts_held():  # or the others would go on writing while the caller moved on
            for inbox, share in zip(self._started(len(shares)), shares, strict=False):
                inbox.put((share, answers))
            try:
                loop(0, bounds[0], *arguments)
            finally:
                for share in shares:  # a thread that has yet to start may have no core to run on
                    _claim(share, answers)
                errors = [answers.get() for _ in shares]
        for error in filter(None, errors):
            raise error

    def dismiss(self) -> None:
        """Stop the threads. They start again if needed."""
        _dismiss(self._inboxes)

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
