"""Back, Forward and a reload keep what was on the screen, and so does a file's error."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from rummy_env import Record
from tests.table.browsing import PHONE, holding
from tests.table.deals import one_turn_win, played_by_bots
from tests.table.errands import open_file, win_at_once

GAMES = Path(__file__).parent.with_name("games_v1.json").read_text("utf-8")


@pytest.fixture
def url(serve):
    return serve(one_turn_win, hint_bot="expert").url


def step_to(you, place):
    slider = you.review.get_by_role("slider")
    expect(slider).to_be_attached()
    you.press("Home", *["ArrowRight"] * place)
    expect(slider).to_have_value(str(place))
    you.page.wait_for_function("place => location.hash.endsWith(`/${place}`)", arg=place)


def expect_review_at(you, place):
    expect(you.review.locator(".board")).to_be_visible()
    expect(you.review.get_by_role("slider")).to_have_value(str(place))


def test_a_files_review_lasts_over_a_reload_and_back_and_forward(url, visit):
    you = visit(url)
    open_file(you, Record(played_by_bots({"max_turns": 6}), ["Ann", "Bo"]).to_text())
    expect(you.review.locator(".board")).to_be_visible()
    you.review.get_by_label("Whose moves").select_option("Bo")
    step_to(you, 3)
    you.page.reload()
    expect_review_at(you, 3)
    expect(you.review.get_by_label("Whose moves")).to_have_value("1")

    you.page.go_back()
    expect(you.review).to_be_hidden()
    expect(you.dialog).to_contain_text("Recent games")
    you.page.go_back()
    expect(you.dialog).to_be_hidden()
    expect(you.button("Deal")).to_be_visible()
    you.page.go_forward()
    you.page.go_forward()
    expect_review_at(you, 3)


@pytest.mark.slow
@pytest.mark.parametrize(("rules", "way_on"), [("Basic", "Play again"), ("Gin", "Next round")])
def test_back_from_a_review_is_the_result_and_the_seat_is_kept(serve, visit, rules, way_on):
    """Gin's match is not over, so only the server has its record."""
    you = visit(serve(one_turn_win, hint_bot="expert").url)
    you.deal(rules)
    you.press("d")
    you.expect_hand_size(11)
    you.press("k" if rules == "Gin" else "a")
    you.button("Review").click()
    step_to(you, 1)
    you.page.reload()
    expect(you.page.locator("#dialog")).to_contain_text(way_on)
    expect_review_at(you, 1)
    you.press("ArrowLeft")  # the result that has come up does not take the review's place
    expect_review_at(you, 0)
    you.page.go_back()
    you.button(way_on).click()
    you.expect_hand_size(10)


@pytest.mark.slow
def test_back_from_a_retry_is_the_review(url, visit):
    you = visit(url, script=holding("games", GAMES))
    you.button("Games").click()
    you.dialog.get_by_role("button", name="against Holder").click()
    step_to(you, 0)
    you.button("Retry").click()
    win_at_once(you)
    you.button("Done").click()
    you.page.go_back()
    expect_review_at(you, 0)


@pytest.mark.slow
def test_an_address_opens_in_a_new_tab_or_says_why_not(url, visit):
    you = visit(f"{url}#review/5f1c0a7e92d3b846/0/1", script=holding("games", GAMES))
    expect_review_at(you, 1)
    for address, words in [
        ("review/0000/0/1", "That game is not kept in this browser."),
        ("review", "That game is not kept in this browser."),
        ("review/5f1c0a7e92d3b846/x/y", "Winning chance"),
        ("statistics/gin", "Games played"),
        ("statistics/<b>", "Games played"),
        ("join", "Join a friend\N{RIGHT SINGLE QUOTATION MARK}s table"),
    ]:
        you.page.goto(f"{url}#{address}")
        expect(you.page.get_by_text(words)).to_be_visible()
    you.page.goto(f"{url}#constructor")
    expect(you.button("Deal")).to_be_visible()
    expect(you.page).to_have_url(url)


def test_a_files_error_stays_with_its_line(url, visit):
    lines = Record(played_by_bots({"max_turns": 6})).to_text().splitlines()
    faulty = next(number for number, line in enumerate(lines, 1) if "discard" in line)
    lines[faulty - 1] = lines[faulty - 1].replace("discard", "<i>throw</i>")
    you = visit(url, PHONE)
    open_file(you, "\r\n".join(lines), name="typed.rummy")
    error = you.review.get_by_role("alert")
    for _ in range(2):
        expect(error).to_contain_text(f"typed.rummy cannot be reviewedLine {faulty}")
        expect(error.locator("[aria-current=true]")).to_have_text(f"{faulty}{lines[faulty - 1]}")
        expect(error.get_by_role("button", name="Close")).to_be_in_viewport(ratio=1)
        you.page.reload()
    error.get_by_role("button", name="Close").tap()

    open_file(you, b"x" * 300_000, name="film.mp4")
    expect(you.dialog.get_by_role("alert")).to_contain_text("film.mp4: That file is too big")


@pytest.mark.slow
def test_a_review_that_could_not_be_fetched_can_be_tried_again(url, visit):
    you = visit(url, script=holding("games", GAMES))
    you.page.route("**/api/review", lambda route: route.abort(), times=1)
    you.button("Games").click()
    you.dialog.get_by_role("button", name="against Holder").click()
    expect(you.review.get_by_role("alert")).to_contain_text("cannot be reviewed just now")
    you.button("Try again").click()
    expect(you.review.locator(".board")).to_be_visible()
