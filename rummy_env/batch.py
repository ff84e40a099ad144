"""Many games stepped at once."""

import os
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

import numpy as np
import psutil
from numpy.typing import ArrayLike

from rummy_env import records
from rummy_env.engine import many
from rummy_env.engine.actions import NUM_ACTIONS
from rummy_env.engine.bits import Array
from rummy_env.engine.layout import OBSERVATION_SIZE
from rummy_env.engine.legal import MAX_MELDS
from rummy_env.engine.state import NOBODY, STATE, WENT_OUT
from rummy_env.errors import MalformedMoveError, RummyError, one_of, whole_number
from rummy_env.observation import Observation
from rummy_env.refusals import refusal
from rummy_env.rewards import ON_ILLEGAL, REWARDS, largest_loss
from rummy_env.rules import Rules, RulesLike

MAX_THREADS = 256
_BYTES_PER_GAME = 2 * (STATE.itemsize + OBSERVATION_SIZE + NUM_ACTIONS)


class Results(NamedTuple):
    """How each game's latest finished round ended. A seat of -1 is nobody."""

    scores: Array
    """[game, seat]: the totals after that round."""
    winner: Array
    """Who won the game, if that round decided it."""
    went_out: Array
    round: Array
    turns: Array


class BatchEnv:
    """`num_games` games, each dealt anew as soon as it ends.

    Observations are dicts of `observation`, `action_mask` and `player`, with a row for each game.
    Where a method takes `games`, a list of game numbers, it acts on and has rows for those alone.
    Every array returned is new.
    """

    def __init__(
        self,
        num_games: int,
        rules: RulesLike = "basic",
        num_players: int = 2,
        threads: int = 1,
        *,
        reward: str = "win",
        on_illegal: str = "raise",
    ) -> None:
        self.num_games = whole_number("num_games", num_games, 1, _most_games())
        self.rules = Rules.load(rules)
        self.num_players = records.checked_players(num_players)
        self.threads = whole_number("threads", threads, 1, MAX_THREADS)
        self.reward = one_of("reward", reward, REWARDS)
        self.on_illegal = one_of("on_illegal", on_illegal, ON_ILLEGAL)
        self.round_ended: Array = np.zeros(self.num_games, np.bool_)
        """For each row of the latest step, whether it ended a round."""

        self._games = records.new_records(self.num_games, self.rules, self.num_players)
        self._finals = self._games.copy()
        self._all = np.arange(self.num_games, dtype=np.int64)
        self._random = np.random.default_rng()
        self._pool: tuple[int, ThreadPoolExecutor] | None = None
        self._dealt = False

    def reset(
        self, seed: int | Sequence[int] | Array | None = None, games: ArrayLike | None = None
    ) -> Observation:
        """Deal new games. With a seed for each, they are the games that `Game` deals from those."""
        chosen = self._all if games is None else self._chosen(games)
        if seed is None or np.ndim(seed) == 0:
            if seed is not None:
                self._random = np.random.default_rng(records.checked_seed(seed))
            seeds = self._random.integers(records.MAX_SEED, size=len(chosen))
        else:
            seeds = np.array([records.checked_seed(each) for each in seed], np.int64)  # type: ignore[union-attr]
            if len(seeds) != len(chosen):
                raise RummyError(f"expected one seed, or {len(chosen)}, but got {len(seeds)}")
            self._random = np.random.default_rng(seeds)
        many.begin(self._games, chosen, seeds)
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
        observation = _blank_observation(count)
        points = self.reward == "points"
        forfeit_points = largest_loss(self.reward, self.rules, self.num_players) if points else 0.0
        self._run(
            many.step,
            (self._games, self._finals, forfeit_points),
            (
                chosen,
                moves,
                rewards,
                terminated,
                truncated,
                self.round_ended,
                *observation.values(),
            ),
        )
        return observation, rewards, terminated, truncated

    def random_actions(self, games: ArrayLike | None = None) -> Array:
        """A legal move for each game, uniformly at random."""
        chosen = self._chosen(games)
        actions = np.empty(len(chosen), np.int64)
        seed = self._random.bit_generator.random_raw() & records.MAX_SEED
        self._run(many.random_actions, (self._games, seed), (chosen, actions))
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
    def records(self) -> Array:
        """The engine's records, hidden cards and all, read-only: for critics and for checks."""
        view = self._games.view()
        view.flags.writeable = False
        return view

    def restore(self, fields: Mapping[str, Array]) -> Observation:
        """Go on from games saved from `records`, field by field. They are trusted, not checked."""
        for name in STATE.names or ():
            self._games[name] = fields[name]
        self._dealt = True
        return self.observe()

    def close(self) -> None:
        """Stop the worker threads. They start again if needed."""
        if self._pool is not None:
            self._pool[1].shutdown()
            self._pool = None

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_pool": None}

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
        try:
            moves = np.asarray(actions)
        except ValueError:
            raise MalformedMoveError("actions must be a flat list of integers") from None
        if moves.shape != chosen.shape:
            raise MalformedMoveError(
                f"expected {len(chosen)} actions, one for each game, but got shape {moves.shape}"
            )
        if moves.size and moves.dtype.kind not in "iu":
            raise MalformedMoveError(f"actions must be integers, not {moves.dtype}")
        numbers = np.ascontiguousarray(moves, np.int64)
        if self.on_illegal == "raise":
            row = many.first_illegal(self._games, chosen, numbers)
            if row >= 0:
                try:
                    raise refusal(self._games[chosen[row]], int(moves[row]))
                except RummyError as error:
                    raise type(error)(f"game {chosen[row]}: {error}") from None
        return numbers

    def _observe(
        self, source: Array, seats: ArrayLike | None, games: ArrayLike | None
    ) -> Observation:
        chosen = self._chosen(games)
        observation = _blank_observation(len(chosen))
        if seats is None:
            observation["player"][:] = many.MOVER
        elif np.shape(seats) in ((), chosen.shape):
            observation["player"][:] = _indices("seats", seats, self.num_players)
        else:
            raise RummyError(f"expected one seat, or {len(chosen)}, but got {np.shape(seats)}")
        self._run(many.observe, (source,), (chosen, *observation.values()))
        return observation

    def _run(
        self, kernel: Callable[..., None], shared: tuple[Any, ...], rows: tuple[Array, ...]
    ) -> None:
        """Run a kernel with its rows shared out among the threads."""

        def work(share: int) -> None:
            count = len(rows[0])
            part = slice(count * share // self.threads, count * (share + 1) // self.threads)
            kernel(*shared, *(array[part] for array in rows), np.empty(MAX_MELDS, np.int16))

        # A forked child inherits the pool but not its threads.
        if self.threads > 1 and (self._pool is None or self._pool[0] != os.getpid()):
            self._pool = os.getpid(), ThreadPoolExecutor(self.threads - 1)
        others = (
            [self._pool[1].submit(work, i) for i in range(1, self.threads)] if self._pool else []
        )
        work(0)
        for other in others:
            other.result()


def _blank_observation(count: int) -> Observation:
    return {
        "observation": np.empty((count, OBSERVATION_SIZE), np.int8),
        "action_mask": np.empty((count, NUM_ACTIONS), np.int8),
        "player": np.empty(count, np.int64),
    }


def _indices(name: str, values: ArrayLike, bound: int) -> Array:
    array = np.asarray(values)
    if array.size and (array.dtype.kind not in "iu" or array.min() < 0 or array.max() >= bound):
        raise RummyError(f"{name} must be whole numbers from 0 to {bound - 1}")
    return array.astype(np.int64)


def _most_games() -> int:
    """How many games fit in this machine's memory."""
    return psutil.virtual_memory().total // _BYTES_PER_GAME
