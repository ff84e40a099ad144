import contextlib
import io

import pytest
from rich.console import Console

from rummy_app.table.terminal.session import Session
from rummy_app.table.web import guests
from rummy_app.table.web.messages import PACES
from tests.table.serving import PATIENCE_SECONDS, served, table_lineup


@pytest.fixture
def serve(monkeypatch):
    """Starts servers whose bots move at once, and which no page gives up on a busy machine."""
    monkeypatch.setitem(PACES, "normal", 0.0)
    monkeypatch.setattr(guests, "HEARTBEAT_SECONDS", PATIENCE_SECONDS)
    with contextlib.ExitStack() as stack:
        yield lambda *args, **options: stack.enter_context(served(*args, **options))


@pytest.fixture
def typed(monkeypatch, tmp_path):
    """Plays with these lines as input, and returns the screen. Records go in `tmp_path`."""

    def run(game, *lines, bots=(), hint_bot="counter"):
        screen = io.StringIO()
        monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{line}\n" for line in lines)))
        lineup = table_lineup(*bots, hint_bot=hint_bot)
        Session(game, lineup, Console(file=screen, width=120), tmp_path).play()
        return screen.getvalue()

    return run
