"""Whom the learner plays besides itself."""

from collections.abc import Mapping, Sequence
from typing import Any, Protocol, cast

import numpy as np
import torch
from torch import Tensor

from rummy_agents import RULE_BOTS, BotFile, LearnedBot, load
from rummy_agents.bots.labels import numbered_labels
from rummy_agents.bots.mirror import Mirror
from rummy_agents.bots.rules.bot import rule_moves
from rummy_agents.bots.sampling import decide
from rummy_agents.bots.seating import SeatedBot
from rummy_env import BatchEnv, Observation
from rummy_env._support.arrays import DeviceArray
from rummy_env._support.checks import MAX_SEED
from rummy_env._support.seeding import next_seed
from rummy_env.engine.backends.devices import backend_of
from rummy_training.ppo.actor_critic import ActorCritic, Policy
from rummy_training.ppo.card_network import CardPolicy
from rummy_training.recipe import PAST, Recipe

_SNAPSHOTS = 16


class Opponent(Protocol):
    def act(self, observations: Observation, games: Tensor) -> DeviceArray:
        """Its actions in these games of a batch, on the batch's device."""

    def join(self, batch: BatchEnv) -> None:
        """A rollout begins in this batch. Most opponents need only its observations."""
        return

    def watch(self, actions: Tensor, over: Tensor) -> None:
        """Every game has made this move, and those that are marked as over were dealt anew."""
        return

    def finish(self, over: Tensor) -> None:
        """Forget the games that are marked as over. Most opponents keep no memory."""
        return


class League:
    """The recipe's opponents. Bot files are frozen here, so a run needs no file but its own."""

    def __init__(
        self, recipe: Recipe, frozen: Mapping[str, BotFile], labels: Sequence[str] = ()
    ) -> None:
        self.recipe, self.frozen = recipe, dict(frozen)
        self.labels = list(labels) or numbered_labels(list(recipe.opponents))
        """A distinct short name for each opponent."""
        self.snapshots: list[Mapping[str, Tensor]] = []
        self._hosted: dict[tuple[str, int], _HostOpponent] = {}
        self._policies: dict[tuple[str, int], Policy] = {}

    def add_snapshot(self, weights: Mapping[str, Tensor], random: np.random.Generator) -> None:
        """Add a snapshot. A full pool drops one at random, so that a few old ones stay."""
        if len(self.snapshots) == _SNAPSHOTS:
            del self.snapshots[random.integers(_SNAPSHOTS)]
        self.snapshots.append(weights)

    def lineup(
        self, setting: int, longest_hand: int, model: ActorCritic, random: np.random.Generator
    ) -> list[Opponent]:
        """The opponents at one of the recipe's settings, for one rollout."""
        opponents: list[Opponent] = []
        for name in self.recipe.opponents:
            if name == PAST:
                snapshot = self.snapshots[random.integers(len(self.snapshots))]
                opponents.append(_NetworkOpponent(model.past_self(snapshot), longest_hand, random))
            elif name in self.frozen:
                policy = self._frozen_policy(name, setting, model.device)
                opponents.append(_NetworkOpponent(policy, longest_hand, random))
            elif name in RULE_BOTS:
                opponents.append(_RuleOpponent(name, random))
            else:
                seed = int(random.integers(MAX_SEED))
                opponents.append(self._host_opponent(name, setting, seed))
        return opponents

    def understudy(self, model: ActorCritic) -> "League":
        """The same opponents with equal shares, to rehearse with while these stay as they are."""
        shares = dict.fromkeys(self.recipe.opponents, 1 / (len(self.labels) + 1))
        league = League(self.recipe.replace(opponents=shares), self.frozen)
        league.snapshots = [model.snapshot()]
        return league

    def _frozen_policy(self, name: str, setting: int, device: torch.device) -> Policy:
        if (name, setting) not in self._policies:
            bot = self.frozen[name]
            network = bot.network_for(*self.recipe.settings[setting])
            self._policies[name, setting] = CardPolicy.of(network, bot.patience, device)
        return self._policies[name, setting]

    def _host_opponent(self, name: str, setting: int, seed: int) -> Opponent:
        if (name, setting) not in self._hosted:
            self._hosted[name, setting] = _HostOpponent(SeatedBot(name, seed))
        elif self._hosted[name, setting].bot.is_batched:
            # Only a batched bot is sure to keep no memory, which reseeding would wipe in mid-game.
            self._hosted[name, setting].bot.reseed(seed)
        return self._hosted[name, setting]


def learned_opponents(recipe: Recipe) -> dict[str, BotFile]:
    """Load every bot that the run will meet, which checks them, and keep those that are weights."""
    names = dict.fromkeys([*recipe.opponents, *recipe.rivals])
    bots = {name: load(name, seed=0) for name in names if name != PAST}
    return {name: bot.file for name, bot in bots.items() if isinstance(bot, LearnedBot)}


def seen_in(observations: Observation, games: Tensor) -> tuple[Tensor, Tensor]:
    """The observations and the masks of some games."""
    rows, masks = (cast(Tensor, observations[key]) for key in ("observation", "action_mask"))
    return rows.index_select(0, games), masks.index_select(0, games)


class _NetworkOpponent(Opponent):
    def __init__(self, policy: Policy, longest_hand: int, random: np.random.Generator) -> None:
        self._policy, self._longest_hand, self._random = policy, longest_hand, random

    def act(self, observations: Observation, games: Tensor) -> DeviceArray:
        choices = self._policy.choices(*seen_in(observations, games))
        return decide(choices, self._logits, lambda: next_seed(self._random)).actions

    def _logits(self, choices: Any) -> DeviceArray:
        return self._policy.logits(choices.inputs, self._longest_hand)


class _RuleOpponent(Opponent):
    def __init__(self, name: str, random: np.random.Generator) -> None:
        self._name, self._random = name, random

    def act(self, observations: Observation, games: Tensor) -> DeviceArray:
        return rule_moves(self._name, *seen_in(observations, games), next_seed(self._random))


class _HostOpponent(Opponent):
    """Any other bot. It is given numpy's arrays, so from a GPU its own rows are copied."""

    def __init__(self, bot: SeatedBot) -> None:
        self.bot = bot
        self._mirror: Mirror | None = None

    def join(self, batch: BatchEnv) -> None:
        if not self.bot.is_batched:
            batch.on_illegal = "forfeit"  # which is how such a bot gives a game up
        if self.bot.reads_views and not (self._mirror and self._mirror.batch is batch):
            self._mirror = Mirror(batch)
            self._mirror.dealt(range(batch.num_games))
            self.bot.finish(range(batch.num_games))  # those of an earlier stage

    def act(self, observations: Observation, games: Tensor) -> DeviceArray:
        backend = backend_of(games)
        seen = {
            key: backend.host(cast(Tensor, rows).index_select(0, games))
            for key, rows in observations.items()
        }
        tables = self._mirror.games if self._mirror else None
        return backend.array(self.bot.act(seen, backend.host(games), np.arange(len(games)), tables))

    def watch(self, actions: Tensor, over: Tensor) -> None:
        if self._mirror:
            host = backend_of(actions).host
            self._mirror.moved(np.arange(len(actions)), host(actions), host(over))

    def finish(self, over: Tensor) -> None:
        if not self.bot.is_batched:
            self.bot.finish(over.nonzero()[:, 0].tolist())
