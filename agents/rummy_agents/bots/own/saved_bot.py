"""Playing a module that `save_bot` saved. This needs onnx and onnxruntime, and no torch."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import onnx

from rummy_agents.bots.learned.network_bot import NetworkBot
from rummy_agents.bots.learned.onnx_bot import new_session, one_line
from rummy_agents.bots.own.saved_file import GRAPH_INPUTS, GRAPH_OUTPUT, SavedFile
from rummy_env import NUM_ACTIONS, RummyError
from rummy_env._support.arrays import Array

_CHUNK = 256  # positions in one pass, which bounds the memory that a large network takes


class SavedModel:
    """A file's graph, checked and ready to run."""

    def __init__(self, file: SavedFile) -> None:
        _check_self_contained(file.graph)
        self.file, self._session = file, new_session(file.graph)
        # Tracing leaves out an input that the module never reads.
        self._inputs = {each.name for each in self._session.get_inputs()}

    def run(self, seen: Array, allowed: Array) -> Array:
        """Each move's probability, for rows in the file's form that each allow a move."""
        given = zip(GRAPH_INPUTS, (seen, allowed), strict=True)
        try:
            inputs = {name: rows for name, rows in given if name in self._inputs}
            shares: Array = self._session.run([GRAPH_OUTPUT], inputs)[0].reshape(allowed.shape)
        except Exception as error:  # its errors share no base class
            raise RummyError(f"the saved module failed: {one_line(error)}") from None
        if not np.isfinite(shares).all():
            raise RummyError("the saved module gave NaN or infinity in its logits")
        return np.where(allowed, shares, 0)

    def __reduce__(self) -> tuple[Any, ...]:
        return SavedModel, (self.file,)


class SavedBot(NetworkBot):
    """A policy from another library. It samples its moves, or if deterministic the likeliest."""

    estimates_value = False  # each library's critic has units and a discount of its own

    def __init__(
        self, model: SavedModel, name: str, seed: int | None = None, deterministic: bool = False
    ) -> None:
        super().__init__(name, seed, deterministic)
        self.model, self.file = model, model.file

    @property
    def reward(self) -> str:
        return "win"

    def _predict(self, observations: Array, masks: Array) -> tuple[Array, Array]:
        seen, allowed = self.file.form.of(observations, masks)
        probabilities = np.zeros((len(masks), NUM_ACTIONS), np.float32)
        movers = np.flatnonzero(allowed.any(axis=1))
        for start in range(0, len(movers), _CHUNK):
            rows = movers[start : start + _CHUNK]
            probabilities[rows] = self.model.run(seen[rows], allowed[rows])
        return probabilities, np.zeros(len(masks), np.float32)


def _check_self_contained(graph: bytes) -> None:
    """Refuse a graph that could do more than arithmetic on its own weights."""
    try:
        model = onnx.load_from_string(graph)
    except Exception as error:  # protobuf's, which is not a package of ours to import
        raise RummyError(f"its graph is damaged: {one_line(error)}") from None
    for part in _parts(model):
        if isinstance(part, onnx.NodeProto) and part.domain not in ("", "ai.onnx"):
            operator = f"{part.domain}.{part.op_type}"[:100]
            raise RummyError(f"its graph uses {operator!r}, which is no standard ONNX operator")
        if isinstance(part, onnx.TensorProto) and part.data_location != part.DEFAULT:
            raise RummyError("its graph takes weights from another file")


def _parts(message: Any) -> Iterator[Any]:
    """A protobuf message and all those within it, since graphs and tensors nest in many ways."""
    yield message
    for field, value in message.ListFields():
        if field.message_type is not None:
            for part in [value] if hasattr(value, "ListFields") else value:
                yield from _parts(part)
