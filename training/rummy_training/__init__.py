"""How bots are made: self-play PPO."""

import importlib
from typing import TYPE_CHECKING

from rummy_agents.export import export
from rummy_env._support.moved import keep_old_paths

if TYPE_CHECKING:
    from rummy_training.recipe import Recipe
    from rummy_training.trainer import Report, train
else:

    def __getattr__(name: str) -> object:
        """Import pydantic and torch on first use: they are slow, and exporting needs neither."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        module = "recipe" if name == "Recipe" else "trainer"
        return getattr(importlib.import_module(f"{__name__}.{module}"), name)


keep_old_paths(__name__)

__all__ = ["Recipe", "Report", "export", "train"]
