"""`plot`: several runs in one picture, with a band over the seeds of each recipe."""

import json
import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter

from rummy_agents.bots.labels import shortest_endings
from rummy_agents.bots.learned.bot_file import RUN_STATE_NAME
from rummy_env import RummyError
from rummy_env._support.arrays import Array
from rummy_env._support.checks import one_of, unknown
from rummy_training.recipe import Recipe
from rummy_training.runs.folder import read_state
from rummy_training.runs.history import EVAL_MARGIN, EVAL_WIN_RATE, History
from rummy_training.runs.plots import TITLES, curve, headline, literal, save, style

Folder = str | os.PathLike[str]

# Runs of one experiment may differ in these.
_FREE_KEYS = dict.fromkeys(("seed", "threads", "checkpoint_every"))
_LINE_STYLES = "-", "--", ":", "-."
_COLOURS = 10  # in matplotlib's cycle


class SavedRun(NamedTuple):
    folder: Path
    recipe: Recipe
    history: History


class Band(NamedTuple):
    across: Array
    mean: Array
    lowest: Array
    highest: Array


def plot(
    runs: Folder | Iterable[Folder],
    out: Folder,
    *,
    measure: str | None = None,
    along: str = "steps",
) -> Path:
    """Draw runs, or all that lie below these folders, into a `.png`, `.svg` or `.pdf` file.

    The seeds of one experiment become a line for their mean, in a band from the lowest to the
    highest.

    Args:
        runs: A run's folder or a folder of runs, or several of those.
        out: The picture to write.
        measure: A column of the log. If None, the runs' evaluations, with a panel for each rival.
        along: The other axis: `steps` or `minutes`.

    Returns:
        The picture's path.
    """
    path, along = Path(out), one_of("axis", along, ("steps", "minutes"))
    one_of("kind of picture", path.suffix, (".png", ".svg", ".pdf"))
    groups = experiments([runs] if isinstance(runs, str | os.PathLike) else runs)
    names = _shared_columns([run for group in groups.values() for run in group], measure)

    figure = Figure(figsize=(3 + 5.5 * len(names), 4.5), layout="constrained")
    for axes, name in zip(figure.subplots(1, len(names), squeeze=False)[0], names, strict=True):
        for index, group in enumerate(groups.values()):
            across, mean, lowest, highest = band([curve(run.history, name, along) for run in group])
            colour, dashes = f"C{index % _COLOURS}", _LINE_STYLES[index // _COLOURS % 4]
            axes.plot(across, mean, color=colour, linestyle=dashes, marker=".")
            axes.fill_between(across, lowest, highest, color=colour, alpha=0.2, linewidth=0)
        kind, _, rival = name.partition("/")
        style(axes, kind, TITLES.get(kind, kind) + (rival and f" against {rival}"), along)
        if along == "steps":
            axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    labels = [
        literal(label + (len(group) > 1) * f" ({len(group)} seeds)")
        for label, group in groups.items()
    ]
    banded = any(len(group) > 1 for group in groups.values())
    title = "Mean, and range over seeds" if banded else None
    figure.legend(axes.lines, labels, loc="outside right upper", title=title, frameon=False)
    save(figure, path)
    return path


def experiments(folders: Iterable[Folder]) -> dict[str, list[SavedRun]]:
    """Runs by label. Those side by side whose recipes and names differ only by seed share one."""
    groups: dict[tuple[Path, str, str], list[SavedRun]] = {}
    for run in map(_read, dict.fromkeys(run for folder in folders for run in _runs_in(folder))):
        stem = run.folder.name.removesuffix(str(run.recipe.seed))
        recipe = json.dumps(run.recipe.to_dict() | _FREE_KEYS, sort_keys=True)
        groups.setdefault((run.folder.parent, stem, recipe), []).append(run)
    if not groups:
        raise RummyError("give at least one run to plot")

    names = []
    for (parent, stem, _), group in groups.items():
        is_alone = sum(key[:2] == (parent, stem) for key in groups) == 1
        if len(group) > 1 and is_alone:
            names.append(parent.parts if stem in ("seed", "") else (*parent.parts, f"{stem}*"))
        else:
            names.append((*parent.parts, ", ".join(run.folder.name for run in group)))
    return dict(zip(shortest_endings(names), groups.values(), strict=True))


def band(curves: Sequence[tuple[Array, Array]]) -> Band:
    """Seeds' curves at the same places, as far as the shortest goes."""
    across = min((each for each, _ in curves), key=lambda each: each[-1])
    values = np.array([np.interp(across, *each) for each in curves])
    return Band(across, values.mean(axis=0), values.min(axis=0), values.max(axis=0))


def _runs_in(given: Folder) -> list[Path]:
    folder = Path(os.path.abspath(given))  # noqa: PTH100 - unlike resolve, this keeps links' names
    if not os.path.isdir(folder):  # noqa: PTH112 - unlike Path's, this takes any name
        raise RummyError(f"there is no folder {given}: give a run's folder, or one that holds runs")
    if (folder / RUN_STATE_NAME).is_file():
        return [folder]
    if not (below := sorted(path.parent for path in folder.rglob(RUN_STATE_NAME))):
        raise RummyError(f"there is no run in {given}: it has no {RUN_STATE_NAME}")
    return below


def _read(folder: Path) -> SavedRun:
    state = read_state(folder)
    if not len(history := state.history):
        raise RummyError(f"{folder} has saved no update yet")
    return SavedRun(folder, state.recipe, history)


def _shared_columns(runs: Sequence[SavedRun], measure: str | None) -> list[str]:
    """The columns that `measure` names, of those in which every run has a value."""
    shared = [
        name
        for name in runs[0].history.columns
        if all(
            name in run.history.columns and np.isfinite(run.history.column(name)).any()
            for run in runs
        )
    ]
    if measure is None:
        headlines = {headline(run.history, run.recipe.reward) for run in runs}
        wanted = [EVAL_MARGIN if headlines == {EVAL_MARGIN} else EVAL_WIN_RATE, "win_rate"]
    else:
        wanted = [measure.strip(), measure.strip().lower()]
    for kind in wanted:
        if names := [name for name in shared if kind in (name, name.partition("/")[0])]:
            return names
    if measure is None:
        raise RummyError("these runs met no opponent in common: choose a column with --measure")
    raise unknown("measure of all these runs", measure, shared)
