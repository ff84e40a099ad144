import json
import subprocess
import sys

import pytest

import rummy_agents
import rummy_env
from rummy_agents import GRADES, Coach, review
from rummy_agents.coach import appraisal
from rummy_agents.coach.grades import THRESHOLDS, grade_of
from rummy_env import Game, IllegalMoveError, Record, Rules, RummyError
from tests.advice.test_replay import rummy
from tests.env.playing import SETTINGS, any_setting, deal, finished, play
from tests.env.test_records import TYPED

COACH = Coach()
NEARLY_OUT = "4H 5H 6H 7H 9C 9D 9S JD QD 2C"


def costs(game):
    return {each.move: each.cost for each in COACH.judge(game.view(game.to_move)).moves}


def turn_cost(game, moves):
    game, total = game.copy(), 0
    for move in moves.split(";"):
        total += COACH.judge(game.view(game.to_move)).of(move).cost
        game.step(move)
    return total


def between(*bots, rules="basic", seed=0):
    game, players = Game(rules, len(bots), seed), [rummy_agents.load(b, seed, True) for b in bots]
    while not game.is_over:
        game.step(players[game.to_move].act(game.observe(game.to_move)))
    return game


def test_a_review_has_each_of_the_seats_decisions(tmp_path):
    game = between("expert", "medium", rules=Rules.load("match").replace(max_rounds=2))
    game.save(tmp_path / "a.rummy", ["Ann", "Bob"])
    result, record = review(tmp_path / "a.rummy", seat=1), Record(game)
    befores = [(step, before) for step, before in enumerate(record.games()) if before.to_move == 1]
    assert [move.step for move in result.moves] == [step for step, _ in befores]
    for move, (_, before) in zip(result.moves, befores, strict=True):
        view = before.view(1)
        judged = COACH.judge(view, ["Ann", "Bob"])
        assert (move.round, move.turn, move.best) == (view.round, view.turn, judged.best)
        assert move.chance == pytest.approx(judged.chance, abs=2e-4)
        assert move.cost == pytest.approx(judged.of(move.move).cost, abs=2e-4)
        assert move.reason == judged.of(move.move).reason
    plain = json.loads(rummy("review", tmp_path / "a.rummy", "--seat", 1, "--json").stdout)
    assert plain == result.to_dict()
    assert (plain["format"], plain["name"], plain["goal"]) == (1, "Bob", "match")
    assert plain["total_cost"] == pytest.approx(sum(move["cost"] for move in plain["moves"]))
    shown = rummy("review", tmp_path / "a.rummy", "--seat", 1).stdout
    costliest = max(result.moves, key=lambda move: move.cost)
    assert shown.index("Best:") > shown.index(f"{costliest.move}: {costliest.grade}")


@pytest.mark.parametrize("seed", range(24))
def test_every_legal_move_is_judged_from_the_view_alone_under_any_rules(seed):
    rules, players = any_setting(seed)
    game = finished(rules, players, seed)
    record, reviewed = Record(game), review(game, 0).moves
    for move in reviewed[:: len(reviewed) // 3 + 1] + reviewed[-1:]:
        view = record.game_at(move.step).view(0)
        judged = COACH.judge(view, record.names)  # from another deal of the hidden cards
        assert sorted(each.move for each in judged.moves) == sorted(view.legal_moves)
        assert all(0 <= each.cost <= judged.chance <= 1 and each.reason for each in judged.moves)
        assert (judged.moves[0].move, judged.moves[0].cost) == (judged.best, 0)
        assert (judged.chance, judged.of(move.move).cost) == pytest.approx(
            (move.chance, move.cost), abs=2e-4
        )


@pytest.mark.parametrize("rules", ["basic", "printed"])
def test_changing_hidden_cards_changes_nothing(rules):
    """The last move goes out, which in a match scores the hidden hand."""
    moves = "draw stock; meld 4H 5H 6H 7H; meld 9C 9D 9S; meld JD QD KD; discard 2C"
    games = [
        play(deal(NEARLY_OUT, other, up="8S", stock="KD", rules=rules), moves)
        for other in ("AC AD AH AS 2D 2H 2S 3C 3D 3S", "KC KH KS QC QH QS JC JH JS 8H")
    ]
    assert games[0].scores != games[1].scores
    assert review(games[0]) == review(games[1])


def test_unknown_buried_cards_are_not_taken_for_their_stand_ins(position):
    partial = position | {"stock_size": 15}
    observation = rummy_env.observation_from_view(partial)
    assert (COACH.judge(partial)._seen == observation["observation"]).all()


@pytest.mark.parametrize("rules", ["basic", "match"])
def test_equivalent_orders_of_a_turn_cost_the_same(rules):
    game = play(deal(NEARLY_OUT, "", up="8S", stock="KS", rules=rules), "draw stock")
    orders = [
        "meld 4H 5H 6H; layoff 7H high; meld 9C 9D 9S; discard 2C",
        "meld 9C 9D 9S; meld 5H 6H 7H; layoff 4H low; discard 2C",
        "meld 5H 6H 7H; meld 9C 9D 9S; layoff 4H low; discard 2C",
    ]
    orders.append("meld 9C 9D 9S; meld 4H 5H 6H 7H; discard 2C")
    first, *others = (turn_cost(game, order) for order in orders)
    assert first > 0
    assert others == pytest.approx([first] * 3, abs=3e-4)


@pytest.mark.parametrize("rules", ["basic", "match"])
def test_failing_to_go_out_costs_and_every_way_of_doing_it_is_free(rules):
    game = deal(NEARLY_OUT, "", up="KD", rules=rules)
    passed = COACH.judge(game.view(0)).of("draw stock")
    assert passed.cost > THRESHOLDS["match"][0]
    assert passed.reason == "Taking K♦ lets you go out."
    game.step("draw discard")
    assert turn_cost(game, "meld 4H 5H 6H 7H; meld JD QD KD; meld 9C 9D 9S; discard 2C") == 0
    kept = COACH.judge(game.view(0)).of("discard 2C")
    assert kept.cost > 0
    assert kept.reason.startswith("You can go out this turn")


def test_an_untidy_meld_costs_more_than_the_tidy_one():
    game = play(deal("4H 5H 6H 7H 7C 7D JS QC 2C KD", "", stock="9S", rules="match"), "draw stock")
    untidy = COACH.judge(game.view(0)).of("meld 4H 5H 6H 7H")
    assert untidy.cost > costs(game)["meld 4H 5H 6H"]
    assert untidy.reason == (
        "Melding 4♥ 5♥ 6♥ 7♥ leaves 7 cards outside melds; your best arrangement leaves 5."
    )


@pytest.mark.parametrize(("rules", "players"), SETTINGS)
def test_expert_is_charged_little_and_random_play_much(rules, players):
    short = Rules.load(rules).replace(max_rounds=1)

    def charged(bot):
        games = (between(bot, *["expert"] * (players - 1), rules=short, seed=s) for s in range(3))
        return sum(review(game).total_cost for game in games)

    assert charged("expert") < 0.02 < 0.1 < charged("random")


def test_grades_rise_with_cost():
    for goal, (close, mistake, blunder) in THRESHOLDS.items():
        assert (
            tuple(grade_of(cost, goal) for cost in (0, close / 2, close, mistake, blunder))
            == GRADES
        )


def test_advice_has_the_coachs_costs_and_reasons(position):
    judged = COACH.judge(position)
    for ranked in rummy_agents.advise(position).to_dict()["moves"]:
        verdict = judged.of(ranked["move"])
        assert (ranked["cost"], ranked["reason"]) == (verdict.cost, verdict.reason)
    assert rummy_agents.advise(position, "hard").moves[0].cost is None


def test_what_cannot_be_reviewed_is_refused_with_its_cause(position):
    typed = Record.from_text(TYPED)
    assert len(review(typed).moves) == 8
    assert review(Game(seed=1)).to_dict()["total_cost"] == 0
    for arguments, message in [
        ((typed, 1), "does not name all of Bob's cards"),
        ((typed, 2), "seat must be from 0 to 1"),
        ((typed, 0, "hard"), "hard has not learned what moves cost"),
        ((typed, 0, "guide"), "guide is not a learned bot"),
        ((7,), "expected a Game, a Record or a record's path"),
    ]:
        with pytest.raises(RummyError, match=message):
            review(*arguments)
    with pytest.raises(IllegalMoveError, match="cannot discard AS"):
        COACH.judge(position).of("discard AS")


def test_the_work_that_a_record_can_ask_for_is_bounded(monkeypatch):
    game = deal("2H 3H 4H 5H 6H 7H 8H 9H TH JH", "", up="QH")
    for _ in range(2):
        play(game, "draw discard; discard QH; draw discard; discard QH")
    assert len(review(game).moves) == 4
    monkeypatch.setattr(appraisal, "MAX_NODES", 500)
    with pytest.raises(RummyError, match="too long to review"):
        review(game)


def test_a_review_needs_no_torch(tmp_path):
    (tmp_path / "a.rummy").write_text(TYPED)
    code = (
        "import sys, rummy_agents; rummy_agents.review(sys.argv[1]); exit('torch' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code, tmp_path / "a.rummy"]).returncode == 0
