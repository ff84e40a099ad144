"""A whole run as named arrays and JSON, so that saving it needs no pickle."""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import torch

from rummy_agents import BotFile
from rummy_agents.features import FEATURE_SETS
from rummy_env import ENV_ID
from rummy_env._support.arrays import Array
from rummy_env.engine.state import STATE
from rummy_training.ppo.league import League
from rummy_training.ppo.learner import Learner
from rummy_training.ppo.networks import ActorCritic
from rummy_training.ranks import Ranks
from rummy_training.recipe import Recipe
from rummy_training.runs.history import History

RUN_FORMAT = 1

# The format's own names for the critic's layers.
_STORED_LAYER_NAMES = {
    "critic_summary": "seen",
    "critic_privileged": "secret",
    "critic_hidden": "critic",
    "critic_value": "verdict",
}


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
        return Recipe.load(self.description["recipe"])


def capture(learner: Learner, history: History) -> SavedState:
    """The state of a run. Every rank must call this, since each has its own games."""
    arrays = {"history": history.table()}

    def add(prefix: str, section: Mapping[str, Any]) -> None:
        for name, value in section.items():
            array = value.detach().cpu().numpy() if isinstance(value, torch.Tensor) else value
            arrays[f"{prefix}/{name}"] = np.array(array, order="C")

    for name, parameter in _stored_parameters(learner.model).items():
        add("weights", {name: parameter})
        for optimizer in learner.optimizers:
            add(f"optimizer/{name}", optimizer.state.get(parameter, {}))
    for index, snapshot in enumerate(learner.league.snapshots):
        add(f"snapshots/{index}", snapshot.weights)
    for index, bot in enumerate(learner.league.frozen.values()):
        add(f"frozen/{index}", bot.tensors())
    own_games = [collector.batch.records for collector in learner.collectors]
    for rank, batches in enumerate(learner.ranks.gather(own_games)):
        for index, records in enumerate(batches):
            # By field, so that the engine's record can change without stranding saved games.
            add(f"games/{rank}/{index}", {name: records[name] for name in STATE.names or ()})

    description = {
        "format": RUN_FORMAT,
        "environment": ENV_ID,
        "features": learner.model.features.version,
        "recipe": learner.recipe.to_dict(),
        "updates": learner.updates,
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
    learner = Learner(
        recipe, League(recipe, frozen, []), ranks, FEATURE_SETS[description["features"]]
    )
    learner.updates, learner.steps = description["updates"], description["steps"]
    learner.seconds, learner.earlier_runs = description["seconds"], (*description["earlier_runs"],)
    parameters, weights = _stored_parameters(learner.model), state.section("weights")
    for name, parameter in parameters.items():
        parameter.detach().copy_(torch.tensor(weights[name]))
    for optimizer in learner.optimizers:
        _restore_optimizer(optimizer, parameters, state)
    for index in range(description["snapshots"]):
        weights = state.section(f"snapshots/{index}")
        learner.league.snapshots.append(learner.model.snapshot(weights))
    for index, collector in enumerate(learner.collectors):
        if fields := state.section(f"games/{ranks.rank}/{index}"):
            collector.batch.restore(fields)
    return learner, History(description["history"], state.arrays["history"])


def _stored_parameters(model: ActorCritic) -> dict[str, torch.Tensor]:
    """The model's parameters, by the names that they have in a saved run."""
    return {
        f"{_STORED_LAYER_NAMES.get(layer_name, layer_name)}.{name}": parameter
        for layer_name, layer in model.layers.items()
        for name, parameter in layer.named_parameters()
    }


def _restore_optimizer(
    optimizer: torch.optim.Optimizer,
    parameters: Mapping[str, torch.Tensor],
    state: SavedState,
) -> None:
    names = {id(parameter): name for name, parameter in parameters.items()}
    saved = {
        index: _tensors(section)
        for index, parameter in enumerate(optimizer.param_groups[0]["params"])
        if (section := state.section(f"optimizer/{names[id(parameter)]}"))
    }
    optimizer.load_state_dict(optimizer.state_dict() | {"state": saved})


def _tensors(arrays: Mapping[str, Array]) -> dict[str, torch.Tensor]:
    return {name: torch.tensor(array) for name, array in arrays.items()}
