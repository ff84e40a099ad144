"""How soon `rummy train` wins 80% against `guide`, alone or beside another checkout.

Each side trains its own default recipe on one thread, with the same budget, and is stopped once it
is strong enough. Both are judged by one rule and on the same deals, off the clock. Two runs go at
a time, so give it two idle cores.
"""

import argparse
import json
import math
import os
import statistics
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

from timing import Figure, machine, report

ROOT = Path(__file__).resolve().parents[1]
STRENGTH = 0.8
TARGET = 1.5
SPACING = 1.1  # a run is judged again once it has trained this many times as long
FIRST_JUDGED = 4.0  # seconds
GIVEN_UP = 120.0  # seconds
DEALS = 4000
# A short trial spares the long one where it would fail: this is three standard errors below.
TRIAL_DEALS, TRIAL_STRENGTH = 400, 0.76


class Judged(NamedTuple):
    seconds: float
    steps: int
    win_rate: float
    interval: tuple[float, float]
    games: int

    def __str__(self) -> str:
        low, high = self.interval
        return (
            f"{self.seconds:5.1f} s, {self.steps:9,} steps, "
            f"{self.win_rate:.1%} ({low:.1%} to {high:.1%}) of {self.games:,} rounds"
        )


def train_here(seed: int, minutes: float) -> None:
    """Print how a run was last judged. It uses only what the first release has."""
    import rummy_agents
    import rummy_training

    if not Path(rummy_training.__file__).is_relative_to(Path.cwd()):
        sys.exit(f"{Path.cwd()} is hidden by the code in {rummy_training.__file__}")
    due = FIRST_JUDGED

    def judge(now: Any) -> None:
        nonlocal due
        is_last = now.seconds >= GIVEN_UP or now.progress == 1
        if now.seconds < due and not is_last:
            return
        while due <= now.seconds:
            due *= SPACING
        bots = [now.bot(seed), "guide"]
        score = rummy_agents.evaluate(bots, deals=TRIAL_DEALS, seed=1).bots[0]
        if score.win_rate >= TRIAL_STRENGTH:
            score = rummy_agents.evaluate(bots, deals=DEALS, seed=2).bots[0]
        if score.win_rate >= STRENGTH or is_last:
            print(
                json.dumps([now.seconds, now.steps, score.win_rate, score.win_rate_ci, score.games])
            )
            sys.exit()

    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder, "run")
        rummy_training.train(out=out, minutes=minutes, seed=seed, threads=1, on_update=judge)


def train_in(checkout: Path, seed: int, minutes: float) -> float:
    """The seconds that a run takes to be strong enough: infinite if it is given up."""
    packages = [checkout, checkout / "agents", checkout / "training", ROOT / "benchmarks"]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, packages))}
    environment |= dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")
    program = f"import {Path(__file__).stem} as race; race.train_here({seed}, {minutes})"
    output = subprocess.check_output([sys.executable, "-c", program], cwd=checkout, env=environment)
    judged = Judged(*json.loads(output))
    print(f"{judged}: seed {seed} in {checkout.name}", flush=True)
    return judged.seconds if judged.win_rate >= STRENGTH else math.inf


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", type=Path, nargs="?", help="a checkout of the first release")
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1, 2])
    parser.add_argument("--minutes", type=float, default=10, help="the budget of every run")
    args = parser.parse_args()
    if args.other and not (args.other / "training" / "rummy_training").is_dir():
        parser.error(f"{args.other} is not a checkout of this project")
    if not args.minutes > 0 or min(args.seeds) < 0:
        parser.error("--minutes must be above zero, and no seed below it")

    print(machine())
    sides = [ROOT, args.other.resolve()] if args.other else [ROOT]
    with ThreadPoolExecutor(2) as pool:
        runs = [
            [pool.submit(train_in, side, seed, args.minutes) for side in sides]
            for seed in args.seeds
        ]
    ours, *others = (
        statistics.median(run.result() for run in side) for side in zip(*runs, strict=True)
    )
    figures = [Figure("this checkout", ours, " s")]
    for theirs in others:
        # If it never got there, all that is known is that it needs longer than it had.
        ratio = min(theirs, GIVEN_UP, 60 * args.minutes) / ours
        figures += [
            Figure("the other", theirs, " s"),
            Figure("times sooner" + ", at least" * math.isinf(theirs), ratio, least=TARGET),
        ]
    sys.exit(not report(f"To {STRENGTH:.0%} against guide, median of the seeds", figures))


if __name__ == "__main__":
    main()
