"""A tab that stays open while its network goes, or the server is started again."""

from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from rummy_app.table.web import guests
from rummy_env import Rules
from tests.table.browsing import BREAKABLE_LINE
from tests.table.deals import two_turn_win
from tests.table.serving import stop


def test_a_game_goes_on_after_a_restart(serve, visit, tmp_path):
    server = serve(two_turn_win, folder=tmp_path)
    you = visit(server.url)
    you.deal()
    you.press("d")
    you.expect_hand_size(11)
    stop(server)
    expect(you.offline).to_contain_text("server has stopped. Your game is saved.")
    you.press("a")
    expect(you.toast).to_have_text("You are not connected, so that was not played.")
    serve(port=urlsplit(server.url).port, folder=tmp_path)
    expect(you.toast).to_have_text("The server was restarted, and this table was kept.")
    expect(you.offline).to_be_hidden()
    you.expect_hand_size(11)
    you.press("u")
    you.expect_to_draw()


@pytest.mark.slow
def test_a_game_that_goes_back_to_its_last_save_says_so(serve, visit, tmp_path):
    server = serve(two_turn_win, folder=tmp_path)
    you = visit(server.url)
    you.deal()
    (file,) = tmp_path.glob("*.json")
    (tmp_path / f".{file.stem}.partial").mkdir()  # so that no later save can be written
    you.press("d")
    you.expect_hand_size(11)
    stop(server)
    expect(you.offline).to_contain_text("Your latest moves could not be saved.")
    serve(port=urlsplit(server.url).port, folder=tmp_path)
    expect(you.toast).to_contain_text("the game has gone back")
    you.expect_hand_size(10)


@pytest.mark.slow
def test_news_of_a_table_goes_with_the_table(serve, visit, tmp_path):
    server = serve(folder=tmp_path)
    you = visit(server.url)
    you.deal()
    stop(server)
    serve(port=urlsplit(server.url).port, folder=tmp_path)
    expect(you.toast).to_contain_text("this table was kept")
    for button in ("Menu", "Leave", "Leave"):
        you.button(button).click()
    expect(you.button("Deal")).to_be_visible()
    assert you.toast.is_hidden()


@pytest.mark.slow
def test_a_game_that_cannot_be_opened_again_says_so_until_a_click(serve, visit, tmp_path):
    server = serve(folder=tmp_path)
    you = visit(server.url)
    you.deal()
    stop(server)
    (file,) = tmp_path.glob("*.json")
    file.write_text("{")
    serve(port=urlsplit(server.url).port, folder=tmp_path)
    expect(you.toast).to_contain_text("saved game is damaged")
    expect(you.toast).to_have_attribute("data-kind", "lasting")
    expect(you.offline).to_be_hidden()
    you.page.get_by_role("heading", name="Rummy").click()
    expect(you.toast).to_be_hidden()


@pytest.mark.slow
@pytest.mark.parametrize("arrives", [False, True])
def test_a_silent_network_is_told_and_so_is_a_lost_move(serve, visit, monkeypatch, arrives):
    monkeypatch.setattr(guests, "HEARTBEAT_SECONDS", 1.0)
    you = visit(serve(two_turn_win).url, script=BREAKABLE_LINE)
    you.deal()
    you.page.evaluate("window.late = []" if arrives else "window.quiet = true")
    you.press("d", "a")
    expect(you.offline).to_contain_text("cannot be reached. Check your network")
    you.expect_hand_size(10)
    # The page may have connected again meanwhile, and no real line goes on after dropping a state.
    you.page.evaluate("window.quiet = window.late = null; line.close()")
    expect(you.offline).to_be_hidden()
    if not arrives:
        expect(you.toast).to_have_text("Your last move did not reach the table: make it again.")
        you.press("d")
    you.expect_hand_size(11)
    expect(you.toast).to_be_hidden()
    assert "auto_meld" not in [request.get("type") for request in you.requests]


@pytest.mark.slow
def test_the_page_follows_a_restart(serve, visit):
    def restart(server, **options):
        stop(server)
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
