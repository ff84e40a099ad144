"""People coming and going: their names, their seats, and what the others are told."""

import pytest

from rummy_app.table.lineup import told_apart
from tests.table.client import Client, call, drop, go_out, pair
from tests.table.deals import one_turn_win, two_turn_win


def names(entries):
    return [entry["name"] for entry in entries]


def notices(client):
    return [notice["text"] for notice in client.state["notices"]]


@pytest.mark.parametrize(
    ("wanted", "taken", "given"),
    [
        (["Ann", "Bo", "Ann"], [], ["Ann 1", "Bo", "Ann 2"]),
        (["Ann", "Ann", "Ann 1"], [], ["Ann 2", "Ann 3", "Ann 1"]),
        (["Ann 1", "Ann 1", "Ann", "Ann"], [], ["Ann 1 1", "Ann 1 2", "Ann 2", "Ann 3"]),
        (["Ann"], ["Ann"], ["Ann 2"]),
        (["Ann"], ["Ann 1", "Ann 2"], ["Ann 3"]),
    ],
)
def test_no_two_names_are_alike(wanted, taken, given):
    assert told_apart(wanted, taken) == given


def test_nobody_is_renamed_when_another_comes_or_goes(serve):
    host, friend = pair(serve(), "guide", name="Bea")
    assert names(host.state["seats"]) == ["Bea", "Bea 2", "Guide"]
    friend.send("leave")
    host.until(lambda: host.state["devices"] == 1)
    host.do("deal")
    assert names(host.state["seats"]) == names(host.game["players"]) == ["Bea", "Guide 2", "Guide"]


def test_nobody_is_called_you(serve):
    assert Client.host(serve(), "guide", name="You").state["seats"][0]["name"] == "You 2"


@pytest.mark.parametrize("rules", ["basic", "match"])
def test_a_finished_round_keeps_its_players(serve, rules):
    host, friend = pair(serve(one_turn_win), name="Ann", rules=rules, countdown=0)
    go_out(host)
    host.send("leave")
    friend.until(lambda: friend.state["is_host"])
    assert friend.game["players"][0] == {"name": "Ann", "bot": False}
    friend.do("deal" if rules == "basic" else "ready")
    assert friend.game["players"][0] == {"name": "Guide", "bot": True}


def test_a_move_stays_with_whoever_made_it(serve):
    host, friend = pair(serve(two_turn_win), name="Ann")
    host.play("draw discard", "meld 4H 5H 6H")
    host.do("undo")
    host.play("draw stock", "discard 2S")
    assert host.game["played_by"] == [None, None]
    host.send("leave")
    friend.until(lambda: friend.state["is_host"])
    assert friend.game["played_by"] == [{"name": "Ann", "stand_in": False}] * 2
    assert notices(friend) == [
        "Ann left the table, so the seat goes to Guide.",
        "Bea is now the host.",
    ]


def test_someone_who_was_away_reads_what_happened(serve):
    server = serve(two_turn_win)
    host, friend = pair(server, name="Ann")
    host.play("draw stock", "discard 2S")
    drop(friend, host)
    host.do("stand_in")
    host.until(lambda: host.game["can_move"])
    back = Client(server, friend.ticket)
    stand_in = {"name": "Bea", "stand_in": True}
    assert back.game["played_by"] == [None, None] + [stand_in] * len(back.view["history"][2:])
    assert back.state["notices"] == [
        {
            "number": 1,
            "kind": "stand_in",
            "text": "Bea is away, so the guide bot finishes the turn.",
            "own": False,
            "after": 2,
        }
    ]

    drop(back, host)
    host.play("draw stock", "meld 4H 5H 6H")
    host.do("deal")
    earlier, latest = Client(server, friend.ticket).state["notices"]
    score = back.view["scores"][1]
    assert latest["text"] == f"Ann abandoned the last game. The scores were Ann: 6, Bea: {score}."
    assert (earlier["after"], latest["own"], host.state["notices"][1]["own"]) == (None, False, True)


def test_a_newcomer_is_not_told_old_news(serve):
    server = serve(one_turn_win)
    host, friend = pair(server)
    go_out(host)
    friend.send("leave")
    friend.next("closed")
    assert notices(Client.friend(server, host, "Cal")) == ["Cal joined for the next game."]


def test_the_host_gives_a_stalled_seat_to_a_bot_for_good(serve):
    server = serve(two_turn_win)
    host, friend = pair(server, name="Ann")
    assert friend.refusal("replace", seat=0) == "only the host can give that seat to a bot"
    assert "another device" in host.refusal("replace", seat=0)
    assert "seat must be from 0 to 1" in host.refusal("replace", seat=-1)
    host.play("draw stock", "discard 2S")
    drop(friend, host)
    host.do("replace", seat=1)
    host.until(lambda: host.game["can_move"])
    assert notices(host) == ["Ann removed Bea, so the seat goes to Guide."]
    assert Client(server, friend.ticket).messages[0]["reason"] == "Ann gave your seat to a bot"


def test_a_friend_is_offered_only_what_will_be_allowed(serve):
    host, friend = pair(serve(two_turn_win))
    assert [seat["replaceable"] for seat in friend.state["seats"]] == [False, False]
    drop(host, friend, seat=0)
    offered = {request for request, may in friend.state["may"].items() if may}
    assert (offered, friend.state["seats"][0]["replaceable"]) == ({"stand_in"}, True)
    assert friend.refusal("deal") == "only the host can abandon a game"
    friend.send("replace", seat=0)
    friend.until(lambda: friend.state["is_host"])
    assert friend.state["may"]["deal"]


def test_a_code_may_be_spaced_out(serve):
    server = serve()
    code = Client.host(server, "friend").ticket["code"]
    assert call(server, "/api/join", {"code": " - ".join(code.lower())})[1]["code"] == code
