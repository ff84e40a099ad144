"""How strong bots are against each other."""

import dataclasses
import itertools
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from rummy_agents.arena.games import Tally, play_deals
from rummy_agents.arena.recording import Recorder
from rummy_agents.arena.statistics import Contests, rated, ratio_interval, share_interval
from rummy_agents.bots.labels import distinct_labels
from rummy_agents.bots.loading import BotLike
from rummy_agents.bots.seating import SeatedBot
from rummy_env import Rules, RulesLike, RummyError
from rummy_env._support.checks import MAX_SEED, checked_seed, whole_number
from rummy_env.rules import checked_players

EVALUATION_FORMAT = 1
MAX_DEALS = 10_000_000  # a pairing keeps 56 bytes for each deal
_ARENA_STREAM = 0xA7E4A  # keeps these deals apart from those that the same seed trains on


@dataclass(frozen=True)
class Score:
    """How one seat of a bot fared. Rates are over all games, stalemates included."""

    name: str
    win_rate: float
    win_rate_ci: tuple[float, float]
    """A 95% interval, computed over deals."""
    points_per_round: float
    stalemate_rate: float
    """The share of rounds in which nobody went out."""
    games: int
    rating: float
    """On the Elo scale, with the bots' mean at zero."""
    margin: float | None = None
    """Points a round, less the mean of the other seats'. None in results stored without it."""
    margin_ci: tuple[float, float] | None = None
    """A 95% interval, computed over deals. None with only one."""
    abandoned: int = 0
    """Games that the arena stopped for going on too long. They have no winner."""
    rating_ci: tuple[float, float] | None = None
    """A 95% interval, computed over deals. None in results stored without it."""
    forfeits: int = 0
    """Games that it gave up by raising `Forfeit`. The other side won them."""


@dataclass(frozen=True)
class Evaluation:
    """What `evaluate` found."""

    rules: Rules
    num_players: int
    deals: int
    seed: int
    bots: tuple[Score, ...]
    """In the order given. With more than two bots, each is over its row of the cross-table."""
    cross_table: tuple[tuple[Score | None, ...], ...]
    """`[a][b]` is one seat of bot a against copies of bot b; None where that was not played."""

    def to_dict(self) -> dict[str, Any]:
        """The results as JSON values, with the number of their format."""
        return {"format": EVALUATION_FORMAT} | dataclasses.asdict(self)


def evaluate(
    bots: Sequence[BotLike],
    rules: RulesLike = "basic",
    num_players: int = 2,
    deals: int = 1000,
    seed: int = 0,
    *,
    on_progress: Callable[[int, int], object] | None = None,
    record: str | os.PathLike[str] | None = None,
) -> Evaluation:
    """Seat the first of two bots against copies of the second, or play more in every pairing.

    Whatever the rules allow, a game is abandoned after 10,000 moves in a round or 100,000 in all.

    Args:
        bots: Two or more, each named in any way that `load` takes.
        rules: A preset's name, a TOML file or a `Rules`.
        num_players: The seats at each table, from 2 to 4.
        deals: How many deals a pairing plays. Each is played from every seat.
        seed: Decides the deals and the bots' random choices.
        on_progress: Called with the games played so far and their total.
        record: A folder in which to keep every game as a record.
    """
    if isinstance(bots, str | os.PathLike) or not isinstance(bots, Sequence) or len(bots) < 2:
        raise RummyError("an evaluation needs a list of at least two bots")
    rules, num_players = Rules.load(rules), checked_players(num_players)
    deals, seed = whole_number("deals", deals, 1, MAX_DEALS), checked_seed(seed)
    random = np.random.default_rng([_ARENA_STREAM, seed])
    seated = [SeatedBot(bot, int(random.integers(MAX_SEED))) for bot in bots]
    seeds = np.random.default_rng([_ARENA_STREAM, seed, 1]).integers(MAX_SEED, size=deals)

    # With two seats, a against b is also b against a.
    one_way = num_players == 2 or len(bots) == 2
    pairs = list(
        (itertools.combinations if one_way else itertools.permutations)(range(len(bots)), 2)
    )
    played = 0

    def on_games(count: int) -> None:
        nonlocal played
        played += count
        if on_progress:
            on_progress(played, len(pairs) * deals * num_players)

    def play(lone: SeatedBot, rival: SeatedBot) -> Tally:
        games = rules, num_players, seeds
        recorder = None if record is None else Recorder(Path(record), lone.name, rival.name, *games)
        return play_deals(lone, rival, *games, on_games, recorder)

    tallies = {(a, b): play(seated[a], seated[b]) for a, b in pairs}
    scores, table = _summarise(distinct_labels(bots), tallies, num_players)
    return Evaluation(rules, num_players, deals, seed, scores, table)


def _summarise(
    names: list[str], tallies: dict[tuple[int, int], Tally], num_players: int
) -> tuple[tuple[Score, ...], tuple[tuple[Score | None, ...], ...]]:
    """Each bot's score and the cross-table, from the tallies by (lone bot, copied bot)."""
    bots = range(len(names))
    # By the lone bot, and by the copies. Every pairing played the same deals.
    wins = np.zeros((*tallies[0, 1].wins.shape, len(names), len(names)), np.int8)
    for (a, b), tally in tallies.items():
        wins[:, :, a, b] = tally.wins
    elo, intervals = rated([Contests(bots, wins[0], wins[1])], len(names), num_players)

    def score(bot: int, played: list[Tally], seats: int = 1) -> Score:
        """For one seat of a bot that filled `seats` of them, as side 0 of each tally."""
        games_per_deal = len(played) * num_players
        per_deal = np.sum([tally.wins[0] for tally in played], axis=0) / (games_per_deal * seats)
        own, others = np.sum([tally.points for tally in played], axis=0)
        one_seat = own / seats
        leads = one_seat - (own + others - one_seat) / (num_players - 1)
        rounds_by_deal = np.sum([tally.rounds for tally in played], axis=0)
        rounds = int(rounds_by_deal.sum())
        return Score(
            name=names[bot],
            win_rate=float(per_deal.mean()),
            win_rate_ci=share_interval(per_deal),
            points_per_round=int(own.sum()) / (rounds * seats),
            stalemate_rate=sum(int(tally.stalemates.sum()) for tally in played) / rounds,
            games=games_per_deal * len(per_deal),
            rating=elo[bot],
            margin=float(leads.sum() / rounds),
            margin_ci=ratio_interval(leads, rounds_by_deal),
            abandoned=sum(int(tally.abandoned.sum()) for tally in played),
            rating_ci=intervals[bot],
            forfeits=sum(tally.forfeits[0].total() for tally in played),
        )

    if num_players == 2:
        tallies = tallies | {(b, a): tally.swapped() for (a, b), tally in tallies.items()}
    table = tuple(
        tuple(score(a, [tallies[a, b]]) if (a, b) in tallies else None for b in bots) for a in bots
    )
    if len(names) == 2:
        only = tallies[0, 1]
        return (score(0, [only]), score(1, [only.swapped()], num_players - 1)), table
    return tuple(score(a, [tallies[a, b] for b in bots if b != a]) for a in bots), table
