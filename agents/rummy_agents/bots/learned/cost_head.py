"""The small network that turns a bot's view of a position into chances of winning.

It reads the bot's own embeddings and logits, and changes nothing in how the bot plays. Its pass is
written once, for numpy and for torch.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from rummy_agents.bots.learned.network import Shape, Tensor
from rummy_agents.features import FeatureSet
from rummy_env._support.arrays import Array

COSTS_FORMAT = 1
TWINS = ("first", "second")
"""Two heads learn from different games. Costs are their mean, and their difference is noise."""

POSITION_EXTRAS, CHOICE_EXTRAS = 3, 4
_WIDTH = 48
_TYPICAL_COST = 0.025  # in log-odds, for each unit by which a logit falls short of the best
_LOG_RANGE = 4  # a cost lies within e to this power of the typical


@dataclass(frozen=True, eq=False)
class Costs:
    """What was learned for one network, and the settings of the run that learned it."""

    weights: Mapping[str, Array]
    run: dict[str, Any]


class HeadInputs(NamedTuple):
    """A position, and one way of choosing in it: a draw, or a discard."""

    position: Tensor
    """[row, column]"""
    log_odds: Tensor
    """[row]: the bot's own estimate."""
    choice: Tensor
    """[row, column]"""
    gap: Tensor
    """[row]: how far the choice's logit falls short of the best one's."""


def position_size(shape: Shape, features: FeatureSet) -> int:
    return shape.summary_width + features.context_size + shape.width + POSITION_EXTRAS


def head_layers(shape: Shape, features: FeatureSet) -> dict[str, tuple[int, int]]:
    """Each linear layer's (outputs, inputs)."""
    position = position_size(shape, features)
    layers = {
        "chance_position": (_WIDTH, position),
        "chance_out": (1, _WIDTH),
        "cost_position": (_WIDTH, position),
        "cost_choice": (_WIDTH, shape.width + CHOICE_EXTRAS),
        "cost_out": (1, _WIDTH),
    }
    return {f"{twin}_{name}": size for twin in TWINS for name, size in layers.items()}


class Head:
    """One twin. `xp` is numpy or torch, whichever the weights belong to."""

    def __init__(self, weights: Mapping[str, Tensor], twin: str, xp: Any) -> None:
        self._weights, self._twin, self._xp = weights, twin, xp

    def best(self, position: Tensor, log_odds: Tensor) -> Tensor:
        """The log-odds of winning after the bot's own draw, or its discard if it stops here."""
        hidden = self._linear("chance_position", position).clip(min=0)
        return log_odds + self._linear("chance_out", hidden)[:, 0]

    def loss(self, inputs: HeadInputs) -> Tensor:
        """What the choice takes off those log-odds: nothing for the bot's own."""
        hidden = self._linear("cost_position", inputs.position)
        hidden = (hidden + self._linear("cost_choice", inputs.choice)).clip(min=0)
        scale = _LOG_RANGE * self._xp.tanh(self._linear("cost_out", hidden)[:, 0] / _LOG_RANGE)
        return _TYPICAL_COST * inputs.gap * self._xp.exp(scale)

    def chance(self, log_odds: Tensor) -> Tensor:
        return 0.5 + 0.5 * self._xp.tanh(log_odds / 2)

    def _linear(self, layer: str, inputs: Tensor) -> Tensor:
        name = f"{self._twin}_{layer}"
        return inputs @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]
