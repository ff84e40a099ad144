"""Keeping other sites away from the table."""

import ipaddress
import socket
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",  # an upgrade must never meet the last version's scripts
}


class SameOriginOnly:
    """Refuses other sites' pages, even one whose own name was pointed at this computer."""

    def __init__(self, app: ASGIApp, host: str) -> None:
        self._app = app
        computer = socket.gethostname().lower()
        self._names = {"localhost", host.lower(), computer, f"{computer}.local"}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        app = self._app
        if scope["type"] != "lifespan" and (fault := self._fault(Headers(scope=scope))):
            is_http = scope["type"] == "http"
            app = JSONResponse({"reason": fault}, 403) if is_http else WebSocketClose(reason=fault)
        await app(scope, receive, send_with_headers)

    def _fault(self, headers: Headers) -> str | None:
        host, origin = headers.get("host", "").lower(), headers.get("origin")
        if not self._is_own(host):
            return "this table does not answer to that name: use its address, or set --host"
        if origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}"):
            return "requests from other sites are refused"
        return None

    def _is_own(self, host: str) -> bool:
        try:
            name = urlsplit(f"//{host}").hostname or ""
            return name in self._names or bool(ipaddress.ip_address(name))
        except ValueError:
            return False
