"""A run in memory: the network, its opponents and its games, advanced one update at a time."""

import dataclasses
import itertools
from typing import Any

import numpy as np
import psutil

from rummy_agents import BotFile, bot_label, read_bot_file
from rummy_agents.bots.bot_file import LARGEST_WEIGHT, Network, goal_of
from rummy_agents.bots.network import Shape
from rummy_agents.bots.rule_bot import RuleBot
from rummy_agents.features import DEFAULT_FEATURES, FeatureSet, features_for
from rummy_env import RummyError
from rummy_env._support.checks import MAX_SEED
from rummy_training.ppo.experience import Experience
from rummy_training.ppo.league import League, learned_opponents, network_for
from rummy_training.ppo.networks import ActorCritic
from rummy_training.ppo.rollout import RolloutCollector, RolloutStats
from rummy_training.ppo.update import new_optimizers, ppo_update
from rummy_training.ranks import Ranks
from rummy_training.recipe import PAST, Recipe

# Every random stream is made from the seed, one of these, and where the run has got to. So a
# resumed run draws the same numbers as one that never stopped.
_WEIGHTS, _DEALS, _UPDATE, _SNAPSHOT = range(4)


class Learner:
    def __init__(self, recipe: Recipe, league: League, ranks: Ranks, features: FeatureSet) -> None:
        _check_memory(recipe)
        self.recipe, self.league, self.ranks = recipe, league, ranks
        shape = Shape(recipe.width, recipe.summary_width, recipe.depth)
        self.model = ActorCritic(shape, self._stream(_WEIGHTS), features).to(ranks.device)
        self.optimizers = new_optimizers(self.model, recipe)
        deals = self._stream(_DEALS, ranks.rank)
        self.collectors = [
            RolloutCollector(recipe, rules, players, int(deals.integers(MAX_SEED)))
            for rules, players in recipe.settings
        ]
        self.earlier_runs: tuple[dict[str, Any], ...] = ()
        self.updates, self.steps, self.seconds = 0, 0, 0.0
        self._experience = Experience.empty(recipe.games * recipe.rollout, features)

    @classmethod
    def start(cls, recipe: Recipe, ranks: Ranks) -> "Learner":
        """A new run: from nothing, or as the bot that is the recipe's `init`."""
        frozen = ranks.on_leader(lambda: learned_opponents(recipe))
        if recipe.init is None:
            return cls(
                recipe,
                League(recipe, frozen, []),
                ranks,
                features_for(recipe.rules, DEFAULT_FEATURES),
            )
        bot = ranks.on_leader(lambda: read_bot_file(recipe.init or ""))
        network = network_for(bot, *recipe.settings[0])
        network = network.reading(features_for(recipe.rules, network.feature_set))
        patience = bot.patience if recipe.patience is None else recipe.patience
        recipe = recipe.replace(**dataclasses.asdict(network.shape), patience=patience)
        learner = cls(recipe, League(recipe, frozen, []), ranks, network.feature_set)
        learner.model.adopt(network.weights, network.temperature)
        if {goal_of(rules) for rules in recipe.rules} - {goal for goal, _ in network.trained_for}:
            # A bot that plays for the round never lays down early, so would never find out that
            # a match rewards it. What it knows of the cards lies deeper, and is kept.
            learner.model.reset_policy_head()
        learner.earlier_runs = network.runs
        return learner

    @property
    def progress(self) -> float:
        """The share of the budget that is spent."""
        if self.recipe.steps:
            return min(self.steps / self.recipe.steps, 1.0)
        return min(self.seconds / (60 * (self.recipe.minutes or 0)), 1.0)

    def check_budget(self) -> None:
        """A resumed run's new budget is a total, which is easily taken for an addition."""
        unit, budget, spent = "minutes", self.recipe.minutes, self.seconds / 60
        if self.recipe.steps:
            unit, budget, spent = "steps", self.recipe.steps, self.steps
        if spent > (budget or 0):
            raise RummyError(
                f"the budget is the run's total, and it has had {round(spent, 2):,} {unit}: "
                f"give --{unit} more than that, or leave it out"
            )

    def warm_up(self) -> None:
        """Compile every kernel on throwaway games, so that a budget in minutes is all training."""
        recipe = self.recipe.replace(games=len(self.collectors), rollout=16, opponents={})
        collector, random = (
            RolloutCollector(recipe, *recipe.settings[0], seed=0),
            np.random.default_rng(0),
        )
        buffer = Experience.empty(recipe.rollout, self.model.features)
        collector.collect(self.model.weights(), [], random, buffer)
        RuleBot("guide", 0, deterministic=False).act_batch(collector.batch.observe())

    def update(self) -> dict[str, float]:
        """Play, learn from it, and return the measurements."""
        recipe, device = self.recipe, self.ranks.device
        if PAST in recipe.opponents and self.updates % recipe.snapshot_every == 0:
            snapshot = self.model.snapshot(self.model.bot_weights())
            self.league.add_snapshot(snapshot, self._stream(_SNAPSHOT, self.updates))

        random = self._stream(_UPDATE, self.ranks.rank, self.updates)
        weights, stats, bounds = self.model.weights(), [], [0]
        for index, collector in enumerate(self.collectors):
            buffer = self._experience.select(slice(bounds[-1], None))
            stats.append(
                collector.collect(
                    weights, self.league.lineup(index, device, random), random, buffer
                )
            )
            bounds.append(bounds[-1] + stats[-1].decisions)
        experience = self._experience.select(slice(bounds[-1]))

        # Each setting's advantages are scaled alone: one round decides less of a match.
        scales = np.ones(bounds[-1], np.float32)
        for start, end in itertools.pairwise(bounds):
            advantages = experience.advantages[start:end]
            if (known := advantages[~np.isnan(advantages)]).size:
                scales[start:end] = np.sqrt(np.mean(known**2)) + 1e-4
        measured = ppo_update(
            self.model,
            self.optimizers,
            experience,
            scales,
            recipe,
            self.progress,
            self.ranks,
            random,
        )

        if not self.model.largest_bot_weight(recipe.temperature) <= LARGEST_WEIGHT:  # or is NaN
            raise RummyError("the weights are no longer finite: try a lower learning_rate")

        everywhere = itertools.chain.from_iterable(self.ranks.gather(stats))
        total = RolloutStats._make(sum(column) for column in zip(*everywhere, strict=True))
        self.updates += 1
        self.steps += max(total.decisions, 1)
        return measured | _explained_variance(experience) | self._game_measures(total)

    def bot(self) -> BotFile:
        """The bot as it stands, with where it came from."""
        recipe = self.recipe
        # A bot gets passed around, so it names no folder of this machine.
        public_recipe = recipe.to_dict() | {
            "init": recipe.init and bot_label(recipe.init),
            "opponents": dict(zip(self.league.labels, recipe.opponents.values(), strict=True)),
        }
        run = {
            "recipe": public_recipe,
            "seed": recipe.seed,
            "steps": self.steps,
            "seconds": round(self.seconds, 1),
            "ranks": self.ranks.count,
            "device": self.ranks.device.type,
        }
        network = Network(
            self.model.shape,
            self.model.bot_weights(recipe.temperature),
            tuple(dict.fromkeys((goal_of(rules), players) for rules, players in recipe.settings)),
            (*self.earlier_runs, run),
            recipe.temperature,
            self.model.features.version,
        )
        return BotFile((network,), recipe.patience)

    def _game_measures(self, total: RolloutStats) -> dict[str, float]:
        measures = {
            "turns_per_round": total.turns / total.rounds if total.rounds else np.nan,
            "stalemate_rate": total.stalemates / total.rounds if total.rounds else np.nan,
        }
        for label, wins, games in zip(self.league.labels, total.wins, total.games, strict=True):
            measures[f"win_rate/{label}"] = int(wins) / int(games) if games else np.nan
            measures[f"games/{label}"] = int(games)
        return measures

    def _stream(self, purpose: int, *place: int) -> np.random.Generator:
        return np.random.default_rng(
            np.random.SeedSequence(self.recipe.seed, spawn_key=(purpose, *place))
        )


def _explained_variance(experience: Experience) -> dict[str, float]:
    known = ~np.isnan(experience.advantages)
    errors = experience.advantages[known]
    spread = (experience.values[known] + errors).var() if errors.size else 0
    return {"explained_variance": float(1 - errors.var() / spread) if spread else np.nan}


def _check_memory(recipe: Recipe) -> None:
    decisions = recipe.games * recipe.rollout
    stored = sum(array.nbytes for array in Experience.empty(1))
    in_flight = 200 * recipe.width * (recipe.depth + 1) // recipe.minibatches
    needed, available = decisions * (stored + in_flight), psutil.virtual_memory().total
    if needed > available:
        raise RummyError(
            f"games x rollout is {decisions:,} decisions an update, which need about "
            f"{needed / 1e9:,.0f} GB; this machine has {available / 1e9:,.0f} GB"
        )
