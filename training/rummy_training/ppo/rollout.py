"""Playing games to learn from.

A GPU works through a queue, and stands idle whenever Python waits for a result. So a step waits
only to learn how many positions each player has to decide, and that the moves were legal.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple, cast

import numpy as np
import torch
from torch import Tensor

from rummy_agents.analysis.info_state import NO_MOVE
from rummy_agents.bots.sampling import in_rows, sample_slots
from rummy_env import BatchEnv, Observation, Rules
from rummy_env._support.arrays import Array, DeviceArray
from rummy_env._support.seeding import next_seed
from rummy_env.batch import live_states
from rummy_env.engine.actions import is_discard, is_lay_down
from rummy_env.engine.backends.devices import backend_of
from rummy_env.engine.deal import hand_size
from rummy_env.engine.state import NOBODY
from rummy_training.own_code import imported_reward
from rummy_training.ppo.actor_critic import ActorCritic, Prediction
from rummy_training.ppo.experience import Experience, Takings, Trajectories
from rummy_training.ppo.hidden import write_hidden
from rummy_training.ppo.league import Opponent, seen_in
from rummy_training.ppo.objectives import OBJECTIVES
from rummy_training.recipe import Recipe
from rummy_training.stages import AT_ONCE, FREELY, Stage

_LEARNER_SEAT = 0  # against an opponent; who moves first is random


class RolloutStats(NamedTuple):
    """How a rollout's games went."""

    decisions: int
    rounds: int
    turns: int
    stalemates: int
    wins: Array
    """[opponent]: games that the learner won against it."""
    games: Array
    earned: float
    """What a reward of the user's own paid one of the learner's seats in each game."""


class RolloutCollector:
    """A batch of games at one setting. Each game keeps its opponent, or stays self-play."""

    def __init__(
        self,
        recipe: Recipe,
        rules: Rules,
        num_players: int,
        seed: int,
        device: torch.device,
        stage: Stage,
    ) -> None:
        self.recipe, self._objective, self._device = recipe, OBJECTIVES[recipe.objective], device
        rules, self._lay_down = stage.changed(rules), stage.lay_down
        size, reward = recipe.games // len(recipe.settings), imported_reward(recipe.reward)
        self.batch = BatchEnv(size, rules, num_players, reward=reward, device=device)
        self.batch.reset(seed)
        self.longest_hand = hand_size(rules, num_players) + 1
        # The players are the opponents, in the recipe's order, and then the learner.
        self._learner = len(recipe.opponents)
        bounds = np.cumsum(list(recipe.opponents.values())) * size
        rivals = np.searchsorted(bounds, np.arange(size) + 0.5)
        self._rival_of_game = torch.tensor(rivals, device=device)
        self._players = torch.arange(self._learner + 1, device=device)[:, None]

    @torch.inference_mode()
    def collect(
        self,
        model: ActorCritic,
        opponents: Sequence[Opponent],
        random: np.random.Generator,
        experience: Experience,
    ) -> RolloutStats:
        """Make `rollout` moves in every game, recording decisions at the start of `experience`."""
        batch, size, device = self.batch, self.batch.num_games, self._device
        room = size * self.recipe.rollout, size, batch.num_players, device
        trajectories = Trajectories(*room)
        takings = Takings(*room) if self.recipe.has_own_reward else None
        tallies = torch.zeros((5, size), dtype=torch.int64, device=device)
        observations = batch.observe()
        for opponent in opponents:
            opponent.join(batch)
        for _ in range(self.recipe.rollout):
            actions: DeviceArray = torch.empty(size, dtype=torch.int64, device=device)
            *theirs, own = self._games_by_player(observations["player"])
            for opponent, games in zip(opponents, theirs, strict=True):
                if len(games):
                    actions[games] = opponent.act(observations, games)
            if len(own):
                actions[own] = self._decide(
                    model, observations, own, random, experience, trajectories, takings
                )
            observations, rewards, terminated, truncated = batch.step(actions)
            over: DeviceArray = terminated | truncated
            tallies += self._close_rounds(over, trajectories)
            if takings:
                takings.pay(cast(Tensor, rewards), over)
            for opponent in opponents:
                opponent.watch(actions, over)
                opponent.finish(over)

        played, earned = experience.between(0, trajectories.count), 0.0
        trajectories.write_advantages(played, self.recipe.gae_lambda)
        played.targets[:] = played.returns
        if takings:
            takings.write_advantages(played, self.recipe.gae_lambda)
            earned = float(takings.totals[:, _LEARNER_SEAT].sum())
        by_rival = (tallies[:, None] * (self._rival_of_game == self._players)).sum(2)
        rounds, turns, stalemates, wins, finished = np.array(by_rival.tolist())
        totals = int(rounds.sum()), int(turns.sum()), int(stalemates.sum())
        return RolloutStats(trajectories.count, *totals, wins[:-1], finished[:-1], earned)

    def _games_by_player(self, seats: DeviceArray) -> Sequence[Tensor]:
        """For each player, the games in which it is to move."""
        movers = self._rival_of_game.masked_fill(seats == _LEARNER_SEAT, self._learner)
        counts = (movers == self._players).sum(1).tolist()
        return movers.argsort(stable=True).split_with_sizes(counts)

    def _decide(
        self,
        model: ActorCritic,
        observations: Observation,
        games: Tensor,
        random: np.random.Generator,
        experience: Experience,
        trajectories: Trajectories,
        takings: Takings | None,
    ) -> Tensor:
        """The learner's moves in these games. Those that were not forced are recorded."""
        choices: Any = model.choices(*seen_in(observations, games))
        options: DeviceArray = in_rows(choices.options)
        counts = choices.counts
        if self._lay_down != FREELY:
            options = _narrowed(options, self._lay_down)
            counts = (options != NO_MOVE).sum(1)
        actions: Tensor = options.amax(1).long()
        (rows,) = torch.where(counts > 1)
        if not len(rows):
            return actions

        new = experience.between(trajectories.count, trajectories.count + len(rows))
        games, options = games[rows], options.index_select(0, rows)
        for kept, given in zip(new.inputs, choices.inputs, strict=True):
            torch.index_select(given, 0, rows, out=kept)
        torch.ne(options, NO_MOVE, out=new.slot_mask)
        self._write_hidden(games, new)
        seats: DeviceArray = observations["player"]
        trajectories.extend(games, seats[games])

        there = model.device
        *inputs, privileged = (each.to(there) for each in (*new.inputs, new.privileged))
        output: Prediction = model(inputs, privileged, self.longest_hand)
        logits: DeviceArray = output.logits.to(self._device)
        new.values[:] = self._objective.expected(output.critic_value).to(self._device)
        if takings and output.reward_value is not None:
            takings.extend(games, seats[games], output.reward_value.to(self._device))
        sampled: tuple[DeviceArray, DeviceArray] = sample_slots(logits, options, next_seed(random))
        new.slots[:], new.log_probs[:] = sampled
        actions[rows] = options.gather(1, new.slots[:, None])[:, 0].long()
        return actions

    def _write_hidden(self, games: Tensor, new: Experience) -> None:
        states, hidden = live_states(self.batch), (new.privileged, new.reading_targets)
        backend_of(games).run(write_hidden, states, *map(torch.zero_, hidden), games=games)
        self._objective.write_banked(states, games, new.banked)
        if not self.recipe.critic_sees_hands:
            new.privileged.zero_()

    def _close_rounds(self, over: Tensor, trajectories: Trajectories) -> Tensor:
        """Record what the rounds that just ended were worth, and give `RolloutStats`' tallies."""
        # Every game's results are read, since finding those that ended would be a wait.
        results: Any = self.batch.results()
        ended: DeviceArray = self.batch.round_ended
        trajectories.close(ended, self._objective.outcomes(results, over, self.batch.rules))
        stalled, won = results.went_out == NOBODY, results.winner == _LEARNER_SEAT
        tallies = ended, ended * results.turns, ended & stalled, over & won, over
        return torch.stack([each.long() for each in tallies])


def _narrowed(options: Tensor, lay_down: str) -> Tensor:
    """Where there is a choice between laying down and discarding, the options that a stage leaves.

    A hand that can go out has no such choice, since its options are only the way out.
    """
    laying, discarding = is_lay_down(options), is_discard(options)
    dropped, kept = (discarding, laying) if lay_down == AT_ONCE else (laying, discarding)
    return options.masked_fill(dropped & kept.any(1, keepdim=True), NO_MOVE)
