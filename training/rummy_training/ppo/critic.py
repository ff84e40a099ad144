"""The critics that every network shares. Only training has them, and only they see hidden cards."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
import torch
from torch import Tensor, nn

from rummy_training.ppo.hidden import PRIVILEGED_SIZE, lead_weights

_CRITIC_WIDTH = 64
_FIRST_UNIT = 1e-12  # less than any reward that matters, and safe to divide by


class RewardCritic(nn.Module):
    """Foresees what a reward of the user's own will still pay a seat in this game.

    Such a reward may be of any size, and a network learns well only numbers near 1. So it works in
    a unit that follows the returns, by the method known as PopArt.
    """

    unit: Tensor
    """The largest root mean square that an update's returns have had."""

    def __init__(self, summary_size: int, random: np.random.Generator) -> None:
        super().__init__()
        self.layers = new_layers(critic_sizes(summary_size), ["critic_value"], random)
        self.register_buffer("unit", torch.tensor(_FIRST_UNIT))

    def forward(self, summary: Tensor, privileged: Tensor) -> Tensor:
        """[position]: the return."""
        return self.unit * critic_correction(self.layers, summary, privileged)

    def loss(self, values: Tensor, returns: Tensor) -> Tensor:
        """[decision]: the error in what `forward` gave."""
        return ((values - returns) / self.unit).square() / 2

    @torch.no_grad()
    def fit_unit(self, mean_square: float) -> None:
        """Grow the unit to suit returns of this size, leaving every estimate as it was."""
        if (size := math.sqrt(mean_square)) > (unit := float(self.unit)):
            for parameter in self.layers["critic_value"].parameters():
                parameter.mul_(unit / size)
            self.unit.fill_(size)


def critic_sizes(summary_size: int) -> dict[str, tuple[int, int]]:
    """Each layer's (outputs, inputs), for a critic that reads a summary of the position."""
    return {
        "critic_summary": (_CRITIC_WIDTH, summary_size),
        "critic_privileged": (_CRITIC_WIDTH, PRIVILEGED_SIZE),
        "critic_hidden": (_CRITIC_WIDTH, _CRITIC_WIDTH),
        "critic_value": (1, _CRITIC_WIDTH),
    }


def critic_correction(layers: nn.ModuleDict, summary: Tensor, privileged: Tensor) -> Tensor:
    """[position]: what the hidden cards add to the seat's own value."""
    hidden = layers["critic_summary"](summary) + layers["critic_privileged"](privileged)
    hidden = torch.relu(layers["critic_hidden"](torch.relu(hidden)))
    correction: Tensor = layers["critic_value"](hidden)[:, 0]
    return correction


@torch.no_grad()
def prime_critic(layers: nn.ModuleDict, card_value: float) -> None:
    """Make a new critic value the mover's lead at so much a card. It is free to unlearn that.

    Random play seldom ends a round, so a critic that knew nothing would long have nothing to learn
    from. Two hidden units carry the lead, one for each sign, since a ReLU passes only one.
    """
    weights = {name: layers.get_parameter(f"{name}.weight") for name in critic_sizes(0)}
    lead = torch.from_numpy(lead_weights())
    for unit, sign in enumerate((1, -1)):
        weights["critic_summary"][unit] = weights["critic_hidden"][unit] = 0
        weights["critic_privileged"][unit] = sign * lead
        weights["critic_hidden"][unit, unit] = 1
        weights["critic_value"][0, unit] = sign * card_value


def new_layers(
    sizes: Mapping[str, tuple[int, int]], outputs: Sequence[str], random: np.random.Generator
) -> nn.ModuleDict:
    """Drawn from our own stream, so that training leaves torch's global one alone."""
    layers = nn.ModuleDict()
    for name, size in sizes.items():
        layer = layers[name] = nn.Linear(size[1], size[0], device="meta")
        spread = (0.01 if name in outputs else 1.0) / np.sqrt(size[1])
        layer.weight = nn.Parameter(torch.from_numpy(random.normal(0, spread, size)).float())
        layer.bias = nn.Parameter(torch.zeros(size[0]))
    return layers
