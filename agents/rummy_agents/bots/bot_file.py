"""A learned bot on disk: safetensors weights, with a JSON description in the header."""

import dataclasses
import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import safetensors
import safetensors.numpy

from rummy_agents.bots.network import Shape
from rummy_agents.features.v1.layout import FEATURE_VERSION
from rummy_env import ENV_ID, Rules, RummyError
from rummy_env._support.arrays import Array
from rummy_env._support.checks import brief, one_of, real_number, whole_number
from rummy_env._support.files import check_format
from rummy_env._support.writing import write_atomically
from rummy_env.engine.state import MAX_PLAYERS

BOT_FORMAT = 1
RUN_BOT_NAME = "bot.safetensors"
RUN_STATE_NAME = "state.safetensors"
TEMPERATURES = 0.01, 100
LARGEST_WEIGHT = float(np.finfo(np.float16).max)
GOALS = ("round", "match")
_HEADER_KEY = "rummy_bot"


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
            "features": FEATURE_VERSION,
            "patience": self.patience,
            "networks": [
                {
                    "shape": dataclasses.asdict(network.shape),
                    "trained_for": [list(setting) for setting in network.trained_for],
                    "runs": list(network.runs),
                    "temperature": network.temperature,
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
        networks = tuple(
            _assemble_network(entry, f"{index}.", tensors)
            for index, entry in enumerate(description["networks"])
        )
        if not networks or not all(network.trained_for for network in networks):
            raise RummyError("it has no network, or one that was trained for nothing")
        patience = description["patience"]
        if patience is not None:
            patience = whole_number("patience", patience, 0, 10**9)
        return cls(networks, patience)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the bot, with its weights at half precision."""
        tensors = {name: np.ascontiguousarray(w, np.float16) for name, w in self.tensors().items()}
        header = {_HEADER_KEY: json.dumps(self.description())}
        write_atomically(Path(path), safetensors.numpy.save(tensors, header))

    @classmethod
    def read(cls, path: str | os.PathLike[str]) -> "BotFile":
        """Read and check a bot file. Nothing in it is ever run."""
        try:
            with safetensors.safe_open(path, "numpy") as file:
                header = (file.metadata() or {}).get(_HEADER_KEY)
                if header is None:
                    raise RummyError(f"{path} is a safetensors file, but not a Rummy bot")
                description = json.loads(header)
                check_versions(str(path), description, BOT_FORMAT)
                names = file.keys()
                return cls.assemble(description, {name: file.get_tensor(name) for name in names})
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
    for key, known in (("environment", ENV_ID), ("features", FEATURE_VERSION)):
        if description[key] != known:
            raise RummyError(
                f"{source} needs {key} {brief(description[key])}, and this version of rummy-env "
                f"has {known}: upgrade rummy-env"
            )


def _assemble_network(entry: dict[str, Any], prefix: str, tensors: Mapping[str, Array]) -> Network:
    shape = Shape(
        **{key: whole_number(key, size, 1, 4096) for key, size in {**entry["shape"]}.items()}
    )
    weights = {}
    for layer, size in shape.layers().items():
        for name, expected in ((f"{layer}.weight", size), (f"{layer}.bias", size[:1])):
            tensor = tensors.get(prefix + name)
            if tensor is None or tensor.shape != expected or not np.isfinite(tensor).all():
                raise RummyError(f"weights {prefix}{name} are missing, misshapen or not finite")
            weights[name] = tensor.astype(np.float32)
    trained_for = tuple(
        (one_of("goal", goal, GOALS), whole_number("players", players, 2, MAX_PLAYERS))
        for goal, players in entry["trained_for"]
    )
    runs = tuple(dict(run) for run in entry["runs"])
    temperature = real_number("temperature", entry["temperature"], *TEMPERATURES)
    return Network(shape, weights, trained_for, runs, temperature)
