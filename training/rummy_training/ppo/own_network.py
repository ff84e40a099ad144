"""A user's torch module, made fit to train."""

import contextlib
import functools
import logging
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from rummy_agents import ANALYSIS_VERSION, CARD_COLUMNS, SUMMARY_COLUMNS
from rummy_agents.analysis.options import MAX_TOKENS
from rummy_agents.bots.importing import failure
from rummy_agents.bots.own.chance import seeded
from rummy_agents.bots.own.file import OwnFile
from rummy_agents.bots.own.inputs import OwnFeatures
from rummy_agents.bots.own.network import OwnNetwork
from rummy_agents.bots.rules.bot import RuleBot
from rummy_env import NUM_ACTIONS, BatchEnv, RummyError
from rummy_env._support.arrays import DeviceArray
from rummy_env._support.seeding import next_seed
from rummy_training.ppo.actor_critic import ActorCritic, Prediction, Reading
from rummy_training.ppo.critic import RewardCritic, critic_correction, critic_sizes, new_layers
from rummy_training.recipe import Recipe

_PRESENT = CARD_COLUMNS.index("present")
_NARROWEST_HIDDEN = 16  # a layer with fewer outputs is taken for a head
_TRIAL_GAMES = 7  # no other axis has this size, so a transposed output cannot pass

_logger = logging.getLogger(__name__)


class OwnPolicy:
    def __init__(self, recipe: Recipe, version: int, seed: int, device: torch.device) -> None:
        self._moves, self._version = recipe.moves, version
        name, arguments = recipe.network or "", recipe.network_arguments
        self.network = OwnNetwork(name, arguments, version, seed, device)

    def choices(self, observations: DeviceArray, masks: DeviceArray) -> OwnFeatures:
        return OwnFeatures.of(observations, masks, self._moves, self._version)

    def logits(self, inputs: Sequence[Tensor], longest_hand: int) -> Tensor:
        logits: Tensor = self.network(inputs)[0]
        return logits.to(inputs[0].device)


class OwnActorCritic(ActorCritic):
    """The module gives the policy and its own value. The critic that sees hands is added here."""

    features_version = ANALYSIS_VERSION

    def __init__(
        self, recipe: Recipe, random: np.random.Generator, version: int, device: torch.device
    ) -> None:
        super().__init__()
        self.recipe, self.observation_version = recipe, version
        self._new_policy = functools.partial(OwnPolicy, recipe, version, next_seed(random), device)
        self._policy = self._new_policy()
        self.network, self.module = self._policy.network, self._policy.network.module
        self.layers = new_layers(critic_sizes(len(SUMMARY_COLUMNS)), ["critic_value"], random)
        self.reward_critic = (
            RewardCritic(len(SUMMARY_COLUMNS), random) if recipe.has_own_reward else None
        )
        with seeded_torch(random, device):
            self._try_out()

    def choices(self, observations: DeviceArray, masks: DeviceArray) -> OwnFeatures:
        return self._policy.choices(observations, masks)

    def forward(
        self,
        inputs: Sequence[Tensor],
        privileged: Tensor,
        longest_hand: int = MAX_TOKENS,
        with_reading: bool = False,
    ) -> Prediction:
        (logits, value, *guesses), (*_, cards, summary) = self.network(inputs), inputs
        correction = critic_correction(self.layers, summary, privileged)
        reading = None
        if with_reading and guesses:
            present, order = cards[:, :, _PRESENT].sort(dim=1, descending=True, stable=True)
            by_token = guesses[0].take_along_dim(order[:, :MAX_TOKENS, None], dim=1)
            reading = Reading(by_token, present[:, :MAX_TOKENS])
        to_come = self.reward_critic(summary, privileged) if self.reward_critic else None
        return Prediction(logits, value, value + correction, reading, to_come)

    def hidden_matrices(self) -> list[nn.Parameter]:
        """The weights of linear and attention layers, but for those shaped like an output."""
        return [
            parameter
            for layer in self.modules()
            if isinstance(layer, nn.Linear | nn.MultiheadAttention)
            for parameter in layer.parameters(recurse=False)
            if parameter.ndim == 2 and _NARROWEST_HIDDEN <= len(parameter) != NUM_ACTIONS
        ]

    def stored_tensors(self) -> dict[str, Tensor]:
        return self.state_dict(keep_vars=True)

    def snapshot(self) -> dict[str, Tensor]:
        return {name: tensor.clone() for name, tensor in self.module.state_dict().items()}

    def past_self(self, snapshot: Mapping[str, Tensor]) -> OwnPolicy:
        self._past.network.load(snapshot)
        return self._past

    @functools.cached_property
    def _past(self) -> OwnPolicy:
        return self._new_policy()

    def can_be_saved(self) -> bool:
        return bool(torch.stack([each.isfinite().all() for each in self.parameters()]).all())

    def bot_file(self, runs: tuple[dict[str, Any], ...]) -> OwnFile:
        recipe = self.recipe
        return OwnFile(
            network=self.network.name,
            arguments=dict(recipe.network_arguments),
            moves=recipe.moves,
            version=self.observation_version,
            reward=recipe.objective,
            temperature=recipe.temperature,
            trained_for=recipe.goals,
            runs=runs,
            weights=self.network.weights(),
        )

    def _try_out(self) -> None:
        """Find the usual mistakes now, on real positions. This also gives lazy layers a size."""
        batch = BatchEnv(_TRIAL_GAMES, *self.recipe.settings[0], version=self.observation_version)
        draws = batch.reset(0)
        discards, *_ = batch.step(RuleBot("guide", 0, deterministic=True).act_batch(draws))
        trials = [self.choices(at["observation"], at["action_mask"]) for at in (draws, discards)]
        for features in trials:
            with torch.no_grad():
                self.network(features.inputs)
                self.network(features.select(slice(1)).inputs)
        with torch.enable_grad(), _without_cudnn():
            logits, value, *_ = self.network(features.inputs)
            if not logits.requires_grad:
                raise RummyError(f"network {self.network.name} has no parameter behind its logits")
            allowed = torch.as_tensor(features.action_mask, device=self.network.device)
            try:
                (logits.where(allowed, 0).sum() + value.sum()).backward()
            except RuntimeError as error:
                cause = failure(error)
                raise RummyError(f"network {self.network.name} cannot learn: {cause}") from error
        for name, parameter in self.module.named_parameters():
            if parameter.grad is not None and not parameter.grad.isfinite().all():
                raise RummyError(f"network {self.network.name} gave NaN in the gradient of {name}")
        self.module.zero_grad()
        self.network.weights()  # refuses a module that cannot be saved
        if self._keeps_state(*trials):
            _logger.warning(
                f"Network {self.network.name} keeps state between calls, or draws random numbers "
                "that no seed reaches. Each call mixes positions from many games, and updates "
                "shuffle them, so it cannot remember a game and may learn badly"
            )

    @torch.no_grad()
    def _keeps_state(self, positions: OwnFeatures, others: OwnFeatures) -> bool:
        """Whether what the module gives, or holds, for some positions depends on earlier calls.

        This is asked in eval mode, where a batch norm's running statistics rightly stand still.
        """

        def after_calling(features: OwnFeatures) -> list[Tensor]:
            with seeded(0, self.network.device):
                outputs = self.network(features.inputs)
            attributes = [each for part in self.module.modules() for each in vars(part).values()]
            held = [*self.module.buffers(), *filter(torch.is_tensor, attributes)]
            return [each.clone() for each in (*outputs, *held) if not nn.parameter.is_lazy(each)]

        first, again = after_calling(positions), after_calling(positions)
        after_calling(others)
        try:
            for later in (again, after_calling(positions)):
                torch.testing.assert_close(later, first, rtol=1e-4, atol=1e-5, equal_nan=True)
        except AssertionError:
            return True
        return False


@contextlib.contextmanager
def _without_cudnn() -> Iterator[None]:
    """In eval mode cuDNN refuses to give a recurrent layer's gradient."""
    before, torch.backends.cudnn.enabled = torch.backends.cudnn.enabled, False
    try:
        yield
    finally:
        torch.backends.cudnn.enabled = before


def seeded_torch(
    random: np.random.Generator, device: torch.device
) -> contextlib.AbstractContextManager[None]:
    """Make a module's own chance, such as dropout, repeatable, and put the caller's back after."""
    return seeded(next_seed(random), device)
