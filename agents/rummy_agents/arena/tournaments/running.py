"""A tournament from its arguments to its standings."""

import json
import os
from collections.abc import Callable, Sequence
from pathlib import Path

from rummy_agents.arena.tournaments.curve import rating_curve
from rummy_agents.arena.tournaments.entrants import Entrant, Entries, entrants_of
from rummy_agents.arena.tournaments.folder import CURVE, PAGE, STANDINGS, claimed_folder
from rummy_agents.arena.tournaments.hall import Hall
from rummy_agents.arena.tournaments.page import standings_page
from rummy_agents.arena.tournaments.schedule import Schedule
from rummy_agents.arena.tournaments.scorebook import Scorebook
from rummy_agents.arena.tournaments.secret import secret_numbers
from rummy_agents.arena.tournaments.standings import Standings
from rummy_agents.bots.outside.program import CLOCK, LOADING
from rummy_env import Rules, RulesLike, RummyError
from rummy_env._support.checks import brief, checked_seed, real_number, whole_number
from rummy_env._support.threads import usable_cores
from rummy_env._support.writing import write_atomically
from rummy_env.rules import checked_players

_MAX_DEALS = 1_000_000
_MAX_WORKERS = 256
_SECONDS = 0.001, 86_400


def tournament(
    bots: Entries,
    rules: RulesLike = "basic",
    num_players: int = 2,
    deals: int = 100,
    seed: int = 0,
    *,
    out: str | os.PathLike[str],
    clock: float = CLOCK,
    loading: float = LOADING,
    workers: int | None = None,
    key: str | os.PathLike[str] | None = None,
    on_progress: Callable[[int, int], object] | None = None,
) -> Standings:
    """Play every bot against the others, and rate them. A bot's failure costs only that bot.

    Each entrant that is not ours runs in processes of its own, and is sent only what its seat
    knows. That stops accidents and peeking through the interpreter. It is no sandbox.

    Args:
        bots: The entrants, each in any form that `load` takes. To name them, give `(name, bot)`
            pairs or a mapping. A folder of a run's checkpoints enters them all.
        rules: A preset's name, a TOML file or a `Rules`.
        num_players: The seats at each table, from 2 to 4. Each has a different entrant.
        deals: How many deals each two entrants play together; with more than two seats, on
            average. Each is played from every seat.
        seed: With the key, decides the deals and the bots' random choices.
        out: The folder for results, records and standings. A tournament that is there already
            is carried on, if it has the same entrants and settings.
        clock: The seconds that an entrant may take for a move.
        loading: The seconds that an entrant may take to be ready for a game.
        workers: How many games are played at once. None is one for each core.
        key: A file with the secret that keeps entrants from working out the deals. It is made if
            need be. None is `~/.config/rummy-env/tournament.key`.
        on_progress: Called with the games played so far and their total.

    Returns:
        The standings, which are also in `out` as JSON and as a page.
    """
    rules = Rules.load(rules)
    num_players = checked_players(num_players, rules)
    deals, seed = whole_number("deals", deals, 1, _MAX_DEALS), checked_seed(seed)
    clock = real_number("clock", clock, *_SECONDS)
    loading = real_number("loading", loading, *_SECONDS)
    workers = usable_cores() if workers is None else workers
    workers = whole_number("workers", workers, 1, _MAX_WORKERS)
    if not isinstance(out, str | os.PathLike) or not str(out) or "\0" in str(out):
        raise RummyError(f"out must name a folder, not {brief(out)}")
    entrants = entrants_of(bots)
    if len(entrants) < num_players:
        raise RummyError(
            f"a table of {num_players} needs as many entrants, not {len(entrants)}: "
            "add a shipped bot such as guide, or enter a bot twice"
        )
    secret = secret_numbers(key, seed)
    schedule = Schedule(len(entrants), num_players, deals, secret)
    settings = {
        "entrants": [{"name": each.name, "bot": each.source} for each in entrants],
        "rules": rules.to_dict(),
        "num_players": num_players,
        "clock": clock,
        "seed_and_key": f"{secret('check'):x}",  # tells them from others, and gives neither away
    }
    book, total = Scorebook(entrants, num_players), len(schedule) * num_players
    report = on_progress or (lambda played, total: None)

    with claimed_folder(Path(out), settings) as folder:
        unplayed = iter(schedule)
        for results in folder.replay(unplayed):
            book.add(results)
        report(book.games, total)
        with Hall(entrants, rules, clock, loading, workers) as hall:
            for deal, games in hall.play(unplayed, book.retired):
                folder.add(deal, games)
                book.add([game.seats for game in games])
                report(book.games, total)
        standings = Standings(rules, num_players, deals, clock, book.bots(), book.cross_table())
        _publish(standings, entrants, Path(out))
    return standings


def _publish(standings: Standings, entrants: Sequence[Entrant], out: Path) -> None:
    write_atomically(out / STANDINGS, f"{json.dumps(standings.to_dict(), indent=2)}\n".encode())
    if curve := rating_curve(standings, [entrant.run for entrant in entrants]):
        write_atomically(out / CURVE, curve)
    write_atomically(out / PAGE, standings_page(standings, curve).encode())
