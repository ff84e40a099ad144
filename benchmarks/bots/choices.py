"""The evidence for the recipe keys' defaults: change one at a time, from three seeds."""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.bots.common import RESULTS, SEED, plain, record
from rummy_agents import evaluate
from rummy_env._support.arrays import Array
from rummy_training import Report, train_seeds

FILE = RESULTS / "choices.json"
STEPS = 800_000
SEEDS = (0, 1, 2)
RIVALS = ("guide", "holder")
CHOICES: dict[str, tuple[str, dict[str, Any]]] = {
    "default": ("Every key at its default", {}),
    "blind-critic": ("The critic sees no other hand", {"critic_sees_hands": False}),
    "no-reading": ("No guessing at the other hands", {"reading_weight": 0}),
    "every-decision": ("Trained on every decision", {"train_share": 1}),
    "adam": ("Adam alone, at half the rate", {"optimizer": "adam", "learning_rate": 3e-3}),
    "long-traces": ("Longer traces", {"gae_lambda": 0.95}),
}
DEALS = 3000
_T_975 = 2.179  # Student's t for 12 degrees of freedom: six rows, each with two


def measure(runs: Path, only: Sequence[str] | None) -> None:
    for name in only or CHOICES:
        overrides = CHOICES[name][1] | {"eval_every": STEPS // 4}
        started = time.process_time()
        reports = train_seeds(
            SEEDS, {}, out=runs / "choices" / name, steps=STEPS, threads=1, overrides=overrides
        )
        seconds = round((time.process_time() - started) / len(SEEDS), 1)
        scores = {rival: [_score(report, rival) for report in reports] for rival in RIVALS}
        record(FILE, name, {"steps": STEPS, "processor_seconds": seconds, "scores": scores})


def win_rates(result: dict[str, Any], rival: str) -> Array:
    """One row's percentages, a seed each."""
    return 100 * np.array([score["win_rate"] for score in result["scores"][rival]])


def noise(results: dict[str, Any], rival: str) -> float:
    """Half of a 95% interval for the gap between two rows, from the seeds' spread in all rows."""
    variance = np.mean([win_rates(results[name], rival).var(ddof=1) for name in CHOICES])
    return float(_T_975 * np.sqrt(2 * variance / len(SEEDS)))


def _score(report: Report, rival: str) -> dict[str, Any]:
    return plain(evaluate([report.bot(SEED), rival], deals=DEALS, seed=SEED).bots[0])
