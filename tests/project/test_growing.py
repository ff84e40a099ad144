"""The likeliest changes, made to a copy of the source: no pin or stored file may notice them."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PACKAGES = "rummy_env", "agents", "training", "app"

NEW_FEATURES = """
import dataclasses
from rummy_env._support.arrays import Array, Row
from rummy_env.engine.jit import Shared, per_game
from rummy_agents.features.v1 import write_features

@per_game
def write_wider(
    row: Row, mask: Row, patience: Shared[int], always: Shared[bool],
    tokens: Array, context: Array, options: Array,
) -> int:
    context[-1] = 1
    return write_features(row, mask, patience, always, tokens, context, options)

DEFAULT_FEATURES = FEATURE_SETS[99] = dataclasses.replace(
    v1.FEATURES, version=99, context_size=v1.FEATURES.context_size + 1, write=write_wider
)
"""
# Each is a file, some text in it, and what goes before that text.
CHANGES = [
    (
        "rummy_env/engine/rule_fields.py",
        "\n\nRULE_SPECS:",
        '    wager: int = _rule(0, "", 0, 10)\n',
    ),
    ("agents/rummy_agents/features/__init__.py", "__all__ =", NEW_FEATURES),
    ("rummy_env/boundary/base_game.py", "        first_player: int", "        dealer: str = '',\n"),
    ("training/rummy_training/trainer.py", "    resume: bool", "    quiet: bool = False,\n"),
]
USE_THE_CHANGES = """
import numpy as np
import rummy_agents, rummy_env, rummy_training

game = rummy_env.Game({"wager": 9}, seed=1, dealer="Ann")
assert rummy_env.View.from_dict(game.view(0).to_dict()).rules.wager == 9
assert rummy_env.split_observation(game.observe(0)["observation"])["wager"] == 9
batch = rummy_env.BatchEnv(6, rummy_env.Rules(True, False, 1, 2, 10, 120, 120, 9), 3)
batch.restore(np.load("tests/project/stored/records.npy"))
assert (batch.records["wager"] == 0).all()

recipe = {"games": 8, "rollout": 16, "opponents": {"past": 0.3, "easy": 0.3}}
rummy_training.train(recipe, steps=1, players=3, out="new", quiet=True)
rummy_training.train(steps=200, out="new", resume=True)
old = rummy_agents.read_bot_file("tests/project/stored/run")
new = rummy_agents.read_bot_file("new")
rummy_agents.BotFile(new.networks + old.networks).save("both.safetensors")
both = rummy_agents.load("both.safetensors")
assert [network.features for network in both.file.networks] == [99, 1]
for rules in ("basic", "match"):
    assert rummy_agents.evaluate([both, "guide"], rules, 3, deals=1).bots[0].games == 3
"""


@pytest.mark.slow
def test_a_new_rule_new_features_and_new_keywords_break_nothing(tmp_path):
    for folder in (*PACKAGES, "configs", "checkpoints", "js", "c", "tests"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=lambda *_: ["__pycache__"])
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    for name, place, addition in CHANGES:
        source = (tmp_path / name).read_text("utf-8")
        assert place in source
        (tmp_path / name).write_text(source.replace(place, addition + place, 1), "utf-8")

    path = os.pathsep.join(str(tmp_path / folder) for folder in (".", *PACKAGES[1:]))
    promises = [f"tests/{folder}/test_promises.py" for folder in ("env", "project")]
    for arguments in (
        ["-c", USE_THE_CHANGES],
        [
            "-m",
            "pytest",
            "-q",
            "-k",
            "not docs",
            "tests/project/test_stored.py",
            "tests/project/test_stored_second.py",
            *promises,
        ],
    ):
        done = subprocess.run(
            [sys.executable, *arguments],
            cwd=tmp_path,
            env=os.environ | {"PYTHONPATH": path},
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stdout + done.stderr
