"""Driving the page as a person would."""

import contextlib
import functools
import json
import os
from urllib.parse import urljoin

import pytest
from playwright.sync_api import expect

from tests.table.serving import PATIENCE_SECONDS

PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
DESKTOP = {"viewport": {"width": 1280, "height": 720}}

# Two quick taps on a card are a double-tap. This dates each press a second further on, so that
# what a test's presses do is the same on a machine of any speed.
UNHURRIED = """{
    let presses = 0;
    for (const type of ["pointerdown", "keydown"]) addEventListener(type, () => presses++, true);
    const { get } = Object.getOwnPropertyDescriptor(Event.prototype, "timeStamp");
    Object.defineProperty(Event.prototype, "timeStamp", {
        get() { return get.call(this) + 1000 * presses; },
    });
}"""

# The page's socket is `line`. With `cut` none can be made. With `quiet` nothing passes and nothing
# says so, as on a lost network. With `late` a list, answers wait in it until `catchUp()`.
BREAKABLE_LINE = """WebSocket = class extends WebSocket {
  constructor(url) {
    super(window.cut ? `${url}/nowhere` : url);
    window.line = this;
    this.addEventListener("message", (event) => {
      window.late?.push(event);
      if (window.quiet || window.late) event.stopImmediatePropagation();
    });
  }
  send(data) {
    if (!window.quiet) super.send(data);
  }
  catchUp() {
    const events = late;
    window.late = null;
    for (const event of events) this.onmessage(event);
  }
}"""

NEXT_FRAME = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"

MISFITS = """() => {
    const inside = (part, area) => {
        const box = part.getBoundingClientRect();
        return box.left >= area.left - 1 && box.right <= area.right + 1
            && box.top >= area.top - 1 && box.bottom <= area.bottom + 1;
    };
    const front = document.querySelector("#review[open]") ?? document;
    const shown = (selector) => [...front.querySelectorAll(selector)]
        .filter((part) => part.checkVisibility());
    const screen = new DOMRect(0, 0, innerWidth, innerHeight);
    const melds = front.querySelector("#melds, .melds").getBoundingClientRect();
    return [
        ...shown("button:not(.faults *), select, .card").filter((part) => !inside(part, screen)),
        ...shown(".meld, .melds > *, #deadwood").filter((meld) => !inside(meld, melds)),
        ...shown("html, .body, .sheet, #prompt, .tool, .board, .commentary").filter(
            (part) => part.scrollHeight > part.clientHeight + 1
                || part.scrollWidth > part.clientWidth + 1
        ),
    ].map((part) => part.outerHTML.slice(0, 80));
}"""

expect.set_options(timeout=PATIENCE_SECONDS * 1000)


def go_without(reason):
    """A browser is missing. CI installs them all, so there it is a failure."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def holding(name, text):
    """A script that gives a new browser a stored record."""
    return f"localStorage['rummy.{name}'] ??= {json.dumps(text)}"


def centre(locator):
    box = locator.bounding_box()
    return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}


class Visitor:
    """One browser, with all that went through its sockets and every error of its page."""

    def __init__(self, context):
        context.set_default_timeout(PATIENCE_SECONDS * 1000)
        self.page = context.new_page()
        self.messages = []
        self.requests = []
        self.errors = []
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("console", lambda line: line.type == "error" and self._note(line.text))
        self.page.on("websocket", self._listen)
        self.dialog = self.page.get_by_role("dialog")
        self.review = self.page.locator("#review")
        self.toast = self.page.locator("#toast")
        self.offline = self.page.locator("#offline")
        self.prompt = self.page.locator("#prompt")

    def _listen(self, socket):
        socket.on("framereceived", lambda frame: self.messages.append(json.loads(frame)))
        socket.on("framesent", lambda frame: self.requests.append(json.loads(frame)))

    def _note(self, error):
        if "Content Security Policy" in error:
            self.errors.append(error)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def deal(self, rules="Basic", others=("guide",), countdown=0):
        """Fill in the deal screen. The countdown is off unless asked for: machines can be slow."""
        self.page.get_by_role("radio", name=rules).check()
        self.page.get_by_role("radio", name=f"{len(others) + 1} players").check()
        for number, player in enumerate(others, 2):
            self.page.get_by_role("combobox", name=f"Seat {number}").select_option(player)
        if countdown is not None:
            self.page.get_by_label("Countdown").select_option(str(countdown))
        self.button("Deal").click()
        expect(self.page.locator("#table:not([hidden]), #lobby")).to_be_visible()

    def deal_anew(self):
        with self.changing_the_game():
            self.press("n", "Enter")

    def abandon_the_match(self):
        """From a round's result, where N would deal the next round."""
        self.press("Escape")
        with self.changing_the_game():
            for button in ("Menu", "New deal", "Deal"):
                self.button(button).click()

    def expect_cover_for(self, name):
        heading = self.page.get_by_role("heading", name=f"Pass the device to {name}")
        expect(heading).to_be_visible()

    def uncover(self):
        expect(self.page.locator("#handover")).to_be_visible()
        with self.changing_the_game():
            self.press("v")

    def misfits(self):
        """Whatever is off the screen, out of its place or scrolling."""
        self.page.evaluate(NEXT_FRAME)
        return self.page.evaluate(MISFITS)

    def join(self, name):
        self.page.get_by_placeholder("Your name").fill(name)
        self.button("Join").click()
        expect(self.page.locator("#lobby")).to_be_visible()

    def card(self, name):
        return self.page.locator(f"#hand button:has([data-card='{name}'])")

    def cards_in(self, selector):
        cards = self.page.locator(f"{selector} [data-card]")
        return cards.evaluate_all("cards => cards.map(card => card.dataset.card)")

    def hand(self):
        return self.cards_in("#hand")

    def expect_hand_size(self, size):
        expect(self.page.locator("#hand [data-card]")).to_have_count(size)

    def expect_to_draw(self):
        expect(self.prompt).to_have_text("Your turn: draw a card")

    @contextlib.contextmanager
    def changing_the_game(self):
        """Waits afterwards until the page shows the server's answer."""
        table = self.page.locator("#table")
        version = table.get_attribute("data-version")
        yield
        expect(table).not_to_have_attribute("data-version", version)

    def drag(self, card, target):
        self.card(card).hover()
        self.page.mouse.down()
        self.page.mouse.move(**centre(target), steps=3)
        self.page.mouse.up()

    def swipe(self, spot, across):
        ends = [[spot], [spot | {"x": spot["x"] + across}], []]
        for kind, points in zip(("touchStart", "touchMove", "touchEnd"), ends, strict=True):
            self._input("Touch", self.now(), type=kind, touchPoints=points)

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def now(self):
        return self.page.evaluate("(performance.timeOrigin + performance.now()) / 1000")

    # These stamp a press with its time, so that a busy machine cannot stretch a gap.

    def click_at(self, when, spot, count=1, seconds=0, to=None):
        left = {"button": "left", "clickCount": count}
        self._input("Mouse", when, type="mousePressed", **left, **spot)
        if to:
            self._input("Mouse", when, type="mouseMoved", button="left", **to)
        self._input("Mouse", when + seconds, type="mouseReleased", **left, **to or spot)

    def tap_at(self, when, spot, seconds=0, to=None):
        self._input("Touch", when, type="touchStart", touchPoints=[spot])
        if to:
            self._input("Touch", when, type="touchMove", touchPoints=[to])
        self._input("Touch", when + seconds, type="touchEnd", touchPoints=[])

    def _input(self, device, when, **event):
        self._devtools.send(f"Input.dispatch{device}Event", event | {"timestamp": when})

    @functools.cached_property
    def _devtools(self):
        return self.page.context.new_cdp_session(self.page)

    def forget(self, url):
        """Empty that site's local storage."""
        wanted = {"origin": urljoin(url, "/").rstrip("/"), "storageTypes": "local_storage"}
        self._devtools.send("Storage.clearDataForOrigin", wanted)

    def stored(self, name):
        return json.loads(self.page.evaluate("key => localStorage.getItem(key)", f"rummy.{name}"))
