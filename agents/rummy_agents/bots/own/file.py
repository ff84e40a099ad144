"""A network of one's own on disk: its weights and arguments, and never its code."""

import dataclasses
import os
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from rummy_agents.bots.learned.stored import (
    BOT_FORMAT,
    OWN_NETWORK,
    SAVED_MODULE,
    known,
    read_bot,
    write_bot,
)
from rummy_agents.features.v1.analysis_layout import ANALYSIS_VERSION
from rummy_env import ENV_ID, ENV_IDS, RummyError
from rummy_env._support.arrays import Array


@dataclass(frozen=True, eq=False)
class OwnFile:
    network: str
    """The `module:factory` that was trained. It goes in messages, and is never imported."""
    arguments: dict[str, Any]
    moves: str
    version: int
    """The environment version whose observation it reads."""
    reward: str
    temperature: float
    trained_for: tuple[tuple[str, int], ...]
    runs: tuple[dict[str, Any], ...]
    weights: Mapping[str, Array]
    """The module's `state_dict`, at its own precision."""

    def description(self) -> dict[str, Any]:
        names = [field.name for field in dataclasses.fields(self) if field.name != "weights"]
        return {
            "format": BOT_FORMAT,
            "environment": ENV_ID,
            "features": ANALYSIS_VERSION,
            OWN_NETWORK: {name: getattr(self, name) for name in names},
        }

    def save(self, path: str | os.PathLike[str]) -> None:
        write_bot(path, self.description(), dict(self.weights))

    @classmethod
    def read(cls, path: str | os.PathLike[str]) -> "OwnFile":
        return read_bot(path, cls._assemble)

    @classmethod
    def _assemble(cls, description: dict[str, Any], tensors: Mapping[str, Array]) -> "OwnFile":
        # Imported here, so that rule bots start without pydantic.
        from rummy_agents.bots.learned.header import OWN_HEADER
        from rummy_env._support.validation import validated

        if OWN_NETWORK not in description:
            held = (
                "a network from save_bot" if SAVED_MODULE in description else "the built-in network"
            )
            raise RummyError(f"it holds {held}, so name no other for it")
        entry = validated(OWN_HEADER, description[OWN_NETWORK])
        known("environment version", entry["version"], dict(enumerate(ENV_IDS)))
        if bad := [name for name, tensor in tensors.items() if np.isnan(tensor).any()]:
            raise RummyError(f"weights {bad[0]} are not numbers")
        return cls(**entry, weights=tensors)
