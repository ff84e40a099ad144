"""Training on a reward that is a function of the step."""

import re
import signal
import sys

import numpy as np
import pytest
import torch
from torch import tensor
from typer.testing import CliRunner

import rummy_training
from rummy_agents import load, read_bot_file
from rummy_app.cli import app
from rummy_env import BatchEnv, Rules, RummyError
from rummy_training import Recipe, train
from rummy_training.devices import HOST
from rummy_training.ppo.critic import RewardCritic
from rummy_training.ppo.experience import Takings
from rummy_training.ppo.hidden import PRIVILEGED_SIZE
from rummy_training.runs.folder import read_state
from tests.training import rewards
from tests.training.pretend_gpu import pretend_gpus
from tests.training.runs import TINY, after, assert_same_run, assert_whole_logs, recipe_file
from tests.training.test_advantages import empty

MODULE = rewards.__name__
SHORT = TINY | {"steps": 500}
OWN_NETWORK = {key: value for key, value in SHORT.items() if "width" not in key} | {
    "network": "tests.training.networks:Small"
}


def interrupt():
    signal.raise_signal(signal.SIGINT)


def mean_reward(bot, function, rules="basic"):
    """What the function pays in a game among copies of the bot, on fresh deals."""
    batch, paid, games = BatchEnv(256, rules, reward=function), 0.0, 0
    seen = batch.reset(77)
    for _ in range(120):
        seen, rewards, terminated, truncated = batch.step(bot.act_batch(seen))
        paid, games = paid + rewards.sum(), games + (terminated | truncated).sum()
    return paid / games


def test_a_decision_earns_what_its_seat_is_paid_until_the_game_ends():
    takings, experience, game = Takings(4, 1, 2, HOST), empty(4), tensor([0])
    moves = [(0, [1, 10], False), (1, [2, 20], False), (0, [4, 40], True), (1, [8, 80], True)]
    for seat, paid, game_ended in moves:
        takings.extend(game, tensor([seat]), values=tensor([0.5]))
        takings.pay(tensor([paid]), tensor([game_ended]))
    takings.write_advantages(experience, gae_lambda=1)
    assert experience.returns.tolist() == [1 + 2 + 4, 20 + 40, 4, 80]


def test_a_larger_unit_leaves_the_critics_estimates_as_they_were():
    critic = RewardCritic(3, np.random.default_rng(0))
    inputs = torch.ones(2, 3), torch.ones(2, PRIVILEGED_SIZE)
    critic.unit.fill_(2)
    before = critic(*inputs).tolist()
    for mean_square, unit in ((100, 10), (1, 10)):
        critic.fit_unit(mean_square)
        assert (critic.unit, critic(*inputs).tolist()) == (unit, pytest.approx(before))


@pytest.mark.parametrize(
    ("reward", "least", "most"),
    [
        (rewards.taking, 0.95, 1),
        pytest.param(rewards.taking_in_thousands, 0.95, 1, marks=pytest.mark.slow),
        pytest.param("win", 0, 0.7, marks=pytest.mark.slow),
    ],
)
def test_it_learns_to_take_the_upcard_only_if_that_pays(tmp_path, reward, least, most):
    recipe = TINY | {"games": 64, "minibatches": 6, "steps": 7000, "opponents": {}}
    bot = train(recipe, reward=reward, out=tmp_path).bot(0)
    assert least <= np.mean(bot.act_batch(BatchEnv(200).reset(5)) == rewards.TAKE) <= most


@pytest.mark.slow
def test_it_learns_a_reward_that_comes_only_at_the_end_of_a_game(tmp_path):
    rules, function = Rules(max_turns=12), rewards.court_cards_at_the_end
    recipe = {"games": 256, "rollout": 32, "threads": 1, "eval_deals": 0, "steps": 100_000}
    paid = {
        name: mean_reward(
            train(recipe, rules=rules, reward=reward, out=tmp_path / name).bot(0), function, rules
        )
        for name, reward in (("own", function), ("win", "win"))
    }
    assert paid["own"] > paid["win"] + 1


@pytest.mark.parametrize(
    "recipe",
    [
        pytest.param(SHORT, id="basic"),
        pytest.param(SHORT | {"rules": "gin"}, id="gin", marks=pytest.mark.slow),
        pytest.param(OWN_NETWORK, id="own network", marks=pytest.mark.slow),
    ],
)
def test_a_resumed_run_ends_like_an_unbroken_one_even_after_a_gpu(tmp_path, recipe, monkeypatch):
    options = {"config": recipe, "reward": rewards.taking}
    with pretend_gpus(monkeypatch):
        train(**options, out=tmp_path / "broken", device="cuda", on_update=after(1, interrupt))
    report = train(**options, out=tmp_path / "broken", resume=True)
    assert_same_run(report.folder, train(**options, out=tmp_path / "whole").folder)
    assert_whole_logs(report.folder)
    assert report.bot().reward == "win"
    assert "reward_per_round" in report.measures


def test_a_bot_to_start_from_keeps_its_play(tmp_path):
    recipe = SHORT | {"steps": 1, "learning_rate": 0, "init": "easy"}
    start = read_bot_file("easy").network_for(Rules(), 2)
    report = train(recipe | {"temperature": start.temperature}, reward=rewards.taking, out=tmp_path)
    for name, weight in read_bot_file(report.folder).networks[0].weights.items():
        np.testing.assert_allclose(weight, start.weights[name], rtol=2e-3, atol=1e-6)


def test_a_function_is_imported_only_when_the_user_names_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "my_pay.py").write_text("def flat(step):\n    return step.to_mover(1)\n")
    recipe = recipe_file(tmp_path, steps=200, reward="my_pay:flat")
    result = CliRunner().invoke(app, ["train", "--config", str(recipe), "--out", "run"])
    assert result.exit_code == 0, result.output
    del sys.modules["my_pay"]

    Recipe.load(recipe), load("run"), rummy_training.plot("run", "a.png", measure="entropy")
    resume = ["train", "--resume", "--out", "run", "--steps", "600"]
    assert "give --reward my_pay:flat again" in CliRunner().invoke(app, resume).output
    assert "keeps its recipe" in CliRunner().invoke(app, [*resume, "--reward", "win"]).output
    assert "my_pay" not in sys.modules
    assert CliRunner().invoke(app, [*resume, "--reward", "my_pay:flat"]).exit_code == 0
    del sys.modules["my_pay"]


@pytest.mark.parametrize(
    ("reward", "cause"),
    [
        (f"{MODULE}:by_row", "reward by_row must return shape (7, 2), which is [row, seat]"),
        (f"{MODULE}:missing", "cannot load"),
        (f"{MODULE}:not_a_function", "must be a function of a Step, not 3"),
        ("rewards.py", "Choose from win, points, or MODULE:FUNCTION"),
        (lambda step: step.win, "give a function that is defined at the top of a module"),
    ],
)
def test_a_bad_reward_is_refused_before_anything_is_written(tmp_path, reward, cause):
    with pytest.raises(RummyError, match=re.escape(cause)):
        train(SHORT, reward=reward, out=tmp_path / "run")
    assert not (tmp_path / "run").exists()


def test_a_function_that_fails_later_leaves_the_last_save(tmp_path):
    with pytest.raises(RummyError, match="reward nan_at_the_end returned nan"):
        train(TINY, rules=Rules(max_turns=12), reward=rewards.nan_at_the_end, out=tmp_path)
    assert read_state(tmp_path).recipe.reward == f"{MODULE}:nan_at_the_end"


def test_the_tuning_for_winning_rounds_is_not_used():
    assert Recipe.load("default", {"reward": "a:b"}) == Recipe(reward="a:b")
