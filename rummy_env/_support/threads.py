"""Threads that each take a share of a batch."""

import os
import threading
import weakref
from collections.abc import Callable
from queue import SimpleQueue
from typing import Any, TypeAlias, TypeVar

T = TypeVar("T")
_Job: TypeAlias = tuple[Callable[[int], Any], "SimpleQueue[tuple[int, Any]]"]


class WorkerThreads:
    """`size` threads, the caller's among them.

    A share always goes to the same thread, in whose core's cache its games then stay. That, and
    answering in a fraction of the time, is why this is not a `ThreadPoolExecutor`.
    """

    def __init__(self, size: int) -> None:
        self.process = os.getpid()
        self._inboxes: list[SimpleQueue[_Job | None]] = [SimpleQueue() for _ in range(size - 1)]
        self.dismiss = weakref.finalize(self, _dismiss, self._inboxes)
        for share, inbox in enumerate(self._inboxes, 1):
            threading.Thread(target=_serve, args=(share, inbox), daemon=True).start()

    def run(self, work: Callable[[int], T]) -> list[T]:
        """`work(share)` for every share, at once."""
        answers: SimpleQueue[tuple[int, Any]] = SimpleQueue()
        for inbox in self._inboxes:
            inbox.put((work, answers))
        try:
            results = {0: work(0)}
        finally:
            others = [answers.get() for _ in self._inboxes]
        results.update(others)
        for result in results.values():
            if isinstance(result, Exception):
                raise result
        return [results[share] for share in range(len(results))]


def _serve(share: int, inbox: "SimpleQueue[_Job | None]") -> None:
    while job := inbox.get():
        work, answers = job
        try:
            answers.put((share, work(share)))
        except Exception as error:
            answers.put((share, error))
        del job, work  # they hold the batch, which must be free to be collected


def _dismiss(inboxes: "list[SimpleQueue[_Job | None]]") -> None:
    for inbox in inboxes:
        inbox.put(None)
