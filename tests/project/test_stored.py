"""Files as each format was first written. They must open, whole, for ever: never remake them."""

import json
import pickle
import shutil
from pathlib import Path

import numpy as np
import pytest

import rummy_agents
from rummy_env import BatchEnv, Game, Record, Rules, card_id
from rummy_training import Recipe, train
from rummy_training.runs.folder import read_state
from tests.env.playing import SETTINGS
from tests.project.continuations import CONTINUATIONS, moves_of_a_batch, moves_on_a_seed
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


def test_a_format_1_record_replays_whole():
    record, game = Record.load(STORED / "game.rummy"), Game.load(STORED / "game.rummy")
    assert (record.names, len(record.actions), game.seed) == (("Ann", "Bob", "Zoë"), 158, 11)
    assert game.rules == Rules(True, False, 1, 0, 0, 60, 70, 100)
    results = [(result.ending, result.scores) for result in game.rounds]
    assert results == [("out", (3, 46, 0)), ("forfeit", (6, 49, 0))]
    assert game.hands == (("6C", "9D"), ("AH", "2H", "KS"), ("JC", "QC", "2D", "QD"))
    depths_in_stock = game.state()[-52:]
    assert (depths_in_stock[card_id("KH")], depths_in_stock[card_id("3H")]) == (1, 28)


def unpickled(name):
    return pickle.loads((STORED / "pickles" / f"{name}.pickle").read_bytes())


def holds(found, recorded):
    """Whether JSON values have all that was recorded. A later release may add keys."""
    if isinstance(recorded, dict):
        return all(holds(found[key], value) for key, value in recorded.items())
    if isinstance(recorded, list):
        return len(found) == len(recorded) and all(map(holds, found, recorded))
    return found == recorded


@pytest.mark.parametrize("name", CONTINUATIONS)
def test_a_pickle_goes_on_as_it_would_have(name):
    future = json.loads((STORED / "pickles" / "futures.json").read_bytes())[name]
    saved_again = pickle.loads(pickle.dumps(unpickled(name)))
    assert holds(CONTINUATIONS[name](unpickled(name)), future)
    assert holds(CONTINUATIONS[name](saved_again), future)


@pytest.mark.parametrize(("version", "device"), [(2, "None"), (3, "cpu")])
def test_a_batch_pickled_in_a_later_format(version, device):
    stored, fresh = unpickled(f"batch-{version}"), BatchEnv(6, "printed", 3)
    fresh.reset(7)
    for batch, moves in ((stored, 100), (fresh, 140)):
        for _ in range(moves):
            batch.step(batch.random_actions())
    assert (stored.records == fresh.records).all()
    assert str(stored.device) == device


def test_pickled_values_keep_every_field():
    values = unpickled("values")
    for name, fields in json.loads((STORED / "pickles" / "values.json").read_bytes()).items():
        assert holds(values[name].to_dict(), fields), name
    assert values["rules"] == Rules(True, False, 1, 2, 10, 120, 120, 9)
    assert values["recipe"] == Recipe(rules=["basic", values["rules"]], players=[2, 3], steps=10)
    assert values["view"] == values["view"].from_dict(values["view"].to_dict())


def test_a_batchs_saved_records_are_restored():
    original = unpickled("batch")
    batch = BatchEnv(original.num_games, original.rules, original.num_players)
    batch.restore(np.load(STORED / "records.npy"))
    assert (batch.records == original.records).all()


@pytest.mark.parametrize(
    "name", ["random", "guide", "counter", "holder", "easy", "medium", "hard", "expert"]
)
def test_a_released_bot_plays_as_it_did(name):
    lines = (STORED / "moves.txt").read_text(encoding="utf-8").splitlines()
    played = dict(line.split(": ") for line in lines)
    assert moves_of_a_batch(name) == played[f"{name} batch"]
    for rules, players in SETTINGS:
        for way in ("sampled", "deterministic"):
            moves = moves_on_a_seed(name, rules, players, way == "deterministic")
            assert moves == played[f"{name} {rules} {players} {way}"]
