"""The whole of `LearnedBot.predict` as one ONNX model."""

import functools

import numpy as np
import onnx

from rummy_agents.bots.learned.bot_file import BotFile, Network
from rummy_agents.bots.learned.goals import POINTS_UNIT
from rummy_agents.bots.learned.network import forward, with_prior
from rummy_agents.bots.learned.routing import Routes
from rummy_agents.graph.info_state import TensorInfoState
from rummy_agents.graph.options import in_a_row, options
from rummy_agents.graph.tensor import FLOAT, Graph, Tensor, apply, lookup, maximum, minimum, where
from rummy_env import NUM_ACTIONS, OBSERVATION_SIZES
from rummy_env._support.arrays import Array
from rummy_env.engine import layout as at
from rummy_env.engine.state import MAX_PLAYERS

_NOT_AN_OPTION = -1e30  # finite, so that a row with no option gives no NaN


def build_model(bot: BotFile, version: int = 0) -> onnx.ModelProto:
    """A bot with the built-in network as a model that takes environment `version`'s observations.

    Returns:
        A model from int8 `observation` [batch, entry] and `action_mask` [batch, action] to float32
        `probabilities` [batch, action] and `value` [batch].
    """
    graph = Graph()
    position = TensorInfoState(
        graph.input("observation", np.int8, OBSERVATION_SIZES[version]), version
    )
    mask = graph.input("action_mask", np.int8, NUM_ACTIONS)
    actions, allowed = map(in_a_row, options(position, mask, bot.patience))
    logits, raw_value = _scores(bot, position, Routes.of(bot, version))

    chances = apply("Softmax", where(allowed, in_a_row(logits), _NOT_AN_OPTION)) * allowed
    # A game's own mask may rule out all that the bot would play: then any legal move will do.
    legal = mask != 0
    otherwise = (legal & ~allowed.any(1, keepdims=True)) / maximum(legal.sum(1, keepdims=True), 1)
    probabilities = apply("ScatterElements", otherwise, actions, chances, axis=1, reduction="add")
    value = POINTS_UNIT * raw_value if bot.reward == "points" else apply("Sigmoid", raw_value)
    value = where(legal.any(1), value, 0)
    return graph.model({"probabilities": (probabilities, (NUM_ACTIONS,)), "value": (value, ())})


def _scores(bot: BotFile, position: TensorInfoState, routes: Routes) -> tuple[Tensor, Tensor]:
    """Logits and the value. Every network runs on every row, which keeps the right one's answer."""
    # `place` counts through the routing table: by goal, then table size, then each house rule.
    size = minimum(maximum(position.num_players, 0), MAX_PLAYERS)
    place = (position.wide(at.TARGET_SCORE) > 0) * (MAX_PLAYERS + 1) + size
    for offset, unset in routes.rules:
        place = 2 * place + (position.entry(offset) != unset)
    route = lookup(routes.table.ravel(), place)
    first, *others = np.unique(routes.table).tolist()
    logits, value = _forward(bot.networks[first], position)
    for index in others:
        own_logits, own_value = _forward(bot.networks[index], position)
        plays = route == index
        logits = where(plays[..., None], own_logits, logits)
        value = where(plays[:, 0], own_value, value)
    return logits, value


def _forward(network: Network, position: TensorInfoState) -> tuple[Tensor, Tensor]:
    features = network.feature_set
    assert features.as_graph, "networks for knocking were left out"
    tokens, context = features.as_graph(position)  # the graph keeps repeated nodes once
    graph: Graph = tokens.graph

    def stored(weights: Array) -> Tensor:
        # Weights from a bot file lose nothing at half precision, which halves the model.
        half = weights.astype(np.float16)
        kept = half if np.array_equal(half, weights) else weights
        return graph.constant(kept, kept.dtype).astype(FLOAT)

    def linear(name: str, inputs: Tensor) -> Tensor:
        weight, bias = network.weights[f"{name}.weight"], network.weights[f"{name}.bias"]
        return inputs @ stored(weight.T) + stored(bias)

    relu = functools.partial(apply, "Relu")
    output = forward(linear, relu, network.shape.depth, features, tokens, context)
    return output.logits, with_prior(output, context, features, network.reward)
