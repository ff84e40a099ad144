"""The ratings of a run's checkpoints, against the steps that each had trained."""

import io
import warnings
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from rummy_agents.arena.tournaments.standings import Standings
from rummy_agents.bots.labels import shortest_endings

_MAX_LABEL = 20


def rating_curve(standings: Standings, runs: Sequence[str | None]) -> bytes | None:
    """A picture with a line for each run, and a level for each other entrant.

    Args:
        standings: The tournament's.
        runs: For each entrant, the folder of checkpoints that it is from, or None.

    Returns:
        A PNG file. None if no two entrants are checkpoints, or matplotlib is not installed.
    """
    if sum(run is not None for run in runs) < 2:
        return None
    try:
        from matplotlib.figure import Figure
        from matplotlib.ticker import EngFormatter
    except ImportError:
        warnings.warn('plotting checkpoints needs: pip install "rummy-env[train]"', stacklevel=1)
        return None

    figure = Figure(figsize=(8, 4.5), layout="constrained")
    axes = figure.add_subplot(xlabel="steps", ylabel="rating, with its 95% interval")
    rated = [(run, bot) for run, bot in zip(runs, standings.bots, strict=True) if not bot.retired]
    folders = list(dict.fromkeys(run for run, _ in rated if run))
    lines = []
    for folder in folders:
        points = [(bot.steps, bot.rating, *bot.rating_ci) for run, bot in rated if run == folder]
        steps, ratings, lows, highs = np.array(sorted(points)).T
        lines += axes.plot(steps, ratings, marker="o")
        axes.fill_between(steps, lows, highs, color=lines[-1].get_color(), alpha=0.2, linewidth=0)
    names = shortest_endings([_run_name(Path(folder)) for folder in folders])
    legend = figure.legend(lines, [*map(_short, names)], loc="outside upper left", ncols=3)
    legend.set_frame_on(False)
    for label in legend.get_texts():
        label.set_parse_math(False)
    for bot in (bot for run, bot in rated if run is None):
        axes.axhline(bot.rating, color="grey", linestyle="--", linewidth=1)
        name, place = _short(bot.name), axes.get_yaxis_transform()
        axes.text(1.01, bot.rating, name, transform=place, va="center", parse_math=False)
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    axes.spines[["top", "right"]].set_visible(False)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # a letter that the font lacks is drawn as a box
        figure.savefig(picture := io.BytesIO(), format="png", dpi=130)
    return picture.getvalue()


def _short(name: str) -> str:
    return name if len(name) <= _MAX_LABEL else f"{name[: _MAX_LABEL - 1]}…"


def _run_name(checkpoints: Path) -> tuple[str, ...]:
    return (checkpoints.parent if checkpoints.name == "checkpoints" else checkpoints).parts
