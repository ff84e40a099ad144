"""The cost heads and their critic in torch, and what they are penalised for."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from rummy_agents.bots.learned.bot_file import Network
from rummy_agents.bots.learned.cost_head import TWINS, Head, HeadInputs, head_layers, position_size
from rummy_env._support.arrays import Array
from rummy_training.costs.exploring import Decisions
from rummy_training.costs.lessons import Lessons
from rummy_training.ppo.hidden import PRIVILEGED_SIZE

_CRITIC_WIDTH = 96
_CHANCE_WEIGHT = 0.3  # a chance is far noisier than a difference, and must not drown it


class CostModel(nn.Module):
    """The critic sees every hand, which takes most of the luck out of a move's result."""

    def __init__(self, network: Network, random: np.random.Generator) -> None:
        super().__init__()
        shape, features = network.shape, network.feature_set
        self._kept = head_layers(shape, features)
        sizes = self._kept | {
            "critic_position": (_CRITIC_WIDTH, position_size(shape, features)),
            "critic_privileged": (_CRITIC_WIDTH, PRIVILEGED_SIZE),
            "critic_hidden": (_CRITIC_WIDTH, _CRITIC_WIDTH),
            "critic_out": (1, _CRITIC_WIDTH),
        }
        self.layers = nn.ModuleDict()
        for name, size in sizes.items():
            spread = 0 if name.endswith("_out") else size[1] ** -0.5
            weight = torch.from_numpy(random.normal(0, spread, size)).float()
            self.layers[name] = nn.ParameterDict({"weight": weight, "bias": torch.zeros(size[0])})

    def head_weights(self) -> dict[str, Array]:
        return {
            name: weight.detach().numpy().copy()
            for name, weight in self.layers.named_parameters()
            if name.partition(".")[0] in self._kept
        }

    @torch.no_grad()
    def values(self, decisions: Decisions) -> Array:
        return self._critic(decisions, slice(None)).sigmoid().numpy()

    def loss(self, lessons: Lessons, rows: Array) -> Tensor:
        """Over these decisions, all of which have a return."""
        usual = rows[~lessons.decisions.tried[rows]]
        log_odds, returns = self._critic(lessons.decisions, usual), lessons.returns[usual]
        total = functional.binary_cross_entropy_with_logits(
            log_odds, torch.from_numpy(returns), reduction="sum"
        )
        weights = dict(self.layers.named_parameters())
        for index, twin in enumerate(TWINS):
            share = rows[lessons.decisions.games[rows] % len(TWINS) == index]
            total = total + _head_loss(Head(weights, twin, torch), lessons, share)
        return total / max(len(rows), 1)

    def _critic(self, decisions: Decisions, rows: Array | slice) -> Tensor:
        def linear(name: str, inputs: Tensor) -> Tensor:
            weight, bias = (
                self.layers.get_parameter(f"critic_{name}.{p}") for p in ("weight", "bias")
            )
            return functional.linear(inputs, weight, bias)

        arrays = decisions.position, decisions.privileged, decisions.log_odds
        position, privileged, log_odds = (torch.from_numpy(array[rows]) for array in arrays)
        hidden = (linear("position", position) + linear("privileged", privileged)).relu()
        return log_odds + linear("out", linear("hidden", hidden).relu())[:, 0]


def _head_loss(head: Head, lessons: Lessons, rows: Array) -> Tensor:
    values, returns = (
        torch.from_numpy(lessons.values[rows]),
        torch.from_numpy(lessons.returns[rows]),
    )
    has_own = torch.from_numpy(lessons.own_of[rows] >= 0)
    own = _selected(lessons.own, lessons.own_of[rows])
    # Going out has no estimate of the head's to compare with, so the critic's stands in.
    chances = head.chance(head.best(own.position, own.log_odds)).where(has_own, values)
    expected = values.where(torch.from_numpy(lessons.decisions.tried[rows]), returns)

    which = np.flatnonzero(lessons.tried_of[rows] >= 0)
    tried = _selected(lessons.tried, lessons.tried_of[rows[which]])
    after = head.chance(head.best(tried.position, tried.log_odds) - head.loss(tried))
    errors: Tensor = (after - chances[which]) - (returns - values)[which]
    misjudged: Tensor = (chances - expected) * has_own
    return errors.square().sum() + _CHANCE_WEIGHT * misjudged.square().sum()


def _selected(inputs: HeadInputs, rows: Array) -> HeadInputs:
    return HeadInputs(*(torch.from_numpy(array[rows]) for array in inputs))
