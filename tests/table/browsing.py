"""Driving the page as a person would."""

import contextlib
import json

from playwright.sync_api import expect

from tests.table.serving import PATIENCE_SECONDS

PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
DESKTOP = {"viewport": {"width": 1280, "height": 720}}

expect.set_options(timeout=PATIENCE_SECONDS * 1000)


class Visitor:
    """One browser, with every message that its sockets were sent and every error of its page."""

    def __init__(self, context):
        context.set_default_timeout(PATIENCE_SECONDS * 1000)
        self.page = context.new_page()
        self.messages = []
        self.errors = []
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("console", lambda line: line.type == "error" and self._note(line.text))
        self.page.on("websocket", lambda socket: socket.on("framereceived", self._keep))
        self.dialog = self.page.get_by_role("dialog")
        self.toast = self.page.locator("#toast")
        self.prompt = self.page.locator("#prompt")

    def _keep(self, frame):
        self.messages.append(json.loads(frame))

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
        box = target.bounding_box()
        self.page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, steps=3)
        self.page.mouse.up()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def stored(self, name):
        return json.loads(self.page.evaluate("key => localStorage.getItem(key)", f"rummy.{name}"))
