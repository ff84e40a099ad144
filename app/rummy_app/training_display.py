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
def training_display(*, several: bool = False) -> Iterator[Callable[[Report], None]]:
    """A bar on a terminal's standard error; elsewhere, a line now and then."""
    console = Console(stderr=True)
    columns = BarColumn(12), TaskProgressColumn(), TextColumn("{task.description}", markup=False)
    recent: collections.deque[Mapping[str, float]] = collections.deque(maxlen=_RECENT_UPDATES)
    last_line, folder, scores = -math.inf, None, ""
    progress = Progress(*columns, console=console, auto_refresh=False)
    task = progress.add_task("", total=1)

    def show(report: Report) -> None:
        nonlocal last_line, folder, scores
        if report.folder != folder:
            last_line, folder, scores = -math.inf, report.folder, ""
            recent.clear()
        recent.append(report.measures)
        scores = _evaluation(report) or scores
        status = several * f"seed {report.recipe.seed}  " + _status(report, recent)
        status += scores or _training_games(recent)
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


def closing_words(report: Report, seeds: Sequence[int] | None = None) -> str:
    spent, recipe = f"{report.steps:,} steps in {_clock(report.seconds)}", report.recipe
    if report.progress == 1:
        bot = f"{recipe.network}@{report.folder}" if recipe.network else report.bot_path
        return f"The budget is spent: {spent}. The bot is {bot}"
    words = ["--out", str(report.folder.parent if seeds else report.folder)]
    words += ["--seeds", ",".join(map(str, seeds))] if seeds else []
    words += ["--network", recipe.network] if recipe.network else []
    words += ["--reward", recipe.reward] if recipe.has_own_reward else []
    return f"Stopped and saved after {spent}. To go on: rummy train --resume {shlex.join(words)}"


def _status(report: Report, recent: Sequence[Mapping[str, float]]) -> str:
    speed = sum(row["steps_per_second"] for row in recent) / len(recent)
    status = f"{_clock(report.seconds)}  {report.steps / 1e6:.2f}M steps  {speed / 1e3:.0f}k/s"
    if "stage" in report.measures:
        status += f"  stage {report.measures['stage']:.0f} of {len(report.recipe.stages) + 1}"
    paid = [row.get("reward_per_round", math.nan) for row in recent]
    if paid := [each for each in paid if not math.isnan(each)]:
        status += f"  reward {sum(paid) / len(paid):.3g}"
    return status


def _evaluation(report: Report) -> str:
    """What the run has just scored on its fixed deals, if this update was followed by that."""
    kind, form = (
        ("eval_margin", "+.1f") if report.recipe.reward == "points" else ("eval_win_rate", ".0%")
    )
    return "".join(
        f"  {value:{form}} v {name.partition('/')[2]}"
        for name, value in report.measures.items()
        if name.startswith(f"{kind}/") and not math.isnan(value)
    )


def _training_games(recent: Sequence[Mapping[str, float]]) -> str:
    parts = []
    for name in recent[-1]:
        kind, _, label = name.partition("/")
        if kind == "games" and (games := sum(row[name] for row in recent)):
            wins = sum(row[name] * row[f"win_rate/{label}"] for row in recent if row[name])
            parts.append(f"  {wins / games:.0%} v {label}")
    return "".join(parts) + bool(parts) * " in training"


def _clock(seconds: float) -> str:
    return str(datetime.timedelta(seconds=round(seconds)))
