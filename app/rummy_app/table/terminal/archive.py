"""Keeping the terminal's games as records."""

import itertools
import time
from collections.abc import Sequence
from pathlib import Path

from rummy_env import Game
from rummy_env._support.writing import writing_to


def keep(game: Game, names: Sequence[str], folder: Path) -> Path:
    """Save the game in a new file, named after the time."""
    stamp = time.strftime("%Y-%m-%d-%H%M%S")
    stems = itertools.chain([stamp], (f"{stamp}-{number}" for number in itertools.count(2)))
    with writing_to(folder):
        path = next(path for stem in stems if not (path := folder / f"{stem}.rummy").exists())
    game.save(path, names)
    return path
