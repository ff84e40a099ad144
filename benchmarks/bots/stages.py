"""What stages are worth: in Gin, and as a search for a better habit under `match`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from benchmarks.bots.challengers import target_fingerprint
from benchmarks.bots.common import RESULTS, SEED, plain, record
from rummy_agents import evaluate
from rummy_training import Report, train

FILE = RESULTS / "stages.json"
MINUTES = 5
SEEDS = (0, 1, 2)
GIN_RIVALS = ("guide", "holder")
GIN_RUNS: dict[str, tuple[str, dict[str, Any]]] = {
    "gin-only-first": ("Gin only for the first 40%", {}),
    "no-stage": ("No stage", {"stages": []}),
}
HABITS = {
    "hold-back-first": ("First made to hold back", "to_go_out"),
    "lay-down-first": ("First made to lay down", "at_once"),
}
_GIN_DEALS, _MATCH_DEALS = 1000, 5000
_EVALUATIONS = {"eval_every": 600_000, "eval_deals": 200}


def measure(runs: Path, only: Sequence[str] | None) -> None:
    for name in only or (*GIN_RUNS, *HABITS):
        record(FILE, name, _gin(runs, name) if name in GIN_RUNS else _challenger(runs, name))


def _gin(runs: Path, name: str) -> dict[str, Any]:
    """The default recipe, as `rummy train --rules gin` runs it."""
    keys = {"rules": "gin", "minutes": MINUTES, "threads": 1} | _EVALUATIONS | GIN_RUNS[name][1]
    reports = [
        _trained("default", keys | {"seed": seed}, runs / "stages" / name / f"seed-{seed}")
        for seed in SEEDS
    ]
    scores = {
        rival: [_score(report, rival, "gin", _GIN_DEALS) for report in reports]
        for rival in GIN_RIVALS
    }
    return {"steps": [report.steps for report in reports], "scores": scores}


def _challenger(runs: Path, name: str) -> dict[str, Any]:
    stages = [{"share": 0.4, "lay_down": HABITS[name][1]}]
    report = _trained("challenger-match", {"stages": stages}, runs / name)
    return {
        "target": target_fingerprint("expert", "match"),
        "steps": report.steps,
        "score": _score(report, "expert", "match", _MATCH_DEALS),
    }


def _trained(recipe: str, keys: dict[str, Any], folder: Path) -> Report:
    report = train(recipe, overrides=keys, out=folder, resume=folder.exists())
    if report.progress < 1:
        raise SystemExit("Stopped. The same command goes on from here.")
    return report


def _score(report: Report, rival: str, rules: str, deals: int) -> dict[str, Any]:
    return plain(evaluate([report.bot(SEED), rival], rules, deals=deals, seed=SEED).bots[0])
