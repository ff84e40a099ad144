"""What a browser is told, and what it is refused."""

import json
import time

import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from rummy_env import Rules
from tests.table.client import Client, call, cards_named, socket_url
from tests.table.deals import two_turn_win
from tests.table.serving import PATIENCE_SECONDS, seeded

GUIDE = [{"player": "guide"}]


@pytest.mark.parametrize(
    ("rules", "players", "hint_bot"),
    [
        ("match", 2, "counter"),
        ("match", 4, "counter"),
        ("match", 2, "expert"),
        ("gin", 2, "expert"),
    ],
)
def test_no_message_in_a_match_carries_a_hidden_card_or_the_seed(serve, rules, players, hint_bot):
    def new_game(*_):
        return seeded(Rules.load(rules).replace(target_score=10_000, max_rounds=3), players)

    server = serve(new_game, hint_bot=hint_bot)
    client = Client.host(server, *["holder"] * (players - 1))
    while not client.game["over"]:
        if client.game["can_move"]:
            client.play(client.hint())
        elif client.view["phase"] == "over":
            client.do("ready")
        else:
            client.receive()

    assert "seed: 987654321012" in client.game.pop("record")  # which only the last message has

    # A replay gives, for each position, the cards that seat 0 has held or seen in that round.
    replay, seen, known = new_game(), set(), {}
    for action in server.rooms[client.ticket["code"]].table.game.actions:
        view = replay.view(0)
        seen = (seen if view.history else set()) | {*view.hand, *view.discard_pile}
        seen |= {card for meld in view.melds for card in meld}
        known[view.round, len(view.history)] = seen
        replay.step(action)
    assert len(replay.rounds) == 3
    for message in client.messages:
        message.pop("reason", None)  # see test_reviews.py: it may name cards that could be anywhere
        view = message["game"]["view"] if message["type"] == "state" else view
        if view["phase"] == "over":
            result = replay.rounds[view["round"] - 1]
            shown = cards_named([result.hands, result.melds])
            last = max(key for key in known if key[0] == view["round"])
            assert cards_named(message) <= known[last] | shown | cards_named(view["history"][-1])
        else:
            assert cards_named(message) <= known[view["round"], len(view["history"])]
    assert "987654321012" not in json.dumps(client.messages)


def test_a_covered_hand_is_not_sent(serve):
    client = Client.host(serve(two_turn_win), "person")
    assert cards_named(client.messages) == {"7H"}
    assert (
        client.refusal("hint")
        == client.refusal("move", move="draw stock")
        == "show your hand first"
    )
    client.do("uncover")
    client.play("draw stock", "discard 2S")
    assert cards_named(client.state) == {"7H", "2S"}


def test_a_seat_needs_its_token(serve):
    server = serve()
    host = Client.host(server, "guide")
    other_table = Client.host(server, "guide")
    assert len(host.ticket["token"]) >= 32
    for token in ("", "é", host.ticket["token"][:-1], other_table.ticket["token"]):
        stranger = Client(server, host.ticket | {"token": token})
        assert [message["reason"] for message in stranger.messages] == [
            "you have no seat at this table"
        ]


@pytest.mark.parametrize(
    "headers", [{"Origin": "http://other.example"}, {"Origin": "null"}, {"Host": "other.example"}]
)
def test_other_sites_are_refused(serve, headers):
    server = serve()
    assert call(server, "/api/open", {"others": GUIDE}, headers)[0] == 403
    assert call(server, "/api/open", {"others": GUIDE}, {"Origin": server.url[:-1]})[0] == 201


def test_other_sites_sockets_are_refused(serve):
    url = socket_url(serve())
    with (
        pytest.raises(InvalidStatus, match="403"),
        connect(url, origin="http://other.example", proxy=None),
    ):
        pass


def test_a_bad_setup_is_refused_with_its_cause(serve):
    server = serve()
    for body, status, reason in [
        ({"others": [{"player": "tests.table.bots:Broken"}]}, 400, "unknown bot"),
        ({"others": [{"player": "checkpoints/easy.safetensors"}]}, 400, "unknown bot"),
        ({"others": GUIDE, "rules": "configs/rules/match.toml"}, 400, "unknown rules"),
        ({"others": GUIDE, "seed": 1}, 400, "unknown field 'seed'"),
        ({"others": GUIDE * 4}, 400, "from 2 to 4"),
        ({"others": ["guide"]}, 400, "must be an object"),
        ({"others": GUIDE, "countdown": -1}, 400, "countdown must be from 0"),
        ({"others": GUIDE, "name": "x" * 21}, 400, "at most 20 characters"),
        ({"others": GUIDE, "name": "\ud800"}, 400, "control characters"),
        ({"others": GUIDE, "name": "a\u202eb"}, 400, "control characters"),
        ({"others": [{"player": "guide", "nmae": ""}]}, 400, "did you mean 'name'?"),
        ({"others": GUIDE, "\ud800": 1}, 400, "unicode"),
        ({"others": GUIDE, "hints": 1}, 400, "hints must be true or false, not 1"),
        ({}, 400, "needs 'others'"),
        (b"\xff{", 400, "JSON object"),
        (b"[" * 2000, 400, "JSON object"),
        (b" " * 3000, 413, "at most 2,048 bytes"),
    ]:
        answer = call(server, "/api/open", body)
        assert (answer[0], reason in answer[1]["reason"]) == (status, True), answer


def test_a_bad_request_is_refused_and_changes_nothing(serve):
    server = serve(two_turn_win)
    client = Client.host(server, "guide")
    before = client.state
    move = {"type": "move", "version": before["version"], "move": "draw stock"}
    for frame, reason in [
        ("nonsense", "JSON object"),
        (b"\x00\xff", "JSON object"),
        ("x" * 100_000, "at most 2,048 bytes"),
        (move | {"version": before["version"] - 1}, "the table has changed"),
        (move | {"version": True}, "version must be a whole number"),
        (move | {"move": 0}, "move must be text"),
        (move | {"move": "discard 4H"}, "a turn begins with a draw"),
        (move | {"seat": 1}, "unknown field 'seat'"),
        ({"type": "settings", "hints": False, "pace": "warp"}, "unknown pace"),
        ({"type": "ready", "version": before["version"]}, "no next round"),
    ]:
        client.socket.send(json.dumps(frame) if isinstance(frame, dict) else frame)
        assert reason in client.receive()["reason"]
    assert Client(server, client.ticket).state == before


def test_a_repeated_request_is_played_once(serve):
    client = Client.host(serve(two_turn_win), "guide")
    client.send("move", move="draw stock")
    assert "the table has changed" in client.refusal("move", move="draw stock")
    assert len(client.view["history"]) == 1


def test_rooms_are_capped(serve):
    server = serve(seeded, limit=2)
    first, _ = Client.host(server, "guide"), Client.host(server, "guide")
    status, answer = call(server, "/api/open", {"others": GUIDE})
    assert (status, answer) == (503, {"reason": "all 2 tables are in use: try again later"})
    first.send("leave")
    first.next("closed")
    assert call(server, "/api/open", {"others": GUIDE})[0] == 201


def test_an_idle_room_expires(serve):
    server = serve(seeded, idle_seconds=PATIENCE_SECONDS)
    idle, busy = Client.host(server, "guide"), Client.host(server, "guide")
    server.rooms[idle.ticket["code"]].last_used = time.monotonic() - 2 * PATIENCE_SECONDS
    Client.host(server, "guide")
    assert "nobody was playing" in idle.next("closed")["reason"]
    busy.play("draw stock")


def test_a_room_that_nobody_came_to_expires_after_a_minute(serve):
    server = serve(seeded)
    visited = Client.host(server, "guide")
    visited.close()
    old, new = (call(server, "/api/open", {"others": GUIDE})[1] for _ in range(2))
    for ticket in (visited.ticket, old):
        server.rooms[ticket["code"]].last_used -= 61
    Client.host(server, "guide")
    answers = [Client(server, ticket).messages[0]["type"] for ticket in (visited.ticket, old, new)]
    assert answers == ["state", "closed", "state"]


def test_idle_rooms_expire_with_no_visitor_to_prompt_it(serve):
    client = Client.host(serve(seeded, idle_seconds=0.5), "guide")
    client.until(lambda: client.messages[-1]["type"] == "closed")
    assert "closed" in client.messages[-1]["reason"]
