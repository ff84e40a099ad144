"""Reviewing many records, and adding up what each player's moves cost."""

import contextlib
import hashlib
import os
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from rummy_agents.bots.loading import BotLike, bot_label
from rummy_agents.coach.annotating import annotated, without_reviews
from rummy_agents.coach.grades import GRADES
from rummy_agents.coach.review import Coach, Review, ReviewedMove
from rummy_env import Record, RummyError
from rummy_env._support.files import read_text
from rummy_env._support.writing import write_atomically, writing_to

SUMMARY_FORMAT = 1
_SUFFIX = ".rummy"


@dataclass
class PlayerTotals:
    """One player's reviews, added up. A round and a match have their own scales, so stay apart."""

    name: str
    goal: str
    games: int = 0
    rounds: int = 0
    """Those in which the player had a decision."""
    total_cost: float = 0.0
    grades: Counter[str] = field(default_factory=Counter)

    @property
    def cost_per_round(self) -> float:
        return self.total_cost / self.rounds

    def add(self, moves: Sequence[ReviewedMove]) -> None:
        self.games += 1
        self.rounds += len({move.round for move in moves})
        self.total_cost += sum(move.cost for move in moves)
        self.grades.update(move.grade for move in moves)

    def to_dict(self) -> dict[str, Any]:
        return vars(self) | {
            "total_cost": round(self.total_cost, 4),
            "cost_per_round": round(self.cost_per_round, 4),
            "grades": {grade: self.grades[grade] for grade in GRADES},
        }


@dataclass(frozen=True)
class Summary:
    """What `review_many` found."""

    bot: str
    games: int
    players: tuple[PlayerTotals, ...]
    """By goal, and then from the lowest cost a round."""
    errors: dict[Path, str]
    """Why each of these files was not reviewed, or not annotated. Each message names its file."""

    def to_dict(self) -> dict[str, Any]:
        """JSON values, as `rummy review --json` prints them for several games."""
        return {"format": SUMMARY_FORMAT, **vars(self)} | {
            "players": [player.to_dict() for player in self.players],
            "errors": [{"file": str(path), "error": cause} for path, cause in self.errors.items()],
        }


def review_many(
    paths: Sequence[Path],
    bot: BotLike = "expert",
    seat: int | None = None,
    annotate: Path | None = None,
    every_move: bool = False,
    on_progress: Callable[[int, int], object] = lambda done, total: None,
) -> Summary:
    """Review each record, going on past any that is bad.

    Args:
        paths: Records, and folders that hold `.rummy` files at any depth.
        bot: A learned bot that has learned what moves cost.
        seat: The only seat to judge. None is each one whose cards the record names.
        annotate: A folder in which to write the records again, with the reviews as remarks.
        every_move: Whether moves that cost nothing get a remark too.
        on_progress: Called with the files done so far and their total.
    """
    coach, files = Coach(bot), _records_in(paths, annotate)
    if annotate:
        with writing_to(annotate):
            annotate.mkdir(parents=True, exist_ok=True)
    totals: dict[tuple[str, str], PlayerTotals] = {}
    games, errors = 0, {}
    for done, (path, short_path) in enumerate(files.items(), 1):
        try:
            text, record, reviews = _review_file(path, coach, seat)
            games += 1
            for player, moves in _by_player(reviews).items():
                totals.setdefault(player, PlayerTotals(*player)).add(moves)
            if annotate:
                _write(annotate / short_path, text, annotated(text, record, reviews, every_move))
        except RummyError as error:
            errors[path] = str(error) if str(path) in str(error) else f"{path}: {error}"
        on_progress(done, len(files))
    players = sorted(totals.values(), key=lambda each: (each.goal, each.cost_per_round))
    return Summary(bot_label(bot), games, tuple(players), errors)


def _by_player(reviews: Sequence[Review]) -> dict[tuple[str, str], list[ReviewedMove]]:
    """One game's moves, by the name of whoever made them and the goal."""
    made: dict[tuple[str, str], list[ReviewedMove]] = {}
    for review in reviews:
        for move in review.moves:
            made.setdefault((move.played_by or review.name, review.goal), []).append(move)
    return made


def _records_in(paths: Sequence[Path], annotate: Path | None) -> dict[Path, Path]:
    """Each record once, with its path from the folder that holds them all."""
    found: dict[Path, Path] = {}
    roots = []
    for path in paths:
        is_folder = os.path.isdir(path)  # noqa: PTH112 (Path's raises for too long a name)
        roots.append(_whole(path) if is_folder else _whole(path).parent)
        for file in _records_under(path, annotate) if is_folder else [path]:
            found.setdefault(_whole(file), file)
    if not found:
        raise RummyError(f"there are no {_SUFFIX} files in {', '.join(map(str, paths))}")
    common, copies = os.path.commonpath(roots), _annotated_copies(found)
    return {file: whole.relative_to(common) for whole, file in found.items() if whole not in copies}


def _annotated_copies(files: Iterable[Path]) -> set[Path]:
    """The files that are another of these, of the same name, but for a review's remarks."""
    read = []
    for file in files:
        with contextlib.suppress(RummyError):  # which is reported when the file's turn comes
            plain = without_reviews(text := read_text(file))
            game = file.name, hashlib.sha256(plain.encode()).digest()
            read.append((plain != text, len(file.parts), file, game))
    games, copies = set(), set()
    for is_annotated, _, file, game in sorted(read):  # so the original comes before its copies
        if is_annotated and game in games:
            copies.add(file)
        games.add(game)
    return copies


def _records_under(folder: Path, annotate: Path | None) -> list[Path]:
    """Less a folder within it that is being written to, or its files would be copied into it."""
    files = sorted(f for f in folder.rglob("*") if f.suffix.lower() == _SUFFIX and not f.is_dir())
    if annotate and _whole(folder) in _whole(annotate).parents:
        return [file for file in files if _whole(annotate) not in _whole(file).parents]
    return files


def _whole(path: Path) -> Path:
    """Its absolute path. Links are not followed, since one may lead out of its folder."""
    return Path(os.path.abspath(path))  # noqa: PTH100


def _review_file(path: Path, coach: Coach, seat: int | None) -> tuple[str, Record, list[Review]]:
    text = read_text(path)
    record = Record.from_text(text)
    known = [each for each in range(len(record.names)) if each not in record.hidden_seats]
    if not known:
        raise RummyError("the record does not name all of any player's cards")
    return (
        text,
        record,
        [coach.review(record, each) for each in (known if seat is None else [seat])],
    )


def _write(target: Path, original: str, text: str) -> None:
    """It may replace the record itself, or an annotated copy, but no other game."""
    if target.is_file():
        there = read_text(target)
        if there != original and there == without_reviews(there):
            raise RummyError(f"it was not annotated, since {target} is another file")
    write_atomically(target, text.encode())
