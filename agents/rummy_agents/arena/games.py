"""Playing one bot against copies of another, with every deal played from every seat."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from rummy_agents.arena.recording import Recorder
from rummy_agents.bots.mirror import Mirror
from rummy_agents.bots.seating import SeatedBot
from rummy_env import BatchEnv, Rules
from rummy_env._support.arrays import Array
from rummy_env.batch import Results
from rummy_env.engine.state import NOBODY

# Bots can pass a card to and fro for as long as the rules let them. Neither preset gets this far.
MAX_ROUND_MOVES = 10_000
MAX_GAME_MOVES = 100_000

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
    """[deal]: rounds in which nobody went out, whether stuck, at a limit or abandoned."""
    abandoned: Array
    """[deal]: games stopped at MAX_ROUND_MOVES or MAX_GAME_MOVES."""
    forfeits: tuple[Counter[str], ...]
    """[2]: the games given up in all deals, by cause. Each is a win for the other side."""

    def swapped(self) -> "Tally":
        """The same totals, with the copies as `[0]`."""
        return self._replace(
            wins=self.wins[::-1], points=self.points[::-1], forfeits=self.forfeits[::-1]
        )


def play_deals(
    lone: SeatedBot,
    rival: SeatedBot,
    rules: Rules,
    num_players: int,
    seeds: Array,
    on_games: Callable[[int], object] = lambda count: None,
    recorder: Recorder | None = None,
) -> Tally:
    """Play each deal once with `lone` in each seat.

    Args:
        lone: The bot that has one seat.
        rival: The bot that has all the others.
        rules: The games'.
        num_players: The seats at each table.
        seeds: [deal]: the seed of each deal.
        on_games: Called with the number of games that have just ended.
        recorder: Is told every move, if the games are to be kept.
    """
    total = len(seeds) * num_players
    wins, points = np.zeros((2, 2, len(seeds)), np.int64)
    rounds, stalemates, abandoned = np.zeros((3, len(seeds)), np.int64)
    tally = Tally(wins, points, rounds, stalemates, abandoned, (Counter(), Counter()))
    batched = lone.is_batched and rival.is_batched
    size = min(total, _GAMES_AT_ONCE if batched else _GAMES_AT_ONCE_UNBATCHED)
    # Seated bots' moves are checked, so the only illegal one is that of a bot which gives up.
    batch = BatchEnv(size, rules, num_players, on_illegal="forfeit")
    deals, seats = np.divmod(np.arange(size), num_players)
    observations, games, started = batch.reset(seeds[deals]), np.arange(size), size
    mirror, has_reader = Mirror(batch), lone.reads_views or rival.reads_views
    if has_reader:
        mirror.dealt(games)
    # Every game makes one move in each step, so its move limits are kept as the steps that end it.
    step, round_limit, game_limit = 0, np.full(size, MAX_ROUND_MOVES), np.full(size, MAX_GAME_MOVES)

    while len(games):
        actions = np.empty(len(games), np.int64)
        is_lone = observations["player"] == seats[games]
        for bot, rows in ((lone, np.flatnonzero(is_lone)), (rival, np.flatnonzero(~is_lone))):
            actions[rows] = bot.act(observations, games, rows, mirror.games)
        observations, _, terminated, truncated = batch.step(actions, games)
        step, is_finished = step + 1, terminated | truncated
        if has_reader:
            mirror.moved(games, actions, is_finished)
        if recorder:
            recorder.moved(games, actions)

        ended = games[batch.round_ended]
        np.add.at(tally.rounds, deals[ended], 1)
        np.add.at(tally.stalemates, deals[ended], batch.results(ended).went_out == NOBODY)
        round_limit[ended] = step + MAX_ROUND_MOVES
        is_over = is_finished | (np.minimum(round_limit, game_limit)[games] <= step)
        if not is_over.any():
            continue
        over, finished, stopped = games[is_over], games[is_finished], games[is_over & ~is_finished]
        _count_finished(tally, batch.results(finished), deals[finished], seats[finished])
        if len(stopped):
            in_round = ~np.isin(stopped, ended)
            _count_abandoned(tally, batch.scores[stopped], in_round, deals[stopped], seats[stopped])
        for side, bot in enumerate((lone, rival)):
            _count_forfeits(tally, side, bot.forfeits, deals)
        if recorder:
            recorder.finish(over, deals[over], seats[over], lone.forfeits | rival.forfeits)
        lone.finish(over)
        rival.finish(over)
        on_games(len(over))

        # A finished game's place goes to the next one waiting, so that the batch stays full.
        refill = over[: total - started]
        deals[refill], seats[refill] = np.divmod(started + np.arange(len(refill)), num_players)
        round_limit[refill], game_limit[refill] = step + MAX_ROUND_MOVES, step + MAX_GAME_MOVES
        started += len(refill)
        if len(refill):
            batch.reset(seeds[deals[refill]], refill)
        if has_reader:
            mirror.dealt(refill)
        games = np.setdiff1d(games, over[len(refill) :], assume_unique=True)
        observations = batch.observe(games=games)
    return tally


def _count_finished(tally: Tally, results: Results, deals: Array, seats: Array) -> None:
    np.add.at(tally.wins[0], deals, results.winner == seats)
    np.add.at(tally.wins[1], deals, (results.winner != seats) & (results.winner != NOBODY))
    _count_points(tally, results.scores, deals, seats)


def _count_forfeits(tally: Tally, side: int, causes: dict[int, str], deals: Array) -> None:
    """The engine gives such a game no winner, which would let a bot that is losing deny the win."""
    for game, cause in causes.items():
        tally.forfeits[side][cause] += 1
        tally.wins[1 - side, deals[game]] += 1
        tally.stalemates[deals[game]] -= 1  # nobody went out, but the round was not stuck


def _count_abandoned(
    tally: Tally, scores: Array, in_round: Array, deals: Array, seats: Array
) -> None:
    """Nobody wins, the points stand, and a round under way is one in which nobody went out."""
    np.add.at(tally.abandoned, deals, 1)
    np.add.at(tally.rounds, deals, in_round)
    np.add.at(tally.stalemates, deals, in_round)
    _count_points(tally, scores, deals, seats)


def _count_points(tally: Tally, scores: Array, deals: Array, seats: Array) -> None:
    own = scores[np.arange(len(scores)), seats]
    np.add.at(tally.points[0], deals, own)
    np.add.at(tally.points[1], deals, scores.sum(axis=1) - own)
