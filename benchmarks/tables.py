"""How fast `rummy play` answers with 100 tables in play on loopback.

The tables take both presets and every size, against the default bot. At each, one player asks for
a hint and plays it. A move's time runs from sending it until the table that shows it arrives.
"""

import argparse
import asyncio
import contextlib
import itertools
import json
import random
import re
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import psutil
from timing import Figure, machine, report
from websockets.asyncio.client import ClientConnection, connect

SETTINGS = list(itertools.product(["basic", "match"], [2, 3, 4]))
TARGET_MS = 100


class Load(NamedTuple):
    title: str
    bots_pace: str
    longest_thought: float
    """A player waits up to this many seconds before each move."""
    target_ms: float | None


BRISK = Load("Brisk players", "fast", 0.5, TARGET_MS)
FLAT_OUT = Load("No pauses at all", "instant", 0.0, None)


class Player:
    def __init__(self, socket: ClientConnection, state: dict[str, Any]) -> None:
        self.waits: dict[str, list[float]] = defaultdict(list)
        self._socket = socket
        self._state = state

    async def play(self, load: Load, until: float) -> None:
        while time.perf_counter() < until:
            game = self._state["game"]
            if game["can_move"]:
                hint = await self._ask("hint")
                await asyncio.sleep(random.uniform(0, load.longest_thought))
                await self._ask("move", move=hint["move"])
            elif game["view"]["phase"] == "over":
                await self._ask("deal" if game["over"] else "ready")
            else:
                await self._receive()
        await self._ask("leave")

    async def _ask(self, kind: str, **fields: str) -> dict[str, Any]:
        request = json.dumps({"type": kind, "version": self._state["version"], **fields})
        sent = time.perf_counter()
        await self._socket.send(request)
        answer = await self._receive()
        self.waits[kind].append(1000 * (time.perf_counter() - sent))
        return answer

    async def _receive(self) -> dict[str, Any]:
        message: dict[str, Any] = json.loads(await self._socket.recv())
        if message["type"] in ("refused", "notice"):
            raise RuntimeError(f"the game went wrong: {message}")
        if message["type"] == "state":
            self._state = message
        return message


def open_table(url: str, number: int, load: Load) -> str:
    rules, seats = SETTINGS[number % len(SETTINGS)]
    setup = {"rules": rules, "others": [{"player": "medium"}] * (seats - 1), "pace": load.bots_pace}
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(f"{url}api/open", json.dumps(setup).encode()) as response:
        return str(response.read().decode())


async def play_tables(url: str, tables: int, load: Load, seconds: float) -> list[Player]:
    tickets = [open_table(url, number, load) for number in range(tables)]
    async with contextlib.AsyncExitStack() as sockets:
        players = []
        for ticket in tickets:
            opening = connect(url.replace("http", "ws") + "api/seat", proxy=None)
            socket = await sockets.enter_async_context(opening)
            await socket.send(ticket)
            players.append(Player(socket, json.loads(await socket.recv())))
        until = time.perf_counter() + seconds
        await asyncio.gather(*(player.play(load, until) for player in players))
    return players


@contextlib.contextmanager
def server() -> Iterator[tuple[str, psutil.Process]]:
    command = [sys.executable, "-m", "rummy_app", "play", "--no-browser", "--port", "0"]
    with (
        tempfile.TemporaryDirectory() as folder,
        psutil.Popen([*command, "--tables", folder], stdout=subprocess.PIPE, text=True) as process,
    ):
        try:
            address = re.search(r"http://\S+", process.stdout.readline())
            if address is None:
                sys.exit("the server did not start")
            yield address[0], process
        finally:
            process.terminate()


def measure(url: str, process: psutil.Process, tables: int, load: Load, seconds: float) -> bool:
    started, busy_before = time.perf_counter(), sum(process.cpu_times()[:2])
    players = asyncio.run(play_tables(url, tables, load, seconds))
    busy = (sum(process.cpu_times()[:2]) - busy_before) / (time.perf_counter() - started)
    moves, hints = ([ms for one in players for ms in one.waits[kind]] for kind in ("move", "hint"))
    figures = [
        Figure("Tables that moved", sum("move" in one.waits for one in players), least=tables),
        Figure("Players' moves a second", len(moves) / seconds),
        Figure("Move, median", float(np.median(moves)), " ms"),
        Figure(
            "Move, 95th percentile", float(np.percentile(moves, 95)), " ms", most=load.target_ms
        ),
        Figure("Move, slowest", max(moves), " ms"),
        Figure("Hint, 95th percentile", float(np.percentile(hints, 95)), " ms"),
        Figure("Server's use of one core", 100 * busy, "%"),
        Figure("Server's memory", process.memory_info().rss / 2**20, " MB"),
    ]
    return report(f"{load.title}, {tables} tables", figures)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=100)
    parser.add_argument("--seconds", type=float, default=20, help="for each of the two loads")
    options = parser.parse_args()
    print(machine(), end="\n\n")
    with server() as (url, process):
        loads = (BRISK, FLAT_OUT)
        met = [measure(url, process, options.tables, load, options.seconds) for load in loads]
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
