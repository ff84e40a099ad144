"""Many games stepped at once."""

import sys
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Self

import numpy as np
import psutil
from numpy.typing import ArrayLike

from rummy_env import states
from rummy_env._support.arrays import Array
from rummy_env._support.buffers import BufferPool
from rummy_env._support.checks import MAX_SEED, brief, checked_seed, one_of, whole_number
from rummy_env._support.pickling import Picklable
from rummy_env._support.seeding import Seedable, next_seed
from rummy_env.base_game import BaseGame
from rummy_env.engine import many
from rummy_env.engine.actions import NUM_ACTIONS
from rummy_env.engine.backends.cpu import CpuBackend
from rummy_env.engine.layout import OBSERVATION_SIZES
from rummy_env.engine.rewards import ON_ILLEGAL, REWARDS
from rummy_env.engine.state import NOBODY, STATE, WENT_OUT, State
from rummy_env.errors import MalformedMoveError, RummyError
from rummy_env.observation import Observation
from rummy_env.positions.observed import deals_from
from rummy_env.refusals import refusal
from rummy_env.rules import Rules, RulesLike, checked_players
from rummy_env.saved_states import check_playable, upgraded
from rummy_env.versions import checked_version

MAX_THREADS = 256
# A game and its last round, and two observations: the caller holds one while the next is written.
_BYTES_PER_GAME = 2 * (STATE.itemsize + max(OBSERVATION_SIZES) + NUM_ACTIONS)


class Results(NamedTuple):
    """How each game's latest finished round ended. A seat of -1 is nobody."""

    scores: Array
    """[game, seat]: the totals after that round."""
    winner: Array
    """Who won the game, if that round decided it."""
    went_out: Array
    round: Array
    turns: Array


class BatchEnv(Picklable, Seedable):
    """`num_games` games, each dealt anew as soon as it ends.

    Observations are dicts of `observation`, `action_mask` and `player`, with a row for each game.
    Where a method takes `games`, a list of game numbers, it acts on and has rows for those alone.
    Every array returned is new.
    """

    _PICKLE_FORMAT = 2
    version = 0  # for pickles from before there were two

    def __init__(
        self,
        num_games: int,
        rules: RulesLike = "basic",
        num_players: int = 2,
        threads: int = 1,
        *,
        reward: str = "win",
        on_illegal: str = "raise",
        version: int | None = None,
    ) -> None:
        self.num_games = _checked_size(num_games)
        self.rules = Rules.load(rules)
        self.version = checked_version(version, self.rules)
        self.num_players = checked_players(num_players)
        self.threads = whole_number("threads", threads, 1, MAX_THREADS)
        self.reward = one_of("reward", reward, REWARDS)
        self.on_illegal = one_of("on_illegal", on_illegal, ON_ILLEGAL)
        self.round_ended: Array = np.zeros(self.num_games, np.bool_)
        """For each row of the latest step, whether it ended a round."""

        self._games = states.new_states(self.num_games, self.rules, self.num_players)
        self._finals = states.new_states(self.num_games, self.rules, self.num_players)
        self._all = np.arange(self.num_games, dtype=np.int64)
        self._backend = CpuBackend(self.threads)
        self._observations = BufferPool(self.num_games, OBSERVATION_SIZES[self.version])
        self._masks = BufferPool(self.num_games, NUM_ACTIONS)
        self._dealt = False

    @classmethod
    def from_observation(
        cls,
        observation: Observation | Array,
        num_games: int,
        seed: int | None = None,
        **options: Any,
    ) -> Self:
        """Games that agree with an observation, each with its own deal of the unseen cards.

        The observer is seat 0. `options` are `threads`, `reward` and `on_illegal`.
        """
        deals = deals_from(observation, _checked_size(num_games), seed)
        batch = cls(num_games, deals.rules, deals.num_players, version=deals.version, **options)
        batch._games, batch._dealt = deals.states, True
        if seed is not None:
            batch._random = np.random.default_rng(deals.states[0]["seed"])
        return batch

    @classmethod
    def from_games(cls, games: Sequence[BaseGame], **options: Any) -> Self:
        """A row for each game, which goes on from a copy of it. `options` are as above."""
        if (
            not isinstance(games, Sequence)
            or not games
            or not all(isinstance(game, BaseGame) for game in games)
        ):
            raise RummyError(f"expected a list of one or more games, not {brief(games)}")
        if over := [index for index, game in enumerate(games) if game.is_over]:
            raise RummyError(f"game {over[0]} is over")
        first = games[0]
        batch = cls(len(games), first.rules, first.num_players, version=first.version, **options)
        batch.restore(np.frombuffer(b"".join(game._records.tobytes() for game in games), STATE))
        return batch

    def reset(
        self, seed: int | Sequence[int] | Array | None = None, games: ArrayLike | None = None
    ) -> Observation:
        """Deal new games. With a seed for each, they are the games that `Game` deals from those."""
        chosen = self._all if games is None else self._chosen(games)
        if seed is None or _as_array("seed", seed).ndim == 0:
            if seed is not None:
                self._random = np.random.default_rng(checked_seed(seed))
            seeds = self._generator().integers(MAX_SEED, size=len(chosen))
        else:
            seeds = np.array([checked_seed(each) for each in seed], np.int64)  # type: ignore[union-attr]
            if len(seeds) != len(chosen):
                raise RummyError(f"expected one seed, or {len(chosen)}, but got {len(seeds)}")
            self._random = np.random.default_rng(seeds)
        self._backend.run(many.begin, self._games, seeds, games=chosen)
        if games is None:
            self._finals = states.new_states(self.num_games, self.rules, self.num_players)
        self._dealt = True
        return self.observe(games=games)

    def step(
        self, actions: ArrayLike, games: ArrayLike | None = None
    ) -> tuple[Observation, Array, Array, Array]:
        """Play one move in each game: (observation, rewards[game, seat], terminated, truncated).

        A game that ended is observed in its successor; see `final_observation` and `results`.
        """
        chosen = self._chosen(games)
        moves = self._checked_actions(actions, chosen)
        count = len(chosen)
        rewards = np.empty((count, self.num_players), np.float32)
        terminated, truncated, self.round_ended = np.empty((3, count), np.bool_)
        observation = self._blank_observation(count)
        rows, masks, players = observation.values()
        inputs = self._games, self._finals, moves, self.reward == "points"
        out = terminated, truncated, self.round_ended, players
        self._backend.run(many.step, *inputs, rewards, rows, masks, out=out, games=chosen)
        return observation, rewards, terminated, truncated

    def random_actions(self, games: ArrayLike | None = None) -> Array:
        """A legal move for each game, uniformly at random."""
        chosen = self._chosen(games)
        actions = np.empty(len(chosen), np.int64)
        seed = next_seed(self._random)
        self._backend.run(
            many.pick_at_random, self._games, chosen, seed, out=[actions], games=chosen
        )
        return actions

    def observe(
        self, seats: ArrayLike | None = None, games: ArrayLike | None = None
    ) -> Observation:
        """Each game from its mover's seat, or from `seats`: one for all, or one each."""
        return self._observe(self._games, seats, games)

    def final_observation(
        self, seats: ArrayLike | None = None, games: ArrayLike | None = None
    ) -> Observation:
        """Each game's latest finished round as it ended, from the last mover's seat or `seats`."""
        observation = self._observe(self._finals, seats, games)
        observation["action_mask"][:] = 0
        return observation

    def results(self, games: ArrayLike | None = None) -> Results:
        """How each game's latest finished round ended: scores, winner, went_out, round, turns."""
        finals, chosen = self._finals, self._chosen(games)
        went_out = finals["ending"][chosen] == WENT_OUT
        return Results(
            scores=finals["scores"][chosen, : self.num_players],
            winner=finals["winner"][chosen],
            went_out=np.where(went_out, finals["to_move"][chosen], NOBODY),
            round=finals["round"][chosen],
            turns=finals["turn"][chosen],
        )

    @property
    def final_scores(self) -> Array:
        """[game, seat]: the totals when each game's latest finished round ended."""
        return self.results().scores

    @property
    def scores(self) -> Array:
        """[game, seat]: the totals in the games now being played."""
        return self._games["scores"][:, : self.num_players].copy()

    @property
    def records(self) -> Array:
        """A read-only copy of the engine's records, hidden cards and all."""
        return np.frombuffer(self._games.tobytes(), STATE)

    def restore(self, fields: Mapping[str, Array] | Array) -> Observation:
        """Go on from games saved from `records`, whole or field by field. They are checked."""
        games = upgraded(fields, self.num_games)
        check_playable(games, self.rules, self.num_players)
        self._games, self._dealt = games, True
        return self.observe()

    def close(self) -> None:
        """Stop the worker threads. They start again if needed."""
        self._backend.close()

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"_backend": None}

    def _unpickled(self, version: int) -> None:
        vars(self).pop("_crew", None)  # format 1's threads
        self._backend = CpuBackend(self.threads)
        self._games = upgraded(self._games, self.num_games)
        self._finals = upgraded(self._finals, self.num_games)

    def _chosen(self, games: ArrayLike | None) -> Array:
        if not self._dealt:
            raise RuntimeError("call reset() on all games before using the batch")
        if games is None:
            return self._all
        chosen = _indices("games", games, self.num_games)
        increasing = chosen.ndim == 1 and (chosen[1:] > chosen[:-1]).all()
        if not increasing and (chosen.ndim != 1 or len(np.unique(chosen)) < len(chosen)):
            raise RummyError("games must be a list of game numbers, each at most once")
        return chosen

    def _checked_actions(self, actions: ArrayLike, chosen: Array) -> Array:
        moves = _as_array("actions", actions, MalformedMoveError)
        if moves.shape != chosen.shape:
            raise MalformedMoveError(
                f"expected {len(chosen)} actions, one for each game, but got shape {moves.shape}"
            )
        if moves.size and moves.dtype.kind not in "iu":
            raise MalformedMoveError(f"actions must be integers, not {moves.dtype}")
        numbers = moves.astype(np.int64)  # a copy, so that the kernels meet one kind of array
        if self.on_illegal == "raise":
            legal = np.empty(len(chosen), np.bool_)
            self._backend.run(many.allows, self._games, numbers, out=[legal], games=chosen)
            if not legal.all():
                row = legal.argmin()
                raise _refusal_in(chosen[row], self._games[chosen[row]], moves[row].item())
        return numbers

    def _observe(
        self, source: Array, seats: ArrayLike | None, games: ArrayLike | None
    ) -> Observation:
        chosen = self._chosen(games)
        observation = self._blank_observation(len(chosen))
        if seats is None:
            observation["player"][:] = many.MOVER
        elif (seats := _indices("seats", seats, self.num_players)).shape in ((), chosen.shape):
            observation["player"][:] = seats
        else:
            raise RummyError(f"expected one seat, or {len(chosen)}, but got shape {seats.shape}")
        rows, masks, players = observation.values()
        self._backend.run(many.observe, source, players, rows, masks, out=[players], games=chosen)
        return observation

    def _blank_observation(self, count: int) -> Observation:
        return {
            "observation": self._observations.empty(count),
            "action_mask": self._masks.empty(count),
            "player": np.empty(count, np.int64),
        }


def _refusal_in(game: int, state: State, action: int) -> RummyError:
    try:
        error: RummyError = refusal(state, action)
    except MalformedMoveError as malformed:
        error = malformed
    return type(error)(f"game {game}: {error}")


def _as_array(name: str, values: object, error: type[RummyError] = RummyError) -> Array:
    try:
        return np.asarray(values)
    except ValueError:
        raise error(f"{name} must be a flat list of integers") from None


def _indices(name: str, values: ArrayLike, bound: int) -> Array:
    array = _as_array(name, values)
    if array.size and (array.dtype.kind not in "iu" or array.min() < 0 or array.max() >= bound):
        raise RummyError(f"{name} must be whole numbers from 0 to {bound - 1}")
    return array.astype(np.int64)


def _checked_size(num_games: object) -> int:
    count = whole_number("num_games", num_games, 1, sys.maxsize)
    memory = psutil.virtual_memory().total
    if count * _BYTES_PER_GAME > memory:
        raise RummyError(
            f"num_games of {count:,} needs {count * _BYTES_PER_GAME / 1e9:,.0f} GB, and this "
            f"machine has {memory / 1e9:,.0f} GB: at most {memory // _BYTES_PER_GAME:,} games fit"
        )
    return count
