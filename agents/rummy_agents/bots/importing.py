"""Code that a user names as `module:factory`."""

import importlib
import re
import sys
import traceback
from pathlib import Path
from typing import Any

from rummy_env import RummyError

FACTORY_NAME = re.compile(r"\w[\w.-]*:\w+")
NETWORK_AND_PATH = re.compile(rf"(?P<network>{FACTORY_NAME.pattern})@(?P<path>.+)", re.DOTALL)
_SCRIPT = re.compile(r"(.+)\.py(?::(\w+))?")


def import_factory(name: str) -> Any:
    # An installed command does not look in the current folder, where people keep their code.
    if "" not in sys.path:
        sys.path.append("")
    importlib.invalidate_caches()
    module, _, factory = name.partition(":")
    try:
        found = importlib.import_module(module)
        if not hasattr(found, factory):  # perhaps another module of that name came first
            file = getattr(found, "__file__", None) or "built in"
            raise AttributeError(f"module {module!r} ({file}) has no attribute {factory!r}")
        return getattr(found, factory)
    except (Exception, SystemExit) as error:  # a script may end in `sys.exit`
        raise RummyError(f"cannot load {name}: {error!r}") from error


def check_not_a_script(bot: object) -> None:
    """People name their bot's Python file, where its module is wanted."""
    if found := _SCRIPT.fullmatch(str(bot)):
        script = Path(found[1])
        folder = f", with {script.parent} in PYTHONPATH" if script.parent != Path() else ""
        raise RummyError(
            f"{bot} names a Python file: write module:factory, such as "
            f"{script.name}:{found[2] or 'Bot'}{folder}"
        )


def failure(error: Exception) -> str:
    """An error in a user's torch code on one line, with the last place in it that is not torch."""
    frames = traceback.extract_tb(error.__traceback__)[1:]
    own = [frame for frame in frames if "torch" not in Path(frame.filename).parts]
    where = f" ({Path(own[-1].filename).name}, line {own[-1].lineno})" if own else ""
    return f"{type(error).__name__}: {' '.join(str(error).split())[:300]}{where}"
