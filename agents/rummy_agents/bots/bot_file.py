"""A learned bot on disk: safetensors weights, with a JSON description in the header."""

import dataclasses
import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import safetensors
import safetensors.numpy

from rummy_agents.bots.network import Shape
from rummy_agents.features import FEATURE_SETS, FeatureSet
from rummy_env import ENV_ID, Rules, RummyError
from rummy_env._support.arrays import Array
from rummy_env._support.checks import brief
from rummy_env._support.checksum import checksum
from rummy_env._support.files import check_format
from rummy_env._support.writing import write_atomically

T = TypeVar("T")

BOT_FORMAT = 1
RUN_BOT_NAME = "bot.safetensors"
RUN_STATE_NAME = "state.safetensors"
LARGEST_WEIGHT = float(np.finfo(np.float16).max)
GOALS = ("round", "match")
_HEADER_KEY = "rummy_bot"
_CHECKSUM_KEY = "sha256"  # the first release wrote none


def goal_of(rules: Rules) -> str:
    return "match" if rules.target_score else "round"


@dataclass(frozen=True, eq=False)
class Network:
    """One set of weights, and where they came from."""

    shape: Shape
    weights: Mapping[str, Array]
    trained_for: tuple[tuple[str, int], ...]
    """Pairs of a goal (`round`, or `match` for rules with a target) and a table size."""
    runs: tuple[dict[str, Any], ...]
    """The recipe, seed and cost of each run that shaped the weights, earliest first."""
    temperature: float = 1.0
    """What the logits were divided by when the weights were saved. Fine-tuning undoes it."""
    features: int = 1
    """The version of the features that it reads."""

    @property
    def feature_set(self) -> FeatureSet:
        return FEATURE_SETS[self.features]

    def reading(self, features: FeatureSet) -> "Network":
        """The same play from features that go on from its own: the new columns weigh nothing."""
        weights = dict(self.weights)
        for layer, (_, inputs) in self.shape.layers(features).items():
            old = weights[f"{layer}.weight"]
            weights[f"{layer}.weight"] = np.pad(old, ((0, 0), (0, inputs - old.shape[1])))
        return dataclasses.replace(self, weights=weights, features=features.version)


@dataclass(frozen=True, eq=False)
class BotFile:
    """One or more networks that share out the rule sets and table sizes."""

    networks: tuple[Network, ...]
    patience: int | None = None
    """How many turns the bot may hold melds back; None leaves that to the network."""

    def network_index(self, goal: str, num_players: int) -> int:
        """Which network plays: the first of those trained for the nearest setting, goal first."""
        return min(
            (trained_goal != goal, abs(players - num_players), index)
            for index, network in enumerate(self.networks)
            for trained_goal, players in network.trained_for
        )[2]

    @classmethod
    def combine(cls, bots: Sequence["BotFile"]) -> "BotFile":
        """One bot from several. Where two were trained for a setting, the earlier plays it."""
        if len({bot.patience for bot in bots}) != 1:
            raise RummyError("only bots trained with the same patience can be combined")
        return cls(tuple(network for bot in bots for network in bot.networks), bots[0].patience)

    def description(self) -> dict[str, Any]:
        """The header, as JSON values."""
        return {
            "format": BOT_FORMAT,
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
                }
                for network in self.networks
            ],
        }

    def tensors(self) -> dict[str, Array]:
        return {
            f"{index}.{name}": weight
            for index, network in enumerate(self.networks)
            for name, weight in network.weights.items()
        }

    @classmethod
    def assemble(cls, description: dict[str, Any], tensors: Mapping[str, Array]) -> "BotFile":
        """A bot from its `description` and `tensors`, which are checked."""
        # Imported here, so that rule bots start without pydantic.
        from rummy_agents.bots.header import HEADER
        from rummy_env._support.validation import validated

        header, networks = validated(HEADER, description), []
        for index, entry in enumerate(header["networks"]):
            shape, version = Shape(**entry["shape"]), entry.get("features", header["features"])
            layers = shape.layers(_known("features", version, FEATURE_SETS))
            weights = _checked_weights(layers, f"{index}.", tensors)
            facts = entry["trained_for"], entry["runs"], entry["temperature"]
            networks.append(Network(shape, weights, *facts, version))
        return cls(tuple(networks), header["patience"])

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the bot, with its weights at half precision."""
        tensors = {name: np.ascontiguousarray(w, np.float16) for name, w in self.tensors().items()}
        description = json.dumps(self.description())
        header = {_HEADER_KEY: description, _CHECKSUM_KEY: checksum(description, tensors)}
        write_atomically(Path(path), safetensors.numpy.save(tensors, header))

    @classmethod
    def read(cls, path: str | os.PathLike[str]) -> "BotFile":
        """Read and check a bot file. Nothing in it is ever run."""
        try:
            with safetensors.safe_open(path, "numpy") as file:
                header = file.metadata() or {}
                if _HEADER_KEY not in header:
                    raise RummyError(f"{path} is a safetensors file, but not a Rummy bot")
                description = json.loads(header[_HEADER_KEY])
                check_versions(str(path), description, BOT_FORMAT)
                names = file.keys()
                tensors = {name: file.get_tensor(name) for name in names}
            if header.get(_CHECKSUM_KEY) not in (None, checksum(header[_HEADER_KEY], tensors)):
                raise RummyError(f"{path} is damaged: its checksum does not match")
            return cls.assemble(description, tensors)
        except safetensors.SafetensorError as error:
            raise RummyError(
                f"{path} is cut short, or is not a safetensors file: {error}"
            ) from None
        except OSError as error:
            cause = error.strerror or str(error).removesuffix(f": {path}")
            raise RummyError(f"cannot read {path}: {cause}") from error
        except RummyError as error:
            raise RummyError(f"{path}: {error}" if str(path) not in str(error) else error) from None
        except (LookupError, TypeError, ValueError, RecursionError) as error:
            raise RummyError(f"{path} has a damaged description: {error!r}") from None


def check_versions(source: str, description: dict[str, Any], newest_format: int) -> None:
    """Refuse a bot or a run that a later release made."""
    check_format(source, description["format"], newest_format)
    try:
        _known("environment", description["environment"], {ENV_ID: ENV_ID})
        _known("features", description["features"], FEATURE_SETS)
    except RummyError as error:
        raise RummyError(f"{source}: {error}") from None


def _known(what: str, needed: Any, known: Mapping[Any, T]) -> T:
    if needed not in known:
        raise RummyError(
            f"it needs {what} {brief(needed)}, and this version of rummy-env has "
            f"{', '.join(map(str, known))}: upgrade rummy-env"
        )
    return known[needed]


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
