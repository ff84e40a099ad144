"""Most of a browser test's work is loading the page, so servers and profiles are shared."""

import collections
import contextlib
import functools
import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright
from starlette.staticfiles import StaticFiles

from rummy_app.table.web import guard
from tests.table.browsing import DESKTOP, UNHURRIED, Visitor, go_without
from tests.table.serving import seeded, served

# Chromium would otherwise build a hidden address bar, as two more pages, for each visitor.
THRIFTY = ["--disable-gpu", "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup"]

NO_BROWSER = (
    "the browser tests need Chromium: install it (apt install chromium, or "
    "python -m playwright install chromium), or set RUMMY_CHROMIUM to its path"
)


@contextlib.contextmanager
def launched_chromium():
    with sync_playwright() as playwright:
        path = _chromium(playwright.chromium.executable_path)
        if path is None:
            go_without(NO_BROWSER)
        chromium = playwright.chromium.launch(executable_path=path, args=THRIFTY)
        yield chromium
        chromium.close()


# Not for the whole session: Playwright keeps an event loop running in the main thread.
@pytest.fixture(scope="package")
def browser():
    with launched_chromium() as chromium:
        yield chromium


@pytest.fixture(scope="package")
def shared_server():
    """One for each bot that gives hints. It deals with its `dealer`."""
    with contextlib.ExitStack() as stack:

        @functools.cache
        def start(hint_bot):
            serving = served(lambda *table: server.dealer(*table), hint_bot=hint_bot)
            server = stack.enter_context(serving)
            return server

        yield start


@pytest.fixture
def serve(serve, shared_server, monkeypatch):
    """A shared server, whose files a browser may keep. With any option, a server of its own."""
    file_response = StaticFiles.file_response

    def lasting_response(*args, **options):
        response = file_response(*args, **options)
        response.headers["Cache-Control"] = "max-age=3600"
        return response

    def choose(dealer=seeded, hint_bot="counter", **options):
        if options:
            return serve(dealer, hint_bot=hint_bot, **options)
        monkeypatch.delitem(guard._HEADERS, "Cache-Control", raising=False)
        monkeypatch.setattr(StaticFiles, "file_response", lasting_response)
        server = shared_server(hint_bot)
        server.dealer = dealer
        return server

    return choose


@pytest.fixture(scope="package")
def idle_profiles(browser):
    """By screen: those that no test is using, with nothing stored but the page's files."""
    return collections.defaultdict(list)


@pytest.fixture
def visit(browser, idle_profiles, serve):
    """Opens an address in a browser of its own. Any error in a page's scripts fails the test."""
    visits = []

    def open_page(url, screen=DESKTOP, motion="reduce", script=None, hurried=False):
        idle = idle_profiles[str(screen)]
        visitor = Visitor(idle.pop() if idle else browser.new_context(**screen))
        visits.append((visitor, idle))
        visitor.page.emulate_media(reduced_motion=motion)
        visitor.forget(url)
        if not hurried:
            visitor.page.add_init_script(UNHURRIED)
        if script:
            visitor.page.add_init_script(script)
        visitor.page.goto(url)
        return visitor

    yield open_page
    for visitor, idle in visits:
        for page in visitor.page.context.pages:
            page.close()
        idle.append(visitor.page.context)
    assert [error for visitor, _ in visits for error in visitor.errors] == []


def _chromium(playwrights_own):
    if setting := os.environ.get("RUMMY_CHROMIUM"):
        return shutil.which(setting) or pytest.fail(f"RUMMY_CHROMIUM is not a program: {setting}")
    on_path = map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))
    return next(
        (path for path in (*on_path, playwrights_own) if path and Path(path).exists()), None
    )
