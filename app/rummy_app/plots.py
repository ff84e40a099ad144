"""Evaluations as pictures."""

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import TwoSlopeNorm
from matplotlib.figure import Figure

from rummy_agents import Evaluation
from rummy_app.reports import rate_with_error, setting_name
from rummy_env import RummyError
from rummy_env._support.checks import one_of
from rummy_env._support.writing import checked_file_path

_COLUMNS = 3


def checked_picture_path(path: Path) -> None:
    """Refuse a path that could not be written, before the games are played."""
    one_of("kind of picture", path.suffix, (".png", ".svg", ".pdf"))
    checked_file_path(path)
    if not path.parent.is_dir():
        raise RummyError(f"cannot write {path}: there is no folder {path.parent}")


def plot_cross_tables(evaluations: Sequence[Evaluation], path: Path) -> None:
    columns = min(len(evaluations), _COLUMNS)
    rows = math.ceil(len(evaluations) / columns)
    side = max(1.4 + 0.6 * len(evaluations[0].bots), 5)
    figure = Figure(figsize=(side * columns, side * rows), layout="constrained")
    figure.suptitle("% of games won by the row, against copies of the column", fontsize=11)
    for index, evaluation in enumerate(evaluations, start=1):
        _draw(figure.add_subplot(rows, columns, index), evaluation)
    figure.savefig(path, dpi=130)


def _draw(axes: Axes, evaluation: Evaluation) -> None:
    names = [score.name for score in evaluation.bots]
    table = evaluation.cross_table
    rates = np.array([[score.win_rate if score else np.nan for score in row] for row in table])
    shade = TwoSlopeNorm(1 / evaluation.num_players, 0, 1)
    axes.pcolormesh(
        *[range(len(names))] * 2, rates, cmap="RdBu", norm=shade, edgecolor="white", linewidth=2
    )
    axes.set(aspect="equal", ylim=(len(names) - 0.5, -0.5), ylabel="bot (rating)")
    for y, row in enumerate(table):
        for x, score in enumerate(row):
            if score:
                colour = "white" if abs(shade(score.win_rate) - 0.5) > 0.3 else "black"
                text = rate_with_error(score).replace(" ", "\n")
                axes.text(x, y, text, ha="center", va="center", color=colour, fontsize=9)
    rated = [f"{score.name} ({round(score.rating):+})" for score in evaluation.bots]
    axes.set_xticks(
        range(len(names)), names, rotation=30, ha="right", rotation_mode="anchor", parse_math=False
    )
    axes.set_yticks(range(len(names)), rated, parse_math=False)
    axes.set_title(setting_name(evaluation), fontsize=11)
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)
