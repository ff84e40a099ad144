"""From the many ways of naming a bot to a bot."""

import functools
import os
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeAlias, TypeGuard, cast

from rummy_agents.bots.forwarding import copied, plays_batches
from rummy_agents.bots.importing import (
    FACTORY_NAME,
    NETWORK_AND_PATH,
    check_not_a_script,
    import_factory,
)
from rummy_agents.bots.learned.bot import LearnedBot
from rummy_agents.bots.learned.bot_file import RUN_BOT_NAME, BotFile
from rummy_agents.bots.learned.stored import OWN_NETWORK, SAVED_MODULE, read_bot
from rummy_agents.bots.outside.program import ProgramBot
from rummy_agents.bots.own.file import OwnFile
from rummy_agents.bots.own.saved_file import SavedFile
from rummy_agents.bots.protocol import Bot
from rummy_agents.bots.rules.bot import RULE_BOTS, RuleBot
from rummy_env import RummyError
from rummy_env._support.arrays import Array
from rummy_env._support.checks import about, brief, unknown
from rummy_env._support.files import looks_like_file, shipped

DIFFICULTIES = ("easy", "medium", "hard", "expert")
"""The learned bots that play to win, from the weakest to the strongest."""
LEARNED_BOTS = (*DIFFICULTIES, "scorer")
"""Every learned bot that ships. `scorer` plays for points, so it is not a difficulty."""

_PROGRAM, _OPEN_SPIEL = "cmd:", "openspiel:"
_FOLDERS = re.compile(r"""[^\s"'=]*[/\\]""")  # those of each path in a command

Factory: TypeAlias = Callable[[int | None], Bot]
BotLike: TypeAlias = str | os.PathLike[str] | Bot | Factory
"""Whatever `load` takes."""


def load(bot: BotLike, seed: int | None = None, deterministic: bool = False) -> Bot:
    """A bot that is ready to play.

    Args:
        bot: A shipped one's name, a bot file, a run folder, an ONNX model or `module:factory`. A
            factory is called as `factory(seed)`, and may be given as itself. A bot is returned as
            it is. A network of one's own is `module:factory@path`, since a file never runs code.
            `cmd:COMMAND` starts a program that speaks JSON lines, and `openspiel:NAME` is one of
            OpenSpiel's bots.
        seed: Decides its random choices. With None they differ each time.
        deterministic: Whether it always plays its best move. A factory is not told of this.
    """
    return bot if _is_bot(bot) else factory_of(bot, deterministic)(seed)


def factory_of(bot: BotLike, deterministic: bool = False) -> Factory:
    """A function from a seed to an instance of a bot. It can be pickled if the bot can.

    Args:
        bot: Whatever `load` takes. A file is read now, and not by each call.
        deterministic: As for `load`.
    """
    label = bot_label(bot)
    if _is_bot(bot):
        return functools.partial(_shared_or_copied, bot, label)
    if callable(bot):
        return functools.partial(_checked_call, bot, label)
    if not isinstance(bot, str | os.PathLike):
        raise RummyError(
            f"{brief(bot)} is not a bot: give a name, a path, a factory, "
            "or an object with act(observation) or choose(view)"
        )
    if (command := command_of(bot)) is not None:
        if not command:
            raise RummyError("cmd: needs a command after it, such as 'cmd:node my_bot.js'")
        return cast(Factory, functools.partial(ProgramBot, command))
    if (name := _after(_OPEN_SPIEL, bot)) is not None:
        return _open_spiel_bots(name, label)
    if _known_name(bot) in RULE_BOTS:
        return functools.partial(RuleBot, label, deterministic=deterministic)
    if _is_factory_name(bot):
        found = import_factory(str(bot))
        is_ready = _is_bot(found) and not callable(found)  # such as a `TextBot`
        return functools.partial(_shared_or_copied if is_ready else _checked_call, found, label)
    if named := _own_network(bot):
        return _own_bots(named["network"], bot_path(named["path"]), label, deterministic)
    if _is_onnx(bot):
        return _onnx_bots(Path(bot), label, deterministic)
    file = read_bot(path := bot_path(bot), _any_file)
    if isinstance(file, SavedFile):
        with about(str(path)):
            return _saved_bots(file, label, deterministic)
    return functools.partial(LearnedBot, file, label, deterministic=deterministic)


def read_bot_file(bot: BotLike) -> BotFile:
    """The weights of a bot that has the built-in network.

    Args:
        bot: A shipped learned bot's name, a bot file, a run folder or a `LearnedBot`.
    """
    if isinstance(bot, LearnedBot):
        return bot.file
    is_other = _known_name(bot) in RULE_BOTS or _names_code(bot) or _is_onnx(bot)
    if is_other or _own_network(bot) or not isinstance(bot, str | os.PathLike):
        raise RummyError(
            f"{bot_label(bot)} is not a learned bot with the built-in network: give a shipped one "
            f"({', '.join(LEARNED_BOTS)}), a bot file or a run folder"
        )
    return BotFile.read(bot_path(bot))


def has_own_network(bot: BotLike) -> bool:
    """Whether it is a learned bot whose network is a user's module. None of that is run."""
    if _own_network(bot) or isinstance(getattr(bot, "file", None), OwnFile | SavedFile):
        return True
    if location_of(bot) is None or _is_onnx(bot) or not isinstance(bot, str | os.PathLike):
        return False
    return read_bot(
        bot_path(bot), lambda header, _: OWN_NETWORK in header or SAVED_MODULE in header
    )


def bot_path(bot: str | os.PathLike[str]) -> Path:
    """The file that a shipped learned bot's name, a run folder or a path stands for."""
    if (name := _known_name(bot)) in LEARNED_BOTS:
        return shipped("checkpoints") / f"{name}.safetensors"
    check_not_a_script(bot)
    if not str(bot).strip() or not looks_like_file(bot):
        raise unknown("bot", bot, RULE_BOTS + LEARNED_BOTS)
    path = Path(bot)
    # Path's own tests raise an error for a name that is too long, where these give False.
    if os.path.isdir(path):  # noqa: PTH112
        if not (path / RUN_BOT_NAME).is_file():
            raise RummyError(f"{path} is not a run folder: it has no {RUN_BOT_NAME}")
        path /= RUN_BOT_NAME
    if not os.path.exists(path):  # noqa: PTH110
        raise RummyError(f"there is no bot file or run folder at {path}")
    return path


def bot_label(bot: BotLike) -> str:
    """A short name to show, with no path in it.

    Args:
        bot: Whatever `load` takes. It is not loaded.
    """
    if not isinstance(bot, str | os.PathLike):
        return str(getattr(bot, "name", None) or getattr(bot, "__name__", type(bot).__name__))
    if command := command_of(bot):
        return _FOLDERS.sub("", command).encode(errors="replace").decode() or _PROGRAM
    if (location := location_of(bot)) is None:
        return _known_name(bot) or str(bot)
    name = location.name.removesuffix(".safetensors")
    return name.encode(errors="replace").decode()  # a file's name need not be UTF-8


def location_of(bot: BotLike) -> Path | None:
    """The file or run folder that a bot is named by, if it is named by one."""
    if not isinstance(bot, str | os.PathLike) or _known_name(bot) or _names_code(bot):
        return None
    path = Path(named["path"] if (named := _own_network(bot)) else bot).absolute()
    return path.parent if path.name == RUN_BOT_NAME else path


def command_of(bot: object) -> str | None:
    """The command in `cmd:COMMAND`, or None for any other bot.

    Loading such a bot starts the program, so whatever reads bots' names from a file must refuse
    these unless the user gave them too.
    """
    return _after(_PROGRAM, bot)


def _after(prefix: str, bot: object) -> str | None:
    name = bot.strip() if isinstance(bot, str) else ""
    return name.removeprefix(prefix).strip() if name.startswith(prefix) else None


def _is_bot(bot: object) -> TypeGuard[Bot]:
    # Not isinstance(bot, Bot), which from Python 3.12 overlooks what `__getattr__` supplies.
    moves = any(getattr(bot, method, None) is not None for method in ("act", "choose"))
    return moves and not isinstance(bot, type)


def _known_name(bot: object) -> str | None:
    name = bot.strip().lower() if isinstance(bot, str) else None
    return name if name in RULE_BOTS + LEARNED_BOTS else None


def _names_code(bot: object) -> bool:
    has_prefix = any(_after(prefix, bot) is not None for prefix in (_PROGRAM, _OPEN_SPIEL))
    return has_prefix or _is_factory_name(bot)


def _is_factory_name(bot: object) -> bool:
    return isinstance(bot, str) and FACTORY_NAME.fullmatch(bot) is not None


def _own_network(bot: object) -> re.Match[str] | None:
    return NETWORK_AND_PATH.fullmatch(bot) if isinstance(bot, str) else None


def _is_onnx(bot: object) -> bool:
    return isinstance(bot, str | os.PathLike) and Path(bot).suffix.lower() == ".onnx"


def _any_file(description: dict[str, Any], tensors: Mapping[str, Array]) -> BotFile | SavedFile:
    kind = SavedFile if SAVED_MODULE in description else BotFile
    return kind.assemble(description, tensors)


# These four import on first use, because torch, onnxruntime and OpenSpiel may not be installed.
def _own_bots(network: str, path: Path, label: str, deterministic: bool) -> Factory:
    from rummy_agents.bots.own.bot import OwnBot, trained_network

    file = OwnFile.read(path)
    trained = trained_network(network, file)
    return functools.partial(OwnBot, trained, file, label, deterministic=deterministic)


def _onnx_bots(path: Path, label: str, deterministic: bool) -> Factory:
    from rummy_agents.bots.learned.onnx_bot import OnnxBot, OnnxModel

    return functools.partial(OnnxBot, OnnxModel.read(path), label, deterministic=deterministic)


def _saved_bots(file: SavedFile, label: str, deterministic: bool) -> Factory:
    from rummy_agents.bots.own.saved_bot import SavedBot, SavedModel

    return functools.partial(SavedBot, SavedModel(file), label, deterministic=deterministic)


def _open_spiel_bots(name: str, label: str) -> Factory:
    from rummy_agents.openspiel.named import named_bots

    return cast(Factory, named_bots(name, label))


def _checked_call(factory: Factory, label: str, seed: int | None) -> Bot:
    try:
        bot = factory(seed)
    except (Exception, SystemExit) as error:
        raise RummyError(f"{label}(seed) failed: {error!r}") from error
    if not _is_bot(bot):
        raise RummyError(
            f"{label}(seed) returned {brief(bot)}, which has no act(observation) or choose(view)"
        )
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
