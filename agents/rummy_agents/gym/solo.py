"""The Gymnasium environment: one seat, against bots."""

from typing import Any

import gymnasium
import numpy as np

from rummy_agents.bots.seating import step_bots
from rummy_agents.gym.opponents import LEARNER, Opponents, OpponentsLike
from rummy_agents.observing.forms import checked_form, for_gymnasium, in_form, space_of
from rummy_env import Observation, RulesLike, RummyEnv, View
from rummy_env._support.arrays import Array
from rummy_env._support.checks import checked_seed
from rummy_env._support.pickling import Picklable
from rummy_env.own_reward import RewardLike

_ONLY_GAME = np.zeros(1, np.int64)


class SoloEnv(Picklable, gymnasium.Env[Any, int]):
    """`player_0` of the AEC environment. A step is its move and the bots' moves that follow.

    Args:
        opponents: One bot for all other seats, a list with one for each in turn order, or a dict
            of bots and weights from which each seat of each game draws.
        rules: A preset's name, a TOML file or a `Rules`.
        num_players: From 2 to 4. None is 2, or one more than `opponents` lists.
        reward: `win`, `points`, or a function of a `rummy_env.Step`.
        render_mode: `ansi`, `human` or `rgb_array`, all of which show every hand.
        on_illegal: `forfeit`, since many tools sample actions without the mask, or `raise`.
        observe: `dict` gives `observation` [entry] and `action_mask` [action]. With `analysis` or
            `flat` an observation is one float32 Box, and its mask is in `info`.
        version: The environment version. None is the earliest that has a place for the rules.
    """

    _PICKLE_FORMAT = 2

    # A copy, because Gymnasium's vector environments write into it.
    metadata = {key: RummyEnv.metadata[key] for key in ("render_modes", "render_fps")}  # noqa: RUF012

    def __init__(
        self,
        opponents: OpponentsLike = "guide",
        rules: RulesLike = "basic",
        num_players: int | None = None,
        reward: RewardLike = "win",
        render_mode: str | None = None,
        *,
        on_illegal: str = "forfeit",
        observe: str = "dict",
        version: int | None = None,
    ) -> None:
        self._form = checked_form(observe)
        self._opponents = Opponents(opponents, num_players)
        self.num_players = self._opponents.num_players
        self._table = RummyEnv(
            rules, self.num_players, reward, render_mode, on_illegal=on_illegal, version=version
        )
        self._agent = self._table.possible_agents[LEARNER]
        self._unpaid = 0.0
        self.rules = self._table.rules
        self.render_mode = self._table.render_mode
        self.observation_space = space_of(self._form, self._table.version, self._table.rules)
        self.action_space = self._table.action_space(self._agent)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        """Deal, and play up to the learner's first move. A game that ends sooner is dealt afresh.

        Args:
            seed: Decides the deals and the opponents' random choices from here on.
            options: As for the AEC environment's `reset`.

        Returns:
            The observation, and `info`.
        """
        if seed is None and self._np_random not in (None, self._opponents.seeded_from):
            self._table.np_random = self.np_random
        self._table.reset(seed, options)
        if seed is not None:
            super().reset(seed=checked_seed(seed))
        self._opponents.follow(self._np_random)
        while True:
            self._opponents.begin(_ONLY_GAME)
            # Reset returns no reward, so what these moves earn is paid with the first step.
            self._unpaid = self._play_opponents()
            if not self._table.game.is_over:
                return self._observe()
            self._table.reset()

    def step(self, action: int) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        """Play the learner's move, and the bots' moves up to its next.

        Args:
            action: The move's number.

        Returns:
            The observation, the reward for all those moves, terminated, truncated and `info`.
        """
        table, agent = self._table, self._agent
        if table.game.to_move != LEARNER:
            raise gymnasium.error.ResetNeeded("the game is over: call reset()")
        table.step(action)
        reward = self._unpaid + table.rewards[agent] + self._play_opponents()
        self._unpaid = 0.0
        terminated, truncated = table.terminations[agent], table.truncations[agent]
        observation, info = self._observe()
        return observation, reward, terminated, truncated, info

    def action_masks(self) -> Array:
        """[action]: the legal ones, or under `analysis` the sensible ones, for sb3-contrib."""
        return self._seen()["action_mask"].astype(np.bool_)

    def view(self) -> View:
        """All that the learner knows, in card notation."""
        return self._table.view(self._agent)

    def render(self) -> Any:
        return self._table.render()

    def close(self) -> None:
        self._table.close()

    def _unpickled(self, version: int) -> None:
        if version == 1:
            self._form = "dict"
            self._opponents.seeded_from = self._np_random

    def _seen(self) -> Observation:
        return in_form(self._form, self._table.observe(self._agent))

    def _observe(self) -> tuple[Any, dict[str, Any]]:
        observation, mask = for_gymnasium(self._form, self._seen())
        return observation, self._table.infos[self._agent] | mask

    def _play_opponents(self) -> float:
        """Play until the learner is to move or the game ends, and return its reward for that."""
        table, reward = self._table, 0.0
        while (seat := table.game.to_move) is not None and seat != LEARNER:
            batch = {key: row[None] for key, row in table.game.observe(seat).items()}
            batch["player"] = np.array([seat])
            step_bots(table, self._opponents.act(batch, _ONLY_GAME, _ONLY_GAME, {0: table.game})[0])
            reward += table.rewards[self._agent]
        return reward
