"""A network of one's own as one ONNX model: the analysis, then the module as torch traces it."""

from typing import Any

import onnx

from rummy_agents.bots.importing import failure
from rummy_agents.bots.learned.goals import POINTS_UNIT
from rummy_agents.bots.learned.onnx_bot import OUTPUTS
from rummy_agents.bots.own.bot import OwnBot
from rummy_agents.bots.own.inputs import OwnFeatures
from rummy_agents.bots.own.network import torch
from rummy_agents.bots.own.tracing import TRACED_BATCH, traced
from rummy_agents.export.joining import joined, model_inputs, resized
from rummy_agents.features.v1.onnx.analysis import analysis
from rummy_agents.graph.info_state import TensorInfoState
from rummy_agents.graph.tensor import Graph
from rummy_env import BatchEnv, RummyError

# The values that our half of the graph hands to the half that torch traces.
_JOINTS = "network/observation", "network/allowed", "network/cards", "network/summary"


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
    return joined(_inputs_model(bot, version), _traced(bot))


def _inputs_model(bot: OwnBot, version: int) -> onnx.ModelProto:
    graph = Graph()
    observation, mask = model_inputs(graph, version)
    cards, summary, sensible = analysis(TensorInfoState(observation, version), mask)
    seen = resized(observation, version, bot.file.version)
    joints = seen, sensible if bot.file.moves == "sensible" else mask != 0, cards, summary
    return graph.model({name: (joint, ()) for name, joint in zip(_JOINTS, joints, strict=True)})


def _traced(bot: OwnBot) -> bytes:
    seen = BatchEnv(TRACED_BATCH).reset(0)
    features = OwnFeatures.of(
        seen["observation"], seen["action_mask"], bot.file.moves, bot.file.version
    )
    observation, *others = map(torch.from_numpy, features.inputs)
    try:
        return traced(_Player(bot).eval(), (observation.float(), *others), _JOINTS, OUTPUTS)
    except Exception as error:
        cause = failure(error)
        raise RummyError(f"torch cannot export network {bot.network.name}: {cause}") from error
