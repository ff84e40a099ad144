"""Nothing stored is lost through two tabs or a failed request."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

import rummy_agents
from rummy_env import Record
from tests.table.browsing import holding
from tests.table.deals import one_turn_win
from tests.table.errands import another_tab, win_at_once

UNREVIEWED = Path(__file__).parent.with_name("unreviewed_v1.json").read_text("utf-8")
HAS_A_COST = "() => JSON.parse(localStorage['rummy.costs'] ?? '{}').games?.length > 0"
FAILURES = {
    "no network": lambda route: route.abort(),
    "a busy coach": lambda route: route.fulfill(status=503, json={"reason": "the coach is busy"}),
    "a proxy's page": lambda route: route.fulfill(status=502, body="<h1>Bad gateway</h1>"),
}


def costs(you):
    you.page.wait_for_function(HAS_A_COST)
    return [(game["id"], game["cost"]) for game in you.stored("costs")["games"]]


def own_cost(you):
    game = next(message["game"] for message in reversed(you.messages) if "game" in message)
    return game["id"], rummy_agents.review(Record.from_text(game["record"])).total_cost


def test_an_older_tab_keeps_what_a_newer_one_saved(serve, visit):
    older = visit(serve().url, script=holding("preferences", '{"format": 1, "later": "kept"}'))
    older.button("House rules").click()
    newer = another_tab(older)
    newer.page.get_by_placeholder("Your name").fill("Ana")
    newer.button("House rules").click()
    newer.dialog.get_by_role("switch").first.check()
    expect(older.dialog.get_by_role("switch").first).to_be_checked()
    older.dialog.get_by_role("switch").last.check()
    assert older.stored("preferences") == {
        "format": 1,
        "later": "kept",
        "name": "Ana",
        "houseRules": {"must_discard": True, "first_offer": True},
    }


@pytest.mark.slow
def test_games_in_two_tabs_are_all_kept_and_counted_once(serve, visit):
    first = visit(serve(one_turn_win, hint_bot="expert").url)
    tabs = [first, another_tab(first)]
    for tab in tabs:
        tab.deal()
    for tab in tabs:
        with tab.page.expect_response("**/api/review"):
            win_at_once(tab)
    first.page.reload()
    expect(first.dialog).to_contain_text("You win!")
    first.page.wait_for_function("() => !localStorage['rummy.unreviewed'].includes('record')")
    assert costs(first) == [own_cost(tab) for tab in tabs]
    assert len(first.stored("games")["games"]) == 2
    assert first.stored("statistics")["tables"]["basic/2"]["won"] == 2


@pytest.mark.slow
@pytest.mark.parametrize("failure", FAILURES)
def test_a_cost_comes_after_its_request_has_failed(serve, visit, failure):
    you = visit(serve(one_turn_win, hint_bot="expert").url)
    you.page.route("**/api/review", FAILURES[failure], times=1)
    you.deal()
    win_at_once(you)
    you.button("Leave").click()
    assert costs(you) == [own_cost(you)]
    assert you.stored("games")["games"][0]["cost"] == own_cost(you)[1]


@pytest.mark.slow
def test_a_cost_comes_at_the_next_visit_if_the_tab_was_closed_first(serve, visit):
    you = visit(serve(one_turn_win, hint_bot="expert").url)
    you.page.route("**/api/review", FAILURES["no network"])
    you.deal()
    win_at_once(you)
    for button in ("Leave", "Statistics"):
        you.button(button).click()
    expect(you.dialog).to_contain_text("The coach has yet to look at 1 game.")
    url = you.page.url
    you.page.close()
    later = another_tab(you, url)
    assert costs(later) == [own_cost(you)]
    expect(later.dialog).to_contain_text("Chance given up")
    expect(later.dialog).not_to_contain_text("yet to look")


def test_the_stored_sample_is_reviewed_past_a_game_that_is_refused(serve, visit):
    """`unreviewed_v1.json` must open for ever: never edit it."""
    sample = json.loads(UNREVIEWED)
    [game] = sample["games"]
    damaged = game | {"id": "damaged", "record": game["record"][:60]}
    stored = json.dumps(sample | {"games": [game, damaged]})
    you = visit(serve(hint_bot="expert").url, script=holding("unreviewed", stored))
    review = rummy_agents.review(Record.from_text(game["record"]))
    assert costs(you) == [(game["id"], review.total_cost)]
    assert you.stored("unreviewed")["games"] == [damaged]


@pytest.mark.slow
def test_what_a_full_storage_refuses_is_saved_with_the_next_change(serve, visit):
    you = visit(serve().url)
    you.page.evaluate("""() => {
        const { setItem } = Storage.prototype;
        Storage.prototype.setItem = () => {
            Storage.prototype.setItem = setItem;
            throw new DOMException("full", "QuotaExceededError");
        };
    }""")
    you.page.get_by_placeholder("Your name").fill("Ana")
    assert you.page.evaluate("localStorage['rummy.preferences']") is None
    you.page.get_by_label("Hints").select_option("Coach")
    assert you.stored("preferences") == {"format": 1, "name": "Ana", "coach": True}
