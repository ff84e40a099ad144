"""Rooms that outlast the server."""

import json
import os
import shutil
import stat
import sys
import time
from pathlib import Path

import pytest

from rummy_app.table.web.room_folder import KEPT_SECONDS
from rummy_env import Record, Rules
from tests.table.client import Client, call, go_out, pair
from tests.table.deals import may_knock, one_turn_win, two_turn_win
from tests.table.serving import stop

FIRST_FORMAT = Path(__file__).with_name("room_v1.json")


@pytest.fixture
def start(serve, tmp_path):
    """Starts a server on the same folder, once the last has stopped."""
    servers = []

    def start_again(*args, **options):
        if servers:
            stop(servers[-1])
        servers.append(serve(*args, folder=tmp_path / "tables", **options))
        return servers[-1]

    return start_again


def file_of(tmp_path, client):
    return tmp_path / "tables" / f"{client.ticket['code']}.json"


def texts(client):
    return [notice["text"] for notice in client.state["notices"]]


def assert_unchanged(back, before):
    """All but who is connected, and the news of the restart."""
    assert back.game == before.game
    for field in ("version", "rules", "summary", "settings", "is_host", "retry", "devices"):
        assert back.state[field] == before.state[field]
    for field in ("name", "bot", "yours", "ready", "open"):
        now, then = ([seat[field] for seat in each.state["seats"]] for each in (back, before))
        assert now == then
    assert back.state["notices"][:-1] == before.state["notices"]
    assert texts(back)[-1] == "The server was restarted, and this table was kept."


def test_a_turn_goes_on_after_a_restart_with_its_undo_and_its_stock(start):
    host, friend = pair(
        start(two_turn_win), name="Ann", hints=False, house_rules={"ace_points": 15}
    )
    host.play("draw discard", "meld 4H 5H 6H")
    friend.until(lambda: friend.state["version"] == host.state["version"])
    server = start()
    ann, bea = Client(server, host.ticket), Client(server, friend.ticket)
    assert_unchanged(ann, host)
    assert_unchanged(bea, friend)
    ann.do("undo")
    ann.play("draw stock")
    assert "7S" in ann.view["hand"]


def test_a_match_waits_between_rounds_for_those_who_were_not_ready(start):
    host, friend = pair(start(one_turn_win), rules="match", countdown=0)
    go_out(host)
    host.send("ready")
    host.until(lambda: host.state["seats"][0]["ready"])
    server = start()
    assert_unchanged(Client(server, host.ticket), host)
    bea = Client(server, friend.ticket)
    bea.do("ready")
    assert (bea.view["round"], bea.game["sheet"]) == (2, [[58, 0]])
    assert_unchanged(Client(start(), friend.ticket), bea)


def test_a_lobby_and_a_finished_game_of_gin_are_kept(start):
    host = Client.host(start(may_knock, rules=Rules.load("gin").replace(target_score=1)), "friend")
    ann = Client(start(may_knock), host.ticket)
    assert_unchanged(ann, host)
    ann.do("deal")
    ann.play("draw discard", "knock 5H")
    assert ann.game["record"]
    assert_unchanged(Client(start(), host.ticket), ann)


def test_a_retry_is_still_dealt_its_own_position(start):
    server, game = start(), two_turn_win()
    for move in ("draw discard", "meld 4H 5H 6H"):
        game.step(move)
    retry = Client(
        server, call(server, "/api/retry", {"record": Record(game).to_text(), "step": 1})[1]
    )
    first = retry.view
    retry.play("meld 9C 9D 9S")
    back = Client(start(), retry.ticket)
    assert_unchanged(back, retry)
    back.do("deal")
    assert back.view == first


def test_a_shared_device_is_covered_again(start):
    device = Client.host(start(two_turn_win), "person")
    device.do("uncover")
    back = Client(start(), device.ticket)
    assert (back.game["handover"], back.view["hand"]) == (True, [])


def test_a_bot_that_was_to_move_does_so_even_if_it_is_no_longer_on_offer(start):
    bot = "tests.table.bots:Stuck"
    client = Client.host(start(two_turn_win, bots=[bot]), bot)
    client.play("draw stock", "discard 2S")
    back = Client(start(), client.ticket)
    back.until(lambda: back.game["can_move"])
    assert texts(back)[-1] == f"{bot} is no longer on offer, so Guide takes its seat."


def test_a_move_is_on_the_disk_before_it_is_shown(start, tmp_path):
    client = Client.host(start(two_turn_win), "guide", name="Ann")
    client.play("draw stock")
    file = file_of(tmp_path, client)
    assert json.loads(file.read_text())["game"]["moves"] == [[0, "Ann", False]]
    assert client.state["saved"]
    assert sys.platform == "win32" or stat.S_IMODE(file.stat().st_mode) == 0o600


def test_a_table_that_closes_leaves_nothing(start, tmp_path):
    server = start()
    left, idle = Client.host(server, "guide"), Client.host(server, "guide")
    left.send("leave")
    left.next("closed")
    server.rooms[idle.ticket["code"]].last_used -= 1e6
    kept = Client.host(server, "guide")
    stop(server)
    assert list((tmp_path / "tables").iterdir()) == [file_of(tmp_path, kept)]


def with_game(saved, **changes):
    return saved | {"game": saved["game"] | changes}


def test_a_file_that_cannot_be_read_stops_nothing_and_is_left_as_it_is(start, tmp_path, caplog):
    saved = json.loads(FIRST_FORMAT.read_text())
    faults = [
        (saved | {"format": 2, "new": 1}, "a later version"),
        (b"", "damaged"),
        (b"\xff[", "damaged"),
        (FIRST_FORMAT.read_bytes()[:-40], "damaged"),
        ([], "damaged"),
        (saved | {"format": "1"}, "damaged"),
        (saved | {"seats": saved["seats"][:1]}, "damaged"),
        (saved | {"guests": []}, "damaged"),
        (saved | {"rules": {"hand_size": 99}}, "damaged"),
        (saved | {"settings": {"pace": "warp"}}, "damaged"),
        (with_game(saved, start="players: A"), "damaged"),
        (with_game(saved, moves=[[0, "Ann", False]] * 2), "damaged"),
        (with_game(saved, moves=[[9999, "Ann", False]]), "damaged"),
        (with_game(saved, players=[]), "damaged"),
    ]
    (tmp_path / "tables").mkdir()
    written = {}
    for letter, (content, _) in zip("ABCDEFGHJKMNPQ", faults, strict=True):
        file = tmp_path / "tables" / f"{letter * 6}.json"
        written[file] = content if isinstance(content, bytes) else json.dumps(content).encode()
        file.write_bytes(written[file])
    for file in list(written)[:6]:
        os.utime(file, (0, 0))  # not even when it is very old
    server = start()
    for file, (_, reason) in zip(written, faults, strict=True):
        ticket = {"code": file.stem, "token": saved["guests"][0]["token"]}
        (closed,) = Client(server, ticket).messages
        assert (reason in closed["reason"], closed["seat_kept"]) == (True, True), file
        assert f"{file} was left as it is" in caplog.text
    Client.host(server, "guide").play("draw stock")
    stop(server)
    assert {file: file.read_bytes() for file in written} == written


def test_a_game_goes_on_when_it_cannot_be_saved(start, tmp_path, caplog):
    (tmp_path / "tables").write_text("a file")
    client = Client.host(start(), "guide")
    client.play("draw stock")
    assert (client.state["saved"], caplog.text.count("Tables cannot be saved")) == (False, 1)


def test_two_servers_never_hold_one_room(start, serve, tmp_path):
    first = start()
    client = Client.host(first, "guide")
    second = serve(folder=tmp_path / "tables")
    assert "open at another address" in Client(second, client.ticket).messages[0]["reason"]
    stop(first)
    assert Client(second, client.ticket).view == client.view


def test_a_room_that_nobody_returns_to_is_removed_in_the_end(start, tmp_path):
    server = start()
    old, recent = Client.host(server, "guide"), Client.host(server, "guide")
    stop(server)
    for client, share in ((old, 1.1), (recent, 0.9)):
        os.utime(file_of(tmp_path, client), (0, time.time() - share * KEPT_SECONDS))
    start()
    assert [file_of(tmp_path, client).exists() for client in (old, recent)] == [False, True]


def test_a_room_in_the_first_format_opens_whole(start, tmp_path):
    """Never remake its file. Ann won a round and left, and then Bea took the upcard."""
    (tmp_path / "tables").mkdir()
    shutil.copy(FIRST_FORMAT, tmp_path / "tables" / "ABCDEF.json")
    tokens = [guest["token"] for guest in json.loads(FIRST_FORMAT.read_text())["guests"]]
    server = start()
    bea = Client(server, {"code": "ABCDEF", "token": tokens[0]})
    assert [seat["name"] for seat in bea.state["seats"]] == ["Guide", "Bea"]
    assert (bea.game["sheet"], bea.game["holders"]) == ([[58, 0]], [["Ann"], ["Bea"]])
    assert (bea.view["round"], bea.game["can_undo"], bea.state["settings"]["hints"]) == (
        2,
        True,
        False,
    )
    assert " ".join(bea.view["hand"]) == "6C 7C QC 4D 7D 8D 2H 8H 9H 3S 5S"
    assert texts(bea)[:2] == [
        "Ann left the table, so the seat goes to Guide.",
        "Bea is now the host.",
    ]
    ann = Client(server, call(server, "/api/join", {"code": "ABCDEF", "token": tokens[1]})[1])
    assert (ann.state["seats"][0]["name"], ann.view["scores"]) == ("Ann", [58, 0])


def test_a_table_opens_from_a_folder_that_cannot_be_written(start, tmp_path, caplog):
    client = Client.host(server := start(), "guide")
    stop(server)
    (tmp_path / "tables" / f".{client.ticket['code']}.lock").mkdir()  # root ignores permissions
    back = Client(start(), client.ticket)
    assert (back.view, back.state["saved"]) == (client.view, False)
    assert "Tables cannot be saved" in caplog.text


def test_a_file_that_will_not_open_is_not_called_damaged(start, tmp_path):
    (tmp_path / "tables" / "AAAAAA.json").mkdir(parents=True)
    (closed,) = Client(start(), {"code": "AAAAAA", "token": "any"}).messages
    assert ("saved game cannot be read: " in closed["reason"], closed["seat_kept"]) == (True, True)
