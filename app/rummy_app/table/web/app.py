"""The routes: three over HTTP to find a seat, and a socket to play in it."""

import asyncio
import contextlib
import mimetypes
from collections.abc import AsyncIterator
from pathlib import Path

from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse
from starlette.routing import Mount, Route, WebSocketRoute
from starlette.staticfiles import StaticFiles
from starlette.websockets import WebSocket, WebSocketDisconnect

from rummy_app.table.web import messages, requests
from rummy_app.table.web.guard import SameOriginOnly
from rummy_app.table.web.messages import Message, RefusedError
from rummy_app.table.web.rooms import Rooms
from rummy_app.table.web.seats import Connection
from rummy_env import RummyError

GREETING_SECONDS = 10


def create_app(rooms: Rooms, host: str, invite_url: str | None) -> Starlette:
    """`invite_url` is where other devices reach the server, or None if they cannot."""
    mimetypes.add_type("text/javascript", ".js")  # Windows' registry can say text/plain

    async def menu(request: Request) -> JSONResponse:
        return JSONResponse(rooms.menu.to_dict() | {"invite_url": invite_url})

    async def open_room(request: Request) -> JSONResponse:
        room = rooms.open(await _body(request))
        return JSONResponse({"code": room.code, "token": room.guests[0].token}, 201)

    async def join_room(request: Request) -> JSONResponse:
        message = await _body(request)
        messages.allow_only(message, ("code", "name"))
        room = rooms[messages.field(message, "code", str)]
        guest = room.join(messages.person_name(message))
        return JSONResponse({"code": room.code, "token": guest.token}, 201)

    async def sit(socket: WebSocket) -> None:
        await socket.accept()
        connection = Connection()
        async with asyncio.TaskGroup() as tasks:
            listener = tasks.create_task(_listen(rooms, socket, connection))
            await _deliver(socket, connection)
            listener.cancel()

    @contextlib.asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[None]:
        sweeper = asyncio.create_task(_sweep(rooms))
        yield
        sweeper.cancel()

    return Starlette(
        routes=[
            Route("/api/menu", menu),
            Route("/api/open", open_room, methods=["POST"]),
            Route("/api/join", join_room, methods=["POST"]),
            WebSocketRoute("/api/seat", sit),
            WebSocketRoute("/{path:path}", WebSocket.close),
            Mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True)),
        ],
        middleware=[Middleware(SameOriginOnly, host=host)],
        exception_handlers={RummyError: _refusal, ClientDisconnect: _refusal},
        lifespan=lifespan,
    )


async def _body(request: Request) -> Message:
    body = b""
    async for chunk in request.stream():
        body += chunk
        messages.check_size(body)
    return messages.parse(body)


async def _refusal(request: Request, error: Exception) -> JSONResponse:
    status = error.status if isinstance(error, RefusedError) else 400
    return JSONResponse({"reason": str(error)}, status)


async def _listen(rooms: Rooms, socket: WebSocket, connection: Connection) -> None:
    """Seat the browser by its first message, which keeps the token out of addresses and logs."""
    try:
        greeting = await asyncio.wait_for(_receive(socket), GREETING_SECONDS)
        room = rooms[messages.field(greeting, "code", str)]
        guest = room.guest_with(messages.field(greeting, "token", str))
    except RummyError as error:
        connection.close(str(error))
        return
    except (TimeoutError, WebSocketDisconnect):
        connection.drop()
        return
    room.connect(guest, connection)
    try:
        while True:
            try:
                requests.handle(room, guest, await _receive(socket))
            except RummyError as error:
                connection.send({"type": "refused", "reason": str(error)})
            await asyncio.sleep(0)  # a flood from one browser must leave time for the others
    except WebSocketDisconnect:
        connection.drop()
    finally:
        room.disconnect(guest, connection)


async def _receive(socket: WebSocket) -> Message:
    frame = await socket.receive()
    if frame["type"] == "websocket.disconnect":
        raise WebSocketDisconnect
    return messages.parse(frame.get("text") or frame.get("bytes") or "")


async def _deliver(socket: WebSocket, connection: Connection) -> None:
    # The server raises RuntimeError for a send on a socket that has just closed.
    with contextlib.suppress(WebSocketDisconnect, RuntimeError):
        while message := await connection.next_message():
            await socket.send_json(message)
        await socket.close()


async def _sweep(rooms: Rooms) -> None:
    while True:
        await asyncio.sleep(min(60, rooms.idle_seconds / 2))
        rooms.sweep()
