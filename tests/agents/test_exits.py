"""A bot's `sys.exit` while it loads is an error that names it."""

import sys

import pytest

from rummy_agents import load
from rummy_env import RummyError


def test_an_exit_on_import_or_in_a_factory(workshop):
    def leaver(seed):
        sys.exit(0)

    (workshop / "my_script.py").write_text("import sys\nsys.exit(0)\n")
    for bot, name in [("my_script:Bot", "my_script:Bot"), (leaver, "leaver")]:
        with pytest.raises(RummyError, match=rf"{name}.*SystemExit\(0\)"):
            load(bot)
