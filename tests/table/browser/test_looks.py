"""That everything fits the screen and has a name."""

import re

import pytest
from playwright.sync_api import expect

from rummy_app.table.web import setup
from tests.table.browsing import DESKTOP, PHONE
from tests.table.deals import ace_fits_both_ends, crowded, eleven_cards, fourth_round, two_turn_win

SIZES = [PHONE["viewport"], {"width": 640, "height": 360}, DESKTOP["viewport"]]


def nameless_controls(you):
    outline = you.page.locator("body").aria_snapshot()
    return re.findall(r"- '?(?:button|textbox|combobox|radio|switch)\b(?! \").*", outline)


@pytest.mark.slow
def test_full_hands_and_crowded_tables_fit_without_scrolling(serve, visit):
    deals = iter([eleven_cards, ace_fits_both_ends, crowded])
    you = visit(serve(lambda *table: next(deals)(*table)).url)
    you.page.get_by_placeholder("Your name").fill("W" * 20)
    for card, others in [("7H", ["guide"]), ("AH", ["guide"]), ("7H", ["counter"] * 3)]:
        if you.page.locator("#table").is_visible():
            you.button("Menu").click()
            you.button("Leave").click()
            you.button("Leave").click()
        you.deal("Match", others, countdown=300)
        you.card(card).click()
        for size in SIZES:
            you.page.set_viewport_size(size)
            assert you.misfits() == [], size
        assert nameless_controls(you) == []


def test_the_deal_screen_and_a_result_for_four_fit_a_phone(serve, visit):
    you = visit(serve(crowded).url, PHONE)
    you.page.get_by_role("radio", name="4 players").check()
    assert you.misfits() == []
    assert nameless_controls(you) == []
    you.deal("Match", ["guide"] * 3)
    you.press("a")
    you.expect_hand_size(1)
    you.card("2H").tap()
    you.button("Discard").tap()
    expect(you.dialog).to_contain_text("You went out")
    assert you.misfits() == []


@pytest.mark.slow
@pytest.mark.parametrize("players", [2, 4])
def test_a_long_match_ends_on_a_phone_with_its_last_round_whole(serve, visit, monkeypatch, players):
    monkeypatch.setattr(setup, "MATCH_COUNTDOWN", 1)  # the last move may be yours
    you = visit(serve(fourth_round).url, PHONE)
    you.deal("Match", ["guide"] * (players - 1), countdown=None)
    expect(you.dialog).to_contain_text("Nobody won within the limit of 4 rounds.")
    assert you.misfits() == []
    game = you.messages[-1]["game"]
    last = you.dialog.locator(".sheet tbody tr").last
    expect(last.locator("> *")).to_have_text([str(cell) for cell in (4, *game["sheet"][-1])])
    own_points = you.dialog.locator(".sheet tbody td:nth-child(2)").all_text_contents()
    assert sum(map(int, own_points)) == game["view"]["scores"][0]


@pytest.mark.slow
def test_a_time_out_is_told_clear_of_the_cover(serve, visit, monkeypatch):
    monkeypatch.setattr(setup, "MATCH_COUNTDOWN", 1)
    # The toast's own timer is stopped, so that a slow machine still sees it.
    lasting = "setTimeout = ((set) => (run, ms) => ms === 4000 || set(run, ms))(setTimeout)"
    device = visit(serve(two_turn_win).url, PHONE, script=lasting)
    device.deal("Match", ["person"], countdown=None)
    device.uncover()
    expect(device.page.get_by_role("heading", name="Pass the device to Player 2")).to_be_visible()
    expect(device.toast).to_contain_text("ran out of time")
    for size in SIZES:
        device.page.set_viewport_size(size)
        toast, heading = (
            device.page.locator(part).bounding_box() for part in ("#toast", "#handover h2")
        )
        assert toast["y"] + toast["height"] < heading["y"], size


def test_help_for_touch_is_in_view_under_controls(serve, visit):
    you = visit(serve().url, PHONE)
    you.button("How to play").tap()
    you.dialog.get_by_role("radio", name="Controls").tap()
    expect(you.dialog.get_by_text("Double-tap a card")).to_be_in_viewport(ratio=1)
