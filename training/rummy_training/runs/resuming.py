"""What may change in a recipe when its run is resumed."""

import contextlib
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from rummy_agents import bot_label
from rummy_agents.bots.importing import NETWORK_AND_PATH
from rummy_agents.bots.learned.bot_file import RUN_BOT_NAME
from rummy_agents.bots.loading import command_of
from rummy_env import RummyError
from rummy_env._support.checks import brief
from rummy_env._support.files import lower_keys
from rummy_training.recipe import BUILT_IN_BOTS, Recipe, RecipeLike

_FROM_INIT = ("width", "summary_width", "depth", "patience")  # what a bot given as `init` brings
_FREE = ("minutes", "steps", "threads", "checkpoint_every")


def resumed_recipe(stored: Recipe, config: RecipeLike | None, changes: Mapping[str, Any]) -> Recipe:
    """Keys may be given again, but only the budget, threads and checkpoints may change."""
    try:
        return _continued(stored, config, changes)
    except RummyError:
        for earlier in [] if config is None else _earlier_meanings(config):
            with contextlib.suppress(RummyError):
                return _continued(stored, earlier, changes)
        raise


def _earlier_meanings(config: RecipeLike) -> list[Recipe]:
    """What `default` and `demo` gave the runs of earlier releases, which must still resume.

    At first they held only a budget. Later, when given by path, they were tuned for any rules.
    """
    recipe = Recipe.load(config)
    is_shipped = recipe in (Recipe.load("default"), Recipe.load("demo"))
    return [Recipe(minutes=recipe.minutes), recipe] if is_shipped else []


def _continued(stored: Recipe, config: RecipeLike | None, changes: Mapping[str, Any]) -> Recipe:
    """The stored recipe with the free keys as given, if nothing else is asked to change."""
    # A stored `network` or `init` can name code to import, which only the user may ask for.
    source = stored.override({"network": None, "init": None}) if config is None else config
    asked = Recipe.load(source, changes)
    if not stored.eval_deals and "eval_deals" not in lower_keys(changes):
        asked = asked.replace(eval_deals=0)
    _check_code_is_named(stored, asked, config is not None, changes)
    free = {key: getattr(asked, key) for key in _FREE}
    exempt = {*free, *(_FROM_INIT if stored.init else ())}
    if stored.init and (_same_bot(stored.init, asked.init) if asked.init else config is None):
        exempt.add("init")
    if stored.init and asked.network_arguments.items() <= stored.network_arguments.items():
        exempt.add("network_arguments")
    if _same_opponents(stored.opponents, asked.opponents):
        exempt.add("opponents")
    if _same_opponents(dict.fromkeys(stored.rivals, 1), dict.fromkeys(asked.rivals, 1)):
        exempt.add("eval_against")
    for key, value in stored.to_dict().items():
        if key not in exempt and asked.to_dict()[key] != value:
            raise RummyError(
                f"a resumed run keeps its recipe, in which {key} is {brief(value)}: "
                "to change that, start a new run from this one with --init"
            )
    return stored.replace(**free)


def _check_code_is_named(
    stored: Recipe, asked: Recipe, has_config: bool, changes: Mapping[str, Any]
) -> None:
    if stored.network and not asked.network:
        raise RummyError(
            "the run trains a network of your own, and a file alone never runs code: "
            f"to resume it, give --network {stored.network} again"
        )
    if stored.has_own_reward and not (has_config or "reward" in lower_keys(changes)):
        raise RummyError(
            "the run has a reward of your own, and a file alone never runs code: "
            f"to resume it, give --reward {stored.reward} again"
        )
    for key in ("opponents", "eval_against"):
        given = asked.to_dict()[key] if has_config else changes.get(key)
        for name in getattr(stored, key) or ():
            runs_code = NETWORK_AND_PATH.fullmatch(name) or command_of(name)
            if runs_code and not (given or f"{key}.{name}" in changes):
                raise RummyError(
                    f"the run plays {name!r}, and a file alone never runs its code: "
                    f"to resume it, give its {key} again, or its recipe"
                )


def _same_opponents(stored: Mapping[str, float], asked: Mapping[str, float]) -> bool:
    unmatched = dict(asked)
    for bot, share in stored.items():
        matches = [name for name in unmatched if unmatched[name] == share and _same_bot(bot, name)]
        if not matches:
            return False
        del unmatched[matches[0]]
    return not unmatched


def _same_bot(stored: str, asked: str) -> bool:
    if stored in BUILT_IN_BOTS or asked in BUILT_IN_BOTS or command_of(stored):
        return stored == asked
    if any(networks := [NETWORK_AND_PATH.fullmatch(name) for name in (stored, asked)]):
        first, second = networks
        if first is None or second is None or first["network"] != second["network"]:
            return False
        stored, asked = first["path"], second["path"]
    try:
        return _bot_path(stored).samefile(_bot_path(asked))
    except (OSError, ValueError):
        # The stored path was given in another folder, or the file has gone: only its name is left.
        return bot_label(stored) == bot_label(asked)


def _bot_path(name: str) -> Path:
    return Path(name, RUN_BOT_NAME) if os.path.isdir(name) else Path(name)  # noqa: PTH112
