"""How bots are made: self-play PPO."""

import importlib
from typing import TYPE_CHECKING

from rummy_agents.export import check_export, export
from rummy_agents.export.result import ExportCheck
from rummy_env._support.moved import keep_old_paths

_MODULES = {
    "Challenger": "exploiting",
    "Exploit": "exploiting",
    "exploit": "exploiting",
    "learn_costs": "costs.learning",
    "Recipe": "recipe",
    "plot": "runs.comparison",
    "train_seeds": "seeds",
}

if TYPE_CHECKING:
    from rummy_training.costs.learning import learn_costs
    from rummy_training.exploiting import Challenger, Exploit, exploit
    from rummy_training.recipe import Recipe
    from rummy_training.runs.comparison import plot
    from rummy_training.seeds import train_seeds
    from rummy_training.trainer import Report, train
else:

    def __getattr__(name: str) -> object:
        """Import pydantic and torch on first use: they are slow, and exporting needs neither."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        module = _MODULES.get(name, "trainer")
        return getattr(importlib.import_module(f"{__name__}.{module}"), name)


keep_old_paths(__name__)

__all__ = [
    "Challenger",
    "Exploit",
    "ExportCheck",
    "Recipe",
    "Report",
    "check_export",
    "exploit",
    "export",
    "learn_costs",
    "plot",
    "train",
    "train_seeds",
]
