"""A module that was trained elsewhere, on disk: a graph of ONNX's standard operators, no code."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from rummy_agents.bots.learned.network_bot import resized
from rummy_agents.bots.learned.stored import SAVED_FORMAT, SAVED_MODULE, known, write_bot
from rummy_agents.features.v1.analysis_layout import ANALYSIS_VERSION
from rummy_agents.features.v3.analysis import WITH_DEADWOOD, analysis_of
from rummy_env import ENV_ID
from rummy_env._support.arrays import Array
from rummy_env.observation import HIGHS

VERSIONS = {
    "analysis": (ANALYSIS_VERSION, WITH_DEADWOOD),
    "flat": tuple(range(len(HIGHS))),
    "dict": tuple(range(len(HIGHS))),
}
"""For each way to observe, its versions: those of the analysis, or of the environment."""
GRAPH_INPUTS = "network/seen", "network/allowed"
GRAPH_OUTPUT = "probabilities"


@dataclass(frozen=True)
class Form:
    """What a module is given. Unlike an environment's `observe`, it does not follow the rules."""

    observe: str
    version: int

    def of(self, observations: Array, masks: Array) -> tuple[Array, Array]:
        """From checked int8 rows: float32 [row, entry], and the moves allowed, as bool."""
        if self.observe == "analysis":
            analysis = analysis_of(observations, masks, self.version)
            return analysis.vector(), analysis.action_mask != 0
        highs = HIGHS[self.version]
        seen = resized(observations, len(highs)).astype(np.float32)
        return seen / highs if self.observe == "flat" else seen, masks != 0


@dataclass(frozen=True, eq=False)
class SavedFile:
    form: Form
    graph: bytes
    """An ONNX model from GRAPH_INPUTS, as the form gives them, to each move's probability."""

    def save(self, path: str | os.PathLike[str]) -> None:
        description = {
            "format": SAVED_FORMAT,
            "environment": ENV_ID,
            "features": ANALYSIS_VERSION,
            SAVED_MODULE: vars(self.form),
        }
        write_bot(path, description, {"graph": np.frombuffer(self.graph, np.uint8)})

    @classmethod
    def assemble(cls, description: dict[str, Any], tensors: Mapping[str, Array]) -> "SavedFile":
        observe, version = (description[SAVED_MODULE][key] for key in ("observe", "version"))
        versions = {each: each for each in known("the way to observe", observe, VERSIONS)}
        form = Form(observe, known(f"{observe} version", version, versions))
        return cls(form, tensors["graph"].tobytes())
