import contextlib
import io
import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright
from rich.console import Console

from rummy_app.table.terminal.session import Session
from rummy_app.table.web.messages import PACES
from tests.table.browsing import DESKTOP, UNHURRIED, Visitor, go_without
from tests.table.serving import rule_lineup, served

# Chromium would otherwise build a hidden address bar, as two more pages, for each visitor.
THRIFTY = ["--disable-gpu", "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup"]

NO_BROWSER = (
    "the browser tests need Chromium: install it (apt install chromium, or "
    "python -m playwright install chromium), or set RUMMY_CHROMIUM to its path"
)


@pytest.fixture
def serve(monkeypatch):
    """Starts servers whose bots move at once."""
    monkeypatch.setitem(PACES, "normal", 0.0)
    with contextlib.ExitStack() as stack:
        yield lambda *args, **options: stack.enter_context(served(*args, **options))


@pytest.fixture
def typed(monkeypatch):
    """Plays a game with these lines as the input, and returns the screen."""

    def run(game, *lines, bots=()):
        screen = io.StringIO()
        monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{line}\n" for line in lines)))
        Session(game, rule_lineup(*bots), Console(file=screen, width=120)).play()
        return screen.getvalue()

    return run


# For one module at a time: Playwright keeps an event loop running in the main thread.
@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        path = _chromium(playwright.chromium.executable_path)
        if path is None:
            go_without(NO_BROWSER)
        chromium = playwright.chromium.launch(executable_path=path, args=THRIFTY)
        yield chromium
        chromium.close()


@pytest.fixture
def visit(browser, serve):
    """Opens an address in a browser of its own. Any error in a page's scripts fails the test."""
    visitors = []

    def open_page(url, screen=DESKTOP, motion="reduce", script=None, hurried=False):
        visitor = Visitor(browser.new_context(**screen, reduced_motion=motion))
        visitors.append(visitor)
        if not hurried:
            visitor.page.add_init_script(UNHURRIED)
        if script:
            visitor.page.add_init_script(script)
        visitor.page.goto(url)
        return visitor

    yield open_page
    for visitor in visitors:
        visitor.page.context.close()
    assert [error for visitor in visitors for error in visitor.errors] == []


def _chromium(playwrights_own):
    if setting := os.environ.get("RUMMY_CHROMIUM"):
        return shutil.which(setting) or pytest.fail(f"RUMMY_CHROMIUM is not a program: {setting}")
    on_path = map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))
    return next(
        (path for path in (*on_path, playwrights_own) if path and Path(path).exists()), None
    )
