"""The card-token network in torch, with the heads that only training needs."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from rummy_agents.analysis.options import SET_SLOT, TRIO_SLOT
from rummy_agents.bots.bot_file import Network
from rummy_agents.bots.network import Output, Shape, forward
from rummy_agents.features import DEFAULT_FEATURES, FeatureSet
from rummy_env._support.arrays import Array
from rummy_training.ppo.hidden import PRIVILEGED_SIZE, READING_TARGETS

_CRITIC_WIDTH = 64
_FIRST_LAY_DOWN_LOGIT = -4.0
_OUTPUT_LAYERS = ("moves", "value", "reading", "critic_value")


class ActorCriticOutput(NamedTuple):
    logits: Tensor
    """[position, token, SLOTS]"""
    own_value: Tensor
    """[position]: the log-odds of winning, from what the seat knows."""
    critic_value: Tensor
    """[position]: the same, knowing every hand."""
    cards: Tensor
    """[position, token, width]: each card's embedding, for the hand-reading head."""


class Weights:
    """Named weights as a bot file holds them, ready to be run."""

    def __init__(self, tensors: Mapping[str, Tensor], depth: int, features: FeatureSet) -> None:
        self._tensors, self._depth, self.features = tensors, depth, features
        self.device = tensors["card.weight"].device

    def linear(self, layer: str, inputs: Tensor) -> Tensor:
        weight, bias = self._tensors[f"{layer}.weight"], self._tensors[f"{layer}.bias"]
        return functional.linear(inputs, weight, bias)

    def run(self, tokens: Array, context: Array) -> Output:
        """The bot's own pass, over as many tokens as the largest hand has."""
        used = self.features.longest_hand(tokens)
        inputs = self.tensor(tokens[:, :used]).float()
        relu = torch.relu if torch.is_grad_enabled() else torch.relu_
        return forward(self.linear, relu, self._depth, self.features, inputs, self.tensor(context))

    def evaluate(self, tokens: Array, context: Array, privileged: Array) -> ActorCriticOutput:
        output = self.run(tokens, context)
        own_value = self.tensor(context[:, self.features.prior]) + output.value
        hidden = self.linear("critic_summary", output.summary) + self.linear(
            "critic_privileged", self.tensor(privileged)
        )
        hidden = torch.relu(self.linear("critic_hidden", torch.relu(hidden)))
        critic_value = own_value + self.linear("critic_value", hidden)[:, 0]
        return ActorCriticOutput(output.logits, own_value, critic_value, output.cards)

    def tensor(self, array: Array) -> Tensor:
        return torch.from_numpy(array).to(self.device)


class ActorCritic(nn.Module):
    """The parameters being learned: the bot's, the critic's and the hand-reading head's."""

    token_scale: Tensor

    def __init__(
        self, shape: Shape, random: np.random.Generator, features: FeatureSet = DEFAULT_FEATURES
    ) -> None:
        super().__init__()
        self.shape, self.features = shape, features
        sizes = shape.layers(features) | {
            "reading": (READING_TARGETS, shape.width),
            "critic_summary": (_CRITIC_WIDTH, shape.summary_width),
            "critic_privileged": (_CRITIC_WIDTH, PRIVILEGED_SIZE),
            "critic_hidden": (_CRITIC_WIDTH, _CRITIC_WIDTH),
            "critic_value": (1, _CRITIC_WIDTH),
        }
        self.layers = nn.ModuleDict(
            {name: _new_layer(size, name in _OUTPUT_LAYERS, random) for name, size in sizes.items()}
        )
        # Laying down at once helps a beginner, and is a habit that takes long to lose again.
        self.layers.get_parameter("moves.bias").data[SET_SLOT : TRIO_SLOT + 1] = (
            _FIRST_LAY_DOWN_LOGIT
        )
        self.register_buffer(
            "token_scale", torch.tensor(features.token_scale).float(), persistent=False
        )

    def hidden_matrices(self) -> list[nn.Parameter]:
        return [
            parameter
            for name, parameter in self.layers.named_parameters()
            if parameter.ndim == 2 and not name.startswith(_OUTPUT_LAYERS)
        ]

    def tensors(self) -> dict[str, Tensor]:
        """Every weight, with the tokens' scaling folded into the first layer."""
        tensors: dict[str, Tensor] = dict(self.layers.named_parameters())
        return tensors | {"card.weight": tensors["card.weight"] / self.token_scale}

    def weights(self) -> Weights:
        return Weights(self.tensors(), self.shape.depth, self.features)

    def bot_weights(self, temperature: float = 1.0) -> dict[str, Array]:
        """A copy of what a bot needs, with a temperature folded into its last layer."""
        return {
            name: tensor.cpu().numpy() / divisor
            for name, tensor, divisor in self._bot_tensors(temperature)
        }

    def largest_bot_weight(self, temperature: float) -> float:
        """The largest magnitude in `bot_weights`, found without copying them off the device."""
        peaks = [
            torch.linalg.vector_norm(tensor, torch.inf) / divisor
            for _, tensor, divisor in self._bot_tensors(temperature)
        ]
        return torch.stack(peaks).max().item()

    def _bot_tensors(self, temperature: float) -> Iterator[tuple[str, Tensor, float]]:
        """Each of a bot's weights: its name, its value, and what to divide it by."""
        layers = self.shape.layers()
        for name, tensor in self.tensors().items():
            if name.partition(".")[0] in layers:
                yield name, tensor.detach(), temperature if name.startswith("moves") else 1

    def snapshot(self, weights: Mapping[str, Array]) -> Network:
        """An opponent with this model's shape and features."""
        return Network(self.shape, weights, (), (), features=self.features.version)

    @torch.no_grad()
    def adopt(self, weights: Mapping[str, Array], temperature: float) -> None:
        """Undo `bot_weights`."""
        for name, array in weights.items():
            parameter = self.layers.get_parameter(name)
            parameter.copy_(torch.from_numpy(array))
            parameter.mul_(temperature if name.startswith("moves") else 1)
            parameter.mul_(self.token_scale if name == "card.weight" else 1)

    @torch.no_grad()
    def reset_policy_head(self) -> None:
        """Make every option equally likely."""
        for parameter in self.layers["moves"].parameters():
            parameter.zero_()


def _new_layer(size: tuple[int, int], is_output: bool, random: np.random.Generator) -> nn.Module:
    """Drawn from our own stream, so that training leaves torch's global one alone."""
    layer = nn.Module()
    spread = (0.01 if is_output else 1.0) / np.sqrt(size[1])
    layer.weight = nn.Parameter(torch.from_numpy(random.normal(0, spread, size)).float())
    layer.bias = nn.Parameter(torch.zeros(size[0]))
    return layer
