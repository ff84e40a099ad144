"""From a torch module that was trained elsewhere to a bot file."""

import os
from pathlib import Path
from typing import Any

import numpy as np

from rummy_agents.bots.importing import failure
from rummy_agents.bots.learned.bot_file import check_outside_runs
from rummy_agents.bots.learned.network import TEMPERATURES
from rummy_agents.bots.learned.network_bot import NetworkBot
from rummy_agents.bots.own.saved_file import GRAPH_INPUTS, GRAPH_OUTPUT, VERSIONS, Form, SavedFile
from rummy_agents.bots.positions import POSITIONS, TOLERANCE, real_positions
from rummy_env import ENV_IDS, PRESETS, BatchEnv, Rules, RulesLike, RummyError
from rummy_env._support.checks import brief, one_of, real_number
from rummy_env._support.writing import checked_file_path

_NEWEST = len(ENV_IDS) - 1  # the environment version that can show every rule
_SETTINGS = [(PRESETS["basic"], 2), (PRESETS["printed"], 4), (PRESETS["gin"], 2)]


def save_bot(
    module: Any,
    path: str | os.PathLike[str],
    observe: str = "analysis",
    *,
    rules: RulesLike | None = None,
    temperature: float = 1.0,
) -> Path:
    """Save a torch module that was trained elsewhere, as a bot file that every command takes.

    The file holds the module's arithmetic and none of its code. It is written only if it gives
    the module's own probabilities on 2,000 real positions. This needs the `export` extra.

    Args:
        module: A `torch.nn.Module`, which is left as it is. It is called with observations
            [batch, entry] and, if it needs a second argument, boolean masks [batch, action]. It
            returns logits [batch, action], or a tuple that begins with them.
        path: A name that ends in `.safetensors`.
        observe: The form of observation that it was trained on: `analysis`, `flat` or `dict`.
        rules: Those that it was trained under, which decide an observation's length. They are
            needed only for a module that accepts more than one length.
        temperature: What the logits are divided by, from 0.01 to 100. Give 0.01 for Q-values.

    Returns:
        The path written.
    """
    # Imported here, because this package runs without torch and onnxruntime.
    from rummy_agents.bots.own.foreign import evaluating, fitting_policy
    from rummy_agents.bots.own.network import torch
    from rummy_agents.bots.own.saved_bot import SavedBot, SavedModel
    from rummy_agents.bots.own.tracing import TRACED_BATCH, traced

    if not isinstance(module, torch.nn.Module):
        raise RummyError(f"save_bot takes a torch.nn.Module, not {brief(module)}")
    path = checked_file_path(path)
    if path.suffix.lower() != ".safetensors":
        raise RummyError(f"cannot save to {path}: the name must end in .safetensors")
    check_outside_runs(path)
    trained_under = None if rules is None else Rules.load(rules)
    forms = _forms(one_of("way to observe", observe, VERSIONS), trained_under)
    temperature = real_number("temperature", temperature, *TEMPERATURES)

    example = BatchEnv(TRACED_BATCH, trained_under or "basic", version=_NEWEST).reset(0)
    with evaluating(module):
        policy = fitting_policy(module, forms, temperature, example)
        try:
            graph = traced(policy, policy.inputs(example), GRAPH_INPUTS, [GRAPH_OUTPUT])
        except Exception as error:
            raise RummyError(f"torch cannot trace the module: {failure(error)}") from error
        file = SavedFile(policy.form, graph)
        _check(SavedBot(SavedModel(file), path.stem, seed=0), policy, trained_under)
    file.save(path)
    return path


def _forms(observe: str, rules: Rules | None) -> list[Form]:
    """Those that the module may have been trained on, the likeliest first."""
    oldest, *later = (Form(observe, version) for version in VERSIONS[observe])
    if rules is None:
        return [oldest, *later]
    if observe == "analysis":
        return later if rules.knocking else [oldest]
    return later if rules.house_rules else [oldest, *later]


def _check(bot: NetworkBot, policy: Any, rules: Rules | None) -> None:
    settings = _SETTINGS if rules is None else [(rules, 2)]
    positions = real_positions(bot, settings, POSITIONS, version=_NEWEST)
    expected = policy.probabilities(positions)
    gaps = np.abs(bot.predict(positions)[0] - expected).max(axis=1)
    alone = bot.predict({key: rows[:1] for key, rows in positions.items()})[0]
    gaps[0] = max(gaps[0], np.abs(alone - expected[:1]).max())  # a table asks for one at a time
    if differing := np.count_nonzero(~(gaps <= TOLERANCE)):
        raise RummyError(
            f"the saved bot differs from the module in {differing:,} of {len(gaps):,} positions, "
            f"by up to {gaps.max():.2g}, so nothing was written. A module cannot be saved if it "
            "branches on its inputs, draws random numbers, remembers or mixes a batch's rows"
        )
