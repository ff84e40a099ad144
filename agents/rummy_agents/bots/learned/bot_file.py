"""A learned bot on disk: safetensors weights, with a JSON description in the header."""

import dataclasses
import functools
import os
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from rummy_agents.bots.learned.cost_head import COSTS_FORMAT, Costs, head_layers
from rummy_agents.bots.learned.goals import POINTS, goal_of
from rummy_agents.bots.learned.network import Shape
from rummy_agents.bots.learned.program import as_program
from rummy_agents.bots.learned.stored import (
    BOT_FORMAT,
    OWN_NETWORK,
    SAVED_MODULE,
    known,
    read_bot,
    write_bot,
)
from rummy_agents.features import FEATURE_SETS, FeatureSet
from rummy_env import ENV_ID, Rules, RummyError
from rummy_env._support.arrays import Array
from rummy_env._support.files import check_format
from rummy_env.engine.rule_fields import HOUSE_RULES

RUN_BOT_NAME = "bot.safetensors"
RUN_STATE_NAME = "state.safetensors"
LARGEST_WEIGHT = float(np.finfo(np.float16).max)
NO_KNOCKING = (
    "an ONNX model cannot play Gin, since the search for deadwood has no ONNX form: "
    "export --to js, c or site, or as a bot file, whose name ends in .safetensors"
)


@dataclass(frozen=True, eq=False)
class Network:
    """One set of weights, and where they came from."""

    shape: Shape
    weights: Mapping[str, Array]
    trained_for: tuple[tuple[str, int], ...]
    """Pairs of a goal (`round`, `match` for rules with a target, or `points`) and a table size."""
    runs: tuple[dict[str, Any], ...]
    """The recipe, seed and cost of each run that shaped the weights, earliest first."""
    temperature: float = 1.0
    """What the logits were divided by when the weights were saved. Fine-tuning undoes it."""
    features: int = 1
    """The version of the features that it reads."""
    costs: Costs | None = None
    """What lets it review games. They play no part in its moves."""
    house_rules: tuple[str, ...] = ()
    """Those that were set in all of its training. It gives way in a game that lacks any."""

    @property
    def feature_set(self) -> FeatureSet:
        return FEATURE_SETS[self.features]

    @property
    def reward(self) -> str:
        return "points" if self.trained_for[0][0] == POINTS else "win"

    @property
    def knocks(self) -> bool:
        """Whether it was trained for knocking alone, as in Gin."""
        return "going_out" in self.house_rules

    @functools.cached_property
    def program(self) -> Array:
        """The network as kernels run it, for one position at a time."""
        return as_program(self.weights, self.shape.depth, self.feature_set, self.reward)

    def reading(self, features: FeatureSet) -> "Network":
        """The same play from features that go on from its own: the new columns weigh nothing."""
        weights = dict(self.weights)
        for layer, (_, inputs) in self.shape.layers(features).items():
            old = weights[f"{layer}.weight"]
            weights[f"{layer}.weight"] = np.pad(old, ((0, 0), (0, inputs - old.shape[1])))
        return dataclasses.replace(self, weights=weights, features=features.version, costs=None)


@dataclass(frozen=True, eq=False)
class BotFile:
    """One or more networks that share out the rule sets and table sizes."""

    networks: tuple[Network, ...]
    patience: int | None = None
    """How many turns the bot may hold melds back; None leaves that to the network."""

    @property
    def reward(self) -> str:
        """What it was trained for: `win` or `points`."""
        return self.networks[0].reward

    def network_index(self, goal: str, num_players: int, house_rules: Collection[str] = ()) -> int:
        """Which network plays: the first of those trained for the nearest setting.

        The way of going out counts most, then the goal, then needing no house rule that is unset,
        then the table's size, and then knowing the house rules that are set.
        """
        return min(
            (
                network.knocks != ("going_out" in house_rules),
                trained_goal != goal,
                not set(network.house_rules) <= set(house_rules),
                abs(players - num_players),
                -len(network.house_rules),
                index,
            )
            for index, network in enumerate(self.networks)
            for trained_goal, players in network.trained_for
        )[-1]

    def network_for(self, rules: Rules, num_players: int) -> Network:
        """The network that plays in such a game."""
        return self.networks[self.network_index(goal_of(rules), num_players, rules.house_rules)]

    @classmethod
    def combine(cls, bots: Sequence["BotFile"]) -> "BotFile":
        """One bot from several. Where two were trained for a setting, the earlier plays it."""
        if len({bot.patience for bot in bots}) != 1:
            raise RummyError("only bots trained with the same patience can be combined")
        if len({bot.reward for bot in bots}) != 1:
            raise RummyError("only bots trained for the same reward can be combined")
        return cls(tuple(network for bot in bots for network in bot.networks), bots[0].patience)

    def description(self) -> dict[str, Any]:
        """The header, as JSON values."""
        return {
            # The oldest that can hold it, so that as many releases as possible can play it.
            "format": BOT_FORMAT if self.reward == "points" else 1,
            "environment": ENV_ID,
            # The newest that any network reads, so that a release without it refuses the file.
            "features": max(network.features for network in self.networks),
            "patience": self.patience,
            "networks": [
                {
                    "shape": dataclasses.asdict(network.shape),
                    "trained_for": [list(setting) for setting in network.trained_for],
                    "runs": list(network.runs),
                    "temperature": network.temperature,
                    "features": network.features,
                    "house_rules": list(network.house_rules),
                }
                | (
                    {"costs": {"format": COSTS_FORMAT, "run": network.costs.run}}
                    if network.costs
                    else {}
                )
                for network in self.networks
            ],
        }

    def tensors(self) -> dict[str, Array]:
        """Every network's weights, by their names in the file."""
        return {
            f"{index}.{name}": weight
            for index, network in enumerate(self.networks)
            for weights in (network.weights, network.costs.weights if network.costs else {})
            for name, weight in weights.items()
        }

    @classmethod
    def assemble(cls, description: dict[str, Any], tensors: Mapping[str, Array]) -> "BotFile":
        """A bot from its `description` and `tensors`, which are checked."""
        # Imported here, so that rule bots start without pydantic.
        from rummy_agents.bots.learned.header import HEADER
        from rummy_env._support.validation import validated

        if OWN_NETWORK in description:
            raise RummyError(
                "it holds a network of your own, and a file alone never runs code. Name that "
                "too, as MODULE:FACTORY@PATH: it was trained as "
                + repr(str(description[OWN_NETWORK]["network"])[:200])
            )
        if SAVED_MODULE in description:
            raise RummyError("it holds a module from save_bot, and this needs the built-in network")
        header, networks = validated(HEADER, description), []
        for index, entry in enumerate(header["networks"]):
            shape, version = Shape(**entry["shape"]), entry.get("features", header["features"])
            layers = shape.layers(known("features", version, FEATURE_SETS))
            weights = _checked_weights(layers, f"{index}.", tensors)
            facts = entry["trained_for"], entry["runs"], entry["temperature"]
            costs = None
            if "costs" in entry:
                check_format("its costs", entry["costs"]["format"], COSTS_FORMAT)
                layers = head_layers(shape, FEATURE_SETS[version])
                costs = Costs(_checked_weights(layers, f"{index}.", tensors), entry["costs"]["run"])
            house_rules = entry.get("house_rules", ())
            for rule in house_rules:
                known("the house rule", rule, dict.fromkeys(HOUSE_RULES))
            networks.append(Network(shape, weights, *facts, version, costs, house_rules))
        return cls(tuple(networks), header["patience"])

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the bot, with its weights at half precision."""
        tensors = {name: np.ascontiguousarray(w, np.float16) for name, w in self.tensors().items()}
        write_bot(path, self.description(), tensors)

    @classmethod
    def read(cls, path: str | os.PathLike[str]) -> "BotFile":
        """Read and check a bot file. Nothing in it is ever run."""
        return read_bot(path, cls.assemble)


def check_outside_runs(path: Path) -> None:
    """Refuse to write over a training run's own files."""
    if path.name in (RUN_BOT_NAME, RUN_STATE_NAME) and path.with_name(RUN_STATE_NAME).exists():
        raise RummyError(f"cannot export to {path}: it belongs to a training run")


def _checked_weights(
    layers: Mapping[str, tuple[int, int]], prefix: str, tensors: Mapping[str, Array]
) -> dict[str, Array]:
    weights = {}
    for layer, size in layers.items():
        for name, expected in ((f"{layer}.weight", size), (f"{layer}.bias", size[:1])):
            tensor = tensors.get(prefix + name)
            if tensor is None or tensor.shape != expected or not np.isfinite(tensor).all():
                raise RummyError(f"weights {prefix}{name} are missing, misshapen or not finite")
            weights[name] = tensor.astype(np.float32)
    return weights
