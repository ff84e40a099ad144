"""A run's learning curve as a picture."""

import io
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from rummy_env._support.arrays import Array
from rummy_env._support.writing import write_atomically
from rummy_training.runs.history import History

_MOST_POINTS = 40
_GAMES_FOR_A_POINT = 400  # fewer would show luck more than learning
_MEASURES = {"turns_per_round": "Turns in a round", "entropy": "Entropy of the policy"}


def _win_rates(history: History) -> dict[str, tuple[Array, Array]]:
    """For each opponent: minutes, and the share of training games won, pooled over updates."""
    minutes, curves = history.column("seconds") / 60, {}
    for name in history.columns:
        if name.startswith("games/"):
            label = name.removeprefix("games/")
            games, rates = history.column(name), history.column(f"win_rate/{label}")
            points = max(int(games.sum()) // _GAMES_FOR_A_POINT, 4)
            curves[label] = _pooled(minutes, games, points), _pooled(rates, games, points)
    return curves


def draw_curve(history: History, path: Path) -> None:
    figure = Figure(figsize=(10, 4.5), layout="constrained")
    axes = figure.subplot_mosaic([["wins", name] for name in _MEASURES], width_ratios=(2, 1))
    for label, curve in _win_rates(history).items():
        # A dollar sign in a bot's name would start a formula.
        axes["wins"].plot(*curve, marker=".", label="against " + label.replace("$", r"\$"))
    axes["wins"].set(title="Training games won", ylim=(0, 1))
    axes["wins"].yaxis.set_major_formatter(PercentFormatter(1))
    if axes["wins"].lines:
        axes["wins"].legend(loc="lower right", frameon=False)
    for name, title in _MEASURES.items():
        values = history.column(name)
        known = ~np.isnan(values)
        axes[name].plot(_pooled(history.column("seconds") / 60, known), _pooled(values, known))
        axes[name].set(title=title)
    for axis in axes.values():
        axis.set(xlabel="minutes", xlim=(0, None))
        axis.grid(alpha=0.3)
        axis.spines[["top", "right"]].set_visible(False)
    picture = io.BytesIO()
    figure.savefig(picture, format="png", dpi=110)
    write_atomically(path, picture.getvalue())


def _pooled(values: Array, weights: Array, points: int = _MOST_POINTS) -> Array:
    """Weighted means over stretches of updates. Those with no weight are left out."""
    stretches = np.array_split(np.arange(len(values)), min(points, _MOST_POINTS, len(values)))
    return np.array(
        [
            np.average(np.nan_to_num(values[stretch]), weights=weights[stretch])
            for stretch in stretches
            if weights[stretch].any()
        ]
    )
