import re
import tomllib
from pathlib import Path

from typer.testing import CliRunner

import rummy_env
from rummy_app.cli import app

PROJECT = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))


def test_the_command_shows_the_version():
    result = CliRunner().invoke(app, ["--version"])
    assert (result.exit_code, result.output) == (0, f"rummy-env {rummy_env.__version__}\n")


def test_every_dependency_that_users_get_has_a_floor_and_a_cap():
    extras = PROJECT["project"]["optional-dependencies"]
    needed = PROJECT["project"]["dependencies"] + extras["train"] + extras["export"] + extras["sb3"]
    open_ended = [each for each in needed if not re.search(r">=[\d.]+,<[\d.]+$|^rummy-env", each)]
    assert open_ended == []
