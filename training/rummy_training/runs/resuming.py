"""What may change in a recipe when its run is resumed."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from rummy_agents import bot_label
from rummy_agents.bots.bot_file import RUN_BOT_NAME
from rummy_env import RummyError
from rummy_env._support.checks import brief
from rummy_training.recipe import BUILT_IN_BOTS, Recipe, RecipeLike

_FROM_INIT = ("width", "summary_width", "depth", "patience")  # what a bot given as `init` brings


def resumed_recipe(stored: Recipe, config: RecipeLike | None, /, **changes: Any) -> Recipe:
    """Keys may be given again, but only the budget and the threads may change."""
    asked = (stored if config is None else Recipe.load(config)).replace(**changes)
    free = {"minutes": asked.minutes, "steps": asked.steps, "threads": asked.threads}
    exempt = {*free, *(_FROM_INIT if stored.init else ())}
    if stored.init and asked.init and _same_bot(stored.init, asked.init):
        exempt.add("init")
    if _same_opponents(stored.opponents, asked.opponents):
        exempt.add("opponents")
    for key, value in stored.to_dict().items():
        if key not in exempt and asked.to_dict()[key] != value:
            raise RummyError(
                f"a resumed run keeps its recipe, in which {key} is {brief(value)}: "
                "to change that, start a new run from this one with --init"
            )
    return stored.replace(**free)


def _same_opponents(stored: Mapping[str, float], asked: Mapping[str, float]) -> bool:
    unmatched = dict(asked)
    for bot, share in stored.items():
        matches = [name for name in unmatched if unmatched[name] == share and _same_bot(bot, name)]
        if not matches:
            return False
        del unmatched[matches[0]]
    return not unmatched


def _same_bot(stored: str, asked: str) -> bool:
    if stored in BUILT_IN_BOTS or asked in BUILT_IN_BOTS:
        return stored == asked
    try:
        return _bot_path(stored).samefile(_bot_path(asked))
    except (OSError, ValueError):
        # The stored path was given in another folder, or the file has gone: only its name is left.
        return bot_label(stored) == bot_label(asked)


def _bot_path(name: str) -> Path:
    return Path(name, RUN_BOT_NAME) if os.path.isdir(name) else Path(name)  # noqa: PTH112
