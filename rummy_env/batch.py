"""Many games stepped at once."""

import functools
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from rummy_env._support.arrays import Array, DeviceArray
from rummy_env._support.checks import MAX_SEED, brief, checked_seed, one_of, whole_number
from rummy_env._support.pickling import Picklable
from rummy_env._support.seeding import Seedable, next_seed
from rummy_env.boundary.base_game import BaseGame
from rummy_env.boundary.batch_arguments import (
    as_given,
    checked_actions,
    checked_games,
    checked_indices,
    checked_size,
)
from rummy_env.boundary.refusals import refusal
from rummy_env.boundary.rehearsal import rehearse
from rummy_env.boundary.saved_states import check_playable, upgraded
from rummy_env.boundary.states import new_states
from rummy_env.boundary.versions import checked_version
from rummy_env.engine import many
from rummy_env.engine.actions import NUM_ACTIONS
from rummy_env.engine.backends.base import Backend
from rummy_env.engine.backends.cpu import CPU
from rummy_env.engine.backends.devices import backend_on
from rummy_env.engine.layout import OBSERVATION_SIZES
from rummy_env.engine.rewards import ON_ILLEGAL
from rummy_env.engine.state import FORFEIT, NOBODY, STATE, WENT_OUT, State
from rummy_env.errors import MalformedMoveError, RummyError
from rummy_env.observation import Observation
from rummy_env.own_reward import FORFEITED, RewardLike, Step, checked_reward, rewards_for
from rummy_env.positions.observed import deals_from
from rummy_env.rules import Rules, RulesLike, checked_players

MAX_THREADS = 256
_REMADE = "_backend", "_all", "_new_observations", "_new_masks"  # by `_use`, so not pickled


class Results(NamedTuple):
    """How each game's latest finished round ended. A seat of -1 is nobody."""

    scores: Array
    """[game, seat]: the totals after that round."""
    winner: Array
    """[game]: who won the game, if that round decided it."""
    went_out: Array
    """[game]: who emptied their hand, or knocked."""
    round: Array
    """[game]: the round's number, from 1."""
    turns: Array
    """[game]: how many turns it took."""


class BatchEnv(Picklable, Seedable):
    """`num_games` games, each dealt anew as soon as it ends.

    An observation is a dict of `observation`, int8 [row, 1078], or [row, 1184] in version 1;
    `action_mask`, int8 [row, 563]; and `player`, int64 [row], the seat observed. There is a row
    for each game, or where a method is given `games`, for each of those in that order. Every
    array returned is new.

    Args:
        num_games: How many games are played side by side.
        rules: A preset's name, a TOML file, a mapping of rules, or a `Rules`.
        num_players: Seats in each game, from 2 to 4.
        threads: The most threads that a call may use. The games do not depend on it.
        reward: `win` pays for winning the game, and `points` pays points as they are scored.
            A function is given each `Step`, and returns the rewards [row, seat].
        on_illegal: `raise` refuses a step that has an illegal move, and `forfeit` ends that game.
        version: The observation's layout, 0 or 1. The default is the first that holds the rules.
        device: Where to play, such as `cuda`. The arrays are then torch tensors on that device.
    """

    _PICKLE_FORMAT = 3
    # Defaults for old pickles, which have neither attribute.
    version = 0
    _device_name: str | None = None

    def __init__(
        self,
        num_games: int,
        rules: RulesLike = "basic",
        num_players: int = 2,
        threads: int = 1,
        *,
        reward: RewardLike = "win",
        on_illegal: str = "raise",
        version: int | None = None,
        device: Any = None,
    ) -> None:
        self.threads = whole_number("threads", threads, 1, MAX_THREADS)
        backend = backend_on(device, self.threads)
        self.num_games = checked_size(backend, num_games)
        self.rules = Rules.load(rules)
        self.version = checked_version(version, self.rules)
        self.num_players = checked_players(num_players, self.rules)
        self.reward = checked_reward(reward)
        self.on_illegal = one_of("on_illegal", on_illegal, ON_ILLEGAL)
        self.round_ended: Array = backend.zeros(self.num_games, "bool")
        """For each row of the latest step, whether it ended a round."""

        self._use(backend)
        self._games, self._finals = self._undealt(), self._undealt()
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

        Args:
            observation: One seat's observation, as a dict or its int8 array. That seat becomes 0.
            num_games: How many deals to make.
            seed: Decides the deals.
            options: `threads`, `reward`, `on_illegal` and `device`, as for `BatchEnv`.
        """
        deals = deals_from(observation, checked_size(CPU, num_games), seed)
        batch = cls(num_games, deals.rules, deals.num_players, version=deals.version, **options)
        batch._games, batch._dealt = batch._backend.states(deals.states), True
        if seed is not None:
            batch._random = np.random.default_rng(deals.states[0]["seed"])
        return batch

    @classmethod
    def from_games(cls, games: Sequence[BaseGame], **options: Any) -> Self:
        """A row for each game, which goes on from a copy of it.

        Args:
            games: Unfinished `Game`s, all with the same rules and number of players.
            options: `threads`, `reward`, `on_illegal` and `device`, as for `BatchEnv`.
        """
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
        """Deal new games, and return each mover's observation.

        Args:
            seed: One for the batch, or [row]: then each is the game that `Game` deals from it.
            games: [row]: the numbers of the games to deal. The default is all.
        """
        chosen = self._all if games is None else self._chosen(games)
        if seed is None or as_given(self._backend, "seed", seed).ndim == 0:
            if seed is not None:
                self._random = np.random.default_rng(checked_seed(seed))
            seeds = self._generator().integers(MAX_SEED, size=len(chosen))
        else:
            each_game: Any = seed.tolist() if hasattr(seed, "tolist") else seed
            seeds = np.array([checked_seed(each) for each in each_game], np.int64)
            if len(seeds) != len(chosen):
                raise RummyError(f"expected one seed, or {len(chosen)}, but got {len(seeds)}")
            self._random = np.random.default_rng(seeds)
        self._backend.run(many.begin, self._games, self._backend.array(seeds), games=chosen)
        if games is None:
            self._finals = self._undealt()
        self._dealt = True
        return self.observe(games=games)

    def step(
        self, actions: ArrayLike, games: ArrayLike | None = None
    ) -> tuple[Observation, Array, Array, Array]:
        """Play one move in each game.

        Args:
            actions: Integers [row]: each mover's action.
            games: [row]: the numbers of the games that move. The default is all.

        Returns:
            The next movers' observation, rewards as float32 [row, seat], and `terminated` and
            `truncated` as bool [row]. A game that ended has been dealt anew, and the observation
            is of the new one; `final_observation` and `results` tell of the old.
        """
        chosen = self._chosen(games)
        moves = self._checked_actions(actions, chosen)
        before = self.observe(games=games) if callable(self.reward) else None
        count, empty = len(chosen), self._backend.empty
        rewards = empty((count, self.num_players), "float32")
        terminated, truncated = empty(count, "bool"), empty(count, "bool")
        round_ended = empty(count, "bool")
        observation = self._blank_observation(count)
        rows, masks, players = observation.values()
        inputs = self._games, self._finals, moves, self.reward != "win"
        out = terminated, truncated, round_ended, players
        self._backend.run(many.step, *inputs, rewards, rows, masks, out=out, games=chosen)
        self.round_ended = round_ended
        if before and callable(self.reward):
            step = self._latest_step(chosen, before, moves, rewards, terminated | truncated)
            rewards = self._backend.array(rewards_for(step, self.reward))
        return observation, rewards, terminated, truncated

    def random_actions(self, games: ArrayLike | None = None) -> Array:
        """int64 [row]: a legal move, uniformly at random, for each of `games` or else of all."""
        chosen = self._chosen(games)
        actions: Array = self._backend.empty(len(chosen), "int64")
        seed = next_seed(self._random)
        self._backend.run(
            many.pick_at_random, self._games, chosen, seed, out=[actions], games=chosen
        )
        return actions

    def observe(
        self, seats: ArrayLike | None = None, games: ArrayLike | None = None
    ) -> Observation:
        """The observation of the games as they stand.

        Args:
            seats: Who observes: one seat for all, or [row]. The default is each game's mover.
            games: [row]: the numbers of the games to observe. The default is all.
        """
        return self._observe(self._games, seats, games)

    def final_observation(
        self, seats: ArrayLike | None = None, games: ArrayLike | None = None
    ) -> Observation:
        """The observation of each game's latest finished round, as it ended. Its mask is empty.

        Args:
            seats: Who observes: one seat for all, or [row]. The default is whoever moved last.
            games: [row]: the numbers of the games to observe. The default is all.
        """
        observation = self._observe(self._finals, seats, games)
        observation["action_mask"][:] = 0
        return observation

    def results(self, games: ArrayLike | None = None) -> Results:
        """How the latest finished round ended, in each of `games` or else in all.

        Returns:
            A named tuple of `scores` [row, seat], and of `winner`, `went_out`, `round` and
            `turns`, each [row]. A seat of -1 is nobody.
        """
        chosen, final = self._chosen(games), functools.partial(self._backend.field, self._finals)
        went_out = final("ending")[chosen] == WENT_OUT
        return Results(
            scores=final("scores")[chosen, : self.num_players],
            winner=final("winner")[chosen],
            went_out=self._backend.xp.where(went_out, final("to_move")[chosen], NOBODY),
            round=final("round")[chosen],
            turns=final("turn")[chosen],
        )

    @functools.cached_property  # unlike a property, it lets a subclass have a `device` of its own
    def device(self) -> Any:
        """The torch device of its tensors, or None if its arrays are numpy's."""
        return self._backend.device

    @property
    def final_scores(self) -> Array:
        """[game, seat]: the totals when each game's latest finished round ended."""
        return self.results().scores

    @property
    def scores(self) -> Array:
        """[game, seat]: the totals in the games now being played."""
        scores: Array = self._backend.field(self._games, "scores")
        return scores[self._all, : self.num_players]

    @property
    def records(self) -> Array:
        """A read-only numpy copy of the engine's states, hidden cards and all."""
        return np.frombuffer(self._backend.host_states(self._games).tobytes(), STATE)

    def restore(self, fields: Mapping[str, Array] | Array) -> Observation:
        """Go on from saved games, which are checked, and return each mover's observation.

        Args:
            fields: An earlier `records` [game], or a mapping of its fields' names to their arrays.
        """
        games = upgraded(fields, self.num_games)
        check_playable(games, self.rules, self.num_players)
        self._games, self._dealt = self._backend.states(games), True
        return self.observe()

    def close(self) -> None:
        """Stop the worker threads. They start again if needed."""
        self._backend.close()

    def __getstate__(self) -> dict[str, Any]:
        """In numpy's arrays, so that it does not depend on how a back end keeps states."""
        backend = self._backend
        return {
            name: each for name, each in super().__getstate__().items() if name not in _REMADE
        } | {
            "round_ended": backend.host(self.round_ended),
            "_games": backend.host_states(self._games),
            "_finals": backend.host_states(self._finals),
        }

    def _unpickled(self, version: int) -> None:
        for name in ("_crew", "_observations", "_masks"):  # earlier formats' threads and buffers
            vars(self).pop(name, None)
        self._use(backend_on(self._device_name, self.threads))
        self.round_ended = self._backend.array(self.round_ended)
        self._games = self._backend.states(upgraded(self._games, self.num_games))
        self._finals = self._backend.states(upgraded(self._finals, self.num_games))

    def _use(self, backend: Backend) -> None:
        if backend.is_gpu:
            paid = "win" if self.reward == "win" else "points"
            rehearse(backend, self.rules, self.num_players, self.version, paid)
        self._backend, self._device_name = backend, backend.device and str(backend.device)
        self._all = backend.arange(self.num_games)
        self._new_observations = backend.row_maker(self.num_games, OBSERVATION_SIZES[self.version])
        self._new_masks = backend.row_maker(self.num_games, NUM_ACTIONS)

    def _undealt(self) -> DeviceArray:
        return self._backend.states(new_states(self.num_games, self.rules, self.num_players))

    def _chosen(self, games: ArrayLike | None) -> DeviceArray:
        if not self._dealt:
            raise RuntimeError("call reset() on all games before using the batch")
        return self._all if games is None else checked_games(self._backend, games, self.num_games)

    def _checked_actions(self, actions: ArrayLike, chosen: DeviceArray) -> DeviceArray:
        backend = self._backend
        moves = checked_actions(backend, actions, len(chosen))
        numbers = backend.array(moves, "int64")
        if self.on_illegal == "raise":
            legal = backend.empty(len(chosen), "bool")
            backend.run(many.allows, self._games, numbers, out=[legal], games=chosen)
            if backend.xp.count_nonzero(legal) < len(chosen):  # quicker than `all`
                row = int(backend.host(legal).argmin())
                game = int(chosen[row])
                state = backend.host_states(self._games[game : game + 1])[0]
                raise _refusal_in(game, state, moves[row].item())
        return numbers

    def _latest_step(
        self,
        chosen: DeviceArray,
        before: Observation,
        moves: DeviceArray,
        points: DeviceArray,
        game_ended: DeviceArray,
    ) -> Step:
        """The moves that were just played in the chosen games, for a reward function."""
        backend, ended, seats = self._backend, self.round_ended, before["player"]
        after = self._observe(self._games, seats, None if chosen is self._all else chosen)
        if ended.any():
            for key, rows in self.final_observation(seats[ended], chosen[ended]).items():
                after[key][ended] = rows
        forfeited = ended & (backend.field(self._finals, "ending")[chosen] == FORFEIT)
        winners = backend.field(self._finals, "winner")[chosen]
        host, where = backend.host, backend.xp.where
        return Step(
            rules=self.rules,
            seat=host(seats),
            action=host(where(forfeited, FORFEITED, moves)),
            before={key: host(rows) for key, rows in before.items()},
            after={key: host(rows) for key, rows in after.items()},
            points=host(points),
            round_ended=host(ended).copy(),
            game_ended=host(game_ended),
            winner=host(where(game_ended, winners, NOBODY)),
        )

    def _observe(
        self, source: DeviceArray, seats: ArrayLike | None, games: ArrayLike | None
    ) -> Observation:
        chosen = self._chosen(games)
        observation = self._blank_observation(len(chosen))
        rows, masks, players = observation.values()
        wanted = self._backend.full((len(chosen),), many.MOVER, "int64")
        if seats is not None:
            given = checked_indices(self._backend, "seats", seats, self.num_players)
            if (shape := tuple(given.shape)) not in ((), (len(chosen),)):
                raise RummyError(f"expected one seat, or {len(chosen)}, but got shape {shape}")
            wanted[:] = given
        self._backend.run(many.observe, source, wanted, rows, masks, out=[players], games=chosen)
        return observation

    def _blank_observation(self, count: int) -> Observation:
        return {
            "observation": self._new_observations(count),
            "action_mask": self._new_masks(count),
            "player": self._backend.empty(count, "int64"),
        }


def live_states(batch: BatchEnv) -> DeviceArray:
    """The states themselves, where they are, for a back end to run other functions over."""
    return batch._games


def _refusal_in(game: int, state: State, action: int) -> RummyError:
    try:
        error: RummyError = refusal(state, action)
    except MalformedMoveError as malformed:
        error = malformed
    return type(error)(f"game {game}: {error}")
