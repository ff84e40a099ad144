"""A tab that stays open while the server is started again with other rules and bots."""

from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from rummy_env import Rules
from tests.table.serving import PATIENCE_SECONDS


@pytest.mark.slow
def test_the_page_follows_a_restart(serve, visit):
    def restart(server, **options):
        server.stop()
        server.thread.join(PATIENCE_SECONDS)
        return serve(port=urlsplit(server.url).port, **options)

    server = serve(rules=Rules(out_bonus=11))
    you = visit(server.url)
    you.deal("Custom")
    server = restart(server, rules=Rules(out_bonus=77))
    expect(you.toast).to_contain_text("the server restarted without it")
    you.button("How to play").click()
    you.dialog.get_by_role("radio", name="Scoring").check()
    expect(you.dialog).to_contain_text("bonus of 77")

    restart(server, bots=["tests.table.bots:Broken"])
    expect(you.dialog).to_be_hidden()
    expect(you.page.get_by_role("combobox", name="Seat 2")).to_have_value("tests.table.bots:Broken")
    expect(you.page.get_by_role("radio", name="Custom")).to_have_count(0)
