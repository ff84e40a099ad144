"""A round and its review in Firefox and in WebKit, by pointer and by key."""

import contextlib

import pytest

from tests.table.browsing import UNHURRIED
from tests.table.deals import two_turn_win
from tests.table.webdriver import Firefox, WebKit, wait_until

pytestmark = pytest.mark.slow

ENTER, ESCAPE, HOME = "\ue007", "\ue00c", "\ue011"
DOWN, UP = ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))
NOTE_ERRORS = """
    window.errors = [];
    addEventListener("error", ({ message }) => errors.push(message));
    addEventListener("unhandledrejection", ({ reason }) => errors.push(String(reason)));
"""


class Player:
    def __init__(self, browser):
        self.browser = browser

    def see(self, selector, text=""):
        """Wait until it is there, and nothing is moving."""
        shown = f"document.querySelector({selector!r})?.textContent.includes({text!r})"
        still = "document.getAnimations().length === 0"
        wait_until(lambda: self.browser.evaluate(f"{shown} && {still}"), f"no {selector} {text}")

    def see_hand_of(self, size):
        self.see(f"#hand button:nth-child({size}):last-child")

    def click(self, selector, times=1):
        self._point(self._over(selector), *[DOWN, UP] * times)

    def hold(self, selector, until):
        self._point(self._over(selector), DOWN)
        self.see(until)
        self._point(UP)

    def drag(self, source, target):
        self._point(self._over(source), DOWN, self._over(target), UP)

    def press(self, key):
        strokes = [{"type": kind, "value": key} for kind in ("keyDown", "keyUp")]
        self.browser.perform({"type": "key", "id": "keyboard", "actions": strokes})

    def _over(self, selector):
        find = f"document.querySelector({selector!r}).getBoundingClientRect().toJSON()"
        box = self.browser.evaluate(find)
        x, y = round(box["x"] + box["width"] / 2), round(box["y"] + box["height"] / 2)
        return {"type": "pointerMove", "x": x, "y": y}

    def _point(self, *actions):
        mouse = {"type": "pointer", "id": "mouse", "parameters": {"pointerType": "mouse"}}
        self.browser.perform(mouse | {"actions": actions})


@pytest.fixture(params=[Firefox, WebKit])
def you(request, tmp_path):
    with contextlib.ExitStack() as stack:
        yield Player(request.param(stack, tmp_path))


def card(name):
    return f"#hand button:has([data-card='{name}'])"


def test_a_hold_uncovers_a_hand(serve, you):
    you.browser.open(serve(two_turn_win).url)
    you.see("#deal")
    seat = "document.querySelector('[aria-label=\"Seat 2\"]')"
    you.browser.evaluate(f"({seat}.value = 'person', {seat}.dispatchEvent(new Event('change')))")
    you.click("#deal .primary")
    you.see("#handover h2", "Player 1")
    you.hold(".hold", until=".hold[data-hold=done]")
    you.see_hand_of(10)


def test_a_round(serve, you):
    you.browser.open(serve(two_turn_win, bots=["holder"], hint_bot="expert").url)
    you.see("#deal")
    you.browser.evaluate(f"(() => {{ {NOTE_ERRORS} {UNHURRIED} }})()")
    you.click("#deal .primary")
    you.see("#prompt", "Your turn: draw a card")
    you.click("#discards")
    you.see_hand_of(11)
    for name in ("4H", "5H", "6H"):
        you.click(card(name))
    you.press(ENTER)
    you.see_hand_of(8)
    you.drag(card("7H"), ".meld")
    you.see_hand_of(7)
    you.click(card("2S"), times=2)
    you.see("#prompt", "Your turn: draw a card")
    you.press(" ")
    you.see_hand_of(7)
    you.press("a")
    you.see("dialog[open]", "You win!")
    you.press("r")
    you.see("#review .board")
    you.press(HOME)
    you.see("#review .played", "Player 1 took")
    you.press(ESCAPE)
    you.see("#review:not([open])")
    you.click("dialog .primary")
    you.see_hand_of(10)
    tally = you.browser.evaluate("JSON.parse(localStorage['rummy.statistics']).tables['basic/2']")
    assert (tally["played"], tally["won"], you.browser.evaluate("errors")) == (1, 1, [])
