"""From the many ways of naming a bot to a bot."""

import functools
import importlib
import os
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TypeAlias, TypeGuard

from rummy_agents.bots.bot_file import RUN_BOT_NAME, BotFile
from rummy_agents.bots.forwarding import copied, plays_batches
from rummy_agents.bots.learned_bot import LearnedBot
from rummy_agents.bots.protocol import Bot
from rummy_agents.bots.rule_bot import RULE_BOTS, RuleBot
from rummy_env import RummyError
from rummy_env._support.checks import brief, unknown
from rummy_env._support.files import looks_like_file, shipped

DIFFICULTIES = ("easy", "medium", "hard", "expert")

Factory: TypeAlias = Callable[[int | None], Bot]
BotLike: TypeAlias = str | os.PathLike[str] | Bot | Factory

_FACTORY_NAME = re.compile(r"(?P<module>\w[\w.]*):(?P<factory>\w+)")


def load(bot: BotLike, seed: int | None = None, deterministic: bool = False) -> Bot:
    """A bot from a rule bot's or difficulty's name, a bot file, a run folder or `module:factory`.

    A factory is called as `factory(seed)`, and may be given as itself. So may a bot.
    """
    return bot if _is_bot(bot) else factory_of(bot, deterministic)(seed)


def factory_of(bot: BotLike, deterministic: bool = False) -> Factory:
    """A function that makes instances of a bot, and pickles if the bot does. Files are read now."""
    label = bot_label(bot)
    if _is_bot(bot):
        return functools.partial(_shared_or_copied, bot, label)
    if callable(bot):
        return functools.partial(_checked_call, bot, label)
    if not isinstance(bot, str | os.PathLike):
        raise RummyError(
            f"{brief(bot)} is not a bot: give a name, a path, a factory, "
            "or an object with act(observation)"
        )
    if _known_name(bot) in RULE_BOTS:
        return functools.partial(RuleBot, label, deterministic=deterministic)
    if match := _factory_name(bot):
        return functools.partial(_checked_call, _import_factory(*match.groups()), label)
    return functools.partial(LearnedBot, read_bot_file(bot), label, deterministic=deterministic)


def read_bot_file(bot: BotLike) -> BotFile:
    """The weights of a difficulty, a bot file, a run folder or a loaded learned bot."""
    if isinstance(bot, LearnedBot):
        return bot.file
    name = _known_name(bot)
    if name in DIFFICULTIES:
        return BotFile.read(shipped("checkpoints") / f"{name}.safetensors")
    if name in RULE_BOTS or _factory_name(bot) or not isinstance(bot, str | os.PathLike):
        raise RummyError(
            f"{bot_label(bot)} is not a learned bot: give a difficulty "
            f"({', '.join(DIFFICULTIES)}), a bot file or a run folder"
        )
    if not str(bot).strip() or not looks_like_file(bot):
        raise unknown("bot", bot, RULE_BOTS + DIFFICULTIES)
    path = Path(bot)
    if os.path.isdir(path):  # noqa: PTH112 - unlike Path's, these take any name
        if not (path / RUN_BOT_NAME).is_file():
            raise RummyError(f"{path} is not a run folder: it has no {RUN_BOT_NAME}")
        path /= RUN_BOT_NAME
    if not os.path.exists(path):  # noqa: PTH110
        raise RummyError(f"there is no bot file or run folder at {path}")
    return BotFile.read(path)


def bot_label(bot: BotLike) -> str:
    """A short name to show, with no path in it."""
    if not isinstance(bot, str | os.PathLike):
        return str(getattr(bot, "name", None) or getattr(bot, "__name__", type(bot).__name__))
    if _known_name(bot) or _factory_name(bot):
        return _known_name(bot) or str(bot)
    path = Path(bot).absolute()
    name = path.parent.name if path.name == RUN_BOT_NAME else path.name.removesuffix(".safetensors")
    return name.encode(errors="replace").decode()  # a file's name need not be UTF-8


def _is_bot(bot: object) -> TypeGuard[Bot]:
    # Not isinstance(bot, Bot), which from Python 3.12 overlooks what `__getattr__` supplies.
    return getattr(bot, "act", None) is not None and not isinstance(bot, type)


def _known_name(bot: object) -> str | None:
    name = bot.strip().lower() if isinstance(bot, str) else None
    return name if name in RULE_BOTS + DIFFICULTIES else None


def _factory_name(bot: object) -> re.Match[str] | None:
    return _FACTORY_NAME.fullmatch(bot) if isinstance(bot, str) else None


def _import_factory(module: str, factory: str) -> Factory:
    # An installed command does not look in the current folder, where people keep their bots.
    if "" not in sys.path:
        sys.path.append("")
    importlib.invalidate_caches()
    try:
        found: Factory = getattr(importlib.import_module(module), factory)
    except Exception as error:
        raise RummyError(f"cannot load {module}:{factory}: {error!r}") from error
    return found


def _checked_call(factory: Factory, label: str, seed: int | None) -> Bot:
    try:
        bot = factory(seed)
    except Exception as error:
        raise RummyError(f"{label}(seed) failed: {error!r}") from error
    if not _is_bot(bot):
        raise RummyError(f"{label}(seed) returned {brief(bot)}, which has no act(observation)")
    return bot


def _shared_or_copied(bot: Bot, label: str, seed: int | None) -> Bot:
    if plays_batches(bot):
        return bot
    try:
        return copied(bot, {})
    except Exception as error:
        raise RummyError(
            f"bot {label} cannot be copied for each seat ({error!r}): give a factory instead"
        ) from error
