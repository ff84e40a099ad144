"""A site in Chromium, on a phone's screen, from a plain file server."""

import gzip

import pytest
from playwright.sync_api import expect
from typer.testing import CliRunner

from rummy_app.cli import app
from rummy_env import Record, Rules
from tests.site.playing import follow_a_hint, play_the_round

MOST_BYTES_TO_THE_FIRST_MOVE = 400_000


def test_the_first_move_needs_one_network_and_little_else(visit, host):
    you = visit(host)
    you.deal("Gin", ["expert"])  # whose network is the largest
    assert follow_a_hint(you.page.evaluate, you.press)
    assert host.missing == []
    files = host.sent
    assert [file.suffix for file in files].count(".bin") == 1
    size = sum(len(gzip.compress(file.read_bytes(), compresslevel=6)) for file in files)
    print(f"{size:,} bytes in {len(files)} files")
    assert size <= MOST_BYTES_TO_THE_FIRST_MOVE


@pytest.mark.parametrize(
    ("rules", "others"),
    [
        ("Basic", ["expert"]),
        pytest.param("Basic", ["expert", "holder", "expert"], marks=pytest.mark.slow),
        pytest.param("Gin", ["expert"], marks=pytest.mark.slow),
    ],
)
def test_a_game_is_counted_and_its_download_can_be_reviewed(visit, host, tmp_path, rules, others):
    you = visit(host)
    you.page.get_by_placeholder("Your name").fill("Ann")
    you.page.get_by_role("radio", name=rules).check()
    you.page.get_by_role("button", name="House rules").click()
    you.dialog.get_by_label("Hand size").select_option(label="4")
    you.button("Done").click()
    you.deal(rules, others)
    you.expect_hand_size(4)
    assert you.misfits() == []
    play_the_round(you.page.evaluate, you.press)
    while you.button("Next round").count():
        with you.changing_the_game():
            you.button("Next round").click()
        play_the_round(you.page.evaluate, you.press)
    expect(you.dialog.get_by_role("button", name="Review")).to_have_count(0)

    with you.page.expect_download() as download:
        you.button("Download").click()
    download.value.save_as(file := tmp_path / download.value.suggested_filename)
    record = Record.load(file)
    assert record.rules == Rules.load(rules.lower()).replace(hand_size=4)
    assert record.game_at().is_over
    review = CliRunner().invoke(app, ["review", str(file)])
    assert (review.exit_code, "Ann" in review.output) == (0, True), review.output

    statistics = you.page.evaluate(f"JSON.parse(localStorage['rummy{host.path}statistics'])")
    tally = statistics["tables"][f"custom/{len(others) + 1}"]
    assert (tally["played"], tally["won"]) == (1, record.game_at().winner == 0)
    assert host.missing == []


def test_nothing_is_offered_that_needs_a_server(visit, host):
    you = visit(host)
    you.page.goto(f"{host.url}?room=ABCDEF#join")
    expect(you.page.locator("#start").get_by_role("button")).to_have_text(
        ["House rules", "Deal", "Games", "Statistics", "How to play"]
    )
    seat = you.page.get_by_role("combobox", name="Seat 2").locator("optgroup")
    labels = seat.evaluate_all("groups => groups.map(group => group.label)")
    assert labels == ["By strength", "Simple players"]
    expect(you.page.get_by_label("Hints").locator("option")).to_have_text(["Off", "On"])
    you.button("Games").click()
    expect(you.dialog).to_contain_text("Each game that you finish is kept here.")
    expect(you.dialog).not_to_contain_text("Open a file")


@pytest.mark.slow
def test_a_network_that_does_not_come_is_named_and_can_be_tried_again(visit, host):
    you = visit(host)
    you.page.route("**/*.bin", lambda route: route.abort(), times=1)
    you.button("Deal").click()
    expect(you.page.get_by_text("Expert could not be fetched")).to_be_visible()
    you.deal(others=["expert"])
    you.expect_hand_size(10)


@pytest.mark.slow
def test_a_page_opened_from_the_disk_says_what_to_do(browser, site):
    with browser.new_page() as page:
        page.goto((site / "index.html").as_uri())
        expect(page.locator("body")).to_contain_text("This page needs a web server")
