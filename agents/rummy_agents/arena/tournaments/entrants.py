"""From the bots that a user lists to named entrants. No entrant's own code is run here."""

import importlib.util
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from importlib.machinery import PathFinder
from pathlib import Path
from typing import TypeAlias

from rummy_agents.arena.tournaments.results import printable
from rummy_agents.bots.importing import FACTORY_NAME, NETWORK_AND_PATH, check_not_a_script
from rummy_agents.bots.labels import distinct_labels
from rummy_agents.bots.learned.bot_file import RUN_BOT_NAME
from rummy_agents.bots.loading import (
    LEARNED_BOTS,
    BotLike,
    Factory,
    bot_label,
    bot_path,
    command_of,
    factory_of,
    location_of,
    read_bot_file,
)
from rummy_agents.bots.outside.program import command_line
from rummy_agents.bots.rules.bot import RULE_BOTS
from rummy_env import RummyError
from rummy_env._support.checks import brief

MAX_ENTRANTS = 200

_MAX_NAME = 60
_CHECKPOINT = re.compile(r"step-(\d{12})\.safetensors")

Entries: TypeAlias = Sequence[BotLike | tuple[str, BotLike]] | Mapping[str, BotLike]


@dataclass(frozen=True)
class Entrant:
    """One of `factory`, `command` and `pickled` says how it is played."""

    name: str
    source: str
    """How it was named, or an object's label."""
    factory: Factory | None = None
    """For a bot of ours, which runs no other code and remembers nothing."""
    command: str | None = None
    pickled: bytes | None = None
    """Whatever `load` takes, for a process of its own to load."""
    run: str | None = None
    """The run of which it is a checkpoint."""
    steps: int | None = None


def entrants_of(bots: Entries) -> tuple[Entrant, ...]:
    """The entrants, with distinct names. A name that leads to no bot is refused."""
    if isinstance(bots, str) or not isinstance(bots, Sequence | Mapping):
        raise RummyError(f"a tournament needs a list of bots, not {brief(bots)}")
    given = bots.items() if isinstance(bots, Mapping) else bots
    entries = [each for entry in given for each in _unfolded(*_name_and_bot(entry))]
    if not 2 <= len(entries) <= MAX_ENTRANTS:
        raise RummyError(f"a tournament needs 2 to {MAX_ENTRANTS} bots, not {len(entries):,}")
    bots = [bot for _, bot in entries]
    labels = zip(entries, distinct_labels(bots), strict=True)
    names = _distinct([_tidied(name or label) for (name, _), label in labels])
    return tuple(map(_entrant, names, bots))


def _name_and_bot(entry: BotLike | tuple[str, BotLike]) -> tuple[str | None, BotLike]:
    if not isinstance(entry, tuple):
        return None, entry
    if len(entry) != 2 or not isinstance(entry[0], str) or not entry[0].strip():
        raise RummyError(f"expected a name and a bot, not {brief(entry)}")
    return entry


def _unfolded(name: str | None, bot: BotLike) -> Iterator[tuple[str | None, BotLike]]:
    """A folder of checkpoints stands for them all."""
    folder, files = location_of(bot), []
    if folder and os.path.isdir(folder) and not (folder / RUN_BOT_NAME).exists():  # noqa: PTH112
        files = sorted(file.name for file in folder.iterdir() if _CHECKPOINT.fullmatch(file.name))
    if not files:
        yield name, bot
    for file in files:
        yield name and f"{name}/{Path(file).stem}", os.path.join(str(bot), file)  # noqa: PTH118


def _tidied(name: str) -> str:
    name = printable(" ".join(name.split())) or "bot"
    half = _MAX_NAME // 2
    return name if len(name) <= _MAX_NAME else f"{name[: half - 1]}…{name[-half:]}"


def _distinct(names: list[str]) -> list[str]:
    """Each name that is shared gets its place after it."""
    while len(set(names)) < len(names):
        names = [
            f"{name}-{place}" if names.count(name) > 1 else name
            for place, name in enumerate(names, start=1)
        ]
    return names


def _entrant(name: str, bot: BotLike) -> Entrant:
    if not isinstance(bot, str | os.PathLike):
        return Entrant(name, printable(bot_label(bot)), pickled=_pickled(name, bot))
    source, location = printable(str(bot)), location_of(bot)
    if (command := command_of(bot)) is not None:
        command_line(command)
        return Entrant(name, source, command=command)
    run, steps = None, None
    if location and (checkpoint := _CHECKPOINT.fullmatch(location.name)):
        run, steps = str(location.parent), int(checkpoint[1])
    if _is_ours(bot):
        return Entrant(name, source, factory=factory_of(bot), run=run, steps=steps)
    _check_exists(bot)
    return Entrant(name, source, pickled=_pickled(name, bot), run=run, steps=steps)


def _is_ours(bot: str | os.PathLike[str]) -> bool:
    if location_of(bot) is None:
        return bot_label(bot) in RULE_BOTS + LEARNED_BOTS
    try:
        read_bot_file(bot)
    except RummyError:
        return False
    return True


def _check_exists(bot: str | os.PathLike[str]) -> None:
    """A slip in typing stops the tournament. A fault inside an entrant costs only that entrant."""
    text = bot if isinstance(bot, str) else ""
    if text.strip().startswith("openspiel:"):
        factory_of(text)
    elif network := NETWORK_AND_PATH.fullmatch(text):
        _check_module(network["network"])
        bot_path(network["path"])
    elif FACTORY_NAME.fullmatch(text):
        _check_module(text)
    else:
        bot_path(bot)


def _check_module(factory: str) -> None:
    """Look for its module without importing the packages on the way, which would run them."""
    first, *rest = (module := factory.partition(":")[0]).split(".")
    importlib.invalidate_caches()
    try:
        found = importlib.util.find_spec(first) or PathFinder.find_spec(first, [""])
    except ValueError:  # `__main__` has no spec, and another process could not import it
        found = None
    for part in rest:
        found = found and PathFinder.find_spec(part, list(found.submodule_search_locations or ()))
    if found is None:
        check_not_a_script(factory)
        raise RummyError(f"cannot load {factory}: there is no module {module}, here or installed")


def _pickled(name: str, bot: BotLike) -> bytes:
    # Unlike pickle, this can send a lambda or a class of the main script.
    import cloudpickle  # type: ignore[import-untyped]

    if not isinstance(bot, str | os.PathLike):
        factory_of(bot)  # refuses what is no bot, and calls nothing
    try:
        return bytes(cloudpickle.dumps(bot))
    except Exception as error:
        raise RummyError(
            f"{name} cannot be sent to a process of its own ({error!r}): give it as module:factory"
        ) from error
