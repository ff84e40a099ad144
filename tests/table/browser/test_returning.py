"""Leaving and coming back, who is credited, and the questions that the host is asked."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.table.browser.test_people import join
from tests.table.browsing import PHONE, holding
from tests.table.client import Client, call, go_out
from tests.table.deals import one_turn_win, two_turn_win

RETURN = "Return to Bea\u2019s seat"
FIRST_FORMATS = Path(__file__).parents[1]


def leave(you):
    for button in ("Menu", "Leave", "Leave"):
        you.button(button).click()
    expect(you.button("Deal")).to_be_visible()


def hosting(visit, server, rules="Basic"):
    """A browser that has dealt, and Bea's client."""
    host = visit(server.url)
    host.deal(rules, ["friend"])
    code = host.messages[-1]["code"]
    bea = Client(server, call(server, "/api/join", {"code": code, "name": "Bea"})[1])
    expect(host.page.locator("#lobby")).to_contain_text("Bea")
    host.button("Deal").click()
    host.expect_to_draw()
    return host, bea


def test_someone_who_left_a_match_comes_back_to_their_cards(serve, visit):
    server = serve(one_turn_win)
    host = Client.host(server, "friend", name="Ann", rules="match", countdown=0)
    bea = join(visit, server, host, screen=PHONE)
    hand = bea.hand()
    leave(bea)
    host.until(lambda: host.state["seats"][1]["bot"])
    bea.page.goto(f"{server.url}#join")
    bea.button(RETURN).tap()
    bea.expect_hand_size(10)
    assert bea.hand() == hand
    host.until(lambda: host.state["seats"][1]["name"] == "Bea")
    go_out(host)
    expect(bea.dialog.locator(".results .name")).to_have_text(["Ann", "You"])


@pytest.mark.slow
def test_a_host_who_left_comes_back_to_the_same_seat_and_score(serve, visit):
    server = serve(one_turn_win)
    host, bea = hosting(visit, server, "Match")
    host.press("d", "a")
    expect(host.dialog).to_contain_text("You went out")
    host.press("Escape")
    leave(host)
    bea.until(lambda: bea.state["is_host"])
    bea.do("ready")
    host.page.goto(f"{server.url}?room={bea.ticket['code']}")
    host.button("Return to Player 1\u2019s seat").click()
    expect(host.page.locator("#own-plate")).to_contain_text("58 pts")
    bea.until(lambda: [seat["name"] for seat in bea.state["seats"]] == ["Player 1", "Bea"])


@pytest.mark.slow
def test_joining_again_by_the_link_takes_no_second_seat(serve, visit):
    server = serve()
    host = Client.host(server, "friend", "friend")
    link = f"{server.url}?room={host.ticket['code']}"
    bea = visit(link)
    bea.join("Bea")
    tab = bea.page.context.new_page()
    tab.goto(link)
    tab.get_by_placeholder("Your name").press("Enter")
    expect(tab.locator("#lobby .name")).to_have_text(["Player 1", "Bea", "Waiting for a friend…"])


@pytest.mark.slow
def test_coming_back_calls_off_a_leave_that_never_arrived(serve, visit):
    server = serve(two_turn_win)
    host = Client.host(server, "friend")
    bea = join(visit, server, host)
    bea.page.evaluate("window.cut = true; line.close()")
    expect(bea.offline).to_be_visible()
    leave(bea)
    bea.page.evaluate("location.hash = 'join'")
    bea.button(RETURN).click()
    bea.page.wait_for_function("() => JSON.parse(sessionStorage['rummy.seat']).token")
    bea.page.reload()
    host.until(lambda: host.state["seats"][1]["away"])
    host.until(lambda: not host.state["seats"][1]["away"])
    host.play("draw stock", "discard 2S")
    bea.expect_to_draw()
    assert "leave" not in [request.get("type") for request in bea.requests]


@pytest.mark.slow
def test_a_stored_way_back_to_a_table_that_has_closed_is_offered_once(serve, visit):
    """Never remake its file."""
    stored = holding("left", (FIRST_FORMATS / "left_v1.json").read_text())
    bea = visit(f"{serve().url}#join", script=stored)
    bea.button(RETURN).click()
    expect(bea.toast).to_have_text("No table has that code: it may have closed.")
    expect(bea.button(RETURN)).to_have_count(0)


@pytest.mark.slow
def test_the_host_is_asked_about_someone_who_has_only_the_name(serve, visit):
    server = serve(two_turn_win)
    host, bea = hosting(visit, server)
    bea.close()
    phone = visit(f"{server.url}?room={bea.ticket['code']}", PHONE)
    expect(host.page.locator(".opponent")).to_contain_text("away")
    phone.page.get_by_placeholder("Your name").fill("Bea")
    phone.button("Join").tap()
    expect(phone.toast).to_contain_text("Player 1 has been asked")
    expect(host.dialog).to_contain_text("Let Bea back in?")
    host.press("Space", "Enter")  # which were meant for the table
    phone.button("Join").tap()
    expect(phone.button("Join")).to_be_enabled()
    host.button("No").click()
    host.page.reload()
    host.expect_hand_size(10)
    expect(host.dialog).to_be_hidden()
    phone.button("Join").tap()
    host.button("Let in").click()
    expect(host.dialog).to_be_hidden()
    phone.button("Join").tap()
    phone.expect_hand_size(10)


def test_the_question_about_removing_someone_goes_when_it_no_longer_applies(serve, visit):
    server = serve(two_turn_win)
    host, bea = hosting(visit, server)
    bea.close()
    host.press("Space", "ArrowRight", "ArrowUp", "Backspace")
    host.button("Remove…").click()
    expect(host.dialog).to_contain_text("Remove Bea?")
    bea = Client(server, bea.ticket)
    expect(host.dialog).to_be_hidden()

    host.button("Menu").click()
    host.button("Remove Bea").click()
    bea.play("draw stock")
    expect(host.page.locator("#log")).to_contain_text("Bea drew")
    expect(host.dialog).to_contain_text("Remove Bea?")
    bea.send("leave")
    expect(host.dialog).to_be_hidden()


@pytest.mark.slow
def test_a_result_and_its_review_say_who_played_what(serve, visit):
    server = serve(two_turn_win, hint_bot="expert")
    ann = Client.host(server, "friend", name="Ann")
    bea = join(visit, server, ann, screen=PHONE)
    ann.play("draw discard", "meld 4H 5H 6H 7H", "meld 9C 9D 9H 9S", "discard 2S")
    ann.send("leave")
    expect(bea.toast).to_contain_text("Ann left the table")
    bea.press("Space", "ArrowRight", "ArrowUp", "Backspace")
    expect(bea.dialog.get_by_role("heading")).to_have_text("Ann / Guide wins")
    expect(bea.dialog).to_contain_text("Ann played 1 turn and Guide played 1 turn.")
    assert bea.misfits() == []
    assert bea.stored("games")["games"][0]["names"] == ["Ann / Guide", "Bea"]
    ticket = {name: bea.stored("seat")[name] for name in ("code", "token")}
    review = call(server, "/api/review", {"ticket": ticket, "seat": 0})[1]["review"]
    authors = [move.get("played_by") for move in review["moves"]]
    assert (review["name"], authors[0], authors[-1]) == ("Ann", None, "Guide")
