"""The public names and flags. Add lines to the files in promised/, but never change one."""

from pathlib import Path

import pytest
import typer.main

import rummy_agents
import rummy_training
from rummy_app.cli import app
from tests.public_names import public_names


def promised(name):
    return (Path(__file__).parent / "promised" / name).read_text("utf-8").splitlines()


def flags():
    for name, command in typer.main.get_command(app).commands.items():
        for parameter in command.params:
            spelling = parameter.opts[0] if parameter.opts[0].startswith("-") else "ARGUMENT"
            yield f"rummy {name} {spelling}, by default {parameter.default!r}"


@pytest.mark.parametrize("package", [rummy_agents, rummy_training])
def test_the_public_names_and_their_arguments(package):
    assert sorted(public_names(package)) == promised(f"{package.__name__}.txt")


def test_the_commands_and_their_flags():
    assert sorted(flags()) == promised("flags.txt")
