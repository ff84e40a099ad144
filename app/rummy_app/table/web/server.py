"""Putting the table on a port."""

import asyncio
import errno
import ipaddress
import socket
from typing import Self

import uvicorn

from rummy_app.table.web.addresses import network_addresses
from rummy_app.table.web.app import create_app
from rummy_app.table.web.rooms import Rooms
from rummy_app.table.web.strangers import Strangers, file_limit
from rummy_env import RummyError
from rummy_env._support.checks import brief, whole_number

# Up to this size an oversized message gets its refusal; past it the socket is closed unread.
_MAX_FRAME_BYTES = 1 << 20
_PING_SECONDS = 2.0
PONG_SECONDS = 5.0
"""Someone whose network has gone is away once a ping has had no answer for this long."""


class TableServer:
    """It listens from the moment it is made, so a browser may be opened before `run`."""

    def __init__(self, rooms: Rooms, host: str = "127.0.0.1", port: int = 0) -> None:
        self._listener = _listen(host, whole_number("the port", port, 0, 65535))
        bound, port = self._listener.getsockname()[:2]
        address = ipaddress.ip_address(bound)
        loopback = "127.0.0.1" if address.version == 4 else "::1"
        self.url = _url(loopback if address.is_unspecified else host, port)
        self.invite_urls = [] if address.is_loopback else [self.url]
        """Where other devices may reach the table, the likeliest first."""
        if address.is_unspecified:
            self.invite_urls = [_url(ip, port) for ip in network_addresses(self._listener.family)]
        self.invite_url = next(iter(self.invite_urls), None)
        self._rooms = rooms
        files = file_limit()
        strangers = Strangers(limit=files // 4)
        self._server = uvicorn.Server(
            uvicorn.Config(
                create_app(rooms, strangers, host, self.invite_url),
                http=strangers.protocol(),
                # asyncio accepts several backlogs' worth before the first can be counted.
                backlog=files // 10,
                proxy_headers=False,
                lifespan="off",
                ws="websockets-sansio",
                ws_max_size=_MAX_FRAME_BYTES,
                ws_ping_interval=_PING_SECONDS,
                ws_ping_timeout=PONG_SECONDS,
                ws_per_message_deflate=False,
                log_level="warning",
                timeout_graceful_shutdown=2,
            )
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._listener.close()

    def run(self) -> None:
        """Serve until `stop` or Ctrl+C."""
        try:
            asyncio.run(self._serve())
        finally:
            self._rooms.let_go()

    def stop(self) -> None:
        self._server.should_exit = True

    async def _serve(self) -> None:
        sweeper = asyncio.create_task(self._rooms.keep_sweeping())
        await self._server.serve([self._listener])
        sweeper.cancel()


def _listen(host: str, port: int) -> socket.socket:
    if not host.strip():
        raise RummyError("the host is empty: use 127.0.0.1, or 0.0.0.0 to let friends in")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except (OSError, TypeError) as error:  # TypeError: a name that cannot be encoded
        if isinstance(error, OSError) and error.errno == errno.EADDRINUSE:
            raise RummyError(f"port {port} is in use: choose another with --port") from None
        cause = str(getattr(error, "strerror", error)).partition(" (while")[0]
        raise RummyError(f"cannot listen on {brief(host)}, port {port}: {cause}") from None
    # asyncio sets this only on sockets that it made. Without it a reply can wait 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _url(host: str, port: int) -> str:
    return f"http://{f'[{host}]' if ':' in host else host}:{port}/"
