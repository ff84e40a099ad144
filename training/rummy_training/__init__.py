"""How bots are made: self-play PPO, and export."""

from rummy_training.recipe import Recipe
from rummy_training.trainer import Report, train

__all__ = ["Recipe", "Report", "train"]
