"""The interface that a network gives PPO."""

import abc
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Protocol, TypeAlias

import torch
from torch import Tensor, nn

from rummy_agents import BotFile
from rummy_agents.analysis.options import MAX_TOKENS
from rummy_agents.bots.own.file import OwnFile
from rummy_agents.bots.sampling import Choices
from rummy_env._support.arrays import DeviceArray
from rummy_training.ppo.critic import RewardCritic

SavedBot: TypeAlias = BotFile | OwnFile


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
    reward_value: Tensor | None
    """[position]: what the `reward_critic` expects, if there is one."""


class ActorCritic(nn.Module, abc.ABC):
    """The parameters being learned: a bot's, and those of the heads that only training has."""

    layers: nn.ModuleDict
    """The critic's, and any others that the trainer makes."""
    reward_critic: RewardCritic | None
    """For a reward of the user's own. The other values are then still the chance of winning."""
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
