"""The review, retries, kept games and the coach, in Chromium."""

import json
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

import rummy_agents
from rummy_agents.coach.between_rounds import chances_after_rounds
from rummy_env import Record, Rules
from tests.table.browsing import DESKTOP, PHONE, centre, holding
from tests.table.client import Client, cards_named, go_out
from tests.table.deals import DEAD_HAND, one_turn_win, played_by_bots, two_turn_win
from tests.table.errands import open_file, win_at_once

STORED = Path(__file__).parents[1]
GAMES, COSTS = ((STORED / f"{name}_v1.json").read_text("utf-8") for name in ("games", "costs"))


@pytest.fixture
def coached(serve):
    return lambda *dealer: serve(*dealer, hint_bot="expert")


def test_a_game_is_coached_reviewed_retried_and_kept(coached, visit):
    you = visit(coached(two_turn_win).url)
    you.page.get_by_label("Hints").select_option("Coach")
    you.deal(others=["holder"])
    note = you.page.locator("#coach")
    you.press("h")
    expect(note).to_contain_text("a meld")
    you.press("d")
    you.expect_hand_size(11)
    you.card("9H").dblclick()
    expect(note).to_contain_text(re.compile(r"%.*Better: .*Discarding 9"))
    assert you.misfits() == []
    you.button("Dismiss").click()
    expect(note).to_be_empty()
    you.expect_to_draw()
    you.press("r")
    expect(you.toast).to_have_text("A review waits for the end of the round.")
    you.press("Space")
    you.expect_hand_size(11)
    you.press("a")
    you.expect_hand_size(1)
    you.page.locator("#hand button").dblclick()

    you.button("Review").click()
    expect(you.review.locator(".played")).to_contain_text("Player 1 discarded 9")
    record = you.messages[-1]["game"]["record"]
    review = rummy_agents.review(Record.from_text(record))
    assert you.cards_in("#review .slot[data-played]") == ["9H"]
    assert {*you.cards_in("#review [data-better]")} == cards_named(review.moves[1].best)
    assert you.cards_in(".rivals") == []
    you.press("h")
    assert set(you.cards_in(".rivals")) == set(DEAD_HAND.split())
    you.page.wait_for_function("() => JSON.parse(localStorage['rummy.games']).games[0].cost")
    before = [you.stored(name) for name in ("statistics", "games", "costs")]
    assert [game["cost"] for game in before[2]["games"]] == [review.total_cost]

    you.press("r")
    expect(you.page.locator("#about")).to_have_text("Retry · not counted")
    you.expect_hand_size(11)
    you.card("2S").dblclick()
    you.expect_to_draw()
    you.press("Space")
    you.expect_hand_size(11)
    you.press("a")
    you.button("Done").click()
    expect(you.button("Play again")).to_be_visible()
    assert [you.stored(name) for name in ("statistics", "games", "costs")] == before

    for button in ("Leave", "Games"):
        you.button(button).click()
    expect(you.dialog.locator("li")).to_contain_text("Wonagainst Holder")
    with you.page.expect_download() as download:
        you.button("Download").click()
    assert download.value.suggested_filename.endswith(".rummy")
    assert download.value.path().read_text("utf-8") == record


def test_a_file_is_stepped_through_by_key_and_by_touch(coached, visit):
    record = Record(played_by_bots({"preset": "match", "max_rounds": 2}), ["<b>Ann</b>", "Guide"])
    moves = rummy_agents.review(record).moves
    faults = [move for move in moves if move.grade not in ("best", "good")]
    faults.sort(key=lambda move: -move.cost)
    you = visit(coached().url, PHONE)
    open_file(you, record.to_text().replace("draw stock", "draw stock AS AS", 1))
    expect(you.review.get_by_role("alert")).to_contain_text("Line ")
    you.press("Escape", "Escape")
    open_file(you, record.to_text())

    def expect_hand_before(step):
        hand = record.game_at(step).hands[0]
        assert sorted(you.cards_in(".own")) == sorted(hand)

    expect(you.review.locator(".faults li")).to_have_count(len(faults))
    expect(you.review.locator(".played strong")).to_have_text("<b>Ann</b>")
    expect_hand_before(faults[0].step)
    you.press("ArrowDown")
    expect_hand_before(faults[1].step)
    you.review.locator(".faults button").nth(2).tap()
    expect_hand_before(faults[2].step)
    assert you.misfits() == []

    slider = you.review.get_by_role("slider")
    you.press("Home", "ArrowRight", "ArrowRight", "ArrowLeft")
    expect_hand_before(1)
    you.button("Next").tap()
    you.swipe(centre(you.review.locator(".board")), -100)
    expect(slider).to_have_value("3")
    slider.tap()
    last = int(slider.get_attribute("max"))
    assert abs(int(slider.input_value()) - last / 2) <= 1
    you.press("End")
    expect(you.button("Retry")).to_be_disabled()
    you.review.get_by_label("Whose moves").select_option("Guide")
    expect(you.review.get_by_role("slider")).to_be_attached()
    you.press("End")
    assert sorted(you.cards_in(".own")) == sorted(record.game_at().rounds[-1].hands[1])


@pytest.mark.slow
def test_a_review_says_who_made_a_move_and_blames_nobody_else_for_it(coached, visit):
    game = played_by_bots({"max_turns": 6})
    seats = [Record(game).game_at(step).to_move for step in range(len(game.actions))]
    record = Record(game, ["Ann", "Bo"], played_by=["Cy" if seat == 0 else None for seat in seats])
    assert {move.grade for move in rummy_agents.review(record, 0).moves} - {"best", "good"}
    you = visit(coached().url)
    open_file(you, record.to_text())
    expect(you.review.locator(".played strong")).to_have_text("Cy (for Ann)")
    expect(you.review.locator(".faults li")).to_have_count(0)


@pytest.mark.slow
def test_between_rounds_the_chance_is_that_of_the_new_scores(coached, visit):
    game = one_turn_win(Rules.load("match").replace(target_score=200))
    bot = rummy_agents.load("guide", seed=0)
    while not game.rounds:
        game.step(bot.act(game.observe(game.to_move)))
    [chance] = chances_after_rounds(game, 1)
    you = visit(coached().url)
    open_file(you, Record(game, ["Ann", "Bo"]).to_text())
    expect(you.review.locator(".board")).to_be_visible()
    you.press("End")
    expect(you.review.locator(".played")).to_contain_text("Ann went out")
    assert 0 < chance < 0.5
    expect(you.review.locator(".chances b")).to_have_text(f"{1 - chance:.0%}")


def test_a_friend_reviews_and_retries_a_round_and_sees_nothing_of_the_next(coached, visit):
    server = coached(one_turn_win)
    host = Client.host(server, "friend", rules="match", countdown=0)
    you = visit(f"{server.url}?room={host.ticket['code']}", PHONE)
    answers = []
    you.page.on("response", lambda answer: "/api/" in answer.url and answers.append(answer))
    you.join("Bea")
    host.do("deal")
    you.expect_hand_size(10)
    go_out(host)
    you.button("Review").tap()
    you.review.get_by_label("Whose moves").select_option("Player 1")
    expect(you.review.locator(".badge")).to_be_visible()
    expect(you.button("Download")).to_have_count(0)
    you.press("Home")
    you.button("Retry").tap()
    win_at_once(you)
    expect(you.button("Try again")).to_be_visible()
    you.page.reload()
    you.button("Done").tap()
    expect(you.button("Next round")).to_be_visible()
    you.button("Review").tap()
    expect(you.review.locator(".board")).to_be_visible()

    sent = [you.messages, answers[-1].json()["positions"]]
    assert cards_named(sent) == {"7H", *(card for hand in one_turn_win().hands for card in hand)}
    assert "seed" not in json.dumps([you.messages, answers[-1].json()])
    assert you.page.evaluate("localStorage['rummy.games']") is None
    host.send("next_round", version=server.rooms[host.ticket["code"]].version)
    expect(you.review).to_be_hidden()
    you.expect_to_draw()


def test_the_stored_samples_open_and_a_reset_keeps_the_games(coached, visit):
    """`games_v1.json` and `costs_v1.json` must open for ever: never edit them."""
    you = visit(coached().url, PHONE, script=f"{holding('games', GAMES)};{holding('costs', COSTS)}")
    you.button("Games").tap()
    you.dialog.get_by_role("button", name="against Holder").tap()
    expect(you.review.locator(".board")).to_be_visible()
    you.press("Home")
    expect(you.review.locator(".played")).to_contain_text("Ana took 7")
    you.press("Escape", "Escape")
    you.button("Statistics").tap()
    expect(you.dialog.locator("tr").last).to_contain_text("Chance given up20%")
    expect(you.dialog.locator(".trend circle")).to_have_count(3)
    assert you.misfits() == []
    for button in ("Reset…", "Reset"):
        you.button(button).tap()
    assert (you.stored("costs")["games"], you.stored("games")) == ([], json.loads(GAMES))


@pytest.mark.slow
def test_games_and_costs_from_a_later_version_are_left_untouched(coached, visit):
    later = '{"format": 2}'
    you = visit(
        coached(one_turn_win).url, script=f"{holding('games', later)};{holding('costs', later)}"
    )
    you.deal()
    with you.page.expect_response("**/api/review"):
        win_at_once(you)
    for button in ("Leave", "Games"):
        you.button(button).click()
    expect(you.dialog).to_contain_text("damaged, or come from a later version")
    assert you.stored("games") == you.stored("costs") == json.loads(later)


@pytest.mark.slow
def test_the_coach_follows_the_hosts_hints(coached, visit):
    server = coached(two_turn_win)
    host = Client.host(server, "friend", hints=False)
    you = visit(f"{server.url}?room={host.ticket['code']}")
    you.join("Bea")
    host.do("deal")
    you.button("Menu").click()
    switch = you.dialog.get_by_role("switch", name="Coach")
    expect(switch).to_be_disabled()
    host.send("settings", hints=True)
    switch.check()
    assert you.stored("preferences")["coach"] is True


@pytest.mark.slow
@pytest.mark.parametrize("players", [2, 4])
def test_a_review_fits_each_screen_from_deal_to_end(coached, visit, players):
    game = played_by_bots({"hand_size": 10, "max_turns": 24}, players)
    you = visit(coached().url)
    open_file(you, Record(game, [letter * 20 for letter in "WMBD"[:players]]).to_text())
    you.button("Hands").click()
    for size in PHONE["viewport"], {"width": 640, "height": 360}, DESKTOP["viewport"]:
        you.page.set_viewport_size(size)
        you.press("Home")
        for _ in game.actions[::5]:
            you.press(*["ArrowRight"] * 5)
            assert you.misfits() == [], size
