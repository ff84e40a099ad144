import numpy as np
import pytest

from rummy_agents import BotFile, Coach, read_bot_file
from rummy_agents.bots.learned.cost_head import HeadInputs
from rummy_env import BatchEnv, Rules, RummyError
from rummy_training import learn_costs
from rummy_training.costs import learning
from rummy_training.costs.exploring import Decisions, Endings, HalfTurn
from rummy_training.costs.knocking import KnockingExplorer
from rummy_training.costs.lessons import lessons_of
from tests.env.playing import any_setting, finished
from tests.export.bots import random_bot

UPDATE = 32 * 12


@pytest.fixture(autouse=True)
def small_updates(monkeypatch):
    monkeypatch.setattr(learning, "_GAMES", 32)
    monkeypatch.setattr(learning, "_TURNS", 12)


def test_costs_are_added_to_one_network_and_play_is_untouched(tmp_path):
    random_bot().save(tmp_path / "bot.safetensors")
    before = read_bot_file(tmp_path / "bot.safetensors")
    after = learn_costs(
        tmp_path / "bot.safetensors", tmp_path / "bot.safetensors", "basic", 4, UPDATE
    )
    assert [network.costs is not None for network in after.networks] == [False, True, False]
    assert after.networks[1].costs.run["players"] == [3, 4]
    assert all((after.tensors()[name] == weight).all() for name, weight in before.tensors().items())
    assert [path.name for path in tmp_path.iterdir()] == ["bot.safetensors"]
    assert BotFile.combine([after, before]).networks[1].costs


@pytest.mark.parametrize(("bot", "seed"), [("easy", 1), ("hard", 2), ("medium", 3), ("expert", 4)])
def test_each_difficulty_can_learn_to_review_under_any_rules(bot, seed, tmp_path):
    rules, players = any_setting(seed)
    learn_costs(bot, tmp_path / "a.safetensors", rules, players, 2 * UPDATE)
    moves = Coach(tmp_path / "a.safetensors").review(finished(rules, players, seed)).moves
    assert all(0 <= move.cost <= move.chance <= 1 for move in moves)
    assert any(move.cost for move in moves)


@pytest.mark.parametrize("changes", [{}, {"target_score": 0, "first_offer": False}])
def test_in_gin_a_knock_is_tried_as_one_decision_and_so_is_waiting(changes):
    rules, file = Rules.load("gin").replace(**changes), read_bot_file("hard")
    batch = BatchEnv(64, rules)
    batch.reset(seed=1)
    states, random = batch.records.copy(), np.random.default_rng(1)
    explorer = KnockingExplorer(file.network_for(rules, 2), file.patience, rules, states, random)
    halves = []
    for _ in range(30):
        halves += explorer.turn()
        assert not (states["sets"] | states["runs"]).any()
    lessons = lessons_of(halves, lambda decisions: np.full(len(decisions.games), 0.5))
    assert ((lessons.tried_of >= 0) == lessons.decisions.tried).all()
    own, tried = (
        inputs.choice[rows[lessons.decisions.tried], -2]  # whether it takes or knocks
        for inputs, rows in ((lessons.own, lessons.own_of), (lessons.tried, lessons.tried_of))
    )
    assert (own > tried).any()
    assert (own < tried).any()
    assert sum(np.isfinite(half.outcomes).sum() for half in halves) > 64


def test_costs_that_were_learned_for_gin_review_it(tmp_path):
    learn_costs("hard", tmp_path / "a.safetensors", "gin", steps=2 * UPDATE)
    moves = Coach(tmp_path / "a.safetensors").review(finished(Rules.load("gin"), 2, 1)).moves
    assert all(0 <= move.cost <= move.chance <= 1 for move in moves)
    assert any(move.cost for move in moves)


def test_a_stopped_run_goes_on_to_the_same_result(tmp_path):
    def stop(done, total):
        raise KeyboardInterrupt

    whole = learn_costs("hard", tmp_path / "whole.safetensors", "match", steps=3 * UPDATE)
    with pytest.raises(KeyboardInterrupt):
        learn_costs("hard", tmp_path / "a.safetensors", "match", steps=3 * UPDATE, on_progress=stop)
    with pytest.raises(RummyError, match="another bot or other settings"):
        learn_costs("hard", tmp_path / "a.safetensors", Rules(), steps=3 * UPDATE)
    heard = []
    resumed = learn_costs(
        "hard",
        tmp_path / "a.safetensors",
        "match",
        steps=3 * UPDATE,
        on_progress=lambda done, total: heard.append(done),
    )
    assert heard == [2, 3]
    assert all(
        (resumed.tensors()[name] == weight).all() for name, weight in whole.tensors().items()
    )


def test_a_return_stops_where_a_seat_left_the_bots_play():
    def half(value, tried=False, disturbed=False, outcome=np.nan):
        game, row = np.zeros(1, int), np.full(1, value)
        ending = Endings(game, HeadInputs(row, row, row, row))
        decisions = Decisions(game, row, row, row, np.array([tried]))
        return HalfTurn(decisions, [ending], [ending], np.array([disturbed]), np.array([outcome]))

    halves = [
        half(0.1),
        half(0.2, disturbed=True),
        half(0.3),
        half(0.4, tried=True),
        half(0.6),
        half(0.8, outcome=1),
        half(0.5),
    ]
    lessons = lessons_of(halves, lambda decisions: decisions.log_odds)
    last = 0.8 + 0.75 * 0.2
    expected = [0.2, np.nan, 0.4, 0.6 + 0.75 * (last - 0.6), last, 1, np.nan]
    np.testing.assert_allclose(lessons.returns, expected, rtol=1e-6)
