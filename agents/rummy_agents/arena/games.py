"""Playing one bot against copies of another, with every deal played from every seat."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from rummy_agents.bots.seating import SeatedBot
from rummy_env import BatchEnv, Rules
from rummy_env._support.arrays import Array
from rummy_env.engine.state import NOBODY

_GAMES_AT_ONCE = 2048
_GAMES_AT_ONCE_UNBATCHED = 32  # each seat of each game needs its own instance of such a bot


class Tally(NamedTuple):
    """Totals for each deal, over its games. `[0]` is the lone bot, and `[1]` all the copies."""

    wins: Array
    """[2, deal]"""
    points: Array
    """[2, deal]"""
    rounds: Array
    """[deal]"""
    stalemates: Array
    """[deal]: rounds in which nobody went out, whether stuck or at the turn limit."""

    def swapped(self) -> "Tally":
        return self._replace(wins=self.wins[::-1], points=self.points[::-1])


def play_deals(
    lone: SeatedBot,
    rival: SeatedBot,
    rules: Rules,
    num_players: int,
    seeds: Array,
    on_games: Callable[[int], object] = lambda count: None,
) -> Tally:
    """Play each seed's game once with `lone` in each seat. `on_games` hears of finished ones."""
    total = len(seeds) * num_players
    tally = Tally(*np.zeros((2, 2, len(seeds)), np.int64), *np.zeros((2, len(seeds)), np.int64))
    batched = lone.is_batched and rival.is_batched
    size = min(total, _GAMES_AT_ONCE if batched else _GAMES_AT_ONCE_UNBATCHED)
    batch = BatchEnv(size, rules, num_players)
    deals, seats = np.divmod(np.arange(size), num_players)
    observations, games, started = batch.reset(seeds[deals]), np.arange(size), size

    while len(games):
        actions = np.empty(len(games), np.int64)
        is_lone = observations["player"] == seats[games]
        for bot, rows in ((lone, np.flatnonzero(is_lone)), (rival, np.flatnonzero(~is_lone))):
            actions[rows] = bot.act(observations, games, rows)
        observations, _, terminated, truncated = batch.step(actions, games)

        ended = games[batch.round_ended]
        np.add.at(tally.rounds, deals[ended], 1)
        np.add.at(tally.stalemates, deals[ended], batch.results(ended).went_out == NOBODY)
        over = games[terminated | truncated]
        if not len(over):
            continue
        _count_games(tally, batch, over, deals[over], seats[over])
        lone.finish(over)
        rival.finish(over)
        on_games(len(over))

        # A finished game's place goes to the next one waiting, so that the batch stays full.
        refill = over[: total - started]
        deals[refill], seats[refill] = np.divmod(started + np.arange(len(refill)), num_players)
        started += len(refill)
        if len(refill):
            batch.reset(seeds[deals[refill]], refill)
        games = np.setdiff1d(games, over[len(refill) :], assume_unique=True)
        observations = batch.observe(games=games)
    return tally


def _count_games(tally: Tally, batch: BatchEnv, games: Array, deals: Array, seats: Array) -> None:
    results = batch.results(games)
    own_points = results.scores[np.arange(len(games)), seats]
    np.add.at(tally.wins[0], deals, results.winner == seats)
    np.add.at(tally.wins[1], deals, (results.winner != seats) & (results.winner != NOBODY))
    np.add.at(tally.points[0], deals, own_points)
    np.add.at(tally.points[1], deals, results.scores.sum(axis=1) - own_points)
