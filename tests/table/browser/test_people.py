"""Playing with other people, in Chromium."""

import re

import pytest
from playwright.sync_api import expect

from tests.table.browsing import BREAKABLE_LINE, PHONE
from tests.table.client import Client, cards_named, go_out
from tests.table.deals import DEAD_HAND, one_turn_win, two_turn_win

MARKUP = "<img src=x><b>AS</b>"


def test_two_browsers_in_one_room_are_sent_no_hidden_card(serve, visit):
    host = visit(serve(two_turn_win).url)
    host.page.get_by_label("Hints").select_option("Off")
    host.deal(others=["friend"])
    link = host.page.get_by_role("textbox", name="Link").input_value()
    friend = visit(link, PHONE)
    friend.page.get_by_placeholder("Your name").fill(MARKUP)
    code = friend.page.get_by_label("Code").input_value()
    friend.page.get_by_label("Code").fill("WRONG")
    friend.button("Join").tap()
    expect(friend.toast).to_have_text("No table has that code: it may have closed.")
    friend.page.get_by_label("Code").fill(f"Come and play: {link}.")
    expect(friend.page.get_by_label("Code")).to_have_value(code)
    friend.page.get_by_label("Code").fill("   ".join(code.lower()))
    friend.button("Join").tap()
    expect(host.page.locator("#lobby")).to_contain_text(MARKUP)
    host.button("Deal").click()

    friend.expect_hand_size(10)
    friend.page.locator("#stock").tap()
    expect(friend.toast).to_have_text("It is not your turn.")
    host.expect_to_draw()
    host.press("h")
    expect(host.toast).to_have_text("Hints are off at this table.")
    host.press("Space")
    host.expect_hand_size(11)
    host.card("2S").dblclick()

    friend.expect_to_draw()
    friend.page.goto(link)
    friend.expect_to_draw()
    assert set(friend.hand()) == set(DEAD_HAND.split())
    friend.button("Take the 2 of spades").tap()
    friend.card("KD").tap()
    friend.expect_hand_size(11)
    friend.button("Discard").tap()
    host.expect_to_draw()

    expect(host.page.locator("#log strong").first).to_have_text(MARKUP)
    expect(host.page.locator("img")).to_have_count(0)
    in_the_open = {"7H", "2S", "KD", "AS"}  # the last is only in the friend's name
    assert cards_named(friend.messages) == {*DEAD_HAND.split(), *in_the_open}
    assert cards_named(host.messages) == {*two_turn_win().hands[0], "7S", *in_the_open}


@pytest.mark.slow
def test_a_friend_who_was_offline_for_a_whole_game_is_dealt_into_the_next(serve, visit):
    server = serve(one_turn_win)
    host = Client.host(server, "friend", countdown=600)
    friend = visit(f"{server.url}?room={host.ticket['code']}", script=BREAKABLE_LINE)
    friend.button("Join").click()
    expect(friend.page.locator("#lobby")).to_be_visible()
    host.do("deal")
    friend.expect_hand_size(10)
    friend.press("p")
    expect(friend.dialog).to_be_visible()
    friend.page.evaluate("window.cut = true; line.close()")
    host.until(lambda: host.state["seats"][1]["away"])
    host.do("deal")
    host.play("draw discard")
    host.do("auto_meld")

    friend.page.evaluate("window.cut = false")
    expect(friend.page.locator("#lobby")).to_be_visible()
    friend.button("Go on").click()
    expect(friend.dialog).to_be_hidden()
    host.do("deal")
    expect(friend.prompt).to_have_text("Waiting for Player 1")
    assert friend.page.evaluate("localStorage['rummy.statistics']") is None


def test_a_shared_device_hides_each_hand_between_turns(serve, visit):
    device = visit(serve(two_turn_win).url, PHONE)
    device.page.get_by_role("combobox", name="Seat 2").select_option("person")
    device.page.get_by_label("Name for seat 2").fill("Bea")
    device.deal(others=["person"])
    device.uncover()
    device.expect_to_draw()
    device.press("Space")
    device.expect_hand_size(11)
    device.card("2S").tap()
    device.button("Discard").tap()

    device.expect_cover_for("Bea")
    assert set(device.cards_in("body #table")) == {"7H", "2S"}
    device.uncover()
    device.expect_to_draw()
    assert set(device.hand()) == set(DEAD_HAND.split())


def join(visit, server, host, **options):
    """A browser that has joined as Bea, once the host has dealt."""
    friend = visit(f"{server.url}?room={host.ticket['code']}", script=BREAKABLE_LINE, **options)
    friend.join("Bea")
    host.do("deal")
    friend.expect_hand_size(10)
    return friend


@pytest.mark.slow
def test_a_result_keeps_its_names_as_people_come_and_go(serve, visit):
    server = serve(one_turn_win)
    host = Client.host(server, "friend", name="Ann")
    friend = join(visit, server, host)
    go_out(host)
    expect(friend.dialog).to_contain_text("Waiting for the host")
    host.send("leave")
    expect(friend.button("Play again")).to_be_visible()
    Client.friend(server, host, "Cal")
    expect(friend.page.locator("#log li")).to_have_text(
        [
            "Cal joined for the next game.",
            "Bea is now the host.",
            "Ann left the table.",
            re.compile("^Ann took"),
        ]
    )
    friend.page.reload()
    expect(friend.dialog.get_by_role("heading")).to_have_text("Ann wins")
    expect(friend.dialog.locator(".name")).to_have_text(["Ann", "You"])
    expect(friend.toast).to_be_hidden()  # nothing is told twice


@pytest.mark.slow
def test_leaving_while_offline_reaches_the_table_later(serve, visit):
    server = serve(two_turn_win)
    host = Client.host(server, "friend")
    friend = join(visit, server, host)
    friend.page.evaluate("window.cut = true; line.close()")
    expect(friend.offline).to_be_visible()
    for button in ("Menu", "Leave"):
        friend.button(button).click()
    expect(friend.dialog).to_contain_text("You are offline")
    friend.button("Leave").click()
    expect(friend.button("Deal")).to_be_visible()
    friend.page.reload()
    host.until(lambda: host.state["seats"][1]["bot"])


@pytest.mark.slow
def test_someone_who_was_offline_is_told_what_they_missed(serve, visit):
    server = serve(two_turn_win)
    host = Client.host(server, "friend", name="Ann")
    friend = join(visit, server, host, screen=PHONE)
    host.play("draw stock", "discard 2S")
    friend.page.goto("about:blank")
    host.until(lambda: host.state["seats"][1]["away"])
    host.do("stand_in")
    host.until(lambda: host.game["can_move"])
    host.do("deal")

    friend.page.goto(server.url)
    expect(friend.dialog).to_contain_text("Ann abandoned the last game. The scores were Ann: 0")
    friend.button("Go on").tap()
    expect(friend.button("Scores and moves")).to_have_attribute("data-unread", "")
    friend.button("Scores and moves").tap()
    expect(friend.dialog).to_contain_text("Earlier: Bea is away, so the guide bot finishes")


@pytest.mark.slow
def test_with_the_host_away_a_friend_can_free_the_seat_and_only_then_deal(serve, visit):
    server = serve(two_turn_win)
    host = Client.host(server, "friend", name="Ann")
    friend = join(visit, server, host)
    friend.button("Menu").click()
    host.close()
    expect(friend.button("Remove Ann")).to_be_visible()
    expect(friend.button("New deal")).to_have_count(0)
    friend.press("Escape")
    friend.button("Remove…").click()
    friend.button("Remove").click()
    expect(friend.toast).to_have_text("Bea is now the host.")
    expect(friend.page.locator(".opponent .name")).to_have_text("Guide")


@pytest.mark.slow
def test_a_new_tab_says_whose_seat_it_offers_or_takes(serve, visit):
    server = serve(two_turn_win)
    host = Client.host(server, "friend")
    friend = join(visit, server, host)
    tab = friend.page.context.new_page()
    tab.goto(f"{server.url}?room={host.ticket['code']}")
    expect(tab.get_by_role("button", name="Return to Bea\u2019s seat")).to_be_visible()
    tab.goto(server.url)
    expect(tab.locator("#toast")).to_have_text("You are back in Bea\u2019s seat.")
