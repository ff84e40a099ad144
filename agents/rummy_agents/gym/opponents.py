"""The bots that fill the other seats of a single-agent environment."""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np

from rummy_agents.bots.loading import BotLike
from rummy_agents.bots.seating import SeatedBot
from rummy_env import Observation, RummyError
from rummy_env._support.arrays import Array
from rummy_env._support.checks import MAX_SEED
from rummy_env.engine.state import MAX_PLAYERS
from rummy_env.rules import checked_players

LEARNER = 0  # observations count seats from the observer, so no other seat would differ

OpponentsLike: TypeAlias = BotLike | Sequence[BotLike]


class Opponents:
    """One bot for all seats after the learner's, or a list with a bot for each, in turn order."""

    def __init__(self, bots: OpponentsLike, num_players: int | None) -> None:
        if isinstance(bots, str) or not isinstance(bots, Sequence):
            self.num_players = checked_players(2 if num_players is None else num_players)
            self._bots = [SeatedBot(bots)]
            return
        if not 0 < len(bots) < MAX_PLAYERS:
            raise RummyError(f"opponents must list 1 to {MAX_PLAYERS - 1} bots, not {len(bots)}")
        self.num_players = len(bots) + 1 if num_players is None else checked_players(num_players)
        if len(bots) not in (1, self.num_players - 1):
            raise RummyError(
                f"{len(bots)} opponents do not fit a table of {self.num_players}: "
                "give one bot, or one for each other seat"
            )
        self._bots = [SeatedBot(bot) for bot in bots]

    def reseed(self, random: np.random.Generator) -> None:
        for bot in self._bots:
            bot.reseed(int(random.integers(MAX_SEED)))

    def act(self, observations: Observation, games: Array, rows: Array) -> Array:
        """Legal actions for the chosen `rows` of a batch, in which opponents are to move."""
        if len(self._bots) == 1:
            return self._bots[0].act(observations, games, rows)
        actions, seats = np.empty(len(rows), np.int64), observations["player"][rows]
        for seat, bot in enumerate(self._bots, start=LEARNER + 1):
            actions[seats == seat] = bot.act(observations, games, rows[seats == seat])
        return actions

    def finish(self, games: Sequence[int] | Array) -> None:
        for bot in self._bots:
            bot.finish(games)
