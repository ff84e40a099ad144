"""A run in memory: the network, its opponents and its games, advanced one update at a time."""

import collections
import itertools
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch

from rummy_agents import bot_label
from rummy_env import BatchEnv, RummyError
from rummy_env._support.checks import MAX_SEED
from rummy_training.devices import HOST, games_device, memory_of
from rummy_training.own_code import imported_reward
from rummy_training.ppo.actor_critic import ActorCritic, SavedBot
from rummy_training.ppo.experience import Experience
from rummy_training.ppo.league import League, learned_opponents
from rummy_training.ppo.models import first_model
from rummy_training.ppo.own_network import seeded_torch
from rummy_training.ppo.rollout import RolloutCollector, RolloutStats
from rummy_training.ppo.update import new_optimizers, ppo_update
from rummy_training.ranks import Ranks
from rummy_training.recipe import PAST, Recipe
from rummy_training.stages import Stage, stage_at

# Every random stream is made from the seed, one of these, and where the run has got to. So a
# resumed run draws the same numbers as one that never stopped.
WEIGHTS, _DEALS, _UPDATE, _SNAPSHOT, _TORCH = range(5)
_REHEARSED_GAMES = 2  # for each player at each setting
_TRIAL_GAMES = 7  # no table has this many seats, so a transposed reward cannot pass


def stream(recipe: Recipe, purpose: int, *place: int) -> np.random.Generator:
    return np.random.default_rng(np.random.SeedSequence(recipe.seed, spawn_key=(purpose, *place)))


class Learner:
    def __init__(self, recipe: Recipe, model: ActorCritic, league: League, ranks: Ranks) -> None:
        self.recipe, self.league, self.ranks = recipe, league, ranks
        self.model = model.to(ranks.device).eval()
        self.optimizers = new_optimizers(self.model, recipe)
        self.games_device = games_device(ranks.device)
        opening = BatchEnv(1, *recipe.settings[0], device=self.games_device).reset(0)
        self._sample = model.choices(opening["observation"], opening["action_mask"])
        self._check_memory()
        self._experience = Experience.empty(recipe.games * recipe.rollout, self._sample)
        self._stages = *recipe.stages, Stage()
        self.stage = 0
        self.collectors = self._new_collectors(recipe, stream(recipe, _DEALS, ranks.rank))
        self.earlier_runs: tuple[dict[str, Any], ...] = ()
        self.updates, self.steps, self.seconds = 0, 0, 0.0

    @classmethod
    def start(cls, recipe: Recipe, ranks: Ranks) -> "Learner":
        """A new run: from nothing, or as the bot that is the recipe's `init`."""
        if recipe.has_own_reward:
            _try_out_reward(recipe)
        frozen = ranks.on_leader(lambda: learned_opponents(recipe))
        recipe, model, earlier_runs = first_model(recipe, ranks, stream(recipe, WEIGHTS))
        learner = cls(recipe, model, League(recipe, frozen), ranks)
        learner.earlier_runs = earlier_runs
        return learner

    @property
    def progress(self) -> float:
        """The share of the budget that is spent."""
        if self.recipe.steps:
            return min(self.steps / self.recipe.steps, 1.0)
        return min(self.seconds / (60 * (self.recipe.minutes or 0)), 1.0)

    def enter_stage(self, stage: int) -> None:
        """Go on to a later stage, with new games. A larger budget never takes a run back."""
        if stage > self.stage:
            self.stage, deals = stage, stream(self.recipe, _DEALS, self.ranks.rank, stage)
            self.collectors = self._new_collectors(self.recipe, deals)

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
        league, random = self.league.understudy(self.model), np.random.default_rng(0)
        games = _REHEARSED_GAMES * (len(league.labels) + 1) * len(self.collectors)
        recipe = league.recipe.replace(games=games, rollout=16)
        buffer = Experience.empty(games * recipe.rollout, self._sample)
        with seeded_torch(random, self.ranks.device):
            self._play(self._new_collectors(recipe, random), league, random, buffer)

    def update(self) -> dict[str, float]:
        """Play, learn from it, and return the measurements."""
        random = stream(self.recipe, _TORCH, self.ranks.rank, self.updates)
        with seeded_torch(random, self.ranks.device):
            return self._update()

    def _update(self) -> dict[str, float]:
        recipe, model = self.recipe, self.model
        self.enter_stage(stage_at(recipe.stages, self.progress))
        if PAST in recipe.opponents and self.updates % recipe.snapshot_every == 0:
            self.league.add_snapshot(model.snapshot(), stream(recipe, _SNAPSHOT, self.updates))

        random = stream(recipe, _UPDATE, self.ranks.rank, self.updates)
        stats = self._play(self.collectors, self.league, random, self._experience)
        experience = self._experience.between(0, sum(each.decisions for each in stats))
        longest_hand = max(collector.longest_hand for collector in self.collectors)
        if model.reward_critic:
            mean_square = float(experience.returns.square().nanmean().nan_to_num())
            model.reward_critic.fit_unit(max(self.ranks.gather(mean_square)))
        measured = ppo_update(
            model,
            self.optimizers,
            experience,
            longest_hand,
            recipe,
            self.progress,
            self.ranks,
            random,
        )
        self.ranks.share_buffers(model)

        if not model.can_be_saved():
            raise RummyError("the weights are no longer finite: try a lower learning_rate")

        everywhere = itertools.chain.from_iterable(self.ranks.gather(stats))
        total = RolloutStats._make(sum(column) for column in zip(*everywhere, strict=True))
        self.updates += 1
        self.steps += max(total.decisions, 1)
        return measured | _explained_variance(experience) | self._game_measures(total)

    def bot(self) -> SavedBot:
        """The bot as it stands, with where it came from."""
        recipe = self.recipe
        # A bot gets passed around, so it names no folder of this machine.
        public_recipe = recipe.to_dict() | {
            "init": recipe.init and bot_label(recipe.init),
            "eval_against": recipe.eval_against and [*map(bot_label, recipe.eval_against)],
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
        return self.model.bot_file((*self.earlier_runs, run))

    def _new_collectors(self, recipe: Recipe, deals: np.random.Generator) -> list[RolloutCollector]:
        stage, device = self._stages[self.stage], self.games_device
        return [
            RolloutCollector(recipe, *setting, int(deals.integers(MAX_SEED)), device, stage)
            for setting in recipe.settings
        ]

    def _play(
        self,
        collectors: Sequence[RolloutCollector],
        league: League,
        random: np.random.Generator,
        experience: Experience,
    ) -> list[RolloutStats]:
        """A rollout at each setting, recorded one after the other."""
        stats = []
        for index, collector in enumerate(collectors):
            opponents = league.lineup(index, collector.longest_hand, self.model, random)
            stats.append(collector.collect(self.model, opponents, random, experience))
            experience = experience.between(stats[-1].decisions)
        return stats

    def _check_memory(self) -> None:
        recipe, decisions = self.recipe, self.recipe.games * self.recipe.rollout
        in_flight = 200 * recipe.width * (recipe.depth + 1) // recipe.minibatches
        needs = collections.Counter({self.games_device: Experience.empty(1, self._sample).nbytes})
        needs[self.ranks.device if self.ranks.device.type == "cuda" else HOST] += in_flight
        for device, each in needs.items():
            if (needed := decisions * each) > (available := memory_of(device)):
                place = "this machine" if device == HOST else device
                raise RummyError(
                    f"games x rollout is {decisions:,} decisions an update, which need about "
                    f"{needed / 1e9:,.0f} GB; {place} has {available / 1e9:,.0f} GB"
                )

    def _game_measures(self, total: RolloutStats) -> dict[str, float]:
        measures = {
            "turns_per_round": total.turns / total.rounds if total.rounds else np.nan,
            "stalemate_rate": total.stalemates / total.rounds if total.rounds else np.nan,
        }
        if self.recipe.has_own_reward:
            measures["reward_per_round"] = total.earned / total.rounds if total.rounds else np.nan
        if self.recipe.stages:
            measures["stage"] = self.stage + 1
        for label, wins, games in zip(self.league.labels, total.wins, total.games, strict=True):
            measures[f"win_rate/{label}"] = int(wins) / int(games) if games else np.nan
            measures[f"games/{label}"] = int(games)
        return measures


def _try_out_reward(recipe: Recipe) -> None:
    """Find the usual mistakes in a reward function now, before the run has a folder."""
    for setting in recipe.settings:
        batch = BatchEnv(_TRIAL_GAMES, *setting, reward=imported_reward(recipe.reward))
        batch.reset(0)
        batch.step(batch.random_actions())


def _explained_variance(experience: Experience) -> dict[str, float]:
    both = torch.stack([experience.advantages, experience.returns])
    unexplained, spread = (both - both.nanmean(1, keepdim=True)).square().nanmean(1).tolist()
    return {"explained_variance": 1 - unexplained / spread if spread else np.nan}
