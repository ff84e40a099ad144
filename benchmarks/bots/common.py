"""What the parts share: the settings, the seed, and stored results."""

import dataclasses
import json
from pathlib import Path
from typing import Any

from rummy_agents import BotFile, Score, read_bot_file
from rummy_agents.bots.learned.bot_file import Network
from rummy_env._support.checksum import checksum

SETTINGS = {
    f"{rules}, {players} players": (rules, players)
    for rules in ("basic", "match")
    for players in (2, 3, 4)
}
GIN = "gin, 2 players"
SEED = 9001  # for published figures alone: never train or choose a bot with it
RESULTS = Path(__file__).parent / "results"


def fingerprint(difficulty: str, knocking: bool = False) -> str:
    """Stored with each result, so that a test can tell when new play has made it stale.

    Learned costs and networks for house rules are left out, since they change no move here.
    Those for Gin have a fingerprint of their own.
    """
    file = read_bot_file(difficulty)
    networks = tuple(dataclasses.replace(each, costs=None) for each in networks_of(file, knocking))
    plays = [file.patience, *((each.trained_for, each.features) for each in networks)]
    return checksum(json.dumps(plays), BotFile(networks).tensors())[:16]


def networks_of(file: BotFile, knocking: bool) -> tuple[Network, ...]:
    """Those that play Gin, or else those that play `basic` and `match`."""
    return tuple(
        each for each in file.networks if (each.knocks if knocking else not each.house_rules)
    )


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
