"""Carrying on with a game that the browser has stored."""

import json

import pytest
from playwright.sync_api import expect

from tests.site.playing import HAND, SAVED, follow_a_hint
from tests.table.browsing import Visitor


def stored_tables(you, host):
    return you.page.evaluate(f"JSON.parse(localStorage['rummy{host.path}tables'])")


def test_the_first_format_opens_whole_and_a_reload_loses_no_move(visit, host):
    you = visit(host, **json.loads(SAVED))
    expect(you.page.locator("#about")).to_have_text("Round 2 · to 100")
    assert you.hand() == HAND
    expect(you.page.locator("#opponents")).to_contain_text("15 pts")
    expect(you.page.locator("#log")).to_contain_text("Ann ran out of time")
    expect(you.page.locator("#clock")).to_be_visible()
    with you.changing_the_game():
        you.press("u")
    you.page.reload()
    you.expect_to_draw()
    assert you.hand() == [card for card in HAND if card != "9H"]
    assert you.cards_in("#discards")[-1] == "9H"


@pytest.mark.slow
def test_a_second_tab_takes_the_game_over(visit, host):
    first = visit(host, **json.loads(SAVED))
    first.expect_hand_size(6)
    second = Visitor(first.page.context)
    second.page.goto(host.url)
    expect(first.toast).to_contain_text("now open in another tab")
    with second.changing_the_game():
        second.press("u")
    first.page.reload()
    first.expect_hand_size(5)
    expect(second.toast).to_contain_text("now open in another tab")


@pytest.mark.slow
def test_leaving_forgets_the_game_and_counts_a_loss(visit, host):
    you = visit(host, **json.loads(SAVED))
    you.button("Menu").click()
    you.button("Leave").click()
    expect(you.dialog).to_contain_text("It counts as a loss")
    you.page.evaluate("document.querySelector('#dialog .primary').click()")
    expect(you.page.locator("#deal")).to_be_visible()
    assert stored_tables(you, host)["tables"] == []


@pytest.mark.slow
def test_a_damaged_game_is_named_and_another_can_be_dealt(visit, host):
    saved = json.loads(SAVED)
    saved["tables"]["tables"][0]["game"]["actions"].reverse()
    you = visit(host, **saved)
    expect(you.toast).to_contain_text("The saved game is damaged")
    you.deal()
    you.expect_hand_size(10)


@pytest.mark.slow
def test_a_later_format_is_left_untouched_while_another_game_is_played(visit, host):
    saved = json.loads(SAVED)
    saved["tables"]["format"] += 1
    you = visit(host, **saved)
    you.deal()
    assert follow_a_hint(you.page.evaluate, you.press)
    assert stored_tables(you, host) == saved["tables"]
