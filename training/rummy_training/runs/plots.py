"""A run's learning curve as a picture."""

import io
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from rummy_env._support.arrays import Array
from rummy_env._support.writing import write_atomically
from rummy_training.runs.history import EVAL_MARGIN, EVAL_WIN_RATE, History

TITLES = {
    EVAL_WIN_RATE: "Games won",
    EVAL_MARGIN: "Margin in points a round",
    "win_rate": "Training games won",
    "reward_per_round": "Reward in a round",
    "turns_per_round": "Turns in a round",
    "entropy": "Entropy of the policy",
}
_MOST_POINTS = 40
_GAMES_FOR_A_POINT = 400  # fewer would show luck more than learning
_SMALL_PANELS = "reward_per_round", "turns_per_round", "entropy"


def headline(history: History, reward: str) -> str:
    """The kind of column that shows best how strong a run has become."""
    kind = EVAL_MARGIN if reward == "points" else EVAL_WIN_RATE
    evaluated = any(np.isfinite(history.column(name)).any() for name in history.of_kind(kind))
    return kind if evaluated else "win_rate"


def curve(history: History, name: str, along: str) -> tuple[Array, Array]:
    """A column against `steps` or `minutes`. Training games are pooled over several updates."""
    across = history.column("steps") if along == "steps" else history.column("seconds") / 60
    values, (kind, _, label) = history.column(name), name.partition("/")
    weights, points = np.isfinite(values), _MOST_POINTS
    if kind in (EVAL_WIN_RATE, EVAL_MARGIN):
        return across[weights], values[weights]
    if kind == "win_rate":
        weights = history.column(f"games/{label}")
        points = min(max(int(weights.sum()) // _GAMES_FOR_A_POINT, 4), points)
    return _pooled(across, weights, points), _pooled(values, weights, points)


def draw_curve(history: History, reward: str, path: Path) -> None:
    figure = Figure(figsize=(10, 4.5), layout="constrained")
    panels = [name for name in _SMALL_PANELS if name in history.columns]
    axes = figure.subplot_mosaic([["main", name] for name in panels], width_ratios=(2, 1))
    kind = headline(history, reward)
    for name in history.of_kind(kind):
        label = literal("against " + name.partition("/")[2])
        axes["main"].plot(*curve(history, name, "minutes"), marker=".", label=label)
    style(axes["main"], kind, TITLES[kind] + (kind != "win_rate") * ", on fixed deals", "minutes")
    if kind != EVAL_MARGIN:
        axes["main"].set(ylim=(0, 1))
    if axes["main"].lines:
        axes["main"].legend(loc="lower right", frameon=False)
    for name in panels:
        axes[name].plot(*curve(history, name, "minutes"))
        style(axes[name], name, TITLES[name], "minutes")
    save(figure, path)


def style(axes: Axes, kind: str, title: str, along: str) -> None:
    axes.set(title=literal(title), xlabel=along, xlim=(0, None))
    if kind.endswith("_rate") and kind != "learning_rate":
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(alpha=0.3)
    axes.spines[["top", "right"]].set_visible(False)


def literal(text: str) -> str:
    """Escape dollar signs, which Matplotlib would take for the start of a formula."""
    return text.replace("$", r"\$")


def save(figure: Figure, path: Path) -> None:
    picture = io.BytesIO()
    figure.savefig(picture, format=path.suffix[1:].lower(), dpi=110)
    write_atomically(path, picture.getvalue())


def _pooled(values: Array, weights: Array, points: int) -> Array:
    """Weighted means over stretches of updates. Those with no weight are left out."""
    stretches = np.array_split(np.arange(len(values)), min(points, len(values)))
    return np.array(
        [
            np.average(np.nan_to_num(values[stretch]), weights=weights[stretch])
            for stretch in stretches
            if weights[stretch].any()
        ]
    )
