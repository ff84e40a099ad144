"""Playing an exported model. This needs the `export` extra."""

from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime

from rummy_agents.analysis.knocking import any_knocking
from rummy_agents.bots.learned.bot_file import NO_KNOCKING
from rummy_agents.bots.learned.goals import VALUE_MEANINGS
from rummy_agents.bots.learned.network_bot import NetworkBot, resized
from rummy_env import NUM_ACTIONS, OBSERVATION_SIZES, RummyError, split_observation
from rummy_env._support.arrays import Array
from rummy_env._support.checks import about, one_of
from rummy_env.engine.rule_fields import HOUSE_RULES, RULE_SPECS

INPUTS = "observation", "action_mask"
OUTPUTS = "probabilities", "value"
NO_VALUE = "none"  # the `value` in the metadata of a model whose values are all zero
_CHUNK = 16  # positions in one run of the model: few enough to stay in the processor's cache
_FATAL_ONLY = 4  # onnxruntime would print each error as well as raise it


class OnnxModel:
    """A model with the inputs and outputs that `export` gives one. It runs on one core."""

    def __init__(self, data: bytes) -> None:
        session = new_session(data)
        shapes = {each.name: each.shape[1:] for each in session.get_inputs()}
        shapes |= {each.name: each.shape[1:] for each in session.get_outputs()}
        if not any(shapes == _shapes(size) for size in OBSERVATION_SIZES):
            raise RummyError("it is an ONNX model, but not one from this `rummy export`")
        self._data, self._session, self._size = data, session, shapes["observation"][0]
        facts = session.get_modelmeta().custom_metadata_map
        self.reward = one_of("reward", facts.get("reward", "win"), VALUE_MEANINGS)
        self.estimates_value = facts.get("value") != NO_VALUE

    @property
    def version(self) -> int:
        """The environment version whose observations it takes."""
        return OBSERVATION_SIZES.index(self._size)

    @classmethod
    def read(cls, path: Path) -> "OnnxModel":
        try:
            data = path.read_bytes()
        except (OSError, ValueError) as error:
            raise RummyError(f"cannot read {path}: {getattr(error, 'strerror', error)}") from None
        with about(str(path)):
            return cls(data)

    def run(self, observations: Array, masks: Array) -> tuple[Array, Array]:
        """The probabilities and values for int8 rows."""
        _refuse_unseen_rules(observations, self._size)
        seen = resized(observations, self._size)
        probabilities = np.empty((len(seen), NUM_ACTIONS), np.float32)
        values = np.empty(len(seen), np.float32)
        for start in range(0, len(seen), _CHUNK):
            part = slice(start, start + _CHUNK)
            inputs = dict(zip(INPUTS, (seen[part], masks[part]), strict=True))
            try:
                probabilities[part], values[part] = self._session.run(OUTPUTS, inputs)
            except Exception as error:
                raise RummyError(f"the ONNX model failed: {one_line(error)}") from None
        return probabilities, values

    def __reduce__(self) -> tuple[Any, ...]:
        return OnnxModel, (self._data,)


class OnnxBot(NetworkBot):
    """Plays a model that `export` wrote."""

    def __init__(
        self, model: OnnxModel, name: str, seed: int | None = None, deterministic: bool = False
    ) -> None:
        super().__init__(name, seed, deterministic)
        self._model, self.estimates_value = model, model.estimates_value

    @property
    def reward(self) -> str:
        return self._model.reward

    def _predict(self, observations: Array, masks: Array) -> tuple[Array, Array]:
        return self._model.run(observations, masks)


def new_session(data: bytes) -> Any:
    """A model, ready to run on one core."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, _FATAL_ONLY
    try:
        return onnxruntime.InferenceSession(data, options, ["CPUExecutionProvider"])
    except Exception as error:  # its errors share no base class
        raise RummyError(f"it is cut short, or not an ONNX model: {one_line(error)}") from None


def _refuse_unseen_rules(observations: Array, size: int) -> None:
    """A model for rummy-v0 would take a dead end for a way out."""
    if any_knocking(observations):
        raise RummyError(NO_KNOCKING)
    if observations.shape[1] <= size:
        return
    parts = split_observation(observations)
    for name in HOUSE_RULES:
        if (parts[name] != RULE_SPECS[name].number(RULE_SPECS[name].default)).any():
            raise RummyError(f"{name} needs a model exported with --environment rummy-v1")


def _shapes(observation_size: int) -> dict[str, list[int]]:
    sizes: list[list[int]] = [[observation_size], [NUM_ACTIONS], [NUM_ACTIONS], []]
    return dict(zip(INPUTS + OUTPUTS, sizes, strict=True))


def one_line(error: Exception) -> str:
    return " ".join(str(error).split())[:200]
