"""Playing with other people, in Chromium."""

from playwright.sync_api import expect

from tests.table.browsing import PHONE
from tests.table.client import Client, cards_named
from tests.table.deals import DEAD_HAND, one_turn_win, two_turn_win

MARKUP = "<img src=x><b>AS</b>"
BREAKABLE_LINE = """WebSocket = class extends WebSocket {
  constructor(url) {
    super(window.cut ? `${url}/nowhere` : url);
    window.line = this;
  }
}"""


def test_two_browsers_in_one_room_are_sent_no_hidden_card(serve, visit):
    host = visit(serve(two_turn_win).url)
    host.page.get_by_role("switch", name="Hints").uncheck()
    host.deal(others=["friend"])
    link = host.page.get_by_role("textbox", name="Link").input_value()
    friend = visit(link, PHONE)
    friend.page.get_by_placeholder("Your name").fill(MARKUP)
    code = friend.page.get_by_label("Code").input_value()
    friend.page.get_by_label("Code").fill("WRONG")
    friend.button("Join").tap()
    expect(friend.toast).to_have_text("No table has that code: it may have closed.")
    friend.page.get_by_label("Code").fill(code.lower())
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
    expect(friend.dialog).to_be_hidden()
    host.do("deal")
    expect(friend.prompt).to_have_text("Waiting for Player 1")
    assert friend.page.evaluate("localStorage['rummy.statistics']") is None


def test_a_shared_device_hides_each_hand_between_turns(serve, visit):
    device = visit(serve(two_turn_win).url, PHONE)
    device.page.get_by_role("combobox", name="Seat 2").select_option("person")
    device.page.get_by_label("Name for seat 2").fill("Bea")
    device.deal(others=["person"])
    device.button("Show my hand").tap()
    device.expect_to_draw()
    device.press("Space")
    device.expect_hand_size(11)
    device.card("2S").tap()
    device.button("Discard").tap()

    expect(device.page.get_by_role("heading", name="Pass the device to Bea")).to_be_visible()
    assert set(device.cards_in("body #table")) == {"7H", "2S"}
    device.press("Enter")
    device.expect_to_draw()
    assert set(device.hand()) == set(DEAD_HAND.split())
