"""`train_seeds`: the same recipe from several seeds."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from rummy_agents.bots.learned.bot_file import RUN_STATE_NAME
from rummy_env import RummyError
from rummy_env._support.checks import MAX_SEED, whole_number
from rummy_training.ranks import joined
from rummy_training.recipe import RecipeLike
from rummy_training.runs.folder import chosen_folder, refuse_if_used
from rummy_training.trainer import Report, train


def train_seeds(
    seeds: Iterable[int],
    config: RecipeLike | None = None,
    *,
    out: str | os.PathLike[str] | None = None,
    resume: bool = False,
    device: str = "cpu",
    **options: Any,
) -> list[Report]:
    """Train a run for each seed in turn, into `out/seed0` and so on.

    Args:
        seeds: One or more different seeds.
        config: The recipe, as for `train`.
        out: The folder for the runs' folders. If None, a new one in `runs/`.
        resume: Whether to go on with the runs that are there, and start the rest from their recipe.
        device: Where the networks learn.
        options: Any other arguments of `train`, but `seed`.

    Returns:
        A report for each seed. If a run is interrupted, its report is the last.
    """
    numbers = [whole_number("a seed", seed, 0, MAX_SEED) for seed in seeds]
    if not numbers or len(set(numbers)) < len(numbers):
        raise RummyError("give one or more seeds, and none twice")
    overrides = {key.strip().lower() for key in options.get("overrides") or ()}
    if options.pop("seed", None) is not None or "seed" in overrides:
        raise RummyError("give either one seed or several seeds, not both")

    with joined(device) as ranks:
        home = ranks.on_leader(lambda: chosen_folder(out, config, resume=resume))
        folders = {seed: home / f"seed{seed}" for seed in numbers}
        begun = ranks.on_leader(lambda: _begun(folders, resume=resume))
        reports: dict[int, Report] = {}
        # Runs that have begun go first, so that the rest can take their recipe.
        for seed in sorted(numbers, key=lambda seed: seed not in begun):
            recipe, own = config, options
            if begun and seed not in begun:
                recipe, own = reports[begun[0]].recipe, {"on_update": options.get("on_update")}
            reports[seed] = train(
                recipe, out=folders[seed], seed=seed, resume=seed in begun, device=device, **own
            )
            if reports[seed].progress < 1:
                return list(reports.values())
    return [reports[seed] for seed in numbers]


def _begun(folders: dict[int, Path], *, resume: bool) -> list[int]:
    """The seeds to resume. A folder in the way of another is refused before any has trained."""
    saved = {seed: folder / RUN_STATE_NAME for seed, folder in folders.items()}
    begun = [seed for seed in saved if resume and os.path.isfile(saved[seed])]  # noqa: PTH113
    if resume and not begun:
        home = next(iter(folders.values())).parent
        raise RummyError(f"there is no run of these seeds to resume in {home}")
    for seed in folders.keys() - begun:
        refuse_if_used(folders[seed])
    return begun
