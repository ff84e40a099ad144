"""A run's progress in the terminal."""

import collections
import contextlib
import datetime
import math
import shlex
from collections.abc import Callable, Iterator, Mapping, Sequence

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

from rummy_training import Report

_RECENT_UPDATES = 10
_SECONDS_BETWEEN_LINES = 10


@contextlib.contextmanager
def training_display() -> Iterator[Callable[[Report], None]]:
    """A bar on a terminal's standard error; elsewhere, a line now and then."""
    console = Console(stderr=True)
    columns = BarColumn(12), TaskProgressColumn(), TextColumn("{task.description}", markup=False)
    recent: collections.deque[Mapping[str, float]] = collections.deque(maxlen=_RECENT_UPDATES)
    last_line = -math.inf
    progress = Progress(*columns, console=console, auto_refresh=False)
    task = progress.add_task("", total=1)

    def show(report: Report) -> None:
        nonlocal last_line
        recent.append(report.measures)
        status = _status(report, recent)
        if console.is_terminal:
            progress.start()
            progress.update(task, completed=report.progress, description=status, refresh=True)
        elif report.seconds - last_line >= _SECONDS_BETWEEN_LINES or report.progress == 1:
            last_line = report.seconds
            console.out(f"{report.progress:4.0%} {status}", highlight=False)

    try:
        yield show
    finally:
        if progress.live.is_started:
            progress.stop()


def closing_words(report: Report) -> str:
    spent = f"{report.steps:,} steps in {_clock(report.seconds)}"
    if report.progress < 1:
        folder = shlex.quote(str(report.folder))
        return f"Stopped and saved after {spent}. To go on: rummy train --resume --out {folder}"
    return f"The budget is spent: {spent}. The bot is {report.bot_path}"


def _status(report: Report, recent: Sequence[Mapping[str, float]]) -> str:
    speed = sum(row["steps_per_second"] for row in recent) / len(recent)
    parts = [_clock(report.seconds), f"{report.steps / 1e6:.1f}M steps", f"{speed / 1e3:.0f}k/s"]
    for name in report.measures:
        kind, _, label = name.partition("/")
        if kind == "games" and (games := sum(row[name] for row in recent)):
            wins = sum(row[name] * row[f"win_rate/{label}"] for row in recent if row[name])
            parts.append(f"{wins / games:.0%} v {label}")
    return "  ".join(parts)


def _clock(seconds: float) -> str:
    return str(datetime.timedelta(seconds=round(seconds)))
