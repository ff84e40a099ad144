"""Reviews, retries, records and the coach, as the server gives them."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import rummy_agents
from rummy_app.table.web import hosted_game, reviews
from rummy_env import CARD_NAMES, Game, Record
from tests.table.client import Client, call, cards_named, go_out, pair
from tests.table.deals import DEAD_HAND, deal, one_turn_win, played_by_bots, two_turn_win
from tests.table.serving import PATIENCE_SECONDS

SEED = 987_654_321_012
WINNING_HAND = "4H 5H 6H 9C 9D 9S 9H 2S 3S 4S"
TYPED = """
rules: basic
players: Bob, Ann
Ann holds: 4H 5H 6H 9C 9D 9S 9H QH QS 2S
upcard: 7H
Ann: draw discard; discard 5H
Bob: draw stock; discard KC
"""


@pytest.fixture
def coached(serve):
    return lambda *dealer: serve(*dealer, hint_bot="expert")


def seeded_win(rules, num_players):
    """`one_turn_win`, with a seed that could not turn up by chance."""
    named = f"{WINNING_HAND} {DEAD_HAND} 7H".split()
    deck = named + [card for card in CARD_NAMES if card not in named]
    return Game(rules, 2, SEED, deck=deck, first_player=0)


def answer_to(server, route, body):
    status, answer = call(server, route, body)
    assert status < 300, answer
    return answer


def test_a_review_is_the_librarys_with_the_table_before_each_move(coached):
    record = Record(played_by_bots({"preset": "match", "max_rounds": 2}), ["Guide 1", "Ann"])
    answer = answer_to(coached(), "/api/review", {"record": record.to_text()})
    assert answer["review"] == rummy_agents.review(record, seat=1).to_dict()  # the first person's
    moves = [position for position in answer["positions"] if "step" in position]
    assert [position["step"] for position in moves] == list(range(len(record.actions)))
    for position, game in zip(moves, record.games(), strict=False):
        view = game.view(0).to_dict()
        assert position["hands"] == [list(hand) for hand in game.hands]
        assert (position["melds"], position["scores"]) == (view["melds"], view["scores"])
    endings = [position["scores"] for position in answer["positions"] if "ending" in position]
    assert endings == [list(result.scores) for result in record.game_at().rounds]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_typed_file_is_reviewed_without_the_cards_that_it_does_not_name(coached, encoding):
    server = coached()
    source = answer_to(server, "/api/read", TYPED.replace("\n", "\r\n").encode(encoding))
    answer = answer_to(server, "/api/review", source)
    assert answer["review"]["name"] == "Ann"
    assert cards_named(answer["positions"]) == cards_named(TYPED.split())


def test_a_match_gives_no_seed_and_no_later_deal_until_it_is_over(coached):
    server = coached(seeded_win)
    host, friend = pair(server, rules="match", countdown=0)
    source = {"ticket": friend.ticket}
    too_soon = 409, {"reason": "a review waits for the end of the round"}
    assert call(server, "/api/review", source) == too_soon
    assert call(server, "/api/retry", source | {"step": 0}) == too_soon
    go_out(host)
    friend.until(lambda: friend.view["phase"] == "over")

    review = answer_to(server, "/api/review", source | {"seat": 0})
    moves = len(review["review"]["moves"])
    status, refusal = call(server, "/api/retry", source | {"step": moves})  # round 2's first
    assert (status, f"from 0 to {moves - 1}" in refusal["reason"]) == (400, True)
    retry = Client(server, answer_to(server, "/api/retry", source | {"step": 0}))
    go_out(retry)
    assert (retry.game["over"], retry.game["record"]) == (True, None)
    assert "no next round" in retry.refusal("ready")
    assert "no next round" in retry.refusal("next_round")
    second = answer_to(server, "/api/review", {"ticket": retry.ticket})
    assert call(server, "/api/retry", {"ticket": retry.ticket, "step": moves})[0] == 400

    sent = [
        host.messages,
        friend.messages,
        retry.messages,
        review["positions"],
        second["positions"],
    ]
    assert cards_named(sent) == {*WINNING_HAND.split(), *DEAD_HAND.split(), "7H"}
    assert str(SEED) not in json.dumps([sent, review, second])
    host.do("next_round")
    assert call(server, "/api/review", source) == too_soon
    assert call(server, "/api/review", {"ticket": friend.ticket | {"token": "x"}})[0] == 403


def test_a_finished_game_comes_with_its_record(serve, monkeypatch):
    client = Client.host(serve(one_turn_win), "guide", name="Ana")
    go_out(client)
    *earlier, text = (message["game"]["record"] for message in client.messages)
    record = Record.from_text(text)
    assert (set(earlier), record.names, record.game_at().winner) == ({None}, ("Ana", "Guide"), 0)
    monkeypatch.setattr(hosted_game, "MAX_RECORD_MOVES", 2)
    client.do("deal")
    go_out(client)
    assert (client.game["over"], client.game["record"]) == (True, None)


def test_a_retry_begins_at_the_decision_with_the_same_bots_and_stock(serve):
    server, record = serve(), Record(played_by_bots(num_players=3), ["Holder 2", "Ann", "Bea"])
    step, game = next((n, game) for n, game in enumerate(record.games()) if game.to_move == 1)
    asked = {"record": record.to_text(), "step": step, "name": "Ann"}
    client = Client(server, answer_to(server, "/api/retry", asked))
    assert [seat["name"] for seat in client.state["seats"]] == ["Holder", "Ann", "Guide"]
    start = game.view(1).to_dict()
    assert (client.state["retry"], client.view) == (True, start)
    client.play("draw stock")
    game.step("draw stock")
    assert client.view == game.view(1).to_dict()
    client.do("deal")
    assert client.view == start


def test_bad_records_are_refused_with_their_cause(coached):
    server = coached()
    illegal = TYPED.replace("discard 5H", "discard AS")
    for route, body, status, reason in [
        ("review", {"record": illegal}, 400, "line 6"),
        ("review", {"record": TYPED, "seat": 0}, 400, "does not name all of Bob's cards"),
        ("review", {"record": TYPED, "seat": 2}, 400, "seat must be from 0 to 1"),
        ("review", {"record": TYPED.partition("Ann: draw")[0]}, 400, "no moves"),
        ("review", {"record": TYPED + "Ann: draw stock\n" * 5000}, 400, "5,000"),
        ("review", {"record": " " * 400_000}, 413, "at most 400,000 bytes"),
        ("review", {}, 400, "either 'record' or 'ticket'"),
        ("review", {"ticket": {"code": "A"}}, 400, "needs 'token'"),
        ("retry", {"record": TYPED, "step": -1}, 400, "step must be from 0 to 3"),
        ("read", b" " * 200_001, 413, "at most 200,000 bytes"),
    ]:
        answer = call(server, f"/api/{route}", body)
        assert (answer[0], reason in answer[1]["reason"]) == (status, True), answer


def test_play_goes_on_during_a_review_and_the_queue_is_bounded(coached, monkeypatch):
    begun, may_end = threading.Event(), threading.Event()

    def held_up(record):
        begun.set()
        may_end.wait(PATIENCE_SECONDS)
        return []

    monkeypatch.setattr(reviews, "positions", held_up)
    monkeypatch.setattr(reviews, "MAX_WAITING", 1)
    server = coached(two_turn_win)
    with ThreadPoolExecutor() as pool:
        first = pool.submit(call, server, "/api/review", {"record": TYPED})
        assert begun.wait(PATIENCE_SECONDS)
        assert Client.host(server, "guide").hint() == "draw discard"
        assert call(server, "/api/review", {"record": TYPED})[0] == 503
        assert not first.done()
        may_end.set()
    assert first.result()[0] == 200


def blunder(client, **options):
    """Break a run. A socket's next request is answered only once the coach has spoken."""
    client.do("move", move="draw discard", **options)
    client.do("move", move="discard 5H", **options)
    client.refusal("hint")


def test_the_coach_remarks_to_the_mover_alone_and_only_with_hints_on(coached):
    server = coached(two_turn_win)
    host, friend = pair(server)
    blunder(host, coach=True)
    remark = host.game["remark"]
    game = two_turn_win()
    game.step("draw discard")
    judgement = rummy_agents.Coach().judge(game.view(0), ["Player 1", "Bea"])
    assert remark == vars(judgement.of("discard 5H")) | {"best": judgement.best}
    friend.until(lambda: friend.game["can_move"])
    friend.play("draw stock")
    assert not any(message["game"]["remark"] for message in friend.messages if message.get("game"))
    for hints, coach in (True, False), (False, True):
        host, friend = pair(server, hints=hints)
        blunder(host, coach=coach)
        host.send("settings", hints=True)
        assert host.next("state")["game"]["remark"] is None


def test_on_a_shared_device_a_remark_waits_for_its_players_hand(coached):
    device = Client.host(coached(two_turn_win), "person")
    device.do("uncover")
    blunder(device, coach=True)
    assert cards_named(device.state) == {"7H", "5H"}
    device.do("uncover")
    assert device.game["remark"] is None
    device.play("draw stock", "discard KC")
    device.do("uncover")
    assert device.game["remark"]["move"] == "discard 5H"


def test_hints_and_remarks_are_the_same_whatever_the_hidden_cards(coached):
    others = [DEAD_HAND, "3H 8H 2H 5S 6S 7S 8S QC QD TC"]
    games = [deal(["4H 5H 6H 9C 9D 9S 9H QH QS 2S", other], "7H") for other in others]
    server, said = coached(lambda *_: games.pop()), []
    for _ in others:
        host, _friend = pair(server)
        host.play("draw discard")
        host.hint()
        hint = host.messages[-1]
        host.do("move", move="discard 5H", coach=True)
        host.until(lambda host=host: host.game["remark"])
        said.append((hint, host.game["remark"]))
    assert said[0] == said[1]
    assert all(words["reason"] for words in said[0])
