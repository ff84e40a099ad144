"""Many games stepped at once."""

import os
import sys
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np
import psutil
from numpy.typing import ArrayLike

from rummy_env import states
from rummy_env._support.arrays import Array
from rummy_env._support.buffers import BufferPool
from rummy_env._support.checks import MAX_SEED, checked_seed, one_of, whole_number
from rummy_env._support.threads import WorkerThreads
from rummy_env.engine import many
from rummy_env.engine.actions import NUM_ACTIONS
from rummy_env.engine.layout import OBSERVATION_SIZE
from rummy_env.engine.legal import MAX_MELDS
from rummy_env.engine.rewards import ON_ILLEGAL, REWARDS, largest_loss
from rummy_env.engine.state import NOBODY, STATE, WENT_OUT, State
from rummy_env.errors import MalformedMoveError, RummyError
from rummy_env.observation import Observation
from rummy_env.refusals import refusal
from rummy_env.rules import Rules, RulesLike, checked_players

T = TypeVar("T")

MAX_THREADS = 256
FEWEST_SHARED = 512  # with fewer games, waking a thread takes longer than playing them
# A game and its last round, and two observations: the caller holds one while the next is written.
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
        self.num_games = _checked_size(num_games)
        self.rules = Rules.load(rules)
        self.num_players = checked_players(num_players)
        self.threads = whole_number("threads", threads, 1, MAX_THREADS)
        self.reward = one_of("reward", reward, REWARDS)
        self.on_illegal = one_of("on_illegal", on_illegal, ON_ILLEGAL)
        self.round_ended: Array = np.zeros(self.num_games, np.bool_)
        """For each row of the latest step, whether it ended a round."""

        self._games = states.new_states(self.num_games, self.rules, self.num_players)
        self._finals = self._games.copy()
        self._all = np.arange(self.num_games, dtype=np.int64)
        self._random = np.random.default_rng()
        self._crew: WorkerThreads | None = None
        self._observations = BufferPool(self.num_games, OBSERVATION_SIZE)
        self._masks = BufferPool(self.num_games, NUM_ACTIONS)
        self._dealt = False

    def reset(
        self, seed: int | Sequence[int] | Array | None = None, games: ArrayLike | None = None
    ) -> Observation:
        """Deal new games. With a seed for each, they are the games that `Game` deals from those."""
        chosen = self._all if games is None else self._chosen(games)
        if seed is None or _as_array("seed", seed).ndim == 0:
            if seed is not None:
                self._random = np.random.default_rng(checked_seed(seed))
            seeds = self._random.integers(MAX_SEED, size=len(chosen))
        else:
            seeds = np.array([checked_seed(each) for each in seed], np.int64)  # type: ignore[union-attr]
            if len(seeds) != len(chosen):
                raise RummyError(f"expected one seed, or {len(chosen)}, but got {len(seeds)}")
            self._random = np.random.default_rng(seeds)
        many.begin(self._games, chosen, seeds)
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
        seed = self._random.bit_generator.random_raw() & MAX_SEED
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
        """Go on from games saved from `records`, field by field. Their cards are not checked."""
        games = self._games.copy()
        for name in STATE.names or ():
            try:
                saved = fields[name]
            except (KeyError, ValueError):
                raise RummyError(f"the saved games lack the field {name}") from None
            if np.shape(saved) != games[name].shape:
                raise RummyError(
                    f"the saved {name} has shape {np.shape(saved)}, not {games[name].shape}"
                )
            games[name] = saved
        rules = self.rules.to_dict() | {"num_players": self.num_players}
        if other := [name for name, value in rules.items() if (games[name] != value).any()]:
            raise RummyError(f"the saved games differ from this batch in {', '.join(other)}")
        self._games[:] = games
        self._dealt = True
        return self.observe()

    def close(self) -> None:
        """Stop the worker threads. They start again if needed."""
        if self._crew is not None:
            self._crew.dismiss()
            self._crew = None

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_crew": None}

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
            for game in self._run(
                many.first_illegal, (self._games,), (chosen, numbers), lists_melds=False
            ):
                if game != many.ALL_LEGAL:
                    raise _refusal_in(game, self._games[game], moves[chosen == game].item())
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
        self._run(many.observe, (source,), (chosen, *observation.values()))
        return observation

    def _blank_observation(self, count: int) -> Observation:
        return {
            "observation": self._observations.empty(count),
            "action_mask": self._masks.empty(count),
            "player": np.empty(count, np.int64),
        }

    def _run(
        self,
        kernel: Callable[..., T],
        shared: tuple[Any, ...],
        rows: tuple[Array, ...],
        lists_melds: bool = True,
    ) -> list[T]:
        """Run a kernel with its rows shared out among the threads: a result for each share."""
        count = len(rows[0])
        shares = self.threads if count >= FEWEST_SHARED else 1

        def work(share: int) -> T:
            part = slice(count * share // shares, count * (share + 1) // shares)
            scratch = [np.empty(MAX_MELDS, np.int16)] if lists_melds else []
            return kernel(*shared, *[array[part] for array in rows], *scratch)

        if shares == 1:
            return [work(0)]
        if self._crew is None or self._crew.process != os.getpid():  # a fork leaves threads behind
            self._crew = WorkerThreads(shares)
        return self._crew.run(work)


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
