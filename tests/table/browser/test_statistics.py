"""The statistics in local storage. `statistics_v1.json` must open for ever: never edit it."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.table.browsing import holding
from tests.table.client import Client
from tests.table.deals import one_turn_win

SAMPLE = Path(__file__).parent.with_name("statistics_v1.json").read_text(encoding="utf-8")
NONE = "\N{EN DASH}"


def win(you):
    you.expect_to_draw()
    you.press("d")
    you.expect_hand_size(11)
    you.press("a")
    expect(you.dialog).to_contain_text("You win!")


def test_the_stored_sample_opens_and_can_be_reset(serve, visit):
    you = visit(serve().url, script=holding("statistics", SAMPLE))
    you.button("Statistics").click()
    two_players, three_players = (you.dialog.locator(f"td:nth-child({n})") for n in (2, 3))
    expect(two_players).to_have_text(["12", "7", "3", "3", "96", "5", "66:40", NONE])
    you.dialog.get_by_role("radio", name="Match").check()
    expect(three_players).to_have_text(["2", "1", "0", "1", "131", "41", "12:34", NONE])
    for cancel in (you.button("Cancel").click, lambda: you.press("Escape")):
        you.button("Reset…").click()
        cancel()
        expect(you.dialog.get_by_role("heading")).to_have_text("Statistics")
    you.button("Reset…").click()
    you.button("Reset").click()
    expect(two_players.first).to_have_text("0")
    assert you.stored("statistics") == json.loads(SAMPLE) | {"tables": {}}


def test_a_win_counts_once_and_giving_up_ends_the_streak(serve, visit):
    you = visit(serve(one_turn_win).url, script=holding("statistics", SAMPLE))
    you.deal()
    win(you)
    you.page.reload()
    expect(you.dialog).to_contain_text("You win!")
    game, expected = you.messages[-1]["game"], json.loads(SAMPLE)
    tally = expected["tables"]["basic/2"]
    tally |= {"played": 13, "won": 8, "streak": 4, "best_streak": 4, "best_score": 107}
    tally |= {"fewest_moves": 1, "fastest_win": int(game["seconds"]) + 1}
    expected["counted"].append(game["id"])
    assert you.stored("statistics") == expected

    you.button("Play again").click()
    you.expect_to_draw()
    you.press("Space")
    you.expect_hand_size(11)
    you.press("n")
    expect(you.dialog).to_contain_text("It counts as a loss.")
    you.press("Enter")
    you.expect_hand_size(10)
    assert you.stored("statistics")["tables"]["basic/2"] == tally | {"played": 14, "streak": 0}


@pytest.mark.slow
@pytest.mark.parametrize("text", [SAMPLE, SAMPLE[:90]], ids=["sound", "damaged"])
def test_a_finished_game_does_not_come_back_after_a_reset(serve, visit, text):
    you = visit(serve(one_turn_win).url, script=holding("statistics", text))
    you.deal()
    win(you)
    for button in ("Close", "Menu", "Statistics", "Reset…", "Reset"):
        you.button(button).click()
    you.page.reload()
    you.button("Play again").click()
    you.expect_to_draw()
    assert you.stored("statistics")["tables"] == {}


@pytest.mark.slow
def test_a_deal_that_is_refused_is_no_loss(serve, visit):
    server = serve(one_turn_win)
    you = visit(server.url)
    you.deal()
    you.expect_to_draw()
    you.press("d")
    you.expect_hand_size(11)
    room = server.rooms[you.messages[-1]["code"]]
    own_id, room.game.id = room.game.id, "another"  # as if another deal had crossed with it
    you.press("n", "Enter")
    expect(you.toast).to_contain_text("The table has changed")
    room.game.id = own_id
    you.press("a")
    expect(you.dialog).to_contain_text("You win!")
    you.button("Play again").click()
    you.expect_to_draw()
    tally = you.stored("statistics")["tables"]["basic/2"]
    assert (tally["played"], tally["won"]) == (1, 1)


@pytest.mark.slow
def test_a_game_that_the_host_gives_up_is_no_loss_for_a_friend(serve, visit):
    server = serve(one_turn_win)
    host = Client.host(server, "friend")
    you = visit(f"{server.url}?room={host.ticket['code']}", script=holding("statistics", SAMPLE))
    you.button("Join").click()
    expect(you.page.locator("#lobby")).to_be_visible()
    host.do("deal")
    host.play("draw stock")
    host.play(f"discard {host.view['hand'][0]}")
    you.expect_to_draw()
    you.press("Space")
    you.expect_hand_size(11)
    host.until(lambda: host.view["hand_sizes"][1] == 11)
    host.do("deal")
    expect(you.dialog).to_contain_text("Player 1 abandoned the last game")
    assert you.stored("statistics") == json.loads(SAMPLE)


@pytest.mark.slow
@pytest.mark.parametrize("text", ['{"format": 2, "tables": {}}', SAMPLE[:90]], ids=["later", "cut"])
def test_unreadable_statistics_are_left_untouched(serve, visit, text):
    you = visit(serve(one_turn_win).url, script=holding("statistics", text))
    you.deal()
    win(you)
    you.button("Leave").click()
    you.button("Statistics").click()
    expect(you.dialog).to_contain_text("damaged, or come from a later version")
    assert you.page.evaluate("localStorage['rummy.statistics']") == text
