"""Playing games to learn from."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch

from rummy_agents.analysis.info_state import NO_MOVE
from rummy_agents.bots.sampling import Choices, decide, in_rows
from rummy_env import BatchEnv, Observation, Rules
from rummy_env._support.arrays import Array
from rummy_env._support.seeding import next_seed
from rummy_env.engine.backends.cpu import CPU
from rummy_env.engine.state import NOBODY
from rummy_training.ppo.actor_critic import ActorCritic, Prediction
from rummy_training.ppo.experience import Experience, Trajectories
from rummy_training.ppo.hidden import write_hidden
from rummy_training.ppo.league import Opponent
from rummy_training.ppo.objectives import OBJECTIVES
from rummy_training.recipe import Recipe

_LEARNER_SEAT = 0  # against an opponent; who moves first is random
_SELF_PLAY = -1


class RolloutStats(NamedTuple):
    """How a rollout's games went."""

    decisions: int
    rounds: int
    turns: int
    stalemates: int
    wins: Array
    """[opponent]: games that the learner won against it."""
    games: Array


class RolloutCollector:
    """A batch of games at one setting. Each game keeps its opponent, or stays self-play."""

    def __init__(self, recipe: Recipe, rules: Rules, num_players: int, seed: int) -> None:
        self.recipe, self._objective = recipe, OBJECTIVES[recipe.reward]
        size = recipe.games // len(recipe.settings)
        self.batch = BatchEnv(size, rules, num_players)
        self.batch.reset(seed)
        bounds = np.cumsum(list(recipe.opponents.values())) * size
        assigned = np.searchsorted(bounds, np.arange(size) + 0.5)
        self._opponent_of_game = np.where(assigned < len(bounds), assigned, _SELF_PLAY)

    @torch.inference_mode()
    def collect(
        self,
        model: ActorCritic,
        opponents: Sequence[Opponent],
        random: np.random.Generator,
        experience: Experience,
    ) -> RolloutStats:
        """Make `rollout` moves in every game, recording decisions at the start of `experience`."""
        batch, games = self.batch, np.arange(self.batch.num_games)
        trajectories = Trajectories(len(experience.slots), batch.num_games, batch.num_players)
        wins, finished = np.zeros((2, len(opponents)), np.int64)
        rounds = turns = stalemates = 0
        observations = batch.observe()
        for _ in range(self.recipe.rollout):
            actions = np.empty(batch.num_games, np.int64)
            movers = np.where(
                observations["player"] == _LEARNER_SEAT, _SELF_PLAY, self._opponent_of_game
            )
            for index, opponent in enumerate(opponents):
                rows = np.flatnonzero(movers == index)
                actions[rows] = opponent.act(observations, games, rows)
            rows = np.flatnonzero(movers == _SELF_PLAY)
            buffer = experience.select(slice(trajectories.count, None))
            actions[rows], deciding = self._decide(model, observations, rows, random, buffer)
            trajectories.extend(deciding, observations["player"][deciding])

            observations, _, terminated, truncated = batch.step(actions)
            ended = np.flatnonzero(batch.round_ended)
            results, over = batch.results(ended), (terminated | truncated)[ended]
            trajectories.close(ended, self._objective.outcomes(results, over, batch.rules))
            rounds, turns = rounds + len(ended), turns + int(results.turns.sum())
            stalemates += int((results.went_out == NOBODY).sum())
            for index, opponent in enumerate(opponents):
                against = over & (self._opponent_of_game[ended] == index)
                opponent.finish(ended[against])
                finished[index] += against.sum()
                wins[index] += (results.winner[against] == _LEARNER_SEAT).sum()

        trajectories.write_advantages(experience, self.recipe.gae_lambda)
        return RolloutStats(trajectories.count, rounds, turns, stalemates, wins, finished)

    def _decide(
        self,
        model: ActorCritic,
        observations: Observation,
        games: Array,
        random: np.random.Generator,
        buffer: Experience,
    ) -> tuple[Array, Array]:
        """The learner's moves in these games, and the games in which it had a choice."""
        seen = observations["observation"][games], observations["action_mask"][games]
        choices = model.choices(*seen)

        def record_and_score(chosen: Choices) -> Array:
            new, deciding = buffer.select(slice(len(chosen.counts))), games[choices.counts > 1]
            for kept, given in zip(new.inputs, chosen.inputs, strict=True):
                kept[:] = given
            new.slot_mask[:] = in_rows(chosen.options) != NO_MOVE
            new.privileged[:], new.reading_targets[:] = 0, 0
            hidden = new.privileged, new.reading_targets
            CPU.run(write_hidden, self.batch.records, *hidden, games=deciding)
            self._objective.write_banked(self.batch.records, deciding, new.banked)
            if not self.recipe.critic_sees_hands:
                new.privileged[:] = 0
            output: Prediction = model(new.inputs, new.privileged)
            new.values[:] = self._objective.expected(output.critic_value).cpu().numpy()
            return output.logits.cpu().numpy()

        actions, rows, slots, log_probs = decide(
            choices, record_and_score, lambda: next_seed(random)
        )
        buffer.slots[: len(rows)], buffer.log_probs[: len(rows)] = slots, log_probs
        return actions, games[rows]
