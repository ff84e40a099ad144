"""One ONNX model from two halves: our operations that make a network's inputs, and torch's."""

import numpy as np
import onnx
from onnx import compose, helper

from rummy_agents.bots.learned.onnx_bot import OUTPUTS
from rummy_agents.graph.tensor import FLOAT, Graph, Tensor, apply
from rummy_env import NUM_ACTIONS, OBSERVATION_SIZES


def model_inputs(graph: Graph, version: int) -> tuple[Tensor, Tensor]:
    """The observation and the mask, as every exported model takes them."""
    observation = graph.input("observation", np.int8, OBSERVATION_SIZES[version])
    return observation, graph.input("action_mask", np.int8, NUM_ACTIONS)


def resized(observation: Tensor, version: int, wanted: int) -> Tensor:
    """An observation as floats, cut or padded from its environment version to another."""
    size, needed = OBSERVATION_SIZES[version], OBSERVATION_SIZES[wanted]
    seen = observation.astype(FLOAT)[:, :needed]
    if needed > size:
        seen = apply("Pad", seen, observation.graph.constant([0, 0, 0, needed - size]))
    return seen


def joined(model: onnx.ModelProto, traced: bytes) -> onnx.ModelProto:
    """Our half, whose outputs have the names of the traced half's inputs, with that half added."""
    # Torch names its values as it likes, so a prefix keeps them apart from ours.
    network = compose.add_prefix_graph(
        onnx.load_from_string(traced).graph, "torch/", rename_inputs=False, rename_outputs=False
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
