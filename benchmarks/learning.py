"""Win rate against `guide` by training time: `rummy train` beside sb3-contrib's MaskablePPO.

Run it with the Python that examples/make_venv.py prints. The steps `rummy`, `sb3` and
`sb3-analysis` each train and write a curve; `draw` plots them and compares the times at which they
reach a strength. Evaluation is off the clock.
"""

import argparse
import json
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure as Picture
from matplotlib.ticker import LogLocator, PercentFormatter
from timing import Figure, machine, report

import rummy_agents

ROOT = Path(__file__).resolve().parents[1]
CURVE_FORMAT = 1
NAMES = {"rummy": "rummy train", "sb3-analysis": "MaskablePPO, analysed", "sb3": "MaskablePPO, raw"}
OBSERVES = {"sb3-analysis": "analysis", "sb3": "flat"}
STEPS = (*NAMES, "draw")
STRENGTHS = 0.3, 0.5, 0.6, 0.7, 0.75, 0.8
TARGET_RATIOS = {"sb3": 20}
SPACING = 1.25  # each evaluation comes this many times later than the one before

Point = dict[str, Any]


class Curve:
    """Evaluates a run now and then, and when its time is spent."""

    def __init__(self, budget: float, deals: int) -> None:
        self.points: list[Point] = []
        self._budget, self._deals, self._due = budget, deals, 0.0

    def offer(self, seconds: float, steps: int, bots: Sequence[rummy_agents.Bot]) -> None:
        """Where a policy can be played in several ways, the best of them counts."""
        if seconds < min(self._due, self._budget):
            return
        self._due = seconds * SPACING
        scores = [rummy_agents.evaluate([bot, "guide"], deals=self._deals).bots[0] for bot in bots]
        best = max(scores, key=lambda score: score.win_rate)
        point = {"seconds": seconds, "steps": steps, "games": best.games}
        self.points.append(point | {"win_rate": best.win_rate, "win_rate_ci": best.win_rate_ci})
        print(f"{seconds:7.1f} s {steps:12,} steps {best.win_rate:7.1%}", flush=True)


def measure(side: str, args: argparse.Namespace) -> dict[str, Any]:
    import torch

    torch.set_num_threads(args.threads)
    curve = Curve(60 * args.minutes, args.deals)
    if side in OBSERVES:
        import maskable_ppo

        maskable_ppo.train(OBSERVES[side], 60 * args.minutes, args.seed, curve.offer)
    else:
        import rummy_training

        with tempfile.TemporaryDirectory() as folder:
            rummy_training.train(
                "demo",
                out=Path(folder, "run"),
                minutes=args.minutes,
                seed=args.seed,
                threads=args.threads,
                on_update=lambda now: curve.offer(now.seconds, now.steps, [now.bot(args.seed)]),
            )
    terms = {"machine": machine(), "minutes": args.minutes, "threads": args.threads}
    return {"format": CURVE_FORMAT, "terms": terms, "seed": args.seed, "points": curve.points}


def time_to_reach(points: Sequence[Point], win_rate: float) -> float | None:
    """When a side's measured win rate first got this high. Every side is timed by this one rule."""
    return next((point["seconds"] for point in points if point["win_rate"] >= win_rate), None)


def print_times(curves: dict[str, list[Point]]) -> None:
    print(f"{'Seconds to reach':24}" + "".join(f"{strength:8.0%}" for strength in STRENGTHS))
    for side, points in curves.items():
        times = [time_to_reach(points, strength) for strength in STRENGTHS]
        cells = ["never" if seconds is None else f"{seconds:.1f}" for seconds in times]
        print(f"{NAMES[side]:24}" + "".join(f"{cell:>8}" for cell in cells))


def race(curves: dict[str, list[Point]], peer: str) -> bool:
    """Compare the times to the peer's final strength, which it may reach long before its end."""
    strength = curves[peer][-1]["win_rate_ci"][0]
    ours, theirs = (time_to_reach(curves[side], strength) for side in ("rummy", peer))
    title = f"To {strength:.1%}, the low end of the last interval of {NAMES[peer]}"
    if ours is None:
        print(f"{title}: rummy train never got there")
        return peer not in TARGET_RATIOS
    figures = [
        Figure(NAMES[peer], theirs, " s"),
        Figure(NAMES["rummy"], ours, " s"),
        Figure("times sooner", theirs / ours, least=TARGET_RATIOS.get(peer)),
    ]
    return report(title, figures)


def draw(curves: dict[str, list[Point]], terms: dict[str, Any], path: Path) -> None:
    picture = Picture(figsize=(7, 4), layout="constrained")
    axes = picture.add_subplot(xscale="log", ylim=(0, 1), xlabel="seconds of training")
    for side, points in curves.items():
        seconds = [point["seconds"] for point in points]
        axes.plot(seconds, [point["win_rate"] for point in points], ".-", label=NAMES[side])
        bounds = zip(*(point["win_rate_ci"] for point in points), strict=True)
        axes.fill_between(seconds, *bounds, alpha=0.25)
    threads = "one thread" if terms["threads"] == 1 else f"{terms['threads']} threads"
    axes.set_title(f"Rounds won against guide (basic, two players), training on {threads}")
    axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axes.xaxis.set_major_formatter("{x:g}")
    axes.minorticks_off()
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.3)
    axes.legend(loc="upper left", ncols=3, frameon=False)
    path.parent.mkdir(parents=True, exist_ok=True)
    picture.savefig(path, dpi=130)


def compare(folder: Path, picture: Path) -> bool:
    runs = {}
    for side in NAMES:
        if not (folder / f"{side}.json").is_file():
            sys.exit(f"{folder} has no {side}.json: run the step '{side}' first")
        runs[side] = json.loads((folder / f"{side}.json").read_text())
    terms = runs["rummy"]["terms"]
    for side, run in runs.items():
        if run["terms"] != terms:
            sys.exit(f"rummy and {side} ran on different terms: {terms} and {run['terms']}")
    curves = {side: run["points"] for side, run in runs.items()}
    draw(curves, terms, picture)

    print(terms["machine"])
    for side, (*_, last) in curves.items():
        low, high = last["win_rate_ci"]
        print(
            f"{NAMES[side]} after {last['seconds']:.0f} s: {last['win_rate']:.1%} "
            f"({low:.1%} to {high:.1%}) of {last['games']:,} rounds"
        )
    print_times(curves)
    met = [race(curves, peer) for peer in OBSERVES]
    return all(met)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("steps", nargs="*", help=f"any of {', '.join(STEPS)}; by default all")
    parser.add_argument("--minutes", type=float, default=10, help="training time for each side")
    parser.add_argument("--threads", type=int, default=1, help="torch threads for each side")
    parser.add_argument("--deals", type=int, default=1000, help="deals for each point")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--curves", type=Path, default=ROOT / "runs" / "learning")
    parser.add_argument("--picture", type=Path, default=ROOT / "docs/images/learning-speed.png")
    args = parser.parse_args()
    steps = args.steps or STEPS
    if not set(steps) <= set(STEPS):
        parser.error(f"the steps are {', '.join(STEPS)}")
    if not (args.minutes > 0 and args.threads > 0 and args.deals > 0):
        parser.error("--minutes, --threads and --deals must be above zero")

    for side in NAMES:
        if side in steps:
            print(NAMES[side])
            args.curves.mkdir(parents=True, exist_ok=True)
            (args.curves / f"{side}.json").write_text(json.dumps(measure(side, args), indent=1))
    if "draw" in steps:
        sys.exit(0 if compare(args.curves, args.picture) else 1)


if __name__ == "__main__":
    main()
