"""The bots that fill the other seats of a single-agent environment."""

import sys
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np

from rummy_agents.bots.loading import BotLike, bot_label
from rummy_agents.bots.seating import SeatedBot
from rummy_env import Game, Observation, RummyError
from rummy_env._support.arrays import Array
from rummy_env._support.checks import MAX_SEED, real_number
from rummy_env._support.pickling import Picklable
from rummy_env.engine.state import MAX_PLAYERS
from rummy_env.rules import checked_players

LEARNER = 0  # its seat; which one makes no difference, as observations count from the observer

OpponentsLike: TypeAlias = BotLike | Sequence[BotLike] | Mapping[Any, float]


class Opponents(Picklable):
    """One bot for all seats after the learner's, a list with one for each, or a weighted pool.

    Args:
        bots: A bot, a list in turn order, or a dict of bots and their weights.
        num_players: The seats at the table. None is 2, or one more than the list is long.
    """

    _PICKLE_FORMAT = 2

    def __init__(self, bots: OpponentsLike, num_players: int | None) -> None:
        self._chances: Array | None = None
        if isinstance(bots, Sequence) and not isinstance(bots, str):
            self.num_players = _table_size(len(bots), num_players)
            self._bots = [SeatedBot(bot) for bot in bots]
        else:
            self.num_players = checked_players(2 if num_players is None else num_players)
            if isinstance(bots, Mapping):
                self._chances = _chances(bots)
            self._bots = [SeatedBot(bot) for bot in (bots if isinstance(bots, Mapping) else [bots])]
        self.seeded_from: np.random.Generator | None = None
        self._is_own = False  # whether the bots' seeds are shared with no copy of this object

    @property
    def read_views(self) -> bool:
        """Whether any of them does, so that `act` needs its `tables`."""
        return any(bot.reads_views for bot in self._bots)

    def follow(self, random: np.random.Generator | None, num_games: int = 1) -> None:
        """Seed the bots from the environment's generator, unless they already were.

        Args:
            random: That generator. With None the bots get fresh seeds once, and again in each
                copy of this object, so that copies do not all play alike.
            num_games: How many games they play at once.
        """
        if random is self.seeded_from and (random is not None or self._is_own):
            return
        self.seeded_from, self._is_own = random, True
        random = random or np.random.default_rng()
        for bot in self._bots:
            bot.reseed(int(random.integers(MAX_SEED)))
        if self._chances is not None:
            self._draws = np.random.default_rng(random.integers(MAX_SEED))
            self._drawn = np.zeros((num_games, self.num_players), np.intp)

    def begin(self, games: Array) -> None:
        """These games start anew: the bots forget the last, and a pool is drawn from."""
        for bot in self._bots:
            bot.finish(games)
        if self._chances is not None:
            seats = len(games), self.num_players
            self._drawn[games] = self._draws.choice(len(self._bots), seats, p=self._chances)

    def act(
        self,
        observations: Observation,
        games: Array,
        rows: Array,
        tables: Mapping[int, Game] | None,
    ) -> Array:
        """The bots' moves in some rows of a batch.

        Args:
            observations: `observation` [row, entry], `action_mask` [row, action], `player` [row].
            games: [row]: which game each row is of.
            rows: The rows in which a bot is to move.
            tables: Each game by its number, for bots that read views.

        Returns:
            For each of `rows`, a legal action or `GIVE_UP`.
        """
        if len(self._bots) == 1:
            return self._bots[0].act(observations, games, rows, tables)
        actions, seats = np.empty(len(rows), np.int64), observations["player"][rows]
        movers = seats - LEARNER - 1 if self._chances is None else self._drawn[games[rows], seats]
        for index, bot in enumerate(self._bots):
            actions[movers == index] = bot.act(observations, games, rows[movers == index], tables)
        return actions

    def _unpickled(self, version: int) -> None:
        self._is_own = False
        if version == 1:
            self._chances = self.seeded_from = None


def _table_size(listed: int, num_players: int | None) -> int:
    if not 0 < listed < MAX_PLAYERS:
        raise RummyError(f"opponents must list 1 to {MAX_PLAYERS - 1} bots, not {listed}")
    size = listed + 1 if num_players is None else checked_players(num_players)
    if listed not in (1, size - 1):
        raise RummyError(
            f"{listed} opponents do not fit a table of {size}: "
            "give one bot, one for each other seat, or a dict of bots and weights"
        )
    return size


def _chances(pool: Mapping[Any, float]) -> Array:
    weights = [
        real_number(f"the weight of {bot_label(bot)}", weight, 0, sys.maxsize)
        for bot, weight in pool.items()
    ]
    if not any(weights):
        raise RummyError("a pool of opponents needs a bot with a weight above zero")
    return np.divide(weights, sum(weights))
