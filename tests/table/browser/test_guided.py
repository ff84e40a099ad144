"""The guided rounds and the hints, as a newcomer meets them in Chromium."""

import re

import pytest
from playwright.sync_api import expect

from rummy_env import Game
from tests.table.browsing import DESKTOP, PHONE, holding
from tests.table.deals import DEAD_HAND, deal, two_turn_win
from tests.table.test_guided import TOPICS
from tests.table.test_hints import hint, own_positions

# Where a card shows, though its neighbour lies over the rest.
CORNER = {"x": 8, "y": 20}


def begin(you, title):
    you.button("Learn by playing").click()
    you.dialog.get_by_role("button", name=title).click()
    expect(topic(you)).to_have_text("Goal")


def topic(you):
    return you.page.locator("#coach .badge")


def lit(you):
    return set(you.cards_in("#hand [data-lit]"))


def do_as_told(you):
    """Going by nothing but the note's words and what is lit."""
    words = you.page.locator("#coach").inner_text()
    with you.changing_the_game():
        if "select" in words.lower():
            for card in lit(you):
                you.card(card).click(position=CORNER)
        if pressed := re.search(r"[Pp]ress (Lay off|\w+)", words):
            you.page.locator("#actions").get_by_role("button", name=pressed[1]).click()
        else:
            you.page.locator("#piles [data-hinted]").click()


def follow_to_the_end(you):
    """The topics on the way."""
    topics = []
    while True:
        expect(you.prompt).to_have_text(re.compile("^Next: |Results$"))
        if you.prompt.inner_text().endswith("Results"):
            return topics
        topics.append(topic(you).inner_text())
        assert you.misfits() == []
        do_as_told(you)


@pytest.mark.parametrize("name", TOPICS)
@pytest.mark.parametrize("screen", [PHONE, pytest.param(DESKTOP, marks=pytest.mark.slow)])
def test_a_newcomer_wins_by_doing_as_told_and_it_is_not_counted(serve, visit, name, screen):
    you = visit(serve().url, screen)
    begin(you, name)
    assert ", ".join([*follow_to_the_end(you), "Well played"]) == TOPICS[name]
    expect(you.dialog).to_contain_text("Well played")
    assert you.misfits() == []
    you.button("Done").click()
    expect(you.button("Deal")).to_be_visible()
    stored = you.page.evaluate("Object.keys(localStorage)")
    assert "rummy.guided" in stored
    assert {"rummy.statistics", "rummy.games", "rummy.costs"}.isdisjoint(stored)


@pytest.mark.slow
def test_a_learner_who_strays_and_reloads_is_taught_from_where_they_are(serve, visit):
    you = visit(serve().url, PHONE)
    begin(you, "Classic")
    with you.changing_the_game():
        you.press("d")
    expect(you.page.locator("#coach")).to_contain_text("makes no meld yet. Undo puts it back")
    assert you.misfits() == []
    with you.changing_the_game():
        you.button("Undo").click()
    do_as_told(you)
    you.page.reload()
    expect(topic(you)).to_have_text("Set")
    assert lit(you) == {"7C", "7D", "7H"}

    you.card("4S").click(position=CORNER)
    assert lit(you) == {"7C", "7D", "7H"}
    with you.changing_the_game():
        you.button("Discard").click()
    assert "Set" in follow_to_the_end(you)
    with you.changing_the_game():
        you.button("Try again").click()
    expect(topic(you)).to_have_text("Goal")
    you.expect_hand_size(10)


@pytest.mark.slow
def test_a_guided_round_from_the_menu_leaves_the_game_waiting(serve, visit):
    you = visit(serve(two_turn_win).url)
    you.deal()
    hand = you.hand()
    you.button("Menu").click()
    you.dialog.get_by_role("button", name="Learn by playing").click()
    you.dialog.get_by_role("button", name="Gin").click()
    expect(topic(you)).to_have_text("Goal")
    follow_to_the_end(you)
    you.button("Done").click()
    you.expect_to_draw()
    assert you.hand() == hand
    expect(you.page.locator("#coach")).to_be_empty()


@pytest.mark.slow
def test_a_round_that_cannot_be_opened_says_why_and_can_be_asked_for_again(serve, visit):
    you = visit(serve().url)
    full = {"reason": "all 2 tables are in use: try again later"}
    you.page.route("**/api/guided", lambda route: route.fulfill(status=503, json=full), times=1)
    you.button("Learn by playing").click()
    you.dialog.get_by_role("button", name="Classic").click()
    expect(you.dialog.get_by_role("alert")).to_contain_text("All 2 tables are in use")
    you.dialog.get_by_role("button", name="Classic").click()
    expect(topic(you)).to_have_text("Goal")


@pytest.mark.slow
@pytest.mark.parametrize("stored", ['{"format":1,"offered":true}', '{"format":2}'])
def test_a_stored_offer_is_not_made_again_or_overwritten(serve, visit, stored):
    """The first is the sample of format 1, which must open for ever: never edit it."""
    you = visit(serve().url, script=holding("guided", stored))
    expect(you.button("Deal")).to_be_visible()
    expect(you.button("Learn by playing")).to_have_count(0)
    you.deal()
    assert you.page.evaluate("localStorage['rummy.guided']") == stored


def three_melds_to_hold(*_):
    hands = ["4H 5H 6H 8C 9C TC 2S 3S 4S QH", DEAD_HAND]
    return deal(hands, "7D", "8S", ["draw stock"])


@pytest.mark.parametrize("screen", [PHONE, pytest.param(DESKTOP, marks=pytest.mark.slow)])
def test_a_hint_lights_its_aim_and_says_why_melds_are_held_back(serve, visit, screen):
    you = visit(serve(three_melds_to_hold, hint_bot="expert").url, screen)
    you.deal()
    you.button("Hint").click()
    note = you.page.locator("#coach")
    expect(note).to_contain_text(re.compile("Aim: go out with your next draw.*Hold back for now"))
    assert lit(you) == {"4H", "5H", "6H", "8C", "9C", "TC", "2S", "3S", "4S"}
    assert you.misfits() == []
    with you.changing_the_game():
        you.button("Discard").click()
    expect(note).to_be_empty()
    assert lit(you) == set()


@pytest.mark.slow
def test_a_hint_with_much_to_explain_leaves_the_melds_room_on_a_phone(serve, visit):
    game = Game("basic", 2, seed=51)
    for _ in own_positions(game, seed=51):
        if "last turn" in (said := hint(game)).reason:
            break
        game.step(said.move)
    assert len(said.aim + said.reason) > 280
    you = visit(serve(lambda *_: game.copy(), hint_bot="expert").url, PHONE)
    you.deal()
    you.button("Hint").click()
    expect(you.page.locator("#coach")).to_contain_text("last turn")
    assert you.cards_in("#melds")
    assert you.misfits() == []
