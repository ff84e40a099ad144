"""Every open panel says what is true now."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.table.browsing import PHONE, holding
from tests.table.client import Client
from tests.table.deals import DEAD_HAND, deal, one_turn_win
from tests.table.errands import another_tab, win_at_once

STATISTICS = Path(__file__).parent.with_name("statistics_v1.json").read_text("utf-8")
THREE_CARDS = '{"format": 1, "houseRules": {"hand_size": 3}}'


def with_a_host(server, visit):
    """The host plays first, from outside the browser."""
    host = Client.host(server, "friend")
    you = visit(f"{server.url}?room={host.ticket['code']}", PHONE)
    you.join("Bea")
    host.do("deal")
    you.expect_hand_size(10)
    return host, you


def test_the_pile_and_the_scores_follow_the_play(serve, visit):
    hands = ["4H 5H 6H 9C 9D 9S 9H QH QS 2S", DEAD_HAND]
    server = serve(lambda *_: deal(hands, "7H"))
    host, you = with_a_host(server, visit)
    you.press("p")
    assert you.cards_in("#dialog") == ["7H"]
    host.play("draw discard")
    expect(you.dialog).to_contain_text("It is empty.")
    expect(you.dialog.locator(".pickup")).to_contain_text("held")
    host.play("meld 4H 5H 6H", "layoff 7H high")
    expect(you.dialog.locator(".pickup")).to_contain_text("played")

    you.press("Escape")
    you.button("Scores and moves").click()
    totals = you.dialog.locator("tfoot td")
    expect(totals).to_have_text(["9", "0"])
    host.play("meld 9C 9D 9S", "discard 2S")
    expect(totals).to_have_text(["15", "0"])
    expect(you.dialog.locator(".log li")).to_contain_text("discarded 2")


@pytest.mark.slow
def test_a_panel_closes_with_the_table_that_it_was_about(serve, visit):
    host, you = with_a_host(serve(), visit)
    you.press("p")
    expect(you.dialog).to_be_visible()
    host.send("replace", seat=1)
    expect(you.page.locator("#table")).to_be_hidden()
    expect(you.dialog).to_be_hidden()


@pytest.mark.slow
def test_two_tabs_each_join_under_the_name_that_they_show(serve, visit):
    server = serve()
    host = Client.host(server, "friend", "friend")
    ana = visit(f"{server.url}?room={host.ticket['code']}")
    ana.page.get_by_placeholder("Your name").fill("Ana")
    another_tab(ana).join("Bea")
    ana.button("Join").click()
    expect(ana.page.locator("#lobby .name")).to_have_text(["Player 1", "Bea", "Ana"])


def test_the_deal_screen_sums_up_the_house_rules_and_lasts_over_a_reload(serve, visit):
    you = visit(serve().url, script=holding("preferences", THREE_CARDS))
    summary = you.page.locator(".chosen-rules small")
    expect(summary).to_have_text("One round, aces low, 3 cards each")
    you.page.get_by_role("radio", name="Match").check()
    you.page.get_by_role("radio", name="3 players").check()
    you.page.get_by_role("combobox", name="Seat 3").select_option("holder")
    expect(summary).to_have_text("First to 100 points, aces high or low, 3 cards each")

    you.page.reload()
    expect(you.page.get_by_role("radio", name="Match")).to_be_checked()
    expect(you.page.get_by_role("combobox", name="Seat 3")).to_have_value("holder")
    you.button("House rules 1").click()
    you.button("Clear").click()
    expect(summary).to_have_text("First to 100 points, aces high or low")


@pytest.mark.slow
def test_a_summary_that_cannot_be_fetched_says_so_and_comes_later(serve, visit):
    you = visit(serve().url)
    summary = you.page.locator(".chosen-rules small")
    you.page.route("**/api/rules", lambda route: route.abort())
    you.button("House rules").click()
    you.dialog.get_by_role("switch").first.check()
    you.button("Done").click()
    expect(summary).to_contain_text("The table cannot be reached")
    you.page.unroute("**/api/rules")
    expect(summary).to_have_text("One round, aces low, discard to go out")


def test_statistics_open_at_the_record_that_the_game_counts_in(serve, visit):
    scripts = [holding("statistics", STATISTICS), holding("preferences", THREE_CARDS)]
    you = visit(serve().url, script=";".join(scripts))
    for rules, record in [("Basic", "Custom"), ("Gin", "Gin")]:
        you.page.get_by_role("radio", name=rules).check()
        you.button("Statistics").click()
        expect(you.dialog.get_by_role("radio", name=record)).to_be_checked()
        expect(you.dialog.locator("td").first).to_have_text("0")
        you.press("Escape")


@pytest.mark.slow
def test_open_statistics_follow_a_game_in_another_tab(serve, visit):
    you = visit(serve(one_turn_win).url, script=holding("statistics", STATISTICS))
    other = another_tab(you)
    other.button("Statistics").click()
    you.deal()
    win_at_once(you)
    played = json.loads(STATISTICS)["tables"]["basic/2"]["played"]
    expect(other.dialog.locator("td").first).to_have_text(str(played + 1))
