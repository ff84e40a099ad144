"""How exploitable a difficulty is: train against it alone, then play it on new deals."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

from benchmarks.bots.common import RESULTS, SEED, plain, record
from rummy_agents import evaluate, read_bot_file
from rummy_training import train

FILE = RESULTS / "challengers.json"
CHALLENGERS = {  # the target, and the weights to start from
    "hard-from-scratch": ("hard", None),
    "expert-from-scratch": ("expert", None),
    "expert-from-expert": ("expert", "expert"),
}
_DEALS = 30_000


def target_fingerprint(difficulty: str, goal: str = "round") -> str:
    """Of the one network that a challenger meets, so that retraining the others costs nothing."""
    bot = read_bot_file(difficulty)
    weights = bot.networks[bot.network_index(goal, 2)].weights
    return hashlib.sha256(b"".join(weight.tobytes() for weight in weights.values())).hexdigest()[
        :16
    ]


def measure(runs: Path, only: Sequence[str] | None) -> None:
    for name in only or CHALLENGERS:
        target, init = CHALLENGERS[name]
        folder = runs / f"{name}-{target_fingerprint(target)}"
        report = train("challenger", against=target, init=init, out=folder, resume=folder.exists())
        if report.progress < 1:
            raise SystemExit("Stopped. The same command goes on from here.")
        result = {
            "target": target_fingerprint(target),
            "minutes": round(report.seconds / 60, 1),
            "steps": report.steps,
            "score": plain(evaluate([folder, target], deals=_DEALS, seed=SEED).bots[0]),
        }
        record(FILE, name, result)
