"""Runs on a GPU. Its back end holds every kernel that they launch to the processor's results."""

import numpy as np
import pytest

from rummy_agents import evaluate
from rummy_training import train
from rummy_training.runs.folder import read_state
from tests.training.runs import TINY, assert_whole_logs

pytestmark = pytest.mark.usefixtures("gpu")

LEAGUE = {"past": 0.2, "holder": 0.2, "easy": 0.2, f"{__name__}:FirstMove": 0.1}


class FirstMove:
    def __init__(self, seed):
        pass

    def act(self, observation):
        return int(observation["action_mask"].argmax())


@pytest.mark.parametrize(
    "keys",
    [
        {"rules": ["basic", "match"], "players": [2, 3]},
        {"rules": "printed", "reward": "points"},
        {"network": "tests.training.networks:Small", "width": None, "summary_width": None},
    ],
    ids=["wins", "points", "own network"],
)
def test_a_run_goes_from_a_gpu_to_the_processor_and_back(device, tmp_path, keys):
    recipe = TINY | {"games": 80, "rollout": 24, "opponents": LEAGUE} | keys
    recipe = {key: value for key, value in recipe.items() if value is not None}
    again = {"out": tmp_path, "resume": True, "network": keys.get("network")}
    report = train(recipe, out=tmp_path, device=device, steps=3000)
    for place in ("cpu", device):
        before = read_state(tmp_path).section("weights")
        report = train(device=place, steps=report.steps + 2000, **again)
        after = read_state(tmp_path).section("weights")
        assert any((before[name] != after[name]).any() for name in before)
        assert np.isfinite([report.measures[key] for key in ("policy_loss", "value_loss")]).all()
    assert_whole_logs(tmp_path)


def test_it_learns(device, tmp_path):
    recipe = {"width": 32, "summary_width": 32, "games": 128, "minibatches": 8, "eval_deals": 0}
    report = train(recipe, out=tmp_path, device=device, steps=250_000, seed=1)
    assert evaluate([report.folder, "guide"], deals=300, seed=5).bots[0].win_rate > 0.6
