"""The built-in card-token network in torch."""

import dataclasses
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from rummy_agents import BotFile
from rummy_agents.analysis.options import MAX_TOKENS, SET_SLOT, TRIO_SLOT
from rummy_agents.bots.learned.bot_file import LARGEST_WEIGHT, Network
from rummy_agents.bots.learned.network import Output, Shape, forward, with_prior
from rummy_agents.features import DEFAULT_FEATURES, Features, FeatureSet
from rummy_env._support.arrays import DeviceArray
from rummy_training.ppo.actor_critic import ActorCritic, Prediction, Reading
from rummy_training.ppo.critic import RewardCritic, critic_correction, critic_sizes, new_layers
from rummy_training.ppo.hidden import READING_TARGETS
from rummy_training.recipe import Recipe

_FIRST_LAY_DOWN_LOGIT = -4.0
_OUTPUT_LAYERS = ("moves", "value", "reading", "critic_value")
# A saved run's own names for the critic's layers.
_STORED_LAYER_NAMES = {
    "critic_summary": "seen",
    "critic_privileged": "secret",
    "critic_hidden": "critic",
    "critic_value": "verdict",
}


class CardPolicy:
    """A built-in network that plays and does not learn."""

    def __init__(
        self, weights: Mapping[str, Tensor], depth: int, features: FeatureSet, patience: int | None
    ) -> None:
        self._weights, self._depth = weights, depth
        self._features, self._patience = features, patience

    @classmethod
    def of(cls, network: Network, patience: int | None, device: torch.device) -> "CardPolicy":
        weights = {name: torch.tensor(w, device=device) for name, w in network.weights.items()}
        return cls(weights, network.shape.depth, network.feature_set, patience)

    def choices(self, observations: DeviceArray, masks: DeviceArray) -> Features:
        return self._features.of(observations, masks, self._patience)

    def logits(self, inputs: Sequence[Tensor], longest_hand: int) -> Tensor:
        tokens, context = (each.to(self._weights["card.weight"].device) for each in inputs)
        tokens = tokens[:, :longest_hand].float()
        logits: Tensor = _run(self._linear, self._depth, self._features, tokens, context).logits
        return logits.to(inputs[0].device)

    def _linear(self, layer: str, inputs: Tensor) -> Tensor:
        weight, bias = self._weights[f"{layer}.weight"], self._weights[f"{layer}.bias"]
        return functional.linear(inputs, weight, bias)


class CardActorCritic(ActorCritic):
    token_scale: Tensor

    def __init__(
        self, recipe: Recipe, random: np.random.Generator, features: FeatureSet = DEFAULT_FEATURES
    ) -> None:
        super().__init__()
        self.recipe, self.features, self.features_version = recipe, features, features.version
        self.shape = shape = Shape(recipe.width, recipe.summary_width, recipe.depth)
        sizes = shape.layers(features) | {"reading": (READING_TARGETS, shape.width)}
        self.layers = new_layers(sizes | critic_sizes(shape.summary_width), _OUTPUT_LAYERS, random)
        self.reward_critic = (
            RewardCritic(shape.summary_width, random) if recipe.has_own_reward else None
        )
        # Laying down at once helps a beginner, and is a habit that takes long to lose again.
        self.layers.get_parameter("moves.bias").data[SET_SLOT : TRIO_SLOT + 1] = (
            _FIRST_LAY_DOWN_LOGIT
        )
        self.register_buffer(
            "token_scale", torch.tensor(features.token_scale).float(), persistent=False
        )

    def choices(self, observations: DeviceArray, masks: DeviceArray) -> Features:
        return self.features.of(observations, masks, self.recipe.patience)

    def forward(
        self,
        inputs: Sequence[Tensor],
        privileged: Tensor,
        longest_hand: int = MAX_TOKENS,
        with_reading: bool = False,
    ) -> Prediction:
        features, (tokens, context) = self.features, inputs
        tokens = tokens[:, :longest_hand].float()
        output = _run(self._linear, self.shape.depth, features, tokens, context)
        value = with_prior(output, context, features, self.recipe.objective)
        correction = critic_correction(self.layers, output.summary, privileged)
        reading = None
        if with_reading:
            reading = Reading(self.layers["reading"](output.cards), tokens[:, :, features.present])
        to_come = self.reward_critic(output.summary, privileged) if self.reward_critic else None
        return Prediction(output.logits.flatten(1), value, value + correction, reading, to_come)

    def _linear(self, name: str, inputs: Tensor) -> Tensor:
        layer: Any = self.layers[name]
        weight = layer.weight / self.token_scale if name == "card" else layer.weight
        return functional.linear(inputs, weight, layer.bias)

    def hidden_matrices(self) -> list[nn.Parameter]:
        return [
            parameter
            for name, parameter in self.layers.named_parameters()
            if parameter.ndim == 2 and not name.startswith(_OUTPUT_LAYERS)
        ]

    def stored_tensors(self) -> dict[str, Tensor]:
        tensors: dict[str, Tensor] = {
            f"{_STORED_LAYER_NAMES.get(layer_name, layer_name)}.{name}": parameter
            for layer_name, layer in self.layers.items()
            for name, parameter in layer.named_parameters()
        }
        if self.reward_critic:
            tensors |= self.reward_critic.state_dict(prefix="reward_critic.", keep_vars=True)
        return tensors

    def snapshot(self, temperature: float = 1.0) -> dict[str, Tensor]:
        """The weights as a bot file holds them, with a temperature folded into the last layer."""
        return {name: tensor / divisor for name, tensor, divisor in self._bot_tensors(temperature)}

    def past_self(self, snapshot: Mapping[str, Tensor]) -> CardPolicy:
        return CardPolicy(snapshot, self.shape.depth, self.features, self.recipe.patience)

    def can_be_saved(self) -> bool:
        peaks = [
            torch.linalg.vector_norm(tensor, torch.inf) / divisor
            for _, tensor, divisor in self._bot_tensors(self.recipe.temperature)
        ]
        return bool(torch.stack(peaks).max() <= LARGEST_WEIGHT)  # which NaN is not

    def bot_file(self, runs: tuple[dict[str, Any], ...]) -> BotFile:
        recipe, version = self.recipe, self.features.version
        weights = {name: w.cpu().numpy() for name, w in self.snapshot(recipe.temperature).items()}
        network = Network(self.shape, weights, recipe.goals, runs, recipe.temperature, version)
        shared = set.intersection(*(set(rules.house_rules) for rules in recipe.rules))
        network = dataclasses.replace(network, house_rules=tuple(sorted(shared)))
        return BotFile((network,), recipe.patience)

    def _bot_tensors(self, temperature: float) -> Iterator[tuple[str, Tensor, float]]:
        """Each of a bot's weights: its name, its value, and what to divide it by."""
        layers = self.shape.layers()
        for name, parameter in self.layers.named_parameters():
            tensor = parameter.detach()
            if name == "card.weight":
                yield name, tensor / self.token_scale, 1
            elif name.partition(".")[0] in layers:
                yield name, tensor, temperature if name.startswith("moves") else 1

    @torch.no_grad()
    def adopt(self, network: Network) -> None:
        """Take a bot's weights, but for a head that was trained for something else."""
        for name, array in network.weights.items():
            parameter = self.layers.get_parameter(name)
            parameter.copy_(torch.from_numpy(array))
            parameter.mul_(network.temperature if name.startswith("moves") else 1)
            parameter.mul_(self.token_scale if name == "card.weight" else 1)
        # A bot that plays for the round never lays down early, so would never find out that a
        # match or points reward it. What it knows of the cards lies deeper, and is kept.
        new_goals = {goal for goal, _ in self.recipe.goals} - {
            goal for goal, _ in network.trained_for
        }
        if new_goals and not self.recipe.init_goal:
            self._forget("moves")
        if network.reward != self.recipe.objective:
            self._forget("value")

    def _forget(self, layer: str) -> None:
        for parameter in self.layers[layer].parameters():
            parameter.zero_()


def _run(
    linear: Callable[[str, Tensor], Tensor],
    depth: int,
    features: FeatureSet,
    tokens: Tensor,
    context: Tensor,
) -> Output:
    relu = torch.relu if torch.is_grad_enabled() else torch.relu_
    return forward(linear, relu, depth, features, tokens, context)
