"""One person has one seat, and gets it back. What each played stays theirs."""

import pytest

from rummy_app.table.web.messages import PACES
from rummy_env import Record
from tests.table.client import Client, call, cards_named, drop, go_out, pair
from tests.table.deals import one_turn_win, two_turn_win


def join(server, client, **fields):
    return call(server, "/api/join", {"code": client.ticket["code"], **fields})


def back(server, client, **fields):
    status, ticket = join(server, client, **fields)
    assert status == 201, ticket
    return Client(server, ticket)


def own_seats(client):
    return [number for number, seat in enumerate(client.state["seats"]) if seat["yours"]]


def leave(client):
    client.send("leave")
    client.next("closed")


def go(client, other, how):
    seat = own_seats(client)[0]
    other.until(lambda: not other.state["seats"][seat]["bot"])
    other.until(lambda: not other.state["seats"][seat]["away"])
    leave(client) if how == "leaves" else drop(client, other, seat)


@pytest.mark.parametrize("proof", ["token", "name"])
@pytest.mark.parametrize("how", ["leaves", "drops"])
def test_in_the_lobby_everyone_comes_back_to_their_own_seat(serve, how, proof):
    server = serve()
    ann = Client.host(server, "friend", "friend", "friend", name="Ann")
    bea, cal = Client.friend(server, ann, "Bea"), Client.friend(server, ann, "Cal")
    for client in (cal, ann):
        go(client, bea, how)
    for client, name, seat in ((cal, "cal", 2), (ann, "ANN", 0)):
        fields = {"token": client.ticket["token"]} if proof == "token" else {"name": name}
        again = back(server, client, **fields)
        assert own_seats(again) == [seat]
    seats = [(seat["name"], seat["away"], seat["open"]) for seat in again.state["seats"]]
    assert seats[:3] == [(name, False, False) for name in ("Ann", "Bea", "Cal")]
    assert (seats[3][2], again.state["is_host"]) == (True, how == "drops")


def test_joining_twice_takes_one_seat_but_a_namesake_takes_another(serve):
    server = serve()
    host = Client.host(server, "friend", "friend")
    bea = Client.friend(server, host)
    assert join(server, bea, name="Bea", token=bea.ticket["token"]) == (201, bea.ticket)
    assert own_seats(Client.friend(server, host, "Bea")) == [2]


def test_a_newcomer_leaves_alone_a_seat_that_someone_may_come_back_to(serve):
    server = serve()
    host = Client.host(server, "friend", "friend", "friend")
    left, away = Client.friend(server, host, "Bea"), Client.friend(server, host, "")
    go(away, host, "drops")
    leave(left)
    assert [own_seats(Client.friend(server, host, name)) for name in ("", "Dan")] == [[3], [1]]


def test_a_host_who_left_a_match_gets_the_seat_back_with_its_score(serve):
    server = serve(one_turn_win)
    ann, bea = pair(server, name="Ann", rules="match", countdown=0)
    go_out(ann)
    leave(ann)
    bea.until(lambda: bea.state["is_host"])
    bea.do("ready")
    ann = back(server, ann, token=ann.ticket["token"])
    assert (own_seats(ann), ann.view["scores"], len(ann.view["hand"])) == ([0], [58, 0], 10)
    assert ann.game["players"][0] == {"name": "Ann", "bot": False}
    assert bea.next("notice")["text"] == "Ann came back."


def test_someone_who_comes_back_on_their_turn_plays_it(serve, monkeypatch):
    monkeypatch.setitem(PACES, "slow", 3600.0)
    server = serve(two_turn_win)
    ann, _ = pair(server, pace="slow")
    leave(ann)
    back(server, ann, token=ann.ticket["token"]).play("draw stock")


def test_a_shared_device_gets_all_its_seats_back(serve):
    server = serve()
    device, _ = pair(server, "person", pace="slow")
    leave(device)
    assert own_seats(back(server, device, token=device.ticket["token"])) == [0, 2]


@pytest.mark.parametrize("how", ["leaves", "drops", "is removed"])
def test_during_a_game_a_name_alone_needs_the_hosts_word(serve, how):
    server = serve(two_turn_win)
    ann, bea = pair(server, name="Ann")
    assert ann.refusal("admit", seat=1) == "nobody is asking for that seat"
    if how == "is removed":
        ann.send("replace", seat=1)
        bea.next("closed")
    else:
        go(bea, ann, how)
    fields = {"token": bea.ticket["token"]} if how == "is removed" else {"name": "Bea"}
    for _ in range(2):
        status, answer = join(server, bea, **fields)
        assert (status, "Ann has been asked" in answer["reason"]) == (409, True)
    ann.until(lambda: ann.state["seats"][1]["claimed_by"] == "Bea")
    ann.send("admit", seat=1)
    ann.until(lambda: ann.state["seats"][1]["claimed_by"] is None)
    assert [notice["kind"] for notice in ann.state["notices"]].count("asked") == 1
    assert back(server, bea, **fields).view == bea.view


@pytest.mark.parametrize("how", ["turned down", "unanswered", "agreed"])
def test_a_claim_ends_with_a_no_or_with_its_game(serve, how):
    server = serve(two_turn_win)
    ann, bea = pair(server, name="Ann")
    go(bea, ann, "drops")
    join(server, bea, name="Bea")
    ann.until(lambda: ann.state["seats"][1]["claimed_by"] == "Bea")
    if how != "unanswered":
        ann.send("admit", seat=1, agreed=how == "agreed")
        ann.next("state")
    if how != "turned down":
        ann.do("deal")
    assert ann.state["seats"][1]["claimed_by"] is None
    assert join(server, bea, name="Bea")[0] == 409


def test_a_shared_device_that_comes_back_is_covered(serve):
    server = serve(two_turn_win)
    device, friend = pair(server, "person")
    device.do("uncover")
    friend.until(lambda: friend.state["version"] == device.state["version"])
    drop(device, friend, seat=0)
    again = Client(server, device.ticket)
    assert (again.game["handover"], cards_named(again.messages)) == (
        True,
        set(friend.view["discard_pile"]),
    )


def test_only_the_host_lets_someone_back_in(serve):
    server = serve()
    ann = Client.host(server, "friend", "friend")
    bea, cal = Client.friend(server, ann, "Bea"), Client.friend(server, ann, "Cal")
    ann.do("deal")
    leave(cal)
    assert join(server, cal, name="Cal")[0] == 409
    assert bea.refusal("admit", seat=2) == "only the host can let someone back in"
    assert bea.state["seats"][2]["claimed_by"] is None


def test_results_and_records_say_who_played_what(serve):
    server = serve(two_turn_win)
    ann, bea = pair(server, name="Ann")
    ann.play("draw discard", "meld 4H 5H 6H 7H", "meld 9C 9D 9H 9S", "discard 2S")
    leave(ann)
    bea.until(lambda: bea.state["is_host"])
    assert bea.game["holders"] == [["Ann"], ["Bea"]]
    bea.play("draw stock", "discard KD")
    bea.until(lambda: bea.game["over"])
    assert bea.game["holders"] == [["Ann", "Guide"], ["Bea"]]
    assert bea.game["result"]["shares"][0] == [
        {"name": name, "stand_in": False, "turns": 1} for name in ("Ann", "Guide")
    ]
    record = Record.from_text(bea.game["record"])
    assert record.names == ("Ann", "Bea")
    assert (set(record.played_by[:6]), set(record.played_by[6:])) == ({None}, {"Guide"})


@pytest.mark.parametrize("absent", ["friend", "tests.table.bots:Broken"])
def test_a_stand_ins_moves_are_not_the_players(serve, absent):
    server = serve(two_turn_win, bots=["tests.table.bots:Broken"])
    host, friend = pair(server) if absent == "friend" else (Client.host(server, absent), None)
    host.play("draw discard", "meld 4H 5H 6H 7H", "meld 9C 9D 9H 9S", "discard 2S")
    if friend:
        drop(friend, host)
        host.do("stand_in")
    host.until(lambda: host.game["can_move"])
    host.play("draw stock", "meld QD QH QS")
    (share,) = host.game["result"]["shares"][1]
    assert (share["stand_in"], share["turns"]) == (True, 1)
    assert Record.from_text(host.game["record"]).played_by[4:6] == ("The guide bot",) * 2
