"""The turn clock."""

import asyncio
import time
from collections.abc import Callable


class Countdown:
    """Calls `on_expiry` once it has run for the seconds that it was set to."""

    def __init__(self, on_expiry: Callable[[], None]) -> None:
        self._on_expiry = on_expiry
        self._left: float | None = None
        self._since = 0.0
        self._timer: asyncio.TimerHandle | None = None

    @property
    def running(self) -> bool:
        return self._timer is not None

    @property
    def left(self) -> float | None:
        """Seconds, or None while it is not set."""
        if self._left is None or not self.running:
            return self._left
        return max(0.0, self._left - (time.monotonic() - self._since))

    def set(self, seconds: float | None) -> None:
        self.pause()
        self._left = seconds

    def run(self) -> None:
        if self._left is not None and not self.running:
            self._since = time.monotonic()
            self._timer = asyncio.get_running_loop().call_later(self._left, self._expire)

    def pause(self) -> None:
        if self._timer is not None:
            self._left = self.left
            self._timer.cancel()
            self._timer = None

    def _expire(self) -> None:
        self.set(None)
        self._on_expiry()
