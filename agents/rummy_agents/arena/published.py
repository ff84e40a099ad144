"""The strength of the shipped bots, as measured for this release."""

import json
from typing import Any

from rummy_agents.arena.evaluation import Score
from rummy_env import PRESETS, RummyError
from rummy_env._support.checks import one_of
from rummy_env._support.files import shipped
from rummy_env.rules import checked_players

STRENGTH_FILE = shipped("checkpoints") / "strength.json"
_MEASURED = "basic", "match", "gin"


def published_strength(preset: str = "basic", num_players: int = 2) -> dict[str, Score]:
    """Each shipped bot's results against copies of `guide`, by its name.

    Args:
        preset: The name of rules for which strengths are published.
        num_players: The seats at the table.
    """
    if (name := one_of("rules", preset, PRESETS)) not in _MEASURED:
        raise RummyError(f"no strengths are published for {name}: measure them with rummy eval")
    setting = f"{name}, {checked_players(num_players, PRESETS[name])} players"
    table = json.loads(STRENGTH_FILE.read_text(encoding="utf-8"))["settings"][setting]
    return {name: _score(row["guide"]) for name, row in table.items()}


def _score(fields: dict[str, Any]) -> Score:
    pairs: dict[str, Any] = {name: tuple(ci) for name, ci in fields.items() if isinstance(ci, list)}
    return Score(**fields | pairs)
