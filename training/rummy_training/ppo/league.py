"""Whom the learner plays besides itself."""

from collections.abc import Mapping
from typing import Protocol

import numpy as np
import torch

from rummy_agents import BotFile, LearnedBot, bot_label, load
from rummy_agents.bots.bot_file import Network, goal_of
from rummy_agents.bots.sampling import decide
from rummy_agents.bots.seating import SeatedBot
from rummy_agents.features import Features
from rummy_env import Observation, Rules
from rummy_env._support.arrays import Array
from rummy_env._support.checks import MAX_SEED
from rummy_env._support.seeding import next_seed
from rummy_training.ppo.networks import Weights
from rummy_training.recipe import PAST, Recipe

_SNAPSHOTS = 16


class Opponent(Protocol):
    def act(self, observations: Observation, games: Array, rows: Array) -> Array: ...

    def finish(self, games: Array) -> None: ...


class League:
    """The recipe's opponents. Learned ones are frozen here, so a run needs no file but its own."""

    def __init__(
        self, recipe: Recipe, frozen: Mapping[str, BotFile], snapshots: list[Network]
    ) -> None:
        self.recipe, self.frozen, self.snapshots = recipe, dict(frozen), snapshots
        self._seated: dict[tuple[str, int], SeatedBot] = {}

    @property
    def labels(self) -> list[str]:
        """A distinct short name for each opponent."""
        labels = [bot_label(name) for name in self.recipe.opponents]
        return [
            f"{label}-{index + 1}" if labels.count(label) > 1 else label
            for index, label in enumerate(labels)
        ]

    def add_snapshot(self, network: Network, random: np.random.Generator) -> None:
        """Add a snapshot. A full pool drops one at random, so that a few old ones stay."""
        if len(self.snapshots) == _SNAPSHOTS:
            del self.snapshots[random.integers(_SNAPSHOTS)]
        self.snapshots.append(network)

    def lineup(
        self, setting: int, device: torch.device, random: np.random.Generator
    ) -> list[Opponent]:
        """The opponents at one of the recipe's settings, for one update."""
        rules, num_players = self.recipe.settings[setting]
        opponents: list[Opponent] = []
        for name in self.recipe.opponents:
            if name == PAST:
                network = self.snapshots[random.integers(len(self.snapshots))]
                opponents.append(_NetworkOpponent(network, self.recipe.patience, device, random))
            elif name in self.frozen:
                network = network_for(self.frozen[name], rules, num_players)
                patience = self.frozen[name].patience
                opponents.append(_NetworkOpponent(network, patience, device, random))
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
    """Load every opponent, which checks them, and keep those that are weights."""
    bots = {name: load(name, seed=0) for name in recipe.opponents if name != PAST}
    return {name: bot.file for name, bot in bots.items() if isinstance(bot, LearnedBot)}


def network_for(bot: BotFile, rules: Rules, num_players: int) -> Network:
    return bot.networks[bot.network_index(goal_of(rules), num_players)]


class _NetworkOpponent:
    """A learned bot run by torch, which is faster at this than numpy."""

    def __init__(
        self,
        network: Network,
        patience: int | None,
        device: torch.device,
        random: np.random.Generator,
    ) -> None:
        tensors = {name: torch.tensor(w, device=device) for name, w in network.weights.items()}
        self._weights = Weights(tensors, network.shape.depth, network.feature_set)
        self._patience, self._random = patience, random

    def act(self, observations: Observation, games: Array, rows: Array) -> Array:
        seen = observations["observation"][rows], observations["action_mask"][rows]
        features = self._weights.features.of(*seen, self._patience)
        return decide(features, self._logits, lambda: next_seed(self._random)).actions

    def _logits(self, features: Features) -> Array:
        logits: torch.Tensor = self._weights.run(features.tokens, features.context).logits
        return logits.cpu().numpy()

    def finish(self, games: Array) -> None:
        """It keeps no memory."""
