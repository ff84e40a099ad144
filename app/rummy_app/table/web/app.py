"""The routes: some over HTTP to find a seat or review a game, and a socket to play on."""

import asyncio
import contextlib
import mimetypes
from pathlib import Path

from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse
from starlette.routing import Mount, Route, WebSocketRoute
from starlette.staticfiles import StaticFiles
from starlette.websockets import WebSocket, WebSocketDisconnect

from rummy_app.table.web import guided, messages, requests
from rummy_app.table.web.guard import SameOriginOnly
from rummy_app.table.web.guests import Connection
from rummy_app.table.web.messages import (
    MAX_MESSAGE_BYTES,
    MAX_RECORD_BYTES,
    MAX_RECORD_MESSAGE_BYTES,
    Greeting,
    JoinRequest,
    Message,
    OpenRequest,
    RefusedError,
    RetryRequest,
    ReviewRequest,
    RulesChoice,
)
from rummy_app.table.web.reviews import Reviews
from rummy_app.table.web.rooms import Rooms
from rummy_app.table.web.setup import rules_in_words
from rummy_app.table.web.strangers import Strangers
from rummy_env import RummyError
from rummy_env._support.files import decode_text

_NO_SUCH_TABLE = (
    "that table has closed: everyone left, it stood idle, or the server restarted without it. "
    "Deal a new game, or ask for a new link"
)


def create_app(rooms: Rooms, strangers: Strangers, host: str, invite_url: str | None) -> Starlette:
    """`invite_url` is where other devices reach the server, or None if they cannot."""
    mimetypes.add_type("text/javascript", ".js")  # Windows' registry can say text/plain
    reviews = Reviews(rooms)

    async def menu(request: Request) -> JSONResponse:
        extras = {"invite_url": invite_url, "guided_rounds": guided.rounds_on_offer()}
        return JSONResponse(rooms.menu.to_dict() | extras)

    async def rules(request: Request) -> JSONResponse:
        chosen = rooms.menu.rules(RulesChoice.read(await _body(request)))
        return JSONResponse({"name": chosen.name, **rules_in_words(chosen)})

    async def open_room(request: Request) -> JSONResponse:
        room = rooms.open(OpenRequest.read(await _body(request)))
        return JSONResponse({"code": room.code, "token": room.seating.host.token}, 201)

    async def join_room(request: Request) -> JSONResponse:
        joining = JoinRequest.read(await _body(request))
        room = rooms[joining.code]
        guest = room.join(joining.name, joining.token)
        return JSONResponse({"code": room.code, "token": guest.token}, 201)

    async def read_file(request: Request) -> JSONResponse:
        text = decode_text(await _bytes(request, MAX_RECORD_BYTES), "that file")
        return JSONResponse({"record": text})

    async def review(request: Request) -> JSONResponse:
        asked = ReviewRequest.read(await _body(request, MAX_RECORD_MESSAGE_BYTES))
        strangers.forget(request.client)  # the wait is now the server's doing
        return JSONResponse(await reviews.review(asked))

    async def retry(request: Request) -> JSONResponse:
        asked = RetryRequest.read(await _body(request, MAX_RECORD_MESSAGE_BYTES))
        strangers.forget(request.client)
        room = await reviews.retry(asked)
        return JSONResponse({"code": room.code, "token": room.seating.host.token}, 201)

    async def guided_round(request: Request) -> JSONResponse:
        room = rooms.open_retry(*guided.as_retry(await _body(request)))
        return JSONResponse({"code": room.code, "token": room.seating.host.token}, 201)

    async def sit(socket: WebSocket) -> None:
        await socket.accept()
        connection = Connection()
        async with asyncio.TaskGroup() as tasks:
            listener = tasks.create_task(_listen(rooms, strangers, socket, connection))
            await _deliver(socket, connection)
            listener.cancel()

    return Starlette(
        routes=[
            Route("/api/menu", menu),
            Route("/api/rules", rules, methods=["POST"]),
            Route("/api/open", open_room, methods=["POST"]),
            Route("/api/join", join_room, methods=["POST"]),
            Route("/api/read", read_file, methods=["POST"]),
            Route("/api/review", review, methods=["POST"]),
            Route("/api/retry", retry, methods=["POST"]),
            Route("/api/guided", guided_round, methods=["POST"]),
            WebSocketRoute("/api/seat", sit),
            WebSocketRoute("/{path:path}", WebSocket.close),
            Mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True)),
        ],
        middleware=[Middleware(SameOriginOnly, host=host)],
        exception_handlers={RummyError: _refusal, ClientDisconnect: _refusal},
    )


async def _body(request: Request, limit: int = MAX_MESSAGE_BYTES) -> Message:
    return messages.parse(await _bytes(request, limit), limit)


async def _bytes(request: Request, limit: int) -> bytes:
    body = b""
    async for chunk in request.stream():
        body += chunk
        messages.check_size(body, limit)
    return body


async def _refusal(request: Request, error: Exception) -> JSONResponse:
    return JSONResponse({"reason": str(error)}, _status(error))


def _status(error: Exception) -> int:
    return error.status if isinstance(error, RefusedError) else 400


async def _listen(
    rooms: Rooms, strangers: Strangers, socket: WebSocket, connection: Connection
) -> None:
    """Seat the browser by its first message, which keeps the token out of addresses and logs."""
    try:
        ticket = Greeting.read(await _receive(socket))
        room = rooms.get(ticket.code)
        if room is None:
            raise RefusedError(_NO_SUCH_TABLE, 404)
        guest = room.seating.guest_with(ticket.token)
    except RummyError as error:
        status = _status(error)  # from 500 on, the ticket may work another time
        connection.close(str(error), seat_kept=status >= 500, status=status)
        return
    except WebSocketDisconnect:
        connection.drop()
        return
    strangers.forget(socket.client)
    if ticket.heartbeat:
        connection.start_heartbeat()
    room.connect(guest, connection)
    try:
        while True:
            try:
                await requests.handle(room, guest, await _receive(socket))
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
