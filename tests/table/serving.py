"""A real server on loopback, in a thread, whose games the test chooses and can look into."""

import contextlib
import threading
from unittest import mock

from rummy_app.table.lineup import Lineup
from rummy_app.table.web.rooms import Rooms
from rummy_app.table.web.server import TableServer
from rummy_app.table.web.setup import Menu
from rummy_env import Game, Rules

PATIENCE_SECONDS = 60  # reached only by a test that fails, or on a very busy machine


def seeded(rules, num_players):
    return Game(rules, num_players, seed=987_654_321_012, first_player=0)


def table_lineup(*bots, hint_bot="counter"):
    """Unless a test asks for the coach, it does not depend on the shipped weights."""
    lineup = Lineup(bots or ["guide"], hint_bot)
    lineup.warm_up()
    return lineup


@contextlib.contextmanager
def served(
    dealer=seeded,
    bots=(),
    rules="basic",
    port=0,
    hint_bot="counter",
    pong_seconds=PATIENCE_SECONDS,
    **limits,
):
    """Yield the server, with its `rooms` and its `thread`."""
    rooms = Rooms(Menu(table_lineup(*bots, hint_bot=hint_bot), Rules.load(rules)), dealer, **limits)
    with mock.patch("rummy_app.table.web.server.PONG_SECONDS", pong_seconds):
        server = TableServer(rooms, port=port)
    with server:
        server.rooms = rooms
        server.thread = threading.Thread(target=server.run, daemon=True)
        server.thread.start()
        try:
            yield server
        finally:
            stop(server)


def stop(server):
    server.stop()
    server.thread.join(PATIENCE_SECONDS)
