"""The card-token network, written once for numpy and for torch."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from rummy_agents.analysis.options import SLOTS
from rummy_agents.features import FEATURE_SETS, FeatureSet
from rummy_env._support.arrays import Array

Tensor = Any  # a numpy array or a torch tensor
TEMPERATURES = 0.01, 100
_POOL_SCALE = 0.25  # keeps a sum over the hand about as large as one token


@dataclass(frozen=True)
class Shape:
    """How large a network is."""

    width: int
    """Units for each card."""
    summary_width: int
    """Units for the whole position, which cost a tenth as much."""
    depth: int
    """How many times cards and summary inform each other."""

    def layers(self, features: FeatureSet = FEATURE_SETS[1]) -> dict[str, tuple[int, int]]:
        """Each linear layer's (outputs, inputs)."""
        card, summary = self.width, self.summary_width
        layers = {"card": (card, features.token_size), "context": (summary, features.context_size)}
        for block in range(self.depth + 1):
            layers[f"pool{block}"] = summary, card
            layers[f"mix{block}"] = summary, summary
        for block in range(self.depth):
            layers[f"own{block}"] = card, card
            layers[f"spread{block}"] = card, summary
        return layers | {"moves": (SLOTS, card), "value": (1, summary)}


class Output(NamedTuple):
    logits: Tensor
    """[position, token, SLOTS]"""
    value: Tensor
    """[position]: see `with_prior`."""
    cards: Tensor
    """[position, token, width], for heads that only training has."""
    summary: Tensor
    """[position, summary_width], likewise."""


def forward(
    linear: Callable[[str, Tensor], Tensor],
    relu: Callable[[Tensor], Tensor],
    depth: int,
    features: FeatureSet,
    tokens: Tensor,
    context: Tensor,
) -> Output:
    """Score each token's moves. `linear(name, x)` applies a layer; `relu` may work in place."""
    present = tokens[:, :, features.present : features.present + 1] * _POOL_SCALE
    cards = relu(linear("card", tokens))
    summary = relu(linear("context", context))
    for block in range(depth + 1):
        pooled = linear(f"pool{block}", (cards * present).sum(1))
        summary = summary + relu(pooled + linear(f"mix{block}", summary))
        if block < depth:
            spread = linear(f"spread{block}", summary)[:, None]
            cards = cards + relu(linear(f"own{block}", cards) + spread)
    return Output(linear("moves", cards), linear("value", summary)[:, 0], cards, summary)


def with_prior(output: Output, context: Tensor, features: FeatureSet, reward: str) -> Tensor:
    """The whole value. For the log-odds of winning, the head adds to what the scores suggest."""
    return context[:, features.prior] + output.value if reward == "win" else output.value


def forward_numpy(
    weights: Mapping[str, Array], depth: int, features: FeatureSet, tokens: Array, context: Array
) -> Output:
    def linear(name: str, inputs: Array) -> Array:
        # One flat product: numpy would multiply a stack of matrices one at a time.
        outputs: Array = inputs.reshape(-1, inputs.shape[-1]) @ weights[f"{name}.weight"].T
        outputs += weights[f"{name}.bias"]
        return outputs.reshape(*inputs.shape[:-1], -1)

    def relu(inputs: Array) -> Array:
        return np.maximum(inputs, 0, out=inputs)

    return forward(linear, relu, depth, features, tokens.astype(np.float32), context)
