"""The JavaScript example, under Node, against a fresh export."""

import json
import os
import random
import shutil
import subprocess
from pathlib import Path

import pytest

import rummy_agents
import rummy_training
from rummy_env import LAYOUT, Game, View, observation_from_view
from tests.env.playing import any_setting, positions

pytestmark = pytest.mark.slow

EXAMPLE = Path(__file__).parents[2] / "examples" / "javascript"


@pytest.fixture(scope="module")
def node(tmp_path_factory):
    """Run one of the example's scripts, in a copy installed from its lock file."""
    program, npm = shutil.which("node"), shutil.which("npm")
    if not (program and npm):
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("the JavaScript example needs Node.js 20 or later, with npm")
    folder = tmp_path_factory.mktemp("node") / "example"
    shutil.copytree(EXAMPLE, folder, ignore=shutil.ignore_patterns("node_modules"))
    subprocess.run([npm, "ci", "--ignore-scripts", "--no-audit"], cwd=folder, check=True)
    return lambda *arguments: subprocess.run(
        [program, *arguments], cwd=folder, capture_output=True, text=True
    )


@pytest.fixture
def description(model_path):
    return json.loads(model_path.with_suffix(".json").read_bytes())


@pytest.fixture(scope="module")
def house_model_path(bot_path, tmp_path_factory):
    path = tmp_path_factory.mktemp("house") / "v1.onnx"
    return rummy_training.export(bot_path, path, environment="rummy-v1")[0]


def test_it_matches_every_sample(node, model_path, description):
    result, count = node("check.js", model_path), len(description["samples"])
    assert result.returncode == 0, result.stderr
    assert f"{count} of {count} samples match" in result.stdout


def test_it_matches_every_sample_under_house_rules(node, model_path, house_model_path, tmp_path):
    model, beside = house_model_path, house_model_path.with_suffix(".json")
    samples = json.loads(beside.read_bytes())["samples"]
    assert f"{len(samples)} of {len(samples)} samples match" in node("check.js", model).stdout
    (tmp_path / "view.json").write_text(json.dumps(samples[-1]["view"]))
    assert "--environment rummy-v1" in node("move.js", model_path, tmp_path / "view.json").stderr


def test_its_check_names_what_is_wrong(node, model_path, description, tmp_path):
    first, second = description["samples"] = description["samples"][:2]
    first["observation"][LAYOUT["passed"].offset] += 1
    second["value"] += 0.01
    shutil.copy(model_path, tmp_path / "bot.onnx")
    (tmp_path / "bot.json").write_text(json.dumps(description))
    result = node("check.js", tmp_path / "bot.onnx")
    assert result.returncode == 1
    assert f"{first['about']}: wrong passed\n{second['about']}: wrong value" in result.stderr


def test_it_gives_the_bots_move(node, model_path, bot_path, description, tmp_path):
    view = description["samples"][1]["view"]
    (tmp_path / "view.json").write_text(json.dumps(view))
    result = node("move.js", model_path, tmp_path / "view.json")
    assert result.stdout.strip() == rummy_agents.advise(view, bot_path).moves[0].move


ENCODE_EACH = """
import { encodeObservation } from "./encoder.js";
import { readJson } from "./files.js";
const { views, description } = await readJson(process.argv[1]);
const encoded = (view) => {
  try { return [...encodeObservation(view, description)]; } catch (error) { return error.message; }
};
console.log(JSON.stringify(views.map(encoded)));
"""


@pytest.fixture
def encode(node, house_model_path, tmp_path):
    """Each view's observation, or the message that refuses it."""

    def encode(views):
        description = json.loads(house_model_path.with_suffix(".json").read_bytes())
        (tmp_path / "in.json").write_text(json.dumps({"views": views, "description": description}))
        result = node("--input-type=module", "-e", ENCODE_EACH, tmp_path / "in.json")
        return json.loads(result.stdout)

    return encode


def test_the_encoder_refuses_a_view_that_no_game_gives(encode):
    position = {"rules": "basic", "phase": "draw", "hand": "4H 5H 9C 9D TD QS KS"}
    position |= {"hand_sizes": [7, 4, 7], "melds": ["3S 4S 5S"], "discard_pile": "KD 8C"}
    view = View.from_dict(position).to_dict()
    faults = {
        "a table has 2 to 4 seats, not 6": {"hand_sizes": [7] * 6, "scores": [0] * 6},
        "a table has 2 to 4 seats, not 1": {"hand_sizes": [7], "scores": [0]},
        "4H is in two places: the hand and the discard pile": {"discard_pile": ["4H"]},
        "3S is in two places: the melds and seat 1's hand": {"shown": [[], ["3S"], []]},
        "KD is in two places: the discard pile and the stock": {"stock": ["KD"]},
        "4H is in two places: the hand and the hand": {"hand": ["4H"] * 7},
        '"1X" in the discard pile is not a card': {"discard_pile": ["1X"]},
        "hand has 7 cards, but hand_sizes gives 4": {"seat": 1},
        "a hand holds 1 to 11 cards, not 12": {"hand_sizes": [7, 4, 12]},
        "there is no seat 3": {"to_move": 3},
        "scores must have one entry for each of 3 seats": {"scores": [0, 0]},
        "scores cannot be -1": {"scores": [0, -1, 0]},
        "3S 4S 6S is not a meld, low to high": {"melds": [["3S", "4S", "6S"]]},
        "QC KC AC is not a meld, low to high": {"melds": [["QC", "KC", "AC"]]},
        "hands, melds, pile and stock hold 53 cards": {"stock_size": view["stock_size"] + 1},
        "stock_size cannot be null": {"stock_size": None},
        "turn cannot be 1.5": {"turn": 1.5},
        "history must be a list": {"history": None},
        "rules must give each field, and not a preset's name": {"rules": "basic"},
        "an ONNX model cannot play Gin": Game("gin", seed=1).view(0).to_dict(),
    }
    assert encode([view | change for change in faults.values()]) == list(faults)


def test_the_encoder_agrees_with_python_on_views_with_little_or_no_history(encode):
    views, chance = [], random.Random(0)
    for seed in range(30):
        for game in positions(*any_setting(seed), seed):
            if not game.is_over and chance.random() < 0.05:
                short = Game.from_observation(game.observe(game.to_move), seed)
                for _ in range(chance.randrange(5)):
                    if not short.is_over:
                        short.step(chance.choice(short.legal_actions()))
                views += [each.view(each.to_move) for each in (game, short) if not each.is_over]
    assert sum(bool(view.shown) for view in views) > 20
    expected = [observation_from_view(view, version=1)["observation"].tolist() for view in views]
    assert encode([view.to_dict() for view in views]) == expected
