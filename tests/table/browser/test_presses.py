"""Quick presses count, stale ones do nothing, and only a deliberate act uncovers a hand."""

import functools
import random

import pytest
from playwright.sync_api import expect

from rummy_app.table.web import setup
from tests.table.browsing import BREAKABLE_LINE, DESKTOP, PHONE, centre
from tests.table.client import cards_named
from tests.table.deals import DEAD_HAND, deal, eleven_cards, may_knock, one_turn_win, two_turn_win

AS_IOS_REPORTS_A_TAP = """
    Object.defineProperty(PointerEvent.prototype, "pointerType", { get: () => "mouse" });
    Object.defineProperty(UIEvent.prototype, "detail", { get: () => 1 });
"""

KEYS_BUT_V = [
    *["Space", "Enter"] * 6,
    *["Backspace", "Tab", "Shift+Tab", "Escape", "ArrowUp", "ArrowLeft", *"dkauhsprn"],
]


@pytest.fixture
def visit(visit):
    return functools.partial(visit, hurried=True)


def asked(you):
    """What the page has asked of the game. One more request shows that no other is on its way."""
    sent = len(you.requests)
    you.page.evaluate("import('./js/session.js').then(({ request }) => request('settings'))")
    while {"type": "settings"} not in you.requests[sent:]:
        you.page.wait_for_timeout(10)
    return [sent.get("move", sent["type"]) for sent in you.requests if "version" in sent]


def pad_of(device):
    return centre(device.page.locator(".hold"))


def press_at_random(device, chance, pad, press):
    """Anything but the act: a key, a tap or two, or a long press that is not all on the pad."""
    felt = device.page.locator("#felt").bounding_box()
    x = felt["x"] + felt["width"] * chance.random()
    above_the_pad = {"x": x, "y": chance.uniform(felt["y"], pad["y"] - 80)}
    when = device.now()
    match chance.choice(["key", "key", "key", "held key", "taps", "taps", "long", "slide"]):
        case "key":
            device.press(chance.choice(KEYS_BUT_V))
        case "held key":
            key = chance.choice(["Space", "Enter"])
            for _ in range(3):
                device.page.keyboard.down(key)
            device.page.keyboard.up(key)
        case "taps":
            spot = chance.choice([pad, pad, above_the_pad])
            for _ in range(chance.randint(1, 3)):
                press(when := when + chance.uniform(0.5, 2), spot, seconds=chance.uniform(0, 0.5))
        case "long":
            press(when, above_the_pad, seconds=2, to=chance.choice([None, pad]))
        case "slide":
            press(when, pad, seconds=2, to={"x": pad["x"], "y": above_the_pad["y"]})


@pytest.mark.parametrize(
    ("screen", "seed", "turns"),
    [
        (DESKTOP, 0, 2),
        *(
            pytest.param(screen, seed, 6, marks=pytest.mark.slow)
            for seed, screen in enumerate([PHONE, DESKTOP, PHONE], 1)
        ),
    ],
)
def test_no_hand_is_uncovered_by_random_presses(serve, visit, screen, seed, turns):
    device, chance = visit(serve().url, screen), random.Random(seed)
    press = device.tap_at if screen is PHONE else device.click_at
    device.deal(others=["person"])
    for turn in range(1, turns + 1):
        pad = pad_of(device)
        device.press("v") if turn % 2 else press(device.now(), pad, seconds=0.8)
        device.expect_to_draw()
        device.press("Space")
        device.expect_hand_size(11)
        device.press("ArrowRight", "ArrowUp", "Backspace")
        for _ in range(20):
            press_at_random(device, chance, pad, press)
        while device.dialog.is_visible():
            device.press("Escape")
        expect(device.page.locator("#handover")).to_be_visible()
        assert asked(device).count("uncover") == asked(device).count("draw stock") == turn
        assert device.hand() == []


def test_a_screen_reader_has_a_button_that_no_key_reaches(serve, visit):
    device = visit(serve(two_turn_win).url)
    device.deal(others=["person"])
    expect(device.page.get_by_role("heading", name="Pass the device to Player 1")).to_be_focused()
    show = device.button("Show Player 1\u2019s hand")
    for _ in range(8):
        device.press("Tab")
        expect(show).not_to_be_focused()
    show.dispatch_event("click")  # as a screen reader does, with no press
    device.expect_to_draw()
    device.press("Space", "ArrowRight", "ArrowUp", "Backspace")
    expect(device.page.get_by_role("heading", name="Pass the device to Player 2")).to_be_focused()


def test_quick_moves_count_in_order_and_lapse_with_the_turn(serve, visit):
    device = visit(serve(two_turn_win).url, script=BREAKABLE_LINE)
    device.deal(others=["person"])
    device.uncover()
    device.page.evaluate("window.late = []")
    device.press("d")
    for card in ("4H", "5H", "6H"):
        device.card(card).click()
    device.press("Enter")
    device.card("2S").click()
    device.press("Backspace", "v", "Space", "Enter", "d")
    assert asked(device) == ["uncover", "draw discard"]
    device.page.evaluate("line.catchUp()")
    device.expect_cover_for("Player 2")
    assert asked(device) == ["uncover", "draw discard", "meld 4H 5H 6H", "discard 2S"]
    assert not cards_named(device.messages) & {*DEAD_HAND.split()}
    device.page.evaluate("window.late = []")
    device.press("v", "v", "Space")
    device.page.evaluate("line.catchUp()")
    device.expect_hand_size(11)
    assert asked(device)[4:] == ["uncover", "draw stock"]


@pytest.mark.slow
def test_a_knock_may_follow_its_draw_at_once(serve, visit):
    you = visit(serve(may_knock).url, script=BREAKABLE_LINE)
    you.deal("Gin")
    you.page.evaluate("window.late = []")
    you.press("d", "k")
    you.page.evaluate("line.catchUp()")
    expect(you.dialog).to_contain_text("You knocked")


@pytest.mark.slow
def test_a_move_for_a_turn_that_the_countdown_has_ended_does_nothing(serve, visit, monkeypatch):
    monkeypatch.setattr(setup, "MATCH_COUNTDOWN", 1)
    device = visit(serve(two_turn_win).url, script=BREAKABLE_LINE)
    device.deal("Match", ["person"], countdown=None)
    device.page.evaluate("window.late = []")
    device.press("v")
    while device.messages[-1].get("game", {}).get("view", {}).get("to_move") != 1:
        device.page.wait_for_timeout(50)
    device.page.evaluate("line.onmessage(late.shift())")
    device.expect_to_draw()
    device.press("Space", "Space", "Enter")
    device.page.evaluate("line.catchUp()")
    device.expect_cover_for("Player 2")
    expect(device.toast).to_contain_text("it was not played")
    assert (asked(device), device.hand()) == (["uncover", "draw stock"], [])


@pytest.mark.slow
def test_a_result_goes_on_by_its_own_key_and_leaves_the_cover_down(serve, visit):
    device = visit(serve(one_turn_win).url)
    device.deal("Match", ["person"])
    device.uncover()
    device.press("d", "a")
    expect(device.dialog).to_contain_text("Player 1 went out")
    device.press("Enter", "Space", "n")
    device.expect_cover_for("Player 2")
    device.press("Enter", "Space")
    assert asked(device) == ["uncover", "draw discard", "auto_meld", "ready"]


def test_a_double_tap_on_the_pile_only_takes_the_card(serve, visit):
    you = visit(serve(two_turn_win).url, PHONE)
    you.deal()
    you.card("9C").tap()
    pile, start = centre(you.page.locator("#discards")), you.now()
    you.tap_at(start, pile)
    you.expect_hand_size(11)
    you.tap_at(start + 0.2, pile)
    expect(you.toast).to_contain_text("Cannot draw")
    you.expect_hand_size(11)
    you.card("9C").tap()
    you.tap_at(you.now(), pile)
    expect(you.card("9C")).to_have_count(0)


def test_keys_meant_for_the_table_leave_a_result_open(serve, visit):
    def lost(rules, players):
        hands = [DEAD_HAND, "4H 5H 6H 9C 9D 9S 9H 2S 3S 4S"]
        return deal(hands, "7H", moves=["draw discard"], first_player=1)

    you = visit(serve(lost).url)
    you.deal()
    expect(you.dialog).to_contain_text("Guide wins")
    you.press("Space", "Enter", "Escape", "Space", "Space", "Enter")
    assert asked(you) == []
    expect(you.dialog).to_be_visible()


def test_a_double_click_acts_on_one_screen(serve, visit):
    you = visit(serve(two_turn_win).url)
    you.deal()
    menu = centre(you.button("Menu"))
    for count in (1, 2):
        you.click_at(you.now(), menu, count)
    expect(you.dialog).to_be_visible()
    you.click_at(you.now(), menu)  # which is now the backdrop
    expect(you.dialog).to_be_hidden()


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
