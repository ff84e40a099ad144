"""What the stages share: the settings, the seed, and stored results."""

import dataclasses
import hashlib
import json
from pathlib import Path
from typing import Any

from rummy_agents import Score
from rummy_env._support.files import shipped

SETTINGS = {
    f"{rules}, {players} players": (rules, players)
    for rules in ("basic", "match")
    for players in (2, 3, 4)
}
SEED = 9001  # for published figures alone: never train or choose a bot with it
RESULTS = Path(__file__).parent / "results"


def fingerprint(difficulty: str) -> str:
    """Stored with each result, so that a test can tell when new weights have made it stale."""
    weights = (shipped("checkpoints") / f"{difficulty}.safetensors").read_bytes()
    return hashlib.sha256(weights).hexdigest()[:16]


def plain(score: Score) -> dict[str, Any]:
    rounded: dict[str, Any] = json.loads(
        json.dumps(dataclasses.asdict(score)), parse_float=lambda text: round(float(text), 5)
    )
    return rounded


def read(path: Path) -> dict[str, Any]:
    return json.loads(path.read_text(encoding="utf-8")) if path.exists() else {}


def write(path: Path, results: dict[str, Any]) -> None:
    path.write_text(json.dumps(results, indent=1) + "\n", encoding="utf-8")


def record(path: Path, name: str, result: dict[str, Any]) -> None:
    """Replace one result and keep the rest."""
    write(path, read(path) | {name: result})
    print(name, result, flush=True)
