"""Friends, the countdown, and bots that fail."""

from urllib.parse import urlsplit

import pytest

from rummy_app.table.lineup import Lineup
from rummy_app.table.web import thinking
from rummy_app.table.web.rooms import Rooms
from rummy_app.table.web.server import TableServer
from rummy_app.table.web.setup import Menu
from rummy_env import Rules
from tests.table.client import Client, call, cards_named
from tests.table.deals import one_turn_win, two_turn_win


def pair(server, *bots, **choices):
    host = Client.host(server, "friend", *bots, **choices)
    friend = Client.friend(server, host)
    host.do("deal")
    friend.until(lambda: friend.game)
    return host, friend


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
    friend.close()
    host.until(lambda: host.state["seats"][1]["away"])
    assert Client(server, friend.ticket).view == friend.view


def test_a_bot_plays_the_turn_only_of_a_friend_who_is_away(serve):
    host, friend = pair(serve(two_turn_win))
    host.play("draw stock", "discard 2S")
    assert "someone who is away" in host.refusal("stand_in")
    friend.close()
    host.until(lambda: host.state["seats"][1]["away"])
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
    host.play("draw discard")
    host.do("auto_meld")
    host.send("ready")
    friend.until(lambda: friend.state["seats"][0]["ready"])
    assert (friend.view["round"], friend.game["sheet"]) == (1, [[58, 0]])
    friend.do("ready")
    assert (friend.view["round"], friend.view["last_round"]) == (2, None)


def test_a_latecomer_waits_for_the_next_deal(serve):
    server = serve(one_turn_win)
    host = Client.host(server, "friend")
    host.do("deal")
    host.play("draw discard")
    host.do("auto_meld")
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


def test_friends_get_an_address_only_when_the_host_is_opened():
    rooms = Rooms(Menu(Lineup(), Rules()))
    with TableServer(rooms) as closed, TableServer(rooms, "0.0.0.0") as opened:
        assert closed.invite_url is None
        assert opened.url.startswith("http://127.0.0.1:")
        assert urlsplit(opened.invite_url).hostname not in ("0.0.0.0", "127.0.0.1")
        assert urlsplit(opened.invite_url).port == urlsplit(opened.url).port
