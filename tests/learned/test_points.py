"""Bots that play for points."""

import json

import numpy as np
import pytest
from typer.testing import CliRunner

import rummy_agents
from benchmarks.bots import margins
from benchmarks.bots.common import fingerprint, read
from rummy_agents import BotFile, read_bot_file
from rummy_app.cli import app
from rummy_app.table.lineup import Lineup
from rummy_env import BatchEnv, Game, RummyError
from rummy_env._support.files import shipped
from rummy_training import export, learn_costs, train
from tests.learned.positions import positions
from tests.training.runs import TINY


def test_scorer_is_small_and_knows_its_goal():
    assert (shipped("checkpoints") / "scorer.safetensors").stat().st_size <= 2_000_000
    bot = read_bot_file("scorer")
    trained_for = {setting for network in bot.networks for setting in network.trained_for}
    assert trained_for == {("points", size) for size in (2, 3, 4)}
    assert (bot.reward, read_bot_file("expert").reward) == ("points", "win")
    assert (bot.description()["format"], read_bot_file("expert").description()["format"]) == (2, 1)
    assert Lineup()["scorer"].title == "Scorer"
    with pytest.raises(RummyError, match="same reward"):
        BotFile.combine([bot, read_bot_file("expert")])


def test_the_published_margins_are_of_the_bots_that_ship():
    assert read(margins.FILE)["files"] == {name: fingerprint(name) for name in ("scorer", "expert")}


@pytest.mark.parametrize("rival", margins.RIVALS)
@pytest.mark.parametrize("size", margins.SIZES)
def test_its_published_margin_is_above_zero(size, rival):
    assert read(margins.FILE)[str(size)]["scores"][rival]["margin_ci"][0] > 0


def test_it_melds_where_expert_does_not():
    melded, losers = margins.losers_that_melded("scorer", 2, rounds=60)
    assert melded > losers / 4 > margins.losers_that_melded("expert", 2, rounds=60)[0]


def test_its_value_is_the_margin_still_to_come():
    bot, batch, games = rummy_agents.load("scorer", seed=0), BatchEnv(300), np.arange(300)
    batch.reset(1)
    moments = []
    while len(games):
        seen = batch.observe(games=games)
        scores, seats = batch.scores[games], seen["player"]
        leads = (scores[:, 0] - scores[:, 1]) * (1 - 2 * seats)
        moments.append((games, seats, leads, bot.predict(seen)[1]))
        *_, terminated, truncated = batch.step(bot.act_batch(seen), games)
        games = games[~(terminated | truncated)]
    games, seats, leads, values = map(np.concatenate, zip(*moments, strict=True))
    finals = batch.results(np.arange(300)).scores[games]
    to_come = (finals[:, 0] - finals[:, 1]) * (1 - 2 * seats) - leads
    slope, _ = np.polyfit(values, to_come, 1)
    assert 0.6 < slope < 1.4


def test_it_cannot_learn_costs_which_are_chances_of_winning(tmp_path):
    with pytest.raises(RummyError, match="need a bot that plays to win"):
        learn_costs("scorer", tmp_path / "costs.safetensors")


def test_advice_says_what_its_value_means(tmp_path):
    view = Game(seed=0, first_player=0).view(0)
    assert rummy_agents.advise(view, "scorer").goal == "points"
    (tmp_path / "view.json").write_text(json.dumps(view.to_dict()))
    shown = CliRunner().invoke(app, ["advise", str(tmp_path / "view.json"), "--bot", "scorer"])
    assert "Expected margin" in shown.stdout
    assert "Chance" not in shown.stdout


def test_another_reward_starts_with_no_value_and_the_same_one_keeps_it(tmp_path):
    recipe, seen = TINY | {"learning_rate": 0, "steps": 1}, positions("basic", 2)
    new = train(recipe, init="medium", reward="points", out=tmp_path / "new").bot()
    assert new.reward == "points"
    assert not new.predict(seen)[1].any()
    kept = train(recipe, init="scorer", reward="points", out=tmp_path / "kept").bot()
    np.testing.assert_allclose(
        kept.predict(seen)[1], rummy_agents.load("scorer").predict(seen)[1], atol=0.01
    )


@pytest.mark.slow
def test_its_onnx_model_says_what_its_value_means(tmp_path):
    model, description = export("scorer", tmp_path / "scorer.onnx")
    assert "points" in json.loads(description.read_bytes())["value_meaning"]
    view = Game(seed=0, first_player=0).view(0)
    exported, original = rummy_agents.advise(view, model), rummy_agents.advise(view, "scorer")
    assert (exported.goal, exported.value) == ("points", pytest.approx(original.value, abs=1e-3))


def test_the_margin_of_going_out_is_worked_out():
    position = {"rules": "basic", "phase": "play", "hand": "4h5h6h7h 9cds jcds 2c", "melds": []}
    advice = rummy_agents.advise(
        position | {"hand_sizes": [11, 10], "discard_pile": "KD"}, "scorer"
    )
    # 21 for the cards laid down, 25 for going out, and ten of 40 unseen cards that count 249.
    assert advice.value == pytest.approx(21 + 25 + 249 / 4, abs=4)
