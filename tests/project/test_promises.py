"""The public names and flags. Add lines to the files in promised/, but never change one."""

import importlib
import types
from pathlib import Path

import pytest
import typer.main

import rummy_agents
import rummy_training
from rummy_app.cli import app
from tests.public_names import broken, unpinned


def promised(name):
    return (Path(__file__).parent / "promised" / name).read_text("utf-8").splitlines()


def flags():
    for name, command in typer.main.get_command(app).commands.items():
        for parameter in command.params:
            spelling = parameter.opts[0] if parameter.opts[0].startswith("-") else "ARGUMENT"
            yield f"rummy {name} {spelling}, by default {parameter.default!r}"


@pytest.mark.parametrize("package", [rummy_agents, rummy_training])
def test_the_public_names_and_their_arguments(package):
    lines = promised(f"{package.__name__}.txt")
    assert broken(package, lines) == {}
    assert unpinned(package, lines) == []


def test_the_commands_and_their_flags():
    assert sorted(flags()) == sorted(promised("flags.txt"))


@pytest.mark.parametrize("path", promised("paths.txt"))
def test_a_name_is_still_where_it_was_imported_and_pickled_from(path):
    module, _, name = path.rpartition(".")
    found = getattr(importlib.import_module(module), name)
    package = importlib.import_module(path.partition(".")[0])
    assert found.__name__ == name
    assert found is getattr(package, name, found)


@pytest.mark.parametrize(
    ("function", "fault"),
    [
        (lambda a, b=1, *, c=2: None, None),
        (lambda a, b=1, *, new=0, c=2: None, None),
        (lambda a=0, b=1, c=2, new=0, **more: None, None),
        (lambda a, b=1: None, "c is gone"),
        (lambda a, *, b=1, c=2: None, "b is now keyword-only"),
        (lambda a, /, b=1, *, c=2: None, "a is now positional-only"),
        (lambda a, new=0, b=1, *, c=2: None, "b has moved"),
        (lambda a, b=3, *, c=2: None, "b has another default"),
        (lambda a, b, *, c=2: None, "b has another default"),
        (lambda a, b=1, *, c=2, new: None, "new is newly required"),
    ],
)
def test_the_pins_allow_just_the_changes_that_keep_old_calls_working(function, fault):
    line = "f(a, b=1, *, c=2)"
    assert broken(types.SimpleNamespace(f=function), [line]).get(line) == fault
