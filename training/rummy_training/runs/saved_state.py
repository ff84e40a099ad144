"""A whole run as named arrays and JSON, so that saving it needs no pickle."""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import torch

from rummy_agents import BotFile
from rummy_env import ENV_ID, RummyError
from rummy_env._support.arrays import Array
from rummy_env.engine.state import STATE
from rummy_training.devices import HOST
from rummy_training.ppo.league import League
from rummy_training.ppo.learner import WEIGHTS, Learner, stream
from rummy_training.ppo.models import blank_model
from rummy_training.ranks import Ranks
from rummy_training.recipe import Recipe
from rummy_training.runs.history import History

RUN_FORMAT = 4
"""Format 2 added rewards, networks of one's own, and a run's evaluations of itself; 3, stages;
4, checkpoints and rewards of one's own."""


class SavedState(NamedTuple):
    description: dict[str, Any]
    arrays: dict[str, Array]

    def section(self, prefix: str) -> dict[str, Array]:
        """The arrays whose names start so, by the rest of their names."""
        return {
            name.removeprefix(f"{prefix}/"): array
            for name, array in self.arrays.items()
            if name.startswith(f"{prefix}/")
        }

    @property
    def recipe(self) -> Recipe:
        # A run of format 1 has no place in its log for evaluations.
        return Recipe.load({"eval_deals": 0} | self.description["recipe"])

    @property
    def history(self) -> History:
        return History(self.description["history"], self.arrays["history"])


def capture(learner: Learner, history: History) -> SavedState:
    """The state of a run. Every rank must call this, since each has its own games."""
    arrays = {"history": history.table()}

    def add(prefix: str, section: Mapping[str, Any]) -> None:
        for name, value in section.items():
            array = value.detach().cpu().numpy() if isinstance(value, torch.Tensor) else value
            arrays[f"{prefix}/{name}"] = np.array(array, order="C")

    for name, parameter in learner.model.stored_tensors().items():
        add("weights", {name: parameter})
        for optimizer in learner.optimizers:
            add(f"optimizer/{name}", optimizer.state.get(parameter, {}))
    for index, snapshot in enumerate(learner.league.snapshots):
        add(f"snapshots/{index}", snapshot)
    for index, bot in enumerate(learner.league.frozen.values()):
        add(f"frozen/{index}", bot.tensors())
    own_games = [collector.batch.records for collector in learner.collectors]
    for rank, batches in enumerate(learner.ranks.gather(own_games)):
        for index, records in enumerate(batches):
            # By field, so that the engine's state can change without stranding saved games.
            add(f"games/{rank}/{index}", {name: records[name] for name in STATE.names or ()})

    description = {
        "format": RUN_FORMAT,
        "environment": ENV_ID,
        "features": learner.model.features_version,
        "observation_version": learner.model.observation_version,
        "recipe": learner.recipe.to_dict(),
        "updates": learner.updates,
        "stage": learner.stage,
        "steps": learner.steps,
        "seconds": learner.seconds,
        "earlier_runs": learner.earlier_runs,
        "snapshots": len(learner.league.snapshots),
        "frozen": {name: bot.description() for name, bot in learner.league.frozen.items()},
        "history": history.columns,
    }
    return SavedState(json.loads(json.dumps(description)), arrays)


def restore(state: SavedState, recipe: Recipe, ranks: Ranks) -> tuple[Learner, History]:
    """The run that was captured. A rank that the run did not have before gets new games."""
    description = state.description
    frozen = {
        name: BotFile.assemble(bot, state.section(f"frozen/{index}"))
        for index, (name, bot) in enumerate(description["frozen"].items())
    }
    versions = description["features"], description.get("observation_version", 0)
    model, history = blank_model(recipe, *versions, ranks, stream(recipe, WEIGHTS)), state.history
    learner = Learner(recipe, model, League(recipe, frozen, history.labels("games")), ranks)
    learner.updates, learner.steps = description["updates"], description["steps"]
    learner.seconds, learner.earlier_runs = description["seconds"], (*description["earlier_runs"],)
    parameters, weights = learner.model.stored_tensors(), state.section("weights")
    if misfits := _shapes(parameters).items() ^ _shapes(weights).items():
        name = min(misfits)[0].removeprefix("module.")
        raise RummyError(f"the network is not the one that the run saved: {name} has changed")
    for name, parameter in parameters.items():
        parameter.detach().copy_(torch.tensor(weights[name]))
    for optimizer in learner.optimizers:
        _restore_optimizer(optimizer, parameters, state)
    for index in range(description["snapshots"]):
        learner.league.snapshots.append(_tensors(state.section(f"snapshots/{index}"), ranks.device))
    learner.enter_stage(description.get("stage", 0))
    for index, collector in enumerate(learner.collectors):
        if fields := state.section(f"games/{ranks.rank}/{index}"):
            collector.batch.restore(fields)
    return learner, history


def _shapes(tensors: Mapping[str, Any]) -> dict[str, tuple[int, ...]]:
    return {name: tuple(tensor.shape) for name, tensor in tensors.items()}


def _restore_optimizer(
    optimizer: torch.optim.Optimizer,
    parameters: Mapping[str, torch.Tensor],
    state: SavedState,
) -> None:
    names = {id(parameter): name for name, parameter in parameters.items()}
    saved = {
        index: _tensors(section, HOST)
        for index, parameter in enumerate(optimizer.param_groups[0]["params"])
        if (section := state.section(f"optimizer/{names[id(parameter)]}"))
    }
    optimizer.load_state_dict(optimizer.state_dict() | {"state": saved})


def _tensors(arrays: Mapping[str, Array], device: torch.device) -> dict[str, torch.Tensor]:
    return {name: torch.tensor(array, device=device) for name, array in arrays.items()}
