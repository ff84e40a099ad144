"""Each example, briefly, on the real library."""

import json
from pathlib import Path

import pytest

from examples.make_venv import ROOT

pytestmark = pytest.mark.slow

EXAMPLES = sorted((ROOT / "examples").glob("train_*.py"))
STEPS = 2000

CARELESS = """
import gymnasium, torch
from common import Experiment

run = Experiment(None)
env = gymnasium.make("rummy_agents:Rummy-v0")
env.reset(seed=0)
env.step(2)
untrained = torch.nn.Linear(1, 1)

def choose(observations, masks):
    untrained(torch.zeros(1))
    return masks.argmax(axis=1)

run.face_guide("careless", choose)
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
    report = probe(example, f"--steps={STEPS}", "--deals=5")
    assert report["moves"] >= STEPS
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
    report = probe(tmp_path / "careless.py", "--deals=1")
    assert report["illegal_moves"] == 1
    assert set(report["playing_weights_trained"]) == {False}


def test_the_gymnasium_environments_work_on_the_oldest_version_admitted(libraries_python):
    version = libraries_python("-c", "import gymnasium; print(gymnasium.__version__)", cwd=ROOT)
    assert f'"gymnasium>={version.strip()},' in (ROOT / "pyproject.toml").read_text()
    suites = [f"tests/agents/test_{name}.py" for name in ("solo", "solo_vector", "observing")]
    libraries_python("-m", "pytest", "-q", "-p", "no:cacheprovider", *suites, cwd=ROOT)


def test_the_stable_baselines3_adapter(libraries_python):
    checks = Path(__file__).with_name("sb3_checks.py")
    libraries_python("-m", "pytest", "-q", "-p", "no:cacheprovider", checks, cwd=ROOT)
