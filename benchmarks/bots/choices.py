"""The evidence for the default recipe: undo one choice at a time, at equal wall-clock time."""

import tempfile
from collections.abc import Sequence
from typing import Any

from benchmarks.bots.common import RESULTS, SEED, plain, record
from rummy_agents import evaluate
from rummy_training import Recipe, train

FILE = RESULTS / "choices.json"
MINUTES = 1
RIVALS = ("guide", "holder")
CHOICES: dict[str, tuple[str, dict[str, Any]]] = {
    "default": ("The default recipe", {}),
    "reseeded": ("The same from another seed", {"seed": 1}),
    "blind-critic": ("The critic sees no other hand", {"critic_sees_hands": False}),
    "no-reading": ("No guessing at the other hands", {"reading_weight": 0}),
    "every-decision": ("Trained on every decision", {"train_share": 1}),
    "adam": ("Adam alone, at half the rate", {"optimizer": "adam", "learning_rate": 3e-3}),
    "long-traces": ("Longer traces", {"gae_lambda": 0.95}),
}
_DEALS = 15_000


def measure(only: Sequence[str] | None) -> None:
    for name in only or CHOICES:
        with tempfile.TemporaryDirectory() as folder:
            recipe = Recipe.load("default").replace(**CHOICES[name][1])
            report = train(recipe, minutes=MINUTES, threads=1, out=folder)
            scores = {
                rival: plain(evaluate([report.bot(SEED), rival], deals=_DEALS, seed=SEED).bots[0])
                | {"name": name}
                for rival in RIVALS
            }
        record(FILE, name, {"steps": report.steps, "scores": scores})
