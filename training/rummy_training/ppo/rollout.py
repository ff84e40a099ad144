"""Playing games to learn from."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch

from rummy_agents.analysis.info_state import NO_MOVE
from rummy_agents.features import features_of, sample_slots
from rummy_env import BatchEnv, Observation, Rules
from rummy_env._support.arrays import Array
from rummy_env._support.checks import MAX_SEED
from rummy_env.engine.state import NOBODY
from rummy_training.ppo.experience import Chains, Experience, round_outcomes
from rummy_training.ppo.hidden import write_hidden
from rummy_training.ppo.league import Opponent
from rummy_training.ppo.networks import Weights
from rummy_training.recipe import Recipe

_LEARNER_SEAT = 0  # against an opponent; who moves first is random
_SELF_PLAY = -1


class Played(NamedTuple):
    """How a rollout's games went."""

    decisions: int
    rounds: int
    turns: int
    stalemates: int
    wins: Array
    """[opponent]: games that the learner won against it."""
    games: Array


class Sparring:
    """A batch of games at one setting. Each game keeps its opponent, or is self-play, for good."""

    def __init__(self, recipe: Recipe, rules: Rules, num_players: int, seed: int) -> None:
        self.recipe = recipe
        size = recipe.games // len(recipe.settings)
        self.batch = BatchEnv(size, rules, num_players)
        self.batch.reset(seed)
        bounds = np.cumsum(list(recipe.opponents.values())) * size
        rivals = np.searchsorted(bounds, np.arange(size) + 0.5)
        self._rivals = np.where(rivals < len(bounds), rivals, _SELF_PLAY)

    @torch.inference_mode()
    def play(
        self,
        weights: Weights,
        opponents: Sequence[Opponent],
        random: np.random.Generator,
        experience: Experience,
    ) -> Played:
        """Make `rollout` moves in every game, recording decisions at the start of `experience`."""
        batch, games = self.batch, np.arange(self.batch.num_games)
        chains = Chains(len(experience.slots), batch.num_games, batch.num_players)
        wins, finished = np.zeros((2, len(opponents)), np.int64)
        rounds = turns = stalemates = 0
        observations = batch.observe()
        for _ in range(self.recipe.rollout):
            actions = np.empty(batch.num_games, np.int64)
            movers = np.where(observations["player"] == _LEARNER_SEAT, _SELF_PLAY, self._rivals)
            for index, opponent in enumerate(opponents):
                rows = np.flatnonzero(movers == index)
                actions[rows] = opponent.act(observations, games, rows)
            rows = np.flatnonzero(movers == _SELF_PLAY)
            room = experience.select(slice(chains.count, None))
            actions[rows], deciding = self._decide(weights, observations, rows, random, room)
            chains.extend(deciding, observations["player"][deciding])

            observations, _, terminated, truncated = batch.step(actions)
            ended = np.flatnonzero(batch.round_ended)
            results, over = batch.results(ended), (terminated | truncated)[ended]
            chains.close(ended, round_outcomes(results, over, batch.rules))
            rounds, turns = rounds + len(ended), turns + int(results.turns.sum())
            stalemates += int((results.went_out == NOBODY).sum())
            for index, opponent in enumerate(opponents):
                against = over & (self._rivals[ended] == index)
                opponent.finish(ended[against])
                finished[index] += against.sum()
                wins[index] += (results.winner[against] == _LEARNER_SEAT).sum()

        chains.write_advantages(experience, self.recipe.gae_lambda)
        return Played(chains.count, rounds, turns, stalemates, wins, finished)

    def _decide(
        self,
        weights: Weights,
        observations: Observation,
        games: Array,
        random: np.random.Generator,
        room: Experience,
    ) -> tuple[Array, Array]:
        """The learner's moves in these games, and the games in which it had a choice."""
        seen = observations["observation"][games], observations["action_mask"][games]
        features = features_of(*seen, self.recipe.patience)
        actions, free = features.forced_actions(), np.flatnonzero(features.counts > 1)
        if not len(free):
            return actions, free
        new = room.select(slice(len(free)))
        new.tokens[:], new.context[:], options, _ = features.select(free)
        new.offered[:] = options != NO_MOVE
        new.secrets[:], new.answers[:] = 0, 0
        write_hidden(self.batch.records, games[free], new.secrets, new.answers)
        if not self.recipe.critic_sees_hands:
            new.secrets[:] = 0

        judgement = weights.judge(new.tokens, new.context, new.secrets)
        logits, seed = judgement.logits.cpu().numpy(), int(random.integers(MAX_SEED))
        new.slots[:], actions[free], new.log_chances[:] = sample_slots(logits, options, seed)
        new.values[:] = judgement.critic_value.sigmoid().cpu().numpy()
        return actions, games[free]
