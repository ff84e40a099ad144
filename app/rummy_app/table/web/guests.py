"""The devices at a table, and their connections."""

import asyncio
import secrets
import time
from dataclasses import dataclass, field
from typing import Any

MAX_TABS = 4
MAX_UNSENT = 256


class Connection:
    """The messages waiting for one browser tab, so that a slow one delays nobody else."""

    def __init__(self) -> None:
        self._outbox: asyncio.Queue[dict[str, Any] | None] = asyncio.Queue()

    def send(self, message: dict[str, Any]) -> None:
        unsent = self._outbox.qsize()
        if unsent <= MAX_UNSENT:
            # A tab this far behind is cut off, and catches up by connecting again.
            self._outbox.put_nowait(message if unsent < MAX_UNSENT else None)

    def close(self, reason: str, seat_kept: bool = False, **details: object) -> None:
        self.send({"type": "closed", "reason": reason, "seat_kept": seat_kept, **details})
        self.drop()

    def drop(self) -> None:
        self._outbox.put_nowait(None)

    async def next_message(self) -> dict[str, Any] | None:
        """None when the connection should end."""
        return await self._outbox.get()


@dataclass(eq=False)
class Guest:
    """One device. Its token holds one seat, or several if people pass it round."""

    token: str = field(default_factory=lambda: secrets.token_urlsafe(24), repr=False)
    connections: list[Connection] = field(default_factory=list)
    away_since: float = field(default_factory=time.monotonic)
    """When it joined or last lost a connection."""
    dealt_in: bool = False
    """Whether it has been here during this game. If not, it is neither shown it nor awaited."""
    ready: bool = False
    """Whether it has asked for the next round."""
    showing: int | None = None
    """On a shared device, the seat whose hand is uncovered."""

    def connect(self, connection: Connection) -> None:
        self.connections.append(connection)
        if len(self.connections) > MAX_TABS:
            self.connections.pop(0).close("this table is open in other tabs", seat_kept=True)

    def send(self, message: dict[str, Any]) -> None:
        for connection in self.connections:
            connection.send(message)

    def dismiss(self, reason: str) -> None:
        while self.connections:
            self.connections.pop().close(reason)
