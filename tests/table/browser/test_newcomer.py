"""The offer of a guided round, and a player's words on every screen."""

import re

import pytest
from playwright.sync_api import expect

from rummy_app.table.lineup import Lineup
from rummy_app.table.web.setup import Menu
from rummy_env import Rules
from rummy_env.engine.rule_fields import RULE_SPECS
from tests.table.browsing import PHONE
from tests.table.deals import one_turn_win

# Everything that is shown or spoken, with the choices of each list.
WORDS = """() => [
    document.body.innerText,
    ...[...document.querySelectorAll("option, optgroup")].map((choice) => choice.label),
    ...[...document.querySelectorAll("[title], [aria-label], [placeholder]")].map(
        (part) => [part.title, part.ariaLabel, part.placeholder].join(" ")),
].join(" ")"""
NOT_A_PLAYERS = re.compile(
    r"\w+_\w+|\b(?-i:[A2-9TJQK][CDHS])\b|\[object|\b(?:undefined|null|NaN|true|false|preset|seed"
    r"|token|JSON|restock|multiplier|layoff|rediscard|max|rule bots?|policy|network|index)\b",
    re.IGNORECASE,
)


def test_a_guided_round_is_offered_once_and_is_always_in_the_menu(serve, visit):
    you = visit(serve().url, PHONE)
    offer = you.page.get_by_role("complementary", name="For new players")
    expect(offer).to_be_visible()
    you.button("No, thanks").tap()
    expect(offer).to_be_hidden()
    you.page.reload()
    you.page.get_by_role("radio", name="4 players").check()
    assert you.misfits() == []
    for button in ("How to play", "Learn by playing"):
        you.button(button).tap()
    expect(you.dialog.get_by_role("heading")).to_have_text("Learn by playing")
    expect(you.page.locator(".guided-offer")).to_have_count(0)
    you.press("Escape")

    you.deal()
    for button in ("Menu", "Learn by playing"):
        you.button(button).tap()
    you.dialog.get_by_role("button", name="Gin").tap()
    expect(you.page.locator("#about")).to_have_text("Guided round")


@pytest.mark.slow
def test_someone_who_has_played_is_not_offered_it(serve, visit):
    you = visit(serve().url)
    you.deal()
    for button in ("Menu", "Leave", "Leave"):
        you.button(button).click()
    expect(you.button("Deal")).to_be_visible()
    expect(you.button("No, thanks")).to_have_count(0)


def test_no_house_rule_is_explained_as_in_a_rule_file():
    for rule in Menu(Lineup(), Rules()).to_dict()["house_rules"]:
        assert rule["meaning"] != RULE_SPECS[rule["name"]].meaning
        labels = [option["label"] for option in rule["options"] if option["value"] not in (0, 1)]
        assert not NOT_A_PLAYERS.search(" ".join([rule["label"], rule["meaning"], *labels]))


@pytest.mark.slow
@pytest.mark.parametrize("rules", ["Basic", "Gin"])
def test_every_screen_is_in_a_players_words(serve, visit, rules):
    you = visit(serve(one_turn_win, hint_bot="expert").url, PHONE)
    found = set()

    def read(part):
        expect(part).to_be_visible()
        found.update(NOT_A_PLAYERS.findall(you.page.evaluate(WORDS)))

    def read_dialogs(*buttons):
        for name in buttons:
            you.button(name).tap()
            read(you.dialog)
            for tab in you.dialog.get_by_role("radio").all():
                tab.check()
                read(you.dialog)
            you.press("Escape")

    you.page.get_by_role("radio", name=rules).check()
    read_dialogs("House rules", "How to play", "Statistics", "Games")
    you.deal(rules)
    read_dialogs("Menu", "Scores and moves", "Pile 1")
    you.press("d")
    you.expect_hand_size(11)
    you.press("h")
    read(you.page.locator(".coach-note"))
    you.press("ArrowDown", "k" if rules == "Gin" else "a")
    read(you.dialog)
    you.button("Review").tap()
    for key in ("h", "ArrowRight", "End"):
        read(you.review.locator(".board"))
        you.press(key)
    read(you.review)
    assert found == set()
