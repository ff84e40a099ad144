"""The Gymnasium vector environment: one seat in each of many games, on the batch engine."""

import sys
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space, iterate

from rummy_agents.bots.mirror import Mirror
from rummy_agents.bots.seating import step_bots
from rummy_agents.gym import vector_arguments as checked
from rummy_agents.gym.old_statistics import warn_if_miscounted
from rummy_agents.gym.opponents import LEARNER, Opponents, OpponentsLike
from rummy_agents.observing.forms import checked_form, for_gymnasium, in_form, space_of
from rummy_env import BatchEnv, MalformedMoveError, Observation, RulesLike, RummyError
from rummy_env._support.arrays import Array
from rummy_env._support.checks import whole_number
from rummy_env._support.pickling import Picklable
from rummy_env.observation import action_space
from rummy_env.own_reward import RewardLike


class _Outcome(NamedTuple):
    """What some moves brought the learner, with an entry for each game."""

    rewards: Array
    terminated: Array
    truncated: Array

    @classmethod
    def blank(cls, count: int) -> "_Outcome":
        return cls(np.zeros(count), np.zeros(count, np.bool_), np.zeros(count, np.bool_))

    @property
    def ended(self) -> Array:
        ended: Array = self.terminated | self.truncated
        return ended


class _Rows(NamedTuple):
    """What the learner sees of some games. `games` holds their numbers, from low to high."""

    games: Array
    observations: Observation
    scores: Array

    def replace(self, other: "_Rows", rows: Array | slice = slice(None)) -> None:
        """Take these rows of `other` in place of the same games' own."""
        places = np.searchsorted(self.games, other.games[rows])
        self.scores[places] = other.scores[rows]
        for key, values in self.observations.items():
            values[places] = other.observations[key][rows]


class SoloVectorEnv(Picklable, VectorEnv[Any, Array, Array]):
    """Many of `SoloEnv` at once.

    Args:
        num_envs: How many games.
        opponents: One bot for all other seats, a list with one for each in turn order, or a dict
            of bots and weights from which each seat of each game draws.
        rules: A preset's name, a TOML file or a `Rules`.
        num_players: From 2 to 4. None is 2, or one more than `opponents` lists.
        reward: `win` or `points`.
        render_mode: Only None, since the batch engine does not render.
        on_illegal: `forfeit` or `raise`.
        autoreset_mode: Any of Gymnasium's. By default a game is reset in the step that ends it,
            so that every row has a legal move.
        threads: How many the engine may use.
        max_episode_steps: Truncates a game after this many of the learner's moves.
        observe: `dict`, `flat` or `analysis`, as for `SoloEnv`, with a row for each game.
        version: The environment version. None is the earliest that has a place for the rules.
    """

    _PICKLE_FORMAT = 2
    _mirror: Mirror | None = None  # only opponents that read views need one

    metadata = {"render_modes": [], "autoreset_mode": AutoresetMode.SAME_STEP}  # noqa: RUF012

    def __init__(
        self,
        num_envs: int = 1,
        opponents: OpponentsLike = "guide",
        rules: RulesLike = "basic",
        num_players: int | None = None,
        reward: RewardLike = "win",
        render_mode: None = None,
        *,
        on_illegal: str = "forfeit",
        autoreset_mode: AutoresetMode | str = AutoresetMode.SAME_STEP,
        threads: int = 1,
        max_episode_steps: int | None = None,
        observe: str = "dict",
        version: int | None = None,
    ) -> None:
        if render_mode is not None:
            raise RummyError(
                "the batch engine does not render: use vectorization_mode='sync', with "
                "vector_kwargs={'autoreset_mode': 'SameStep'} to keep resets as they are here"
            )
        self.metadata = self.metadata | {"autoreset_mode": checked.autoreset_mode(autoreset_mode)}
        self._form = checked_form(observe)
        self._max_steps = checked.step_limit(max_episode_steps)
        self.num_envs = whole_number("num_envs", num_envs, 1, sys.maxsize)
        self._opponents = Opponents(opponents, num_players)
        self.num_players = self._opponents.num_players
        self._batch = BatchEnv(
            num_envs,
            rules,
            self.num_players,
            threads,
            reward=reward,
            on_illegal=on_illegal,
            version=version,
        )
        if self._opponents.read_views:
            self._mirror = Mirror(self._batch)
        self.rules = self._batch.rules
        self.single_observation_space = space_of(self._form, self._batch.version, self._batch.rules)
        self.single_action_space = action_space()
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

        self._all = np.arange(self.num_envs)
        self._unpaid = np.zeros(self.num_envs)
        self._lengths = np.zeros(self.num_envs, np.int64)
        self._masks: Array | None = None
        # The batch deals a new game as soon as one ends. Except under SAME_STEP, the learner must
        # first be shown the ending, so the new game rests until then.
        self._resting = np.zeros(self.num_envs, np.bool_)

    def reset(
        self, *, seed: int | Sequence[int] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        """Deal new games, and play each up to the learner's first move.

        Args:
            seed: One for each game. A single one stands for `seed, seed + 1, ...`, as in
                Gymnasium's own vector environments.
            options: May hold `reset_mask` [game], booleans that mark the only games to deal.

        Returns:
            The observations of all games, and `info`.
        """
        chosen = checked.reset_mask(options, self.num_envs)
        seeds = None if seed is None else checked.seeds(seed, self.num_envs)
        if self._mode is AutoresetMode.SAME_STEP:
            warn_if_miscounted()
        if seeds is None and self._np_random not in (None, self._opponents.seeded_from):
            self._batch.np_random = self.np_random
        if chosen.all():
            self._deal_all(seeds)
        else:
            self._batch.reset(None if seeds is None else seeds[chosen], self._all[chosen])
        self._resting[chosen] = False
        self._begin(self._all[chosen])
        return self._observe()

    def step(self, actions: Array) -> tuple[Any, Array, Array, Array, dict[str, Any]]:
        """Play the learner's move in each game, and the bots' moves up to its next.

        Args:
            actions: [game]: the moves' numbers.

        Returns:
            The observations, rewards [game], terminated [game], truncated [game] and `info`.
        """
        if np.shape(actions) != (self.num_envs,):
            raise MalformedMoveError(
                f"expected {self.num_envs} actions, but got shape {np.shape(actions)}"
            )
        if self._mode is AutoresetMode.DISABLED and self._resting.any():
            raise ResetNeeded(
                f"game {self._resting.argmax()} is over: "
                "call reset(options={'reset_mask': terminated | truncated})"
            )
        playing = np.flatnonzero(~self._resting)
        outcome = self._play(playing, np.asarray(actions)[playing])
        outcome.rewards[playing] += self._unpaid[playing]
        self._unpaid[playing] = 0
        self._lengths[playing] += 1

        self._endings = self._end(outcome)
        self._begin(self._endings.games)
        if self._mode is not AutoresetMode.SAME_STEP:
            self._resting = outcome.ended
        observations, info = self._observe()
        if self._mode is AutoresetMode.SAME_STEP and len(self._endings.games):
            info |= self._final_info(outcome.ended)
        return observations, *outcome, info

    def action_masks(self) -> Array:
        """[game, action]: the latest observations' masks, as booleans."""
        masks = self._shown().observations["action_mask"] if self._masks is None else self._masks
        return masks.astype(np.bool_)

    def close_extras(self, **kwargs: Any) -> None:
        # Some versions of Gymnasium close even an environment whose settings were refused.
        if hasattr(self, "_batch"):
            self._batch.close()

    @property
    def _mode(self) -> AutoresetMode:
        mode: AutoresetMode = self.metadata["autoreset_mode"]
        return mode

    def _unpickled(self, version: int) -> None:
        if version == 1:
            self._form, self._masks = "dict", None
            self._opponents.seeded_from = self._np_random
            self._max_steps, self._lengths = sys.maxsize, np.zeros(self.num_envs, np.int64)
            if self._resting.any():
                self._endings = self._finals(self._all[self._resting])

    def _deal_all(self, seeds: Array | None) -> None:
        self._batch.reset(seeds)
        if seeds is not None:
            super().reset(seed=int(seeds[0]))
        self._opponents.follow(self._np_random, self.num_envs)

    def _begin(self, games: Array) -> None:
        """Play new games up to the learner's first move, passing over those that end before it."""
        self._lengths[games] = 0
        if self._mirror:
            self._mirror.dealt(games)
        while len(games):
            self._opponents.begin(games)
            outcome = self._play(games)
            self._unpaid[games] = outcome.rewards[games]
            games = np.flatnonzero(outcome.ended)

    def _end(self, outcome: _Outcome) -> _Rows:
        """Truncate the games at the step limit, and return the last observation of all that end."""
        at_limit = self._lengths >= self._max_steps
        cut = np.flatnonzero(at_limit & ~outcome.ended)
        outcome.truncated[at_limit] = True
        endings = self._finals(np.flatnonzero(outcome.ended))
        if len(cut):
            endings.replace(self._current(cut))
            self._batch.reset(games=cut)
        return endings

    def _play(self, games: Array, actions: Array | None = None) -> _Outcome:
        """Make the learner's moves if given, then the bots' until it is to move or a game ends."""
        outcome = _Outcome.blank(self.num_envs)
        if actions is None:
            seen = self._batch.observe(games=games)
        elif len(games):
            seen = self._follow(self._batch.step(actions, games), games, actions, outcome)
        while len(games):
            games, actions = self._replies(seen, games, outcome)
            if len(games):
                seen = self._follow(step_bots(self._batch, actions, games), games, actions, outcome)
        return outcome

    def _follow(
        self,
        step: tuple[Observation, Array, Array, Array],
        games: Array,
        actions: Array,
        outcome: _Outcome,
    ) -> Observation:
        """Add a step of the batch to the outcome, and return its observations."""
        observations, rewards, terminated, truncated = step
        outcome.rewards[games] += rewards[:, LEARNER]
        outcome.terminated[games], outcome.truncated[games] = terminated, truncated
        if self._mirror:
            self._mirror.moved(games, actions, terminated | truncated)
        return observations

    def _replies(
        self, observations: Observation, games: Array, outcome: _Outcome
    ) -> tuple[Array, Array]:
        """Those of the games in which a bot is to move, and its moves."""
        rows = np.flatnonzero((observations["player"] != LEARNER) & ~outcome.ended[games])
        tables = self._mirror.games if self._mirror else None
        return games[rows], self._opponents.act(observations, games, rows, tables)

    def _current(self, games: Array | None = None) -> _Rows:
        chosen = self._all if games is None else games
        return _Rows(chosen, self._batch.observe(games=games), self._batch.scores[chosen, LEARNER])

    def _finals(self, games: Array) -> _Rows:
        observations = self._batch.final_observation(LEARNER, games)
        return _Rows(games, observations, self._batch.results(games).scores[:, LEARNER])

    def _shown(self) -> _Rows:
        shown = self._current()
        if self._resting.any():
            shown.replace(self._endings, self._resting[self._endings.games])
        return shown

    def _observe(self) -> tuple[Any, dict[str, Any]]:
        games, observations, scores = self._shown()
        seen = in_form(self._form, observations)
        self._masks = seen["action_mask"].astype(np.bool_)
        shown, masks = for_gymnasium(self._form, seen)
        return shown, self._info(games, score=scores, **masks)

    def _final_info(self, ended: Array) -> dict[str, Any]:
        games, observations, scores = self._endings
        shown, masks = for_gymnasium(self._form, in_form(self._form, observations))
        finals = np.full(self.num_envs, None)
        for game, observation in zip(games, iterate(self.observation_space, shown), strict=True):
            finals[game] = observation
        return {
            "final_obs": finals,
            "_final_obs": ended,
            "final_info": self._info(games, score=scores, **masks),
            "_final_info": ended.copy(),
        }

    def _info(self, games: Array, **values: Array) -> dict[str, Any]:
        """Gymnasium's form: each key has a row for every game, and a mask of those that count."""
        info = {}
        for key, rows in values.items():
            info[key] = np.zeros((self.num_envs, *rows.shape[1:]), rows.dtype)
            info[f"_{key}"] = np.zeros(self.num_envs, np.bool_)
            info[key][games], info[f"_{key}"][games] = rows, True
        return info
