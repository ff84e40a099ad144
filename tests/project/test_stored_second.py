"""The formats that came with rummy-v1, as the second release wrote them. Never remake them.

| In stored/second | Holds |
|---|---|
| run/ | A run and its bot file, both of format 2, with features 2 and the goal `points` |
| own.safetensors | A bot file of format 2 for a network of one's own |
| costs.safetensors | Costs of format 1, for a network with features 2 |
| positions.json | Views under house rules, with their observations, analysis and advice |
| game.rummy, review.json | A record under house rules, and its review by costs.safetensors |
| pickles/ | A game and the environments in pickle format 2, and what they went on to do |
"""

import json
import pickle
import shutil

import numpy as np
import pytest

import rummy_agents
from rummy_env import View, observation_from_view
from rummy_training import train
from rummy_training.runs.folder import read_state
from tests.project.continuations import CONTINUATIONS
from tests.project.test_stored import STORED, holds
from tests.training.runs import assert_whole_logs, log_rows

SECOND = STORED / "second"
BOTS = {
    "points": SECOND / "run",
    "costs": SECOND / "costs.safetensors",
    "own": f"tests.project.stored_network:Tiny@{SECOND / 'own.safetensors'}",
}
# That release gave no reason for this move.
MENDED_REASONS = {
    "The bot prefers discarding Q♣.": "Q♣ is in no meld, and 1 unseen card would put it in one. "
    "No simple count decides it: the bot favours discarding Q♣ from experience."
}


def stored_json(name):
    return json.loads((SECOND / name).read_bytes())


def figures(values, *keys):
    return {key: values[key] for key in keys if key in values}


def test_views_give_the_same_observations_and_analysis():
    for sample in stored_json("positions.json"):
        view = View.from_dict(sample["view"])
        assert holds(view.to_dict(), sample["view"])
        seen = observation_from_view(view, version=1)
        assert seen["observation"].tolist() == sample["observation"]
        analysis = rummy_agents.analyse(seen, version=1)
        np.testing.assert_allclose(analysis.vector(), sample["analysis"], atol=1e-5)
        assert np.flatnonzero(analysis.action_mask).tolist() == sample["sensible"]


@pytest.mark.parametrize("name", BOTS)
def test_a_bot_gives_the_same_advice(name):
    for sample in stored_json("positions.json"):
        advice, stored = rummy_agents.advise(sample["view"], BOTS[name]), sample["advice"][name]
        assert advice.goal == stored["goal"]
        assert advice.value == pytest.approx(stored["value"], abs=1e-3)
        given = {move["move"]: move for move in advice.to_dict()["moves"]}
        assert len(given) == len(stored["moves"])
        for move in stored["moves"]:
            expected = pytest.approx(figures(move, "probability", "cost"), abs=2e-4)
            assert figures(given[move["move"]], "probability", "cost") == expected


def test_a_review_keeps_every_key_and_figure():
    stored = stored_json("review.json")
    review = rummy_agents.review(SECOND / "game.rummy", 1, BOTS["costs"]).to_dict()
    for move, stored_move in zip(review["moves"], stored.pop("moves"), strict=True):
        stored_move["reason"] = MENDED_REASONS.get(stored_move["reason"], stored_move["reason"])
        assert figures(move, *stored_move) == pytest.approx(stored_move, abs=2e-4)
    assert figures(review, *stored) == pytest.approx(stored, abs=2e-3)


def test_a_run_opens_whole_and_goes_on(tmp_path):
    folder, stored = shutil.copytree(SECOND / "run", tmp_path / "run"), read_state(SECOND / "run")
    train(out=folder, resume=True, steps=stored.description["steps"])
    reopened = read_state(folder)
    recipe = stored.description["recipe"] | {"steps": stored.description["steps"]}
    assert holds(reopened.description["recipe"], recipe)
    for name, array in stored.arrays.items():
        np.testing.assert_array_equal(reopened.arrays[name], array, err_msg=name)

    train(out=folder, resume=True, steps=stored.description["steps"] + 1)
    assert len(log_rows(folder)) == stored.description["updates"] + 1
    assert_whole_logs(folder)


@pytest.mark.parametrize("name", ["game", "aec", "solo", "vector"])
def test_a_pickle_goes_on_as_it_would_have(name):
    data = (SECOND / "pickles" / f"{name}.pickle").read_bytes()
    future = stored_json("pickles/futures.json")[name]
    saved_again = pickle.loads(pickle.dumps(pickle.loads(data)))
    assert holds(CONTINUATIONS[name](pickle.loads(data)), future)
    assert holds(CONTINUATIONS[name](saved_again), future)
