"""The routes and messages. These are public: add to them, and never take away."""

import pytest

from rummy_app.table.lineup import Lineup
from rummy_app.table.web import guests
from rummy_app.table.web.setup import Menu
from rummy_env import Rules
from tests.table.client import Client, call, pair
from tests.table.deals import crowded, one_turn_win, two_turn_win


def test_the_page_and_its_scripts_are_served(serve):
    server = serve()
    assert b"<title>Rummy</title>" in call(server, "/")[1]
    assert b"<title>Rummy</title>" in call(server, "/?room=ABCDEF")[1]
    assert call(server, "/js/main.js")[0] == 200


def test_the_menu(serve):
    status, menu = call(serve(), "/api/menu")
    assert status == 200
    assert set(menu) == {
        "rules",
        "house_rules",
        "bots",
        "usual",
        "paces",
        "max_name_length",
        "max_record_bytes",
        "invite_url",
        "guided_rounds",
        "offers",
    }
    assert {rules["name"]: rules["countdown"] for rules in menu["rules"]} == {
        "basic": 0,
        "match": 45,
        "printed": 45,
        "gin": 45,
    }
    names = "easy medium hard expert random guide counter holder scorer"
    assert [bot["name"] for bot in menu["bots"]] == names.split()
    assert menu["invite_url"] is None


def test_medium_is_the_usual_opponent_and_expert_gives_the_hints():
    lineup = Lineup()
    assert Menu(lineup, Rules()).to_dict()["usual"]["opponents"] == ["medium"] * 3
    assert (lineup.adviser.entry.spec, lineup.adviser.entry.deterministic) == ("expert", True)


def test_a_users_bot_is_offered_by_a_name_with_no_path():
    lineup = Lineup(["runs/secret/mine/bot.safetensors", "old/mine.safetensors", "a/guide"])
    menu = Menu(lineup, Rules()).to_dict()
    assert menu["usual"]["opponents"] == ["mine", "mine (2)", "guide (2)"]
    assert "secret" not in str(menu)


def test_custom_rules_are_offered_with_their_own_help():
    menu = Menu(Lineup(), Rules(out_bonus=77)).to_dict()
    assert menu["usual"]["rules"] == "custom"
    assert "bonus of 77" in str(menu["rules"][-1]["rulebook"])


def test_the_state_message(serve):
    client = Client.host(serve(crowded), "guide", "guide", "guide", name="Ana")
    assert set(client.ticket) == {"code", "token"}
    fields = "type version code rules settings is_host in_charge devices paused seats game"
    assert set(client.state) >= {*fields.split(), "may", "notices"}
    assert client.state["settings"] == {"countdown": 0, "hints": True, "pace": "normal"}
    assert [seat["name"] for seat in client.state["seats"]] == [
        "Ana",
        "Guide 1",
        "Guide 2",
        "Guide 3",
    ]
    assert set(client.state["seats"][0]) >= {"name", "bot", "open", "yours", "away", "ready"}
    fields = "id over view covered handover can_move can_undo plays standing_in countdown"
    assert set(client.game) >= {*fields.split(), "sheet", "turns", "seconds", "players"}
    assert client.view == crowded().view(0).to_dict()
    layoff = {"move": "layoff 7H high", "cards": ["7H"], "place": "high", "meld": 0}
    assert layoff in client.game["plays"]


def test_the_requests(serve):
    client = Client.host(serve(one_turn_win), "guide")
    kinds = "move, undo, auto_meld, hint, uncover, ready, next_round, deal, stand_in, settings, "
    assert client.refusal("nothing").endswith(kinds + "pause, leave")
    client.send("hint")
    unexplained = {"reason": None, "aim": None, "lit": []}
    assert client.receive() == {"type": "hint", "move": "draw discard", "cards": [], **unexplained}
    client.play("draw discard")
    client.do("undo")
    client.play("draw discard")
    client.do("auto_meld")
    assert (client.game["over"], client.view["winner"], client.game["turns"]) == (True, 0, 1)
    client.send("leave")
    assert client.receive() == {
        "type": "closed",
        "reason": "you left the table",
        "seat_kept": False,
    }


def test_a_request_that_names_its_game_or_its_player_outlasts_other_moves(serve):
    ann, bea = pair(serve(two_turn_win))
    seen = {"version": ann.state["version"], "game": ann.game["id"]}
    ann.play("draw stock")
    ann.do("deal", **seen)
    assert "the table has changed" in ann.refusal("deal", game=seen["game"])
    assert "the table has changed" in ann.refusal("replace", seat=1, name="Cal")
    ann.send("replace", version=seen["version"], seat=1, name="Bea")
    assert bea.next("closed")["reason"] == "Player 1 gave your seat to a bot"


def test_a_quiet_line_has_a_heartbeat_if_it_asks_for_one(serve, monkeypatch):
    monkeypatch.setattr(guests, "HEARTBEAT_SECONDS", 0.001)
    server = serve()
    plain = Client.host(server, "friend")
    beating = Client(server, plain.ticket | {"heartbeat": True})
    for _ in range(5):
        assert beating.next("heartbeat") == {"type": "heartbeat", "seconds": 0.001}
    plain.refusal("undo")
    assert {message["type"] for message in plain.messages} == {"state", "refused"}


@pytest.mark.parametrize("route", ["/api", "/api/rooms", "/../app.py", "/%2e%2e/app.py"])
def test_there_is_nothing_else(serve, route):
    assert call(serve(), route)[0] == 404
