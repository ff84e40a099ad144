"""Waiting for a user's bot, which may never answer."""

import queue
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait

from rummy_env import RummyError

MAX_THINKING_SECONDS = 60.0


class BotError(RummyError):
    """A bot that could not move. The message may name its cards, so it is not for players."""


class Thinker:
    """Runs one bot's moves one after another, each under the time limit.

    A thread cannot be stopped, so a bot that is stuck is asked for nothing more until it answers.
    It thus holds one thread, however many games it is dealt into.
    """

    def __init__(self) -> None:
        self._waiting: queue.SimpleQueue[tuple[Future[list[int]], Callable[[], list[int]]]]
        self._waiting = queue.SimpleQueue()
        self._latest: Future[list[int]] | None = None
        # Not a pool, whose threads keep Python from exiting.
        threading.Thread(target=self._serve, daemon=True).start()

    def submit(self, choose: Callable[[], list[int]]) -> Future[list[int]]:
        """What `choose` returns, or a `BotError`."""
        choice: Future[list[int]] = Future()
        self._waiting.put((choice, choose))
        return choice

    def _serve(self) -> None:
        while True:
            choice, choose = self._waiting.get()
            if choice.set_running_or_notify_cancel():
                resolve(choice, self._within_limit, choose)

    def _within_limit(self, choose: Callable[[], list[int]]) -> list[int]:
        if self._latest is not None and not self._latest.done():
            raise BotError("it is still stuck on an earlier move")
        self._latest = Future()
        threading.Thread(target=resolve, args=(self._latest, choose), daemon=True).start()
        if not wait([self._latest], MAX_THINKING_SECONDS).done:
            raise BotError(f"it did not move within {MAX_THINKING_SECONDS:g} seconds")
        return self._latest.result()


def resolve(
    choice: Future[list[int]], choose: Callable[..., list[int]], *arguments: object
) -> Future[list[int]]:
    """Call `choose` now, and put its answer or its `BotError` in the future."""
    try:
        choice.set_result(choose(*arguments))
    except BotError as error:
        choice.set_exception(error)
    return choice
