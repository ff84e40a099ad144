"""Friends, the countdown, and bots that fail."""

import threading

import pytest

from rummy_app.table import thinking
from rummy_app.table.web.messages import PACES
from tests.table.bots import Stuck
from tests.table.client import Client, call, cards_named, drop, go_out, pair
from tests.table.deals import one_turn_win, two_turn_win
from tests.table.serving import PATIENCE_SECONDS


def test_bots_fill_the_seats_that_no_friend_took(serve):
    server = serve()
    host, _ = pair(server, "friend")
    assert [seat["name"] for seat in host.state["seats"]] == ["Player 1", "Bea", "Guide"]
    status, answer = call(server, "/api/join", {"code": host.ticket["code"].lower()})
    assert (status, "middle of a game" in answer["reason"]) == (409, True)
    assert call(server, "/api/join", {"code": "AAAAAA"})[0] == 404


def test_only_the_mover_moves_and_only_the_host_rules(serve):
    host, friend = pair(serve(two_turn_win))
    for kind, fields in [
        ("move", {"move": "draw stock"}),
        ("hint", {}),
        ("undo", {}),
        ("auto_meld", {}),
    ]:
        assert friend.refusal(kind, **fields) == "it is not your turn"
    assert "only the host" in friend.refusal("deal")
    assert "only the host" in friend.refusal("settings", hints=False)
    assert "cannot be paused" in host.refusal("pause", paused=True)
    host.send("settings", hints=False)
    assert host.refusal("hint") == "hints are off at this table"


def test_a_dropped_friend_returns_to_the_same_seat(serve):
    server = serve(two_turn_win)
    host, friend = pair(server)
    drop(friend, host)
    assert Client(server, friend.ticket).view == friend.view


def test_a_bot_plays_the_turn_only_of_a_friend_who_is_away(serve):
    host, friend = pair(serve(two_turn_win))
    host.play("draw stock", "discard 2S")
    assert "someone who is away" in host.refusal("stand_in")
    drop(friend, host)
    host.do("stand_in")
    host.until(lambda: host.game["can_move"])
    assert host.view["turn"] == 3


def test_when_the_host_leaves_a_bot_sits_down_and_the_friend_is_host(serve):
    host, friend = pair(serve(two_turn_win))
    host.send("leave")
    friend.until(lambda: friend.game["can_move"] or friend.game["over"])
    assert (friend.state["is_host"], friend.state["seats"][0]["bot"]) == (True, True)


def test_the_next_round_waits_for_everyone(serve):
    host, friend = pair(serve(one_turn_win), rules="match", countdown=0)
    go_out(host)
    host.send("ready")
    friend.until(lambda: friend.state["seats"][0]["ready"])
    assert (friend.view["round"], friend.game["sheet"]) == (1, [[58, 0]])
    friend.do("ready")
    assert (friend.view["round"], friend.view["last_round"]) == (2, None)


def test_the_next_round_starts_when_the_last_unready_guest_leaves(serve):
    host, friend = pair(serve(one_turn_win), rules="match", countdown=0)
    go_out(host)
    host.send("ready")
    host.until(lambda: host.state["seats"][0]["ready"])
    friend.send("leave")
    host.until(lambda: host.state["devices"] == 1)
    assert host.view["round"] == 2


def test_leaving_does_not_hurry_those_who_are_still_looking(serve):
    host, friend = pair(serve(one_turn_win), rules="match", countdown=0)
    go_out(host)
    friend.send("leave")
    host.until(lambda: host.state["devices"] == 1)
    assert (host.view["round"], host.view["phase"]) == (1, "over")


def test_a_friend_who_lost_their_ticket_joins_again_between_games(serve):
    server = serve(one_turn_win)
    host, friend = pair(server)
    drop(friend, host)
    join = {"code": host.ticket["code"]}
    assert "middle of a game" in call(server, "/api/join", join)[1]["reason"]
    go_out(host)
    again = Client.friend(server, host)
    assert (again.state["seats"][1]["yours"], again.state["devices"], again.game) == (True, 2, None)
    assert Client(server, friend.ticket).messages[0]["reason"] == "you have no seat at this table"
    drop(host, again, seat=0)
    assert "no free seat" in call(server, "/api/join", join)[1]["reason"]


@pytest.mark.parametrize(("name", "seats"), [("Eve", [3, 2]), ("Bea", [3, 1])])
def test_joining_takes_a_free_seat_then_ones_own_then_the_longest_left(serve, name, seats):
    server = serve()
    host = Client.host(server, "friend", "friend", "friend")
    bea, cal = Client.friend(server, host, "Bea"), Client.friend(server, host, "Cal")
    host.until(lambda: host.state["devices"] == 3 and not host.state["seats"][2]["away"])
    drop(cal, host, seat=2)
    drop(bea, host, seat=1)
    newcomers = [Client.friend(server, host, each) for each in ("Dan", name)]
    assert [[s["yours"] for s in new.state["seats"]].index(True) for new in newcomers] == seats


def dealt_without_the_friend(server, **choices):
    host, friend = pair(server, **choices)
    drop(friend, host)
    host.do("deal")
    return host, friend


def test_a_deal_does_not_wait_for_someone_who_is_away_until_they_return(serve):
    server = serve(two_turn_win)
    host, friend = dealt_without_the_friend(server)
    host.play("draw stock", "discard 2S")
    assert host.game["standing_in"]
    host.until(lambda: host.game["can_move"])
    back = Client(server, friend.ticket)
    assert (back.view["seat"], back.view["turn"]) == (1, 3)
    host.play("draw stock")
    host.play(f"discard {host.view['hand'][0]}")
    assert not host.game["standing_in"]
    back.until(lambda: back.game["can_move"])


def test_a_friend_who_reloads_during_the_deal_keeps_their_turn(serve, monkeypatch):
    monkeypatch.setitem(PACES, "slow", 3600.0)
    server = serve(two_turn_win)
    host, friend = dealt_without_the_friend(server, pace="slow", countdown=600)
    host.play("draw stock", "discard 2S")
    back = Client(server, friend.ticket)
    assert (back.game["can_move"], back.game["countdown"]["running"]) == (True, True)
    back.play("draw stock")


def test_the_next_round_does_not_wait_for_someone_who_missed_the_deal(serve):
    host, _ = dealt_without_the_friend(serve(one_turn_win), rules="match", countdown=0)
    go_out(host)
    host.send("ready")
    assert host.next("state")["game"]["view"]["round"] == 2


def test_a_game_that_a_friend_missed_altogether_is_not_theirs(serve):
    server = serve(one_turn_win)
    host, friend = dealt_without_the_friend(server)
    go_out(host)
    back = Client(server, friend.ticket)
    assert (back.state["seats"][1]["yours"], back.game) == (True, None)


def test_a_latecomer_waits_for_the_next_deal(serve):
    server = serve(one_turn_win)
    host = Client.host(server, "friend")
    host.do("deal")
    go_out(host)
    friend = Client.friend(server, host)
    assert friend.game is None
    host.do("deal")
    friend.until(lambda: friend.game)
    assert len(friend.view["hand"]) == 10


def test_the_countdown_waits_for_a_handover_and_for_a_reader(serve):
    client = Client.host(serve(two_turn_win), "person", countdown=600)
    assert client.game["countdown"] == {"left": 600, "running": False}
    client.do("uncover")
    assert client.game["countdown"]["running"]
    client.send("pause", paused=True)
    assert not client.next("state")["game"]["countdown"]["running"]
    client.send("pause", paused=False)
    client.play("draw stock", "discard 2S")
    assert client.game["countdown"] == {"left": 600, "running": False}


def test_guide_finishes_a_turn_that_runs_out(serve):
    client = Client.host(serve(two_turn_win), "person")
    client.do("uncover")
    client.play("draw discard")
    client.send("settings", countdown=1)
    assert "ran out of time" in client.next("notice")["text"]
    client.until(lambda: client.game["handover"])
    assert sum(map(len, client.view["melds"])) == 8
    assert client.view["discard_pile"] in (["QH"], ["QS"])  # guide sheds its dearest card


@pytest.mark.parametrize("bot", ["tests.table.bots:Broken", "tests.table.bots:Stuck"])
def test_a_failing_bot_is_replaced_without_showing_its_words(serve, monkeypatch, bot):
    monkeypatch.setattr(thinking, "MAX_THINKING_SECONDS", 0.2)
    client = Client.host(serve(two_turn_win, bots=[bot]), bot)
    client.play("draw stock", "discard 2S")
    notice = client.next("notice")
    assert ("failed" in notice["text"], cards_named(notice)) == (True, set())
    client.until(lambda: client.game["can_move"])


def test_a_stuck_bot_holds_one_thread_however_often_it_is_dealt_in(serve, monkeypatch):
    monkeypatch.setattr(thinking, "MAX_THINKING_SECONDS", 0.2)
    monkeypatch.setattr(Stuck, "asked", threading.Semaphore(0))
    bot = "tests.table.bots:Stuck"
    client = Client.host(serve(two_turn_win, bots=[bot]), bot)
    client.play("draw stock", "discard 2S")
    assert Stuck.asked.acquire(timeout=PATIENCE_SECONDS)
    for _ in range(3):
        client.until(lambda: client.game["can_move"])
        client.do("deal")
        client.play("draw stock", "discard 2S")
    client.until(lambda: client.game["can_move"])
    assert not Stuck.asked.acquire(blocking=False)
