"""Double presses, and presses that were meant for the screen before."""

import functools

import pytest
from playwright.sync_api import expect

from rummy_app.table.web import setup
from tests.table.browsing import PHONE, centre
from tests.table.deals import DEAD_HAND, deal, eleven_cards, one_turn_win, two_turn_win

# When the cover last fell or the result last opened, in seconds.
NOTE_ARRIVALS = """new MutationObserver((changes) => {
    const isUp = ({ target }) => target.matches("#handover:not([hidden]), dialog[open]");
    if (changes.some(isUp)) window.arrived = (performance.timeOrigin + performance.now()) / 1000;
}).observe(document, { subtree: true, attributeFilter: ["hidden", "open"] })"""

AS_IOS_REPORTS_A_TAP = """
    Object.defineProperty(PointerEvent.prototype, "pointerType", { get: () => "mouse" });
    Object.defineProperty(UIEvent.prototype, "detail", { get: () => 1 });
"""

TEXT_AT = "({ x, y }) => document.elementFromPoint(x, y).textContent"


@pytest.fixture
def visit(visit):
    return functools.partial(visit, hurried=True)


def asked(you):
    """What the page has asked of the game. One more request shows that no other is on its way."""
    you.page.evaluate("import('./js/session.js').then(({ request }) => request('settings'))")
    while you.requests[-1].get("type") != "settings":
        you.page.wait_for_timeout(10)
    return [sent.get("move", sent["type"]) for sent in you.requests if "version" in sent]


def expect_cover_for(device, name):
    expect(device.page.get_by_role("heading", name=f"Pass the device to {name}")).to_be_visible()


def test_a_third_click_after_a_double_click_discard_leaves_the_cover_down(serve, visit):
    device = visit(serve(eleven_cards).url)
    device.deal(others=["person"])
    button = device.button("Show my hand").bounding_box()
    device.button("Show my hand").click()
    device.expect_hand_size(11)
    device.card("8H").click()  # raised, it reaches where the button will be
    spot = {"x": centre(device.card("8H"))["x"], "y": button["y"] + button["height"] - 2}
    start = device.now() + 1
    for count in (1, 2):
        device.click_at(start + 0.1 * count, spot, count)
    expect_cover_for(device, "Player 2")
    expect(device.page.locator("[data-settling]")).to_have_count(0)
    assert device.page.evaluate(TEXT_AT, spot) == "Show my hand"
    device.click_at(start + 0.3, spot, 3)
    assert asked(device) == ["uncover", "discard 8H"]


@pytest.mark.slow
def test_enter_twice_on_a_result_leaves_the_cover_down(serve, visit):
    device = visit(serve(one_turn_win).url)
    device.deal("Match", ["person"])
    device.button("Show my hand").click()
    device.expect_to_draw()
    device.press("d")
    device.expect_hand_size(11)
    device.press("a")
    expect(device.dialog).to_contain_text("Player 1 went out")
    start = device.now() + 1
    device.press_at(start, "Enter")
    expect_cover_for(device, "Player 2")
    for press in range(1, 9):  # for longer than the cover takes to settle
        device.press_at(start + 0.3 * press, "Enter")
    assert asked(device)[-2:] == ["auto_meld", "ready"]
    device.press_at(device.now() + 5, "Enter")
    device.expect_to_draw()


@pytest.mark.slow
def test_space_as_the_countdown_ends_leaves_the_cover_down(serve, visit, monkeypatch):
    monkeypatch.setattr(setup, "MATCH_COUNTDOWN", 1)
    device = visit(serve(two_turn_win).url, script=NOTE_ARRIVALS)
    device.deal("Match", ["person"], countdown=None)
    device.button("Show my hand").click()
    expect_cover_for(device, "Player 2")
    device.press_at(device.page.evaluate("arrived") + 0.5, "Space")
    assert asked(device) == ["uncover"]


def test_a_double_tap_on_the_pile_only_takes_the_card(serve, visit):
    you = visit(serve(two_turn_win).url, PHONE)
    you.deal()
    you.card("9C").tap()
    pile, start = centre(you.page.locator("#discards")), you.now()
    you.tap_at(start, pile)
    you.expect_hand_size(11)
    you.tap_at(start + 0.2, pile)
    assert asked(you) == ["draw discard"]
    you.tap_at(start + 1, pile)
    expect(you.card("9C")).to_have_count(0)


def test_space_twice_as_a_bot_goes_out_leaves_the_result_open(serve, visit):
    def lost(rules, players):
        hands = [DEAD_HAND, "4H 5H 6H 9C 9D 9S 9H 2S 3S 4S"]
        return deal(hands, "7H", moves=["draw discard"], first_player=1)

    you = visit(serve(lost).url, script=NOTE_ARRIVALS)
    you.deal()
    expect(you.dialog).to_contain_text("Guide wins")
    you.press_at(you.page.evaluate("arrived") + 0.2, "Space")
    you.press("Escape")
    start = you.now()
    you.press_at(start, "Space")
    expect(you.dialog).to_be_visible()
    you.press_at(start + 0.2, "Space")
    assert asked(you) == []
    expect(you.dialog).to_be_visible()


@pytest.mark.parametrize("script", [None, AS_IOS_REPORTS_A_TAP], ids=["chromium", "ios"])
def test_a_double_tap_discards_and_two_slow_taps_do_not(serve, visit, script):
    you = visit(serve(eleven_cards).url, PHONE, script=script)
    you.deal()
    finger, start = centre(you.card("2C")), you.now()
    for seconds, selected in ((0, "true"), (1, "false"), (2, "true")):
        you.tap_at(start + seconds, finger)
        expect(you.card("2C")).to_have_attribute("aria-pressed", selected)
    you.tap_at(start + 2.15, finger)
    expect(you.card("2C")).to_have_count(0)


@pytest.mark.slow
def test_a_double_click_on_the_top_edge_of_a_raised_card_discards_it(serve, visit):
    you = visit(serve(eleven_cards).url)
    you.deal()
    you.card("2C").click()
    box, start = you.card("2C").locator(".card").bounding_box(), you.now() + 1
    edge = {"x": box["x"] + 0.8 * box["width"], "y": box["y"] + 8}
    you.click_at(start, edge)
    expect(you.card("2C")).to_have_attribute("aria-pressed", "false")
    you.click_at(start + 0.15, edge, count=2)
    expect(you.card("2C")).to_have_count(0)
