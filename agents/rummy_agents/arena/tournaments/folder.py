"""A tournament's folder: its settings, a line of results for each deal, and its records."""

import contextlib
import dataclasses
import json
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from rummy_agents.arena.tournaments.results import GameResult, PlayedGame, from_json
from rummy_agents.arena.tournaments.schedule import PairedDeal
from rummy_env import RummyError
from rummy_env._support.checks import about, brief
from rummy_env._support.files import check_format, read_text
from rummy_env._support.json_input import parse_json
from rummy_env._support.writing import write_atomically, writing_to

TOURNAMENT_FORMAT = 1
SETTINGS, RESULTS, RECORDS = "tournament.json", "results.jsonl", "records"
STANDINGS, PAGE, CURVE = "standings.json", "standings.html", "ratings.png"

_SECONDS_FOR_LOCK = 2
_DIFFERENCES = {
    "entrants": "other entrants",
    "rules": "other rules",
    "num_players": "{} players",
    "clock": "a clock of {} s",
    "seed_and_key": "another seed or key",
}


@contextlib.contextmanager
def claimed_folder(path: Path, settings: dict[str, Any]) -> Iterator["TournamentFolder"]:
    """Begin a tournament in the folder, or carry on the one there if it has these settings."""
    import filelock

    # A process that a killed tournament was just starting holds its lock a moment longer.
    lock = filelock.FileLock(path / ".lock", timeout=_SECONDS_FOR_LOCK)
    with writing_to(path):
        if path.exists() and not path.is_dir():
            raise RummyError(f"cannot hold a tournament in {path}: that is a file")
        path.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire()  # the system frees it however the process ends
        except filelock.Timeout:
            raise RummyError(f"another tournament is using {path}") from None
    try:
        if (path / SETTINGS).exists():
            _check_same(path, settings)
        else:
            _begin(path, settings)
        yield TournamentFolder(path, [entrant["name"] for entrant in settings["entrants"]])
    finally:
        lock.release()


class TournamentFolder:
    """A deal is written when all its games are over, so no file shows cards still to be played."""

    def __init__(self, path: Path, names: Sequence[str]) -> None:
        self._path = path
        stems = (re.sub(r"[^A-Za-z0-9_]+", "-", name)[-30:].strip("-") for name in names)
        self._stems = [stem or f"entrant{place}" for place, stem in enumerate(stems, start=1)]

    def replay(self, schedule: Iterator[PairedDeal]) -> Iterator[tuple[GameResult, ...]]:
        """The games of each deal that is already played. Those deals are taken from `schedule`."""
        path, whole = self._path / RESULTS, 0
        if not path.exists():
            return
        with path.open("rb") as file:
            for number, line in enumerate(file, start=1):
                if not line.endswith(b"\n"):  # a kill cut it short, and the deal is played again
                    break
                whole += len(line)
                if line.isspace():  # an editor may leave one where damaged lines were deleted
                    continue
                if (deal := next(schedule, None)) is None:
                    raise RummyError(f"{self._path} holds more deals than that: ask for more")
                with about(f"{path}, line {number:,}"):
                    games = _read(line, deal)
                yield games
        with writing_to(path):
            os.truncate(path, whole)

    def add(self, deal: PairedDeal, games: Sequence[PlayedGame]) -> None:
        """Records first, since a deal counts as played once its line is written."""
        kept = [
            {"seats": [dataclasses.asdict(seat) for seat in game.seats]}
            | {"record": self._write_record(deal, turn, game.record)}
            for turn, game in enumerate(games)
        ]
        line = json.dumps({"format": TOURNAMENT_FORMAT, "deal": deal.number, "games": kept})
        with writing_to(path := self._path / RESULTS), path.open("ab") as file:
            file.write(f"{line}\n".encode())

    def _write_record(self, deal: PairedDeal, turn: int, text: str | None) -> str | None:
        if text is None:
            return None
        table = "-v-".join(self._stems[entrant] for entrant in deal.games[turn].entrants)
        name = f"{RECORDS}/{deal.number:06}-{turn + 1}-{table}.rummy"
        with writing_to(path := self._path / name):
            path.parent.mkdir(exist_ok=True)
            path.write_bytes(text.encode())
        return name


def _begin(path: Path, settings: dict[str, Any]) -> None:
    for name in RESULTS, RECORDS, STANDINGS, PAGE, CURVE:
        if (path / name).exists():
            raise RummyError(f"{path} has a {name} but no {SETTINGS}: choose another folder")
    text = json.dumps({"format": TOURNAMENT_FORMAT} | settings, indent=2)
    write_atomically(path / SETTINGS, f"{text}\n".encode())


def _check_same(path: Path, settings: dict[str, Any]) -> None:
    source = str(path / SETTINGS)
    stored = parse_json(read_text(source), source)
    if not isinstance(stored, dict):
        raise RummyError(f"{source} is not a tournament's settings: it holds {brief(stored)}")
    check_format(source, stored.get("format"), TOURNAMENT_FORMAT)
    for name, difference in _DIFFERENCES.items():
        if stored.get(name) != settings[name]:
            raise RummyError(
                f"{path} holds a tournament with {difference.format(stored.get(name))}: "
                "carry it on with the command that began it, or choose another folder"
            )


def _read(line: bytes, deal: PairedDeal) -> tuple[GameResult, ...]:
    try:
        values = json.loads(line)
        version, seats = values["format"], [game["seats"] for game in values["games"]]
    except (ValueError, KeyError, TypeError, RecursionError):
        raise RummyError("it is damaged. Delete it and all after it to play those again") from None
    check_format("it", version, TOURNAMENT_FORMAT)
    games: tuple[GameResult, ...] = from_json(tuple[GameResult, ...], seats)
    seated = [tuple(seat.entrant for seat in game) for game in games]
    if (values.get("deal"), seated) != (deal.number, [game.entrants for game in deal.games]):
        raise RummyError(f"it is not deal {deal.number:,} of this tournament")
    return games
