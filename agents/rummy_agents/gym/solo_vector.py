"""The Gymnasium vector environment: one seat in each of many games, on the batch engine."""

import sys
import warnings
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from rummy_agents.gym.opponents import LEARNER, Opponents, OpponentsLike
from rummy_env import BatchEnv, MalformedMoveError, Observation, RulesLike, RummyError
from rummy_env._support.arrays import Array
from rummy_env._support.checks import brief, checked_seed, whole_number
from rummy_env.observation import action_space, observation_space

_MODES = AutoresetMode.SAME_STEP, AutoresetMode.NEXT_STEP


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


class SoloVectorEnv(VectorEnv[Observation, Array, Array]):
    """Many of `SoloEnv` at once.

    By default a game is reset in the step that ends it, so that every row has a legal move.
    """

    metadata = {"render_modes": [], "autoreset_mode": AutoresetMode.SAME_STEP}  # noqa: RUF012

    def __init__(
        self,
        num_envs: int = 1,
        opponents: OpponentsLike = "guide",
        rules: RulesLike = "basic",
        num_players: int | None = None,
        reward: str = "win",
        render_mode: None = None,
        *,
        on_illegal: str = "forfeit",
        autoreset_mode: AutoresetMode | str = AutoresetMode.SAME_STEP,
        threads: int = 1,
    ) -> None:
        if render_mode is not None:
            raise RummyError("the batch engine does not render: use vectorization_mode='sync'")
        self.metadata = self.metadata | {"autoreset_mode": _checked_mode(autoreset_mode)}
        self._opponents = Opponents(opponents, num_players)
        self.num_players = self._opponents.num_players
        self.num_envs = whole_number("num_envs", num_envs, 1, sys.maxsize)
        self._batch = BatchEnv(
            num_envs, rules, self.num_players, threads, reward=reward, on_illegal=on_illegal
        )
        self.rules = self._batch.rules
        self.single_observation_space = observation_space()
        self.single_action_space = action_space()
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

        self._all = np.arange(self.num_envs)
        self._unpaid = np.zeros(self.num_envs)
        # Under NEXT_STEP, the games whose successors are dealt but have not been shown yet.
        self._resting = np.zeros(self.num_envs, np.bool_)

    def reset(
        self, *, seed: int | Sequence[int] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """One seed stands for `seed, seed + 1, ...`, as in Gymnasium's own vector environments."""
        if options:
            warnings.warn(f"ignoring the reset options {brief(list(options))}", stacklevel=2)
        if seed is None:
            self._batch.reset()
        else:
            seeds = self._seeds(seed)
            self._batch.reset(seeds)
            super().reset(seed=checked_seed(seeds[0]))
            self._opponents.reseed(self.np_random)
        self._resting[:] = False
        self._begin(self._all)
        return self._observe()

    def step(self, actions: Array) -> tuple[Observation, Array, Array, Array, dict[str, Any]]:
        if np.shape(actions) != (self.num_envs,):
            raise MalformedMoveError(
                f"expected {self.num_envs} actions, but got shape {np.shape(actions)}"
            )
        playing = np.flatnonzero(~self._resting)
        outcome = self._play(playing, np.asarray(actions)[playing])
        outcome.rewards[playing] += self._unpaid[playing]
        self._unpaid[playing] = 0

        ended = np.flatnonzero(outcome.ended)
        finals = _without_player(self._batch.final_observation(LEARNER, ended))
        final_scores = self._batch.results(ended).scores[:, LEARNER]
        self._begin(ended)
        observations, info = self._observe()
        if self.metadata["autoreset_mode"] is AutoresetMode.NEXT_STEP:
            self._resting = outcome.ended
            info["score"][ended] = final_scores
            for key, rows in finals.items():
                observations[key][ended] = rows
        elif len(ended):
            info |= _final_info(outcome.ended, finals, final_scores)
        return observations, *outcome, info

    def action_masks(self) -> Array:
        """[game, action]: the latest observations' masks, as booleans."""
        masks: Array = self._batch.observe()["action_mask"].astype(np.bool_)
        masks[self._resting] = False
        return masks

    def close_extras(self, **kwargs: Any) -> None:
        # Some versions of Gymnasium close even an environment whose settings were refused.
        if hasattr(self, "_batch"):
            self._batch.close()

    def _seeds(self, seed: Any) -> Any:
        if np.ndim(seed):
            return seed
        return [checked_seed(seed) + game for game in range(self.num_envs)]

    def _begin(self, games: Array) -> None:
        """Play new games up to the learner's first move, passing over those that end before it."""
        while len(games):
            self._opponents.finish(games)
            outcome = self._play(games)
            self._unpaid[games] = outcome.rewards[games]
            games = np.flatnonzero(outcome.ended)

    def _play(self, games: Array, actions: Array | None = None) -> _Outcome:
        """Make the learner's moves if given, then the bots' until it is to move or a game ends."""
        outcome = _Outcome.blank(self.num_envs)
        if actions is None:
            games, actions = self._replies(self._batch.observe(games=games), games, outcome)
        while len(games):
            observations, rewards, terminated, truncated = self._batch.step(actions, games)
            outcome.rewards[games] += rewards[:, LEARNER]
            outcome.terminated[games], outcome.truncated[games] = terminated, truncated
            games, actions = self._replies(observations, games, outcome)
        return outcome

    def _replies(
        self, observations: Observation, games: Array, outcome: _Outcome
    ) -> tuple[Array, Array]:
        """Those of the games in which a bot is to move, and its moves."""
        rows = np.flatnonzero((observations["player"] != LEARNER) & ~outcome.ended[games])
        return games[rows], self._opponents.act(observations, games, rows)

    def _observe(self) -> tuple[Observation, dict[str, Any]]:
        scores = self._batch.scores[:, LEARNER]
        info = {"score": scores, "_score": np.ones(self.num_envs, np.bool_)}
        return _without_player(self._batch.observe()), info


def _checked_mode(given: object) -> AutoresetMode:
    for mode in _MODES:
        if given in (mode, mode.value):
            return mode
    choices = " or ".join(repr(mode.value) for mode in _MODES)
    raise RummyError(f"autoreset_mode must be {choices}, not {given!r}")


def _without_player(observations: Observation) -> Observation:
    return {key: observations[key] for key in ("observation", "action_mask")}


def _final_info(ended: Array, finals: Observation, scores: Array) -> dict[str, Any]:
    """Gymnasium's form for same-step resets: each key has a mask of the games it holds for."""
    observations, all_scores = np.full(len(ended), None), np.zeros(len(ended), np.int64)
    for row, game in enumerate(np.flatnonzero(ended)):
        observations[game] = {key: rows[row] for key, rows in finals.items()}
    all_scores[ended] = scores
    return {
        "final_obs": observations,
        "_final_obs": ended,
        "final_info": {"score": all_scores, "_score": ended.copy()},
        "_final_info": ended.copy(),
    }
