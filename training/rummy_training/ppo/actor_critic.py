"""The interface that a network gives PPO, and the critic that every network shares."""

import abc
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Protocol, TypeAlias

import numpy as np
import torch
from torch import Tensor, nn

from rummy_agents import BotFile
from rummy_agents.analysis.options import MAX_TOKENS
from rummy_agents.bots.own.file import OwnFile
from rummy_agents.bots.sampling import Choices
from rummy_env._support.arrays import DeviceArray
from rummy_training.ppo.hidden import PRIVILEGED_SIZE, lead_weights

SavedBot: TypeAlias = BotFile | OwnFile
_CRITIC_WIDTH = 64


class Policy(Protocol):
    """A network that can play. Its `logits` are on the device of the inputs that it is given."""

    def choices(self, observations: DeviceArray, masks: DeviceArray) -> Choices: ...

    def logits(self, inputs: Sequence[Tensor], longest_hand: int) -> Tensor: ...


class Reading(NamedTuple):
    """Guesses at other hands, for each card of the seat's own, in card order."""

    logits: Tensor
    """[position, token, READING_TARGETS]"""
    present: Tensor
    """[position, token]: 1 for a card, and 0 for padding."""


class Prediction(NamedTuple):
    logits: Tensor
    """[position, slot]. Last slots that are empty in every position may be left out."""
    own_value: Tensor
    """[position]: the objective's value, from what the seat knows."""
    critic_value: Tensor
    """[position]: the same, knowing the privileged inputs too."""
    reading: Reading | None
    """Only if it was asked for, and the network has such a head."""


class ActorCritic(nn.Module, abc.ABC):
    """The parameters being learned: a bot's, and those of the heads that only training has."""

    layers: nn.ModuleDict
    """The critic's, and any others that the trainer makes."""
    features_version: int
    observation_version = 0
    """The environment version of the raw observation, for a network that reads it."""

    @abc.abstractmethod
    def choices(self, observations: DeviceArray, masks: DeviceArray) -> Choices:
        """Checked int8 rows, made ready for this network."""

    @abc.abstractmethod
    def forward(
        self,
        inputs: Sequence[Tensor],
        privileged: Tensor,
        longest_hand: int = MAX_TOKENS,
        with_reading: bool = False,
    ) -> Prediction:
        """For tensors on its own device, where no hand has more than `longest_hand` cards."""

    @abc.abstractmethod
    def hidden_matrices(self) -> list[nn.Parameter]:
        """The parameters that Muon suits."""

    @abc.abstractmethod
    def stored_tensors(self) -> dict[str, Tensor]:
        """All its state, by the names that a saved run has for it."""

    @abc.abstractmethod
    def snapshot(self) -> dict[str, Tensor]:
        """A copy of the weights that play, on its own device."""

    @abc.abstractmethod
    def past_self(self, snapshot: Mapping[str, Tensor]) -> Policy:
        """An opponent, which is good until the next is asked for."""

    @abc.abstractmethod
    def can_be_saved(self) -> bool:
        """Whether a bot's file could hold these weights."""

    @abc.abstractmethod
    def bot_file(self, runs: tuple[dict[str, Any], ...]) -> SavedBot: ...

    def learned_parameters(self) -> list[nn.Parameter]:
        return [parameter for parameter in self.parameters() if parameter.requires_grad]

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device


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
