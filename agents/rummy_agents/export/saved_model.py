"""A saved module as one ONNX model: its form of observation, and then its own graph."""

import onnx

from rummy_agents.bots.own.saved_file import GRAPH_INPUTS, SavedFile
from rummy_agents.export.joining import joined, model_inputs, resized
from rummy_agents.features.v1.analysis_layout import CARD_COLUMNS
from rummy_agents.features.v1.onnx.analysis import analysis
from rummy_agents.graph.info_state import TensorInfoState
from rummy_agents.graph.tensor import Graph, concatenate
from rummy_env.engine.bits import CARDS
from rummy_env.observation import HIGHS


def build_saved_model(file: SavedFile, version: int) -> onnx.ModelProto:
    """A model with the inputs and outputs that `build_model` gives. Its value is always zero."""
    graph, form = Graph(), file.form
    observation, mask = model_inputs(graph, version)
    if form.observe == "analysis":
        cards, summary, allowed = analysis(TensorInfoState(observation, version), mask)
        seen = concatenate([cards.reshape(0, CARDS * len(CARD_COLUMNS)), summary])
    else:
        seen, allowed = resized(observation, version, form.version), mask != 0
        if form.observe == "flat":
            seen = seen / HIGHS[form.version].astype(float)
    joints = {**dict(zip(GRAPH_INPUTS, (seen, allowed), strict=True)), "value": mask.sum(1) * 0}
    return joined(graph.model({name: (joint, ()) for name, joint in joints.items()}), file.graph)
