"""Playing alone, in Chromium."""

import re

import pytest
from playwright.sync_api import expect

from rummy_app.table.web import setup
from tests.table.browsing import PHONE
from tests.table.deals import (
    ace_fits_both_ends,
    crowded,
    eleven_cards,
    one_turn_win,
    two_turn_win,
)

COUNT_FLIGHTS = """
    window.flights = 0;
    const animate = Element.prototype.animate;
    Element.prototype.animate = function (...args) { flights++; return animate.apply(this, args); };
"""
COUNT_SOUNDS = """
    window.sounds = 0;
    const connect = GainNode.prototype.connect;
    GainNode.prototype.connect = function (...args) { sounds++; return connect.apply(this, args); };
"""


def test_a_round_by_pointer(serve, visit):
    you = visit(serve(two_turn_win).url, motion="no-preference", script=COUNT_FLIGHTS)
    you.deal(others=["holder"])
    you.button("Take the 7 of hearts").click()
    you.expect_hand_size(11)

    for card in ("4H", "5H", "9C"):
        you.card(card).click()
    you.button("Meld").click()
    expect(you.toast).to_contain_text("Those cards do not go together: a meld is 3 or 4 cards")
    for card in ("6H", "9C"):
        you.card(card).click()
    you.button("Meld").click()
    you.expect_hand_size(8)

    you.card("QH").click()
    you.page.locator(".meld").click()
    expect(you.toast).to_contain_text("does not fit that meld")
    for card in ("7H", "QH"):
        you.card(card).click()
    you.button("Lay off above 4 of hearts, 5 of hearts, 6 of hearts").click()
    you.expect_hand_size(7)
    assert you.cards_in("#melds") == ["4H", "5H", "6H", "7H"]

    you.card("2S").dblclick()
    you.expect_to_draw()
    expect(you.page.locator("#log li").first).to_contain_text("Holder")
    you.page.locator("#stock").click()
    you.expect_hand_size(7)
    you.button("Auto").click()
    expect(you.dialog).to_contain_text("You win!")
    assert len(you.cards_in("dialog")) == 10
    expect(you.dialog.locator(".earnings").first).to_contain_text("Melds 18Lay-offs 6Going out 25")
    assert you.page.evaluate("flights") > 0


def test_a_round_by_keyboard(serve, visit):
    you = visit(serve(two_turn_win).url, script=COUNT_FLIGHTS + COUNT_SOUNDS)
    you.deal(others=["holder"])

    def press_and_expect(size, *keys):
        you.press(*keys)
        you.expect_hand_size(size)

    you.press("h")
    expect(you.prompt).to_contain_text("Hint: take")
    press_and_expect(11, "d")
    press_and_expect(3, "a")
    press_and_expect(10, "u")
    press_and_expect(11, "d")
    you.press("s")
    assert " ".join(you.hand()) == "2S 4H 5H 6H 7H 9S 9H 9C 9D QS QH"
    press_and_expect(8, "ArrowRight", *["ArrowRight", "ArrowUp"] * 3, "Enter")
    press_and_expect(7, "ArrowLeft", "ArrowLeft", "ArrowUp", "Enter")
    assert you.cards_in("#melds") == ["4H", "5H", "6H", "7H"]
    you.press("ArrowLeft", "ArrowUp", "Backspace")
    you.expect_to_draw()
    assert "2S" not in you.hand()

    you.press("n")
    expect(you.dialog).to_contain_text("Deal anew?")
    you.press("Escape", "m")
    sounds = you.page.evaluate("sounds")
    press_and_expect(7, "Space")
    you.press("a")
    expect(you.dialog).to_contain_text("You win!")
    press_and_expect(10, "n")
    expect(you.dialog).to_be_hidden()
    assert you.page.evaluate("sounds") == sounds > 0
    assert you.page.evaluate("flights") == 0  # this browser asks for reduced motion


@pytest.mark.slow
def test_a_match_on_a_phone(serve, visit):
    you = visit(serve(lambda rules, _: one_turn_win(rules.replace(target_score=60))).url, PHONE)
    you.deal("Match", others=["random"])
    turn_or_result = you.page.locator("#status[data-moving], dialog[open]")
    while True:
        expect(turn_or_result).to_be_visible()
        if you.button("Play again").is_visible():
            break
        if you.dialog.is_visible():
            with you.changing_the_game():
                you.button("Next round").tap()
        else:
            follow_a_hint(you)

    game = you.messages[-1]["game"]
    expect(you.dialog.get_by_role("heading")).to_contain_text("the match")
    sheet = you.dialog.get_by_role("table", name="Score sheet")
    expect(sheet.locator("tbody tr")).to_have_count(len(game["sheet"]))
    expect(sheet.locator("tbody td").first).to_have_text("58")
    expect(sheet.locator("tfoot td")).to_have_text([str(score) for score in game["view"]["scores"]])
    assert max(game["view"]["scores"]) >= 60


def follow_a_hint(you):
    you.button("Hint").tap()
    expect(you.prompt).to_contain_text("Hint:")
    verb = re.match(r"Hint: (\w+)", you.prompt.text_content())[1]
    buttons = {"meld": you.button("Meld"), "discard": you.button("Discard")}
    with you.changing_the_game():
        buttons.get(verb, you.page.locator("[data-hinted]")).tap()


def test_an_ace_that_fits_both_ends_lets_the_player_choose(serve, visit):
    you = visit(serve(ace_fits_both_ends).url, PHONE)
    you.deal("Match")
    you.card("AH").tap()
    you.page.get_by_role("button", name="Lay off below").tap()
    you.expect_hand_size(7)
    assert you.cards_in("#melds")[0] == "AH"
    you.button("Undo").tap()
    you.expect_hand_size(8)
    you.press("ArrowRight", "ArrowRight", "ArrowUp", "Enter")
    expect(you.page.get_by_role("button", name="Lay off above")).to_be_focused()
    you.press("ArrowLeft", "ArrowRight", "Enter")
    you.expect_hand_size(7)
    assert you.cards_in("#melds")[-1] == "AH"
    expect(you.page.locator("#hand button").nth(1)).to_be_focused()


@pytest.mark.slow
def test_dragging_orders_lays_off_and_discards_and_a_reload_keeps_it_all(serve, visit):
    you = visit(serve(eleven_cards).url)
    you.deal(others=["holder"])
    you.drag("QD", you.card("3S"))
    assert you.hand()[:2] == ["QD", "3S"]
    expect(you.card("QD")).to_have_attribute("aria-pressed", "false")
    you.drag("7H", you.page.locator(".meld").first)
    you.expect_hand_size(10)
    hand = you.hand()

    you.page.reload()
    you.expect_hand_size(10)
    assert you.hand() == hand
    you.drag("2C", you.page.locator("#discards"))
    expect(you.card("2C")).to_have_count(0)


def test_a_dropped_connection_returns_to_the_seat(serve, visit):
    keep_socket = (
        "WebSocket = class extends WebSocket { constructor(url) { window.line = super(url); } }"
    )
    you = visit(serve(two_turn_win).url, script=keep_socket)
    you.deal()
    with you.page.expect_websocket():
        you.page.evaluate("line.close()")
    expect(you.page.locator("#offline")).to_be_hidden()
    you.press("d")
    you.expect_hand_size(11)


@pytest.mark.slow
def test_guide_finishes_the_turn_when_the_countdown_runs_out(serve, visit, monkeypatch):
    monkeypatch.setattr(setup, "MATCH_COUNTDOWN", 2)
    you = visit(serve(one_turn_win).url)
    you.deal("Match", countdown=None)
    expect(you.dialog).to_contain_text("You went out")
    notices = [message["text"] for message in you.messages if message["type"] == "notice"]
    assert notices == ["Player 1 ran out of time, so the guide bot finishes the turn."]
    expect(you.toast).to_have_text(notices[0])
    log = [re.compile(r"^A bot \(for you\) took"), notices[0]]
    expect(you.page.locator("#log li")).to_have_text(log)


@pytest.mark.slow
def test_looking_things_up_stops_the_countdown(serve, visit):
    def after_a_pickup(rules, players):
        game = crowded(rules)
        for move in ("discard 2H", "draw discard", "discard 2S"):
            game.step(move)
        return game

    you = visit(serve(after_a_pickup).url)
    you.deal("Match", others=["person"] * 3, countdown=300)
    you.uncover()
    expect(you.page.get_by_role("timer")).to_have_text(re.compile(r"^\d{3}$"))
    you.page.get_by_role("button", name="Player 2, 1 card").click()
    assert you.cards_in("dialog") == ["2H"]
    expect(you.dialog).to_contain_text("held")
    you.press("Escape", "p")
    assert you.cards_in("dialog") == ["2S", "8S", "AS", "AD", "QC", "JC", "2H"]
    you.press("Escape", "?")
    expect(you.dialog).to_contain_text("Aces are high or low")
    expect(you.page.locator("#clock")).to_have_attribute("data-paused", "")
    you.press("Escape")
    expect(you.page.locator("#clock")).not_to_have_attribute("data-paused", "")
