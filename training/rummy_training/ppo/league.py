"""Whom the learner plays besides itself."""

from collections.abc import Mapping, Sequence
from typing import Protocol

import numpy as np
import torch

from rummy_agents import BotFile, LearnedBot, load
from rummy_agents.bots.labels import numbered_labels
from rummy_agents.bots.sampling import Choices, decide
from rummy_agents.bots.seating import SeatedBot
from rummy_env import Observation
from rummy_env._support.arrays import Array
from rummy_env._support.checks import MAX_SEED
from rummy_env._support.seeding import next_seed
from rummy_training.ppo.actor_critic import ActorCritic, Policy
from rummy_training.ppo.card_network import CardPolicy
from rummy_training.recipe import PAST, Recipe

_SNAPSHOTS = 16


class Opponent(Protocol):
    def act(self, observations: Observation, games: Array, rows: Array) -> Array: ...

    def finish(self, games: Array) -> None: ...


class League:
    """The recipe's opponents. Bot files are frozen here, so a run needs no file but its own."""

    def __init__(
        self, recipe: Recipe, frozen: Mapping[str, BotFile], labels: Sequence[str] = ()
    ) -> None:
        self.recipe, self.frozen = recipe, dict(frozen)
        self.labels = list(labels) or numbered_labels(list(recipe.opponents))
        """A distinct short name for each opponent."""
        self.snapshots: list[Mapping[str, Array]] = []
        self._seated: dict[tuple[str, int], SeatedBot] = {}

    def add_snapshot(self, weights: Mapping[str, Array], random: np.random.Generator) -> None:
        """Add a snapshot. A full pool drops one at random, so that a few old ones stay."""
        if len(self.snapshots) == _SNAPSHOTS:
            del self.snapshots[random.integers(_SNAPSHOTS)]
        self.snapshots.append(weights)

    def lineup(
        self, setting: int, model: ActorCritic, device: torch.device, random: np.random.Generator
    ) -> list[Opponent]:
        """The opponents at one of the recipe's settings, for one rollout."""
        opponents: list[Opponent] = []
        for name in self.recipe.opponents:
            if name == PAST:
                snapshot = self.snapshots[random.integers(len(self.snapshots))]
                opponents.append(_NetworkOpponent(model.past_self(snapshot), random))
            elif bot := self.frozen.get(name):
                network = bot.network_for(*self.recipe.settings[setting])
                opponents.append(
                    _NetworkOpponent(CardPolicy(network, bot.patience, device), random)
                )
            else:
                opponents.append(self._seated_bot(name, setting, int(random.integers(MAX_SEED))))
        return opponents

    def _seated_bot(self, name: str, setting: int, seed: int) -> SeatedBot:
        if (name, setting) not in self._seated:
            self._seated[name, setting] = SeatedBot(name, seed)
        elif self._seated[name, setting].is_batched:  # any other would lose its memory in mid-game
            self._seated[name, setting].reseed(seed)
        return self._seated[name, setting]


def learned_opponents(recipe: Recipe) -> dict[str, BotFile]:
    """Load every bot that the run will meet, which checks them, and keep those that are weights."""
    names = dict.fromkeys([*recipe.opponents, *recipe.rivals])
    bots = {name: load(name, seed=0) for name in names if name != PAST}
    return {name: bot.file for name, bot in bots.items() if isinstance(bot, LearnedBot)}


class _NetworkOpponent:
    def __init__(self, policy: Policy, random: np.random.Generator) -> None:
        self._policy, self._random = policy, random

    def act(self, observations: Observation, games: Array, rows: Array) -> Array:
        seen = observations["observation"][rows], observations["action_mask"][rows]
        choices = self._policy.choices(*seen)
        return decide(choices, self._logits, lambda: next_seed(self._random)).actions

    def _logits(self, choices: Choices) -> Array:
        return self._policy.logits(choices.inputs).cpu().numpy()

    def finish(self, games: Array) -> None:
        """It keeps no memory."""
