import contextlib
import json

import pytest

from tests.site.hosting import hosted
from tests.site.playing import SEEDED
from tests.table.browser.conftest import browser  # noqa: F401
from tests.table.browsing import PHONE, Visitor


@pytest.fixture
def host(site):
    with hosted(site) as host:
        yield host


@pytest.fixture
def visit(browser):  # noqa: F811
    """Opens a host's site on a new phone, with these records stored, and bots that never wait.

    Any error in a page's scripts fails the test.
    """
    visitors = []

    def open_site(host, service_workers="block", **stored):
        context = browser.new_context(
            **PHONE, reduced_motion="reduce", service_workers=service_workers
        )
        stack.callback(context.close)
        for name, record in ({"preferences": {"format": 1, "pace": "instant"}} | stored).items():
            key, text = f"rummy{host.path}{name}", json.dumps(record)
            context.add_init_script(f"localStorage[{key!r}] ??= {json.dumps(text)}")
        visitors.append(visitor := Visitor(context))
        visitor.page.add_init_script(SEEDED)
        visitor.page.goto(host.url)
        return visitor

    with contextlib.ExitStack() as stack:
        yield open_site
    assert [error for visitor in visitors for error in visitor.errors] == []
