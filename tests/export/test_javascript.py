"""The JavaScript example, under Node, against a fresh export."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

import rummy_agents
import rummy_training
from rummy_env import LAYOUT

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


def test_it_matches_every_sample(node, model_path, description):
    result, count = node("check.js", model_path), len(description["samples"])
    assert result.returncode == 0, result.stderr
    assert f"{count} of {count} samples match" in result.stdout


def test_it_matches_every_sample_under_house_rules(node, model_path, bot_path, tmp_path):
    model, beside = rummy_training.export(bot_path, tmp_path / "v1.onnx", environment="rummy-v1")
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
