"""The guided rounds, for a learner who follows the lessons and for one who does not."""

import random
import re

import pytest

import rummy_agents
from rummy_app.table.guided.lessons import lesson
from rummy_app.table.guided.rounds import LEARNER, ROUNDS
from rummy_app.table.table import Table
from rummy_app.table.web.messages import PACES
from tests.table.client import Client, call, cards_named

TOPICS = {
    "classic": "Goal, Set, Discard, Draw, Lay off, Run, Discard, Draw, Run, Go out, Well played",
    "gin": "Goal, Draw, Set, Draw, Run, Draw, Knock, Well played",
}
BOTS_PAUSE = PACES["normal"]
WORDS_A_SECOND, SECONDS_A_MOVE = 3, 5


def lessons(name, choose, seed=0):
    """Each lesson of a round with the view that it is about. `choose` moves for the learner."""
    table, opponent = Table(ROUNDS[name].deal(), one_round=True), rummy_agents.load("guide", seed)
    while True:
        view = table.view(LEARNER)
        yield (said := lesson(table.game, view)), view
        if table.is_over:
            return
        if table.mover == LEARNER:
            table.play(LEARNER, choose(said, view))
        else:
            table.play(table.mover, opponent.act(table.game.observe(table.mover)))


def obey(said, view):
    return said.move


@pytest.mark.parametrize("name", ROUNDS)
def test_a_round_teaches_each_thing_as_it_comes_up_whatever_the_bots_luck(name):
    first, *others = ([said for said, _ in lessons(name, obey, seed)] for seed in range(5))
    assert all(other == first for other in others)
    taught = [said for said in first if said.topic != "Guide's turn"]
    assert ", ".join(said.topic for said in taught) == TOPICS[name]
    text = " ".join(said.text for said in taught)
    for idea in "melds", "is a set", "is a run", "lay off", "Discard", "go out":
        assert idea in text


@pytest.mark.parametrize("name", ROUNDS)
def test_a_round_is_short_enough_to_read_and_play_in_three_minutes(name):
    said = [said for said, _ in lessons(name, obey)]
    read = [each for each in said if each.topic != "Guide's turn"]
    reading = sum(len(each.text.split()) for each in read) / WORDS_A_SECOND
    waiting = (len(said) - len(read)) * BOTS_PAUSE
    assert reading + SECONDS_A_MOVE * len(read) + waiting < 180


@pytest.mark.parametrize("name", ROUNDS)
@pytest.mark.parametrize(
    "seed", [0, 1, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(2, 40))]
)
def test_a_learner_who_plays_anything_is_always_told_a_legal_move_and_no_hidden_card(name, seed):
    chance = random.Random(seed)

    def wander(said, view):
        moves = [*view.knocks, *view.legal_moves]
        if view.is_offered:
            moves = ["pass", "draw discard"]
        elif view.rules.knocking:  # the table offers a knock only as a whole
            moves = [move for move in moves if not move.startswith(("meld", "layoff"))]
        assert said.move in moves
        return chance.choice([said.move, chance.choice(moves)])

    for said, view in lessons(name, wander, seed):
        assert {*said.lit} <= {*view.hand}
        if view.phase != "over":
            assert cards_named(said.text) <= cards_named([view.hand, view.melds, view.discard_pile])
    assert re.fullmatch("Well played|Not this time", said.topic)


def test_a_useless_card_from_the_pile_can_be_put_back_as_the_lesson_says(serve):
    server = serve(hint_bot="expert")
    client = Client(server, call(server, "/api/guided", {"round": "classic"})[1])
    first = client.game["lesson"]
    assert client.hint() == first["move"] == "draw stock"
    client.do("move", move="draw discard", coach=True)
    assert client.game["lesson"]["text"].startswith("J♣ makes no meld yet. Undo puts it back")
    client.do("undo")
    assert (client.game["lesson"], client.game["remark"]) == (first, None)


def test_only_a_guided_round_has_lessons_and_an_unknown_one_is_refused(serve):
    server = serve()
    assert Client.host(server, "guide").game["lesson"] is None
    status, answer = call(server, "/api/guided", {"round": "canasta"})
    assert status == 400
    assert all(name in answer["reason"] for name in ("canasta", *ROUNDS))
