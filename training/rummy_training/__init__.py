"""How bots are made: self-play PPO."""

from typing import TYPE_CHECKING

from rummy_agents.export import export
from rummy_env._support.moved import keep_old_paths
from rummy_training.recipe import Recipe

if TYPE_CHECKING:
    from rummy_training.trainer import Report, train
else:

    def __getattr__(name: str) -> object:
        """Import the trainer, and so torch, on first use: exporting needs neither."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from rummy_training import trainer

        return getattr(trainer, name)


keep_old_paths(__name__)

__all__ = ["Recipe", "Report", "export", "train"]
