"""The devices at a table, and their connections."""

import asyncio
import secrets
import time
from dataclasses import dataclass, field
from typing import Any

MAX_TABS = 4
MAX_UNSENT = 256
HEARTBEAT_SECONDS = 1.0


class Connection:
    """The messages waiting for one browser tab, so that a slow one delays nobody else."""

    def __init__(self) -> None:
        self._outbox: asyncio.Queue[dict[str, Any] | None] = asyncio.Queue()
        self._longest_silence: float | None = None

    def start_heartbeat(self) -> None:
        """A browser hears of a lost network only by a silence, so a sound line is never silent."""
        self._longest_silence = HEARTBEAT_SECONDS
        self.send(self._heartbeat())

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
        try:
            async with asyncio.timeout(self._longest_silence):
                return await self._outbox.get()
        except TimeoutError:
            return self._heartbeat()

    def _heartbeat(self) -> dict[str, Any]:
        return {"type": "heartbeat", "seconds": self._longest_silence}


def new_token() -> str:
    return secrets.token_urlsafe(24)


@dataclass(eq=False)
class Guest:
    """One device. Its token holds one seat, or several if people pass it round."""

    token: str = field(default_factory=new_token, repr=False)
    connections: list[Connection] = field(default_factory=list)
    away_since: float = field(default_factory=time.monotonic)
    """When it joined or last lost a connection."""
    dealt_in: bool = False
    """Whether it has been here during this game. If not, it is neither shown it nor awaited."""
    ready: bool = False
    """Whether it has asked for the next round."""
    showing: int | None = None
    """On a shared device, the seat whose hand is uncovered."""
    removed: bool = False
    """Whether someone else gave its seats to bots."""
    asked_at: float | None = None
    """When someone who could not prove it last asked for its seats, during a game."""
    admitted: bool = False
    """Whether the table has agreed to that."""

    def has_token(self, token: str) -> bool:
        return secrets.compare_digest(token.encode(errors="replace"), self.token.encode())

    def drop_claim(self) -> None:
        self.asked_at, self.admitted = None, False

    def connect(self, connection: Connection) -> None:
        self.drop_claim()
        if not self.connections:  # a shared device may have changed hands meanwhile
            self.showing = None
        self.connections.append(connection)
        if len(self.connections) > MAX_TABS:
            self.connections.pop(0).close("this table is open in other tabs", seat_kept=True)

    def send(self, message: dict[str, Any]) -> None:
        for connection in self.connections:
            connection.send(message)

    def dismiss(self, reason: str) -> None:
        while self.connections:
            self.connections.pop().close(reason)
