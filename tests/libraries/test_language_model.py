"""The language model example, for a few moves, with the real model."""

import json

import pytest

from examples.make_venv import ROOT
from rummy_env import Game

pytestmark = pytest.mark.slow


def test_a_real_model_moves_or_forfeits_and_all_is_logged(libraries_python, tmp_path):
    example = ROOT / "examples" / "language_model.py"
    printed = libraries_python(example, "--moves=2", "--log=replies.jsonl", cwd=tmp_path)
    log = [json.loads(line) for line in (tmp_path / "replies.jsonl").read_text().splitlines()]
    game = Game(seed=0, first_player=0)
    assert " ".join(game.hands[0]) in log[0]["prompt"]
    assert all(entry["reply"].removeprefix("Move:").strip() for entry in log)
    for move in filter(None, (entry["move"] for entry in log)):
        game.step(move)
        assert f"plays: {move}" in printed
    assert len(game.actions) == 2 or "forfeits: no legal move in 3 attempts" in printed
