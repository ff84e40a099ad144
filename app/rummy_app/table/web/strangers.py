"""Connections that hold no seat. They are short-lived and few, or they would use up the files."""

import asyncio
import contextlib
import sys
from typing import Any

from uvicorn.protocols.http.h11_impl import H11Protocol

PATIENCE_SECONDS = 10.0
WANTED_FILES = 4096  # 200 rooms of 4 devices with 4 tabs each, and room to spare


def file_limit() -> int:
    """How many files the process may open, once it has asked for more. macOS starts with 256."""
    if sys.platform == "win32":
        return WANTED_FILES
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft == resource.RLIM_INFINITY or soft >= WANTED_FILES:
        return WANTED_FILES
    wanted = WANTED_FILES if hard == resource.RLIM_INFINITY else min(hard, WANTED_FILES)
    with contextlib.suppress(OSError, ValueError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
    return resource.getrlimit(resource.RLIMIT_NOFILE)[0]


class Strangers:
    """Cuts off a connection that neither completes a request nor takes a seat in time.

    Past `limit` the one that has waited longest goes at once. They are known by their address.
    """

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._waiting: dict[object, tuple[asyncio.Transport, asyncio.TimerHandle]] = {}

    def wait_for(self, address: object, transport: asyncio.Transport) -> None:
        """Start its time, or start it again."""
        self.forget(address)
        timer = asyncio.get_running_loop().call_later(PATIENCE_SECONDS, self._cut_off, address)
        self._waiting[address] = transport, timer
        if len(self._waiting) > self._limit:
            self._cut_off(next(iter(self._waiting)))

    def forget(self, address: object) -> None:
        if address in self._waiting:
            self._waiting.pop(address)[1].cancel()

    def protocol(self) -> type[asyncio.Protocol]:
        """Uvicorn's HTTP, reporting here. Its own only time limit is between two requests."""
        strangers = self

        class WatchedHttp(H11Protocol):
            def connection_made(self, transport: Any) -> None:
                super().connection_made(transport)
                strangers.wait_for(self.client, transport)

            def on_response_complete(self) -> None:
                strangers.wait_for(self.client, self.transport)
                super().on_response_complete()

            def connection_lost(self, exc: Exception | None) -> None:
                strangers.forget(self.client)
                super().connection_lost(exc)

            def shutdown(self) -> None:
                self.transport.abort()  # the rest of a half-sent request may never come

        return WatchedHttp

    def _cut_off(self, address: object) -> None:
        self._waiting[address][0].abort()
        self.forget(address)
