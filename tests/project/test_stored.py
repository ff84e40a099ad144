"""Files as the first release wrote them. They must open, whole, for ever: never remake them."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import rummy_agents
from rummy_env import Rules
from rummy_training import Recipe, train
from rummy_training.runs.folder import read_state
from tests.training.runs import assert_whole_logs, log_rows

STORED = Path(__file__).parent / "stored"


def test_a_format_1_bot_gives_the_same_advice():
    for sample in json.loads((STORED / "advice.json").read_text(encoding="utf-8")):
        advice = rummy_agents.advise(sample["view"], STORED / "run" / "bot.safetensors").to_dict()
        given = {move["move"]: move["probability"] for move in advice["moves"]}
        assert given == pytest.approx(sample["probabilities"], abs=1e-4)
        assert advice["value"] == pytest.approx(sample["value"], abs=1e-4)


def test_a_format_1_run_opens_whole_and_goes_on(tmp_path):
    folder, stored = shutil.copytree(STORED / "run", tmp_path / "run"), read_state(STORED / "run")
    train(out=folder, resume=True, steps=stored.description["steps"])
    reopened = read_state(folder)
    assert reopened.arrays.keys() >= stored.arrays.keys()
    for name, array in stored.arrays.items():
        np.testing.assert_array_equal(reopened.arrays[name], array, err_msg=name)

    train(out=folder, resume=True, steps=stored.description["steps"] + 1)
    assert len(log_rows(folder)) == stored.description["updates"] + 1
    assert_whole_logs(folder)


def test_a_format_1_rule_file_and_recipe_keep_every_value():
    recipe = Recipe.load(STORED / "recipe.toml")
    assert recipe.rules[1] == Rules(True, False, 1, 2, 10, 50, 120, 9)
    expected = read_state(STORED / "run").description["recipe"]
    assert json.loads(json.dumps(recipe.to_dict())).items() >= expected.items()
