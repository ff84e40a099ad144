"""Learning a bot's costs, in a run that can be stopped and resumed."""

import dataclasses
import json
import math
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import safetensors
import safetensors.torch
import torch

from rummy_agents import BotFile, BotLike, read_bot_file
from rummy_agents.bots.learned.bot_file import Network
from rummy_agents.bots.learned.cost_head import Costs
from rummy_agents.bots.learned.goals import goal_of
from rummy_env import BatchEnv, Rules, RulesLike, RummyError
from rummy_env._support.arrays import Array
from rummy_env._support.checks import checked_seed, whole_number
from rummy_env._support.checksum import checksum
from rummy_env._support.writing import write_atomically
from rummy_env.rules import checked_players
from rummy_training.costs.knocking import KnockingExplorer
from rummy_training.costs.laying import LayingExplorer
from rummy_training.costs.lessons import lessons_of
from rummy_training.costs.model import CostModel

_GAMES, _TURNS = 768, 40  # of one update
_MINIBATCH = 1024
_LEARNING_RATE = 2e-3
_STREAM = 0xC057  # keeps these deals apart from the arena's and the trainer's


def learn_costs(
    bot: BotLike,
    out: str | os.PathLike[str],
    rules: RulesLike = "basic",
    num_players: int = 2,
    steps: int = 1_000_000,
    seed: int = 0,
    *,
    on_progress: Callable[[int, int], object] | None = None,
) -> BotFile:
    """Write the bot to `out`, with costs for the network that plays this setting.

    The bot plays just as before. A run that was stopped goes on from `OUT.progress` when it is
    started again with the same arguments.

    Args:
        bot: A bot of the built-in network, by name or path.
        out: The `.safetensors` file to write.
        rules: The rules to learn the costs under.
        num_players: Seats at the table.
        steps: The budget. A step is one turn of one game.
        seed: Decides the deals and the first weights.
        on_progress: Called after each update with the updates that are done, and those in all.

    Returns:
        The bot as it was written.
    """
    file, path, rules = read_bot_file(bot), Path(out), Rules.load(rules)
    if path.suffix != ".safetensors":
        raise RummyError(f"a bot with costs is a .safetensors file, and {path} is not")
    if file.reward != "win":
        raise RummyError("costs are shares of a game won, so they need a bot that plays to win")
    network = file.network_for(rules, checked_players(num_players))
    sizes = {size for goal, size in network.trained_for if goal == goal_of(rules)} | {num_players}
    settings = {
        "rules": rules.to_dict(),
        "players": sorted(sizes),
        "steps": whole_number("steps", steps, 1, 10**12),
        "seed": checked_seed(seed),
    }
    run, progress = _CostRun(network, file.patience, settings), Path(f"{path}.progress")
    if progress.exists():
        run.restore(progress)
    while run.done < run.updates:
        run.update()
        run.save(progress)
        if on_progress:
            on_progress(run.done, run.updates)
    taught = dataclasses.replace(network, costs=Costs(run.model.head_weights(), settings))
    networks = tuple(taught if each is network else each for each in file.networks)
    dataclasses.replace(file, networks=networks).save(path)
    progress.unlink()
    return BotFile.read(path)


class _CostRun:
    def __init__(self, network: Network, patience: int | None, settings: dict[str, Any]) -> None:
        self._network, self._patience, self._seed = network, patience, settings["seed"]
        self._rules = Rules.from_dict(settings["rules"])
        self._identity = checksum(json.dumps([settings, patience]), dict(network.weights))
        self.done, self.updates = 0, math.ceil(settings["steps"] / (_GAMES * _TURNS))
        random = np.random.default_rng([_STREAM, self._seed])
        self.model = CostModel(network, random)
        self._optimiser = torch.optim.AdamW(self.model.parameters(), betas=(0.9, 0.99))
        self._states = _dealt(self._rules, settings["players"], random)

    def update(self) -> None:
        random = np.random.default_rng([_STREAM, self._seed, self.done + 1])
        kind = KnockingExplorer if self._rules.knocking else LayingExplorer
        explorer = kind(self._network, self._patience, self._rules, self._states, random)
        halves = [half for _ in range(_TURNS) for half in explorer.turn()]
        lessons = lessons_of(halves, self.model.values)
        self._optimiser.param_groups[0]["lr"] = _LEARNING_RATE * (1 - self.done / self.updates)
        known = random.permutation(np.flatnonzero(~np.isnan(lessons.returns)))
        for rows in np.array_split(known, math.ceil(len(known) / _MINIBATCH)):
            self._optimiser.zero_grad()
            self.model.loss(lessons, rows).backward()
            self._optimiser.step()
        self.done += 1

    def save(self, path: Path) -> None:
        tensors = {f"model/{name}": tensor for name, tensor in self.model.state_dict().items()}
        for index, moments in self._optimiser.state_dict()["state"].items():
            tensors |= {f"{index}/{name}": tensor for name, tensor in moments.items()}
        tensors["games/states"] = torch.from_numpy(self._states.view(np.uint8))
        header = {"identity": self._identity + str(self._states.dtype), "done": str(self.done)}
        write_atomically(path, safetensors.torch.save(tensors, header))

    def restore(self, path: Path) -> None:
        try:
            with safetensors.safe_open(path, "pt") as file:
                header, names = file.metadata() or {}, file.keys()
                tensors = {name: file.get_tensor(name) for name in names}
        except safetensors.SafetensorError as error:
            raise RummyError(f"{path} is damaged, so delete it to start anew: {error}") from None
        if header.get("identity") != self._identity + str(self._states.dtype):
            raise RummyError(
                f"{path} is from a run with another bot or other settings: give those again to "
                "go on with it, or delete it to start anew"
            )
        groups: dict[str, dict[str, torch.Tensor]] = {}
        for name, tensor in tensors.items():
            group, _, key = name.partition("/")
            groups.setdefault(group, {})[key] = tensor
        self.model.load_state_dict(groups.pop("model"))
        states = groups.pop("games")["states"].numpy().view(self._states.dtype)
        self._states, self.done = states.copy(), int(header["done"])
        moments = {int(index): group for index, group in groups.items()}
        self._optimiser.load_state_dict(self._optimiser.state_dict() | {"state": moments})


def _dealt(rules: Rules, table_sizes: list[int], random: np.random.Generator) -> Array:
    """Shuffled, since a game's place decides which twin it teaches and how much it explores."""
    parts = []
    for size in table_sizes:
        batch = BatchEnv(_GAMES // len(table_sizes), rules, size)
        batch.reset(int(random.integers(2**62)))
        parts.append(batch.records)
    return random.permutation(np.concatenate(parts, dtype=parts[0].dtype))
