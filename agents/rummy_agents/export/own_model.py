"""A network of one's own as one ONNX model: the analysis, then the module as torch traces it."""

import io
import warnings
from typing import Any

import numpy as np
import onnx
from onnx import compose, helper

from rummy_agents.bots.importing import failure
from rummy_agents.bots.learned.goals import POINTS_UNIT
from rummy_agents.bots.learned.onnx_bot import OUTPUTS
from rummy_agents.bots.own.bot import OwnBot
from rummy_agents.bots.own.inputs import OwnFeatures
from rummy_agents.bots.own.network import torch
from rummy_agents.features.v1.onnx.analysis import analysis
from rummy_agents.graph.info_state import TensorInfoState
from rummy_agents.graph.tensor import FLOAT, OPSET, Graph, apply
from rummy_env import NUM_ACTIONS, OBSERVATION_SIZES, BatchEnv, RummyError

# The values that our half of the graph hands to the half that torch traces.
_JOINTS = "network/observation", "network/allowed", "network/cards", "network/summary"
_TRACED_BATCH = 7  # any size would do but 1, which broadcasts


class _Player(torch.nn.Module):  # type: ignore[misc]
    """`OwnBot.predict`, from the network's inputs on."""

    def __init__(self, bot: OwnBot) -> None:
        super().__init__()
        self.bot, self.module = bot, bot.network.module

    def forward(self, observation: Any, allowed: Any, cards: Any, summary: Any) -> tuple[Any, Any]:
        logits, value, *_ = self.module(
            self.bot.network.inputs(observation, allowed, cards, summary)
        )
        value = POINTS_UNIT * value if self.bot.reward == "points" else value.sigmoid()
        return self.bot.probabilities(logits, allowed), torch.where(allowed.any(1), value, 0.0)


def build_own_model(bot: OwnBot, version: int) -> onnx.ModelProto:
    """A network of one's own as a model with the inputs and outputs that `build_model` gives."""
    model, traced = _inputs_model(bot, version), _traced(bot)
    # Torch names its values as it likes, so a prefix keeps them apart from ours.
    network = compose.add_prefix_graph(
        traced.graph, "torch/", rename_inputs=False, rename_outputs=False
    )
    model.graph.node.extend(network.node)
    model.graph.initializer.extend(network.initializer)
    del model.graph.output[:]
    shapes: list[list[str | int]] = [["batch", NUM_ACTIONS], ["batch"]]
    for name, shape in zip(OUTPUTS, shapes, strict=True):
        model.graph.output.append(
            helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, shape)
        )
    return model


def _inputs_model(bot: OwnBot, version: int) -> onnx.ModelProto:
    graph, size, needed = Graph(), OBSERVATION_SIZES[version], OBSERVATION_SIZES[bot.file.version]
    observation = graph.input("observation", np.int8, size)
    mask = graph.input("action_mask", np.int8, NUM_ACTIONS)
    cards, summary, sensible = analysis(TensorInfoState(observation, version), mask)
    seen = observation.astype(FLOAT)[:, :needed]
    if needed > size:
        seen = apply("Pad", seen, graph.constant([0, 0, 0, needed - size]))
    joints = seen, sensible if bot.file.moves == "sensible" else mask != 0, cards, summary
    return graph.model({name: (joint, ()) for name, joint in zip(_JOINTS, joints, strict=True)})


def _traced(bot: OwnBot) -> onnx.ModelProto:
    seen = BatchEnv(_TRACED_BATCH).reset(0)
    features = OwnFeatures.of(
        seen["observation"], seen["action_mask"], bot.file.moves, bot.file.version
    )
    observation, *others = map(torch.from_numpy, features.inputs)
    written = io.BytesIO()
    # The tracing exporter needs no further package. It warns that a trace may not hold for other
    # inputs, which the export's check then tests.
    with warnings.catch_warnings(action="ignore"), torch.enable_grad():
        try:
            torch.onnx.export(
                _Player(bot).eval(),
                (observation.float(), *others),
                written,
                input_names=_JOINTS,
                output_names=OUTPUTS,
                dynamic_axes={name: {0: "batch"} for name in _JOINTS + OUTPUTS},
                opset_version=OPSET,
                dynamo=False,
            )
        except Exception as error:
            cause = failure(error)
            raise RummyError(f"torch cannot export network {bot.network.name}: {cause}") from error
    return onnx.load_from_string(written.getvalue())
