"""The bots that ship, and what is published about them."""

import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

import rummy_agents
from benchmarks.bots import challengers, habits, page, stages, strength
from benchmarks.bots.common import GIN, fingerprint, read
from rummy_agents import DIFFICULTIES
from rummy_agents.arena.published import STRENGTH_FILE
from rummy_app.cli import app
from rummy_env import Rules
from rummy_env._support.files import shipped


@pytest.mark.parametrize(("upper", "lower"), strength.LADDER)
@pytest.mark.parametrize(
    ("rules", "players", "deals"), [("basic", 2, 500), ("match", 4, 100), ("gin", 2, 100)]
)
def test_each_difficulty_beats_the_one_below(upper, lower, rules, players, deals):
    score = rummy_agents.evaluate([upper, lower], rules, players, deals, seed=3).bots[0]
    assert score.win_rate > 1 / players


@pytest.mark.parametrize("name", DIFFICULTIES)
def test_a_file_is_small_and_says_where_it_came_from(name):
    assert (shipped("checkpoints") / f"{name}.safetensors").stat().st_size <= 2_000_000
    bot = rummy_agents.read_bot_file(name)
    trained_for = {setting for network in bot.networks for setting in network.trained_for}
    assert trained_for == {(goal, size) for goal in ("round", "match") for size in (2, 3, 4)}
    assert sum(network.knocks for network in bot.networks) == 1
    for network in bot.networks:
        allowed = {"past", "counter", "holder"} if network.knocks else {"past", "guide"}
        for run in network.runs:
            assert run["steps"] >= run["recipe"]["steps"]
            assert run["seconds"] > 0
            assert run["recipe"]["opponents"].keys() <= allowed


def test_expert_has_the_published_lead_at_gin():
    row = read(STRENGTH_FILE)["settings"][GIN]["expert"]
    assert row["guide"]["games"] >= 10_000
    assert row["guide"]["win_rate"] >= 0.78
    assert all(row[rival]["win_rate_ci"][0] > 0.5 for rival in strength.RIVALS)
    assert rummy_agents.evaluate(["expert", "guide"], "gin", deals=200).bots[0].win_rate > 0.7


@pytest.mark.parametrize("name", DIFFICULTIES)
def test_a_difficulty_plays_under_rules_that_it_never_met(name):
    rules = Rules(ace_high=True, rediscard=True, out_bonus=500, target_score=1200, max_turns=40)
    assert rummy_agents.evaluate([name, "random"], rules, 3, deals=5).bots[0].win_rate > 0.5


def test_the_published_figures_are_of_the_bots_that_ship():
    for result in (read(STRENGTH_FILE), read(habits.FILE)):
        assert result["files"] == {name: fingerprint(name) for name in result["files"]}
    assert read(STRENGTH_FILE)["gin_files"] == strength.fingerprints()["gin_files"]
    for name in stages.HABITS:
        target = challengers.target_fingerprint("expert", "match")
        assert read(stages.FILE)[name]["target"] == target
    for name, (target, _) in challengers.CHALLENGERS.items():
        assert read(challengers.FILE)[name]["target"] == challengers.target_fingerprint(target)
    assert (Path(__file__).parents[2] / "docs" / "bots.md").read_text("utf-8") == page.text()


@pytest.mark.parametrize("setting", strength.MEASURED)
def test_rummy_bots_lists_every_bot_with_its_strength(setting):
    rules, players = strength.MEASURED[setting]
    arguments = ["bots", "--rules", rules, "--players", str(players)]
    listed = json.loads(CliRunner().invoke(app, [*arguments, "--json"]).stdout)["bots"]
    assert {bot["name"] for bot in listed} == {*rummy_agents.LEARNED_BOTS, *rummy_agents.RULE_BOTS}
    expert = read(STRENGTH_FILE)["settings"][setting]["expert"]["guide"]
    assert f"{expert['win_rate']:.1%}" in CliRunner().invoke(app, arguments).stdout
