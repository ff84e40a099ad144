"""The reports that came with tournaments, as they were first written. Never remake them.

| In stored/arena | Holds |
|---|---|
| exploit.json | What `rummy exploit --json` printed |
| reviews.json | What `rummy review --json` printed for a folder with a bad file in it |
| annotated.rummy | examples/kitchen.rummy, after `rummy review --annotate` |
| replies.jsonl | A line of a `TextBot`'s log |

A tournament's folder and the programs' protocol are in tests/tournaments/test_stored.py.
"""

import json
import shutil

from typer.testing import CliRunner

from rummy_agents import TextBot
from rummy_app.cli import app
from rummy_env import Game, Record
from rummy_training import exploit
from tests.project.test_stored import STORED

ARENA = STORED / "arena"


def has_the_shape_of(found, recorded):
    """Whether JSON values have every key that was recorded, with a value of the same kind."""
    if isinstance(recorded, dict):
        return all(has_the_shape_of(found[key], value) for key, value in recorded.items())
    if isinstance(recorded, list):
        return bool(found) and all(has_the_shape_of(each, recorded[0]) for each in found)
    return type(found) is type(recorded)


def is_like(text, name):
    found, stored = json.loads(text), json.loads((ARENA / name).read_bytes())
    return found["format"] == stored["format"] and has_the_shape_of(found, stored)


def test_an_exploit_keeps_every_key(tmp_path):
    exploit("guide", steps=1, deals=1, out=tmp_path)
    assert is_like((tmp_path / "exploit.json").read_bytes(), "exploit.json")


def test_a_review_of_many_keeps_every_key_and_replaces_the_remarks_of_an_earlier_one(tmp_path):
    copy = shutil.copy(ARENA / "annotated.rummy", tmp_path / "game.rummy")
    (tmp_path / "bad.rummy").write_text("nonsense")
    arguments = ["review", str(tmp_path), "--json", "--annotate", str(tmp_path)]
    assert is_like(CliRunner().invoke(app, arguments).stdout, "reviews.json")
    assert copy.read_text("utf-8").count("Ann's moves cost") == 1
    assert Record.load(copy).actions == Record.load(ARENA / "annotated.rummy").actions


def test_a_text_bots_log_keeps_every_key(tmp_path):
    log = tmp_path / "replies.jsonl"
    TextBot(lambda prompt: "pass", log=log).choose(Game("gin", first_player=0).view(0))
    assert is_like(log.read_bytes(), "replies.jsonl")
