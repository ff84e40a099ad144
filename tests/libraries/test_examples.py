"""Each example, briefly, on the real library."""

import json
from pathlib import Path

import pytest

from examples.make_venv import ROOT

pytestmark = pytest.mark.slow

EXAMPLES = sorted((ROOT / "examples").glob("train_*.py"))
# Enough for a game to end in each of Tianshou's eight, so that every library sees an ending.
STEPS = {"train_tianshou": 5000}

CARELESS = """
import gymnasium, torch
from common import PolicyBot, face_guide

env = gymnasium.make("rummy_agents:Rummy-v0")
env.reset(seed=0)
env.step(2)
untrained = torch.nn.Linear(1, 1)

def choose(observations):
    untrained(torch.zeros(1))
    return observations["action_mask"].argmax(axis=1)

face_guide(PolicyBot("careless", choose), 1)
"""


@pytest.fixture
def probe(libraries_python, tmp_path):
    def run(*command):
        script = Path(__file__).with_name("probe.py")
        printed = libraries_python(script, "report.json", *command, cwd=tmp_path)
        return json.loads((tmp_path / "report.json").read_text()) | {"printed": printed}

    return run


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.stem)
def test_an_example_trains_legally_and_then_faces_guide(probe, example):
    steps = STEPS.get(example.stem, 2000)
    report = probe(example, f"--steps={steps}", "--deals=5")
    assert report["moves"] >= steps
    assert report["games_ended"] > 0
    assert report["illegal_moves"] == 0
    assert set(report["playing_weights_trained"]) == {True}
    policy, guide = report["arena"]
    assert (policy["games"], guide["name"]) == (10, "guide")
    assert f"{policy['name']} won {policy['win_rate']:.1%}" in report["printed"]
    assert not report["ray_started"]
    assert set(report["addresses"]) <= {"127.0.0.1", "::1", "localhost"}


def test_the_probe_notices_an_illegal_move_and_untrained_weights(probe, tmp_path):
    (tmp_path / "careless.py").write_text(CARELESS)
    (tmp_path / "common.py").write_bytes((ROOT / "examples" / "common.py").read_bytes())
    report = probe(tmp_path / "careless.py")
    assert report["illegal_moves"] == 1
    assert set(report["playing_weights_trained"]) == {False}


def test_the_gymnasium_environments_work_on_the_oldest_version_admitted(libraries_python):
    version = libraries_python("-c", "import gymnasium; print(gymnasium.__version__)", cwd=ROOT)
    assert f'"gymnasium>={version.strip()},' in (ROOT / "pyproject.toml").read_text()
    suites = "tests/agents/test_solo.py", "tests/agents/test_solo_vector.py"
    libraries_python("-m", "pytest", "-q", "-p", "no:cacheprovider", *suites, cwd=ROOT)
