"""A learned bot as a file for other programs.

`model`, `own_model` and `saved_model` join the features' ONNX twin to the network, `check` holds
the result against the bot, and `description` writes what a port needs. `portable` compiles the
kernels themselves, for JavaScript and C.
"""

import os
from pathlib import Path
from typing import Any

from rummy_agents.bots.learned.bot import LearnedBot
from rummy_agents.bots.learned.bot_file import NO_KNOCKING, BotFile, check_outside_runs
from rummy_agents.bots.learned.network_bot import NetworkBot
from rummy_agents.bots.loading import BotLike, bot_label, load, location_of, read_bot_file
from rummy_agents.bots.own.file import OwnFile
from rummy_agents.bots.own.saved_file import SavedFile
from rummy_agents.export.result import ExportCheck
from rummy_agents.features.v3.analysis import WITH_DEADWOOD
from rummy_env import ENV_IDS, Rules, RummyError
from rummy_env._support.checks import one_of
from rummy_env._support.writing import write_atomically


def export(
    bot: BotLike,
    out: str | os.PathLike[str],
    *,
    environment: str | None = None,
    to: str | None = None,
    target: str | None = None,
) -> tuple[Path, ...]:
    """Write a learned bot as a bot file, an ONNX model, a JavaScript package or a C library.

    An ONNX model is first checked against the bot, and gets a `.json` description beside it. It
    plays classic Rummy alone: a bot's networks for Gin are left out.

    Args:
        bot: A shipped learned bot, a bot file, a run folder or `module:factory@path`.
        out: A name that ends in `.safetensors` or `.onnx`, or with `to`, a folder.
        environment: Whose observations a model takes: `rummy-v0`, or for house rules `rummy-v1`,
            which is the default only for a bot that was trained wholly under some.
        to: `js` or `c`, which hold the game too. The bot must have the built-in network.
        target: For `c`, a triple such as `arm64-apple-ios`; this machine unless given.

    Returns:
        The paths written.
    """
    check_options(to, environment, target)
    path = Path(out)
    if to is not None:
        return _export_portable(bot, path, one_of("format", to, ("js", "c")), target)
    kind = path.suffix.lower()
    if kind not in (".onnx", ".safetensors"):
        raise RummyError(
            f"cannot export to {path}: the name must end in .onnx or .safetensors, "
            "or for a folder add --to js, c or site"
        )
    if path.is_dir():
        raise RummyError(f"cannot export to {path}: it is a folder")
    check_outside_runs(path)
    player, file = _with_file(bot)
    if environment is not None:
        environment = one_of("environment", environment, ENV_IDS)
    if kind == ".safetensors":
        file.save(path)
        return (path,)
    if isinstance(file, OwnFile):
        if any(Rules.load(rules).knocking for rules in file.runs[-1]["recipe"]["rules"]):
            raise RummyError(NO_KNOCKING)
        version = file.version
    elif isinstance(file, SavedFile):
        is_analysed = file.form.observe == "analysis"
        if is_analysed and file.form.version >= WITH_DEADWOOD:
            raise RummyError(NO_KNOCKING)
        version = 0 if is_analysed else file.form.version
    else:
        player = LearnedBot(file := _classic_part(file), player.name, seed=0)
        version = int(all(network.feature_set.sees_house_rules for network in file.networks))
    if environment is not None:
        version = ENV_IDS.index(environment)
    return _export_onnx(player, path, version)


def check_export(bot: BotLike, model: str | os.PathLike[str]) -> ExportCheck:
    """Run the export's check on any model file, such as one that was quantised afterwards.

    Args:
        bot: The learned bot that the model should play as, named as for `export`.
        model: An ONNX file with the inputs and outputs that `export` gives one.

    Returns:
        What was found. A model that differs raises no error: see `passed`.
    """
    # Imported here, because only these need the `export` extra.
    from rummy_agents.bots.learned.onnx_bot import OnnxModel
    from rummy_agents.export.check import compare

    player, _ = _with_file(bot)
    return compare(OnnxModel.read(Path(model)), player)


def check_options(to: str | None, environment: str | None, target: str | None) -> None:
    """Refuse an option that the format would ignore."""
    if target is not None and (to or "").strip().lower() != "c":
        raise RummyError("--target is for --to c")
    if environment is not None and to is not None:
        raise RummyError(f"--environment is for ONNX: --to {to} plays every version")


def _export_portable(bot: BotLike, out: Path, to: str, target: str | None) -> tuple[Path, ...]:
    # Imported here, because nothing else needs them.
    from rummy_agents.export.portable import c, folder, javascript

    folder.check_folder(out)
    files = javascript.package_files(bot) if to == "js" else c.library_files(bot, target)
    return folder.write_folder(out, files)


def _with_file(bot: BotLike) -> tuple[NetworkBot, BotFile | OwnFile | SavedFile]:
    """The bot with a fixed seed, so that its export is repeatable, and its weights."""
    location = location_of(bot)
    given: Any = load(bot) if location and location.suffix.lower() != ".onnx" else bot
    file = getattr(given, "file", None)
    if isinstance(file, OwnFile):
        return type(given)(given.network, file, given.name, seed=0), file
    if isinstance(file, SavedFile):
        return type(given)(given.model, given.name, seed=0), file
    built_in = read_bot_file(given)
    return LearnedBot(built_in, bot_label(bot), seed=0), built_in


def _classic_part(file: BotFile) -> BotFile:
    """The networks whose features exist as ONNX operations."""
    networks = tuple(network for network in file.networks if network.feature_set.as_graph)
    if not networks:
        raise RummyError(NO_KNOCKING)
    return BotFile(networks, file.patience)


def _export_onnx(bot: NetworkBot, path: Path, version: int) -> tuple[Path, Path]:
    # Imported here, because only these need the `export` extra.
    from rummy_agents.export.check import check_model
    from rummy_agents.export.description import describe, is_description

    beside = path.with_suffix(".json")
    if beside.exists() and not is_description(beside):
        raise RummyError(
            f"the model's description would overwrite {beside}, which is something else: "
            "move that, or export under another name"
        )
    model = _model(bot, version)
    description = describe(bot, model, check_model(model, bot), version)
    write_atomically(path, model)
    write_atomically(beside, description)
    return path, beside


def _model(bot: Any, version: int) -> bytes:
    from onnx.helper import set_model_props

    from rummy_agents.bots.learned.onnx_bot import NO_VALUE
    from rummy_agents.export.model import build_model
    from rummy_agents.export.saved_model import build_saved_model

    if isinstance(bot, LearnedBot):
        model = build_model(bot.file, version)
    elif isinstance(bot.file, SavedFile):
        model = build_saved_model(bot.file, version)
    else:
        from rummy_agents.export.own_model import build_own_model  # which alone needs torch

        model = build_own_model(bot, version)
    facts = {"reward": bot.reward} | ({} if bot.estimates_value else {"value": NO_VALUE})
    set_model_props(model, facts)
    return bytes(model.SerializeToString())
