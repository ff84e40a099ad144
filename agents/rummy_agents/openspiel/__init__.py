"""Rummy as an OpenSpiel game, and OpenSpiel's bots at our table. It needs the `openspiel` extra."""

try:
    import pyspiel  # noqa: F401
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        'rummy_agents.openspiel needs OpenSpiel: pip install "rummy-env[openspiel]"',
        name=error.name,
    ) from error

from rummy_agents.openspiel.bot import OpenSpielBot
from rummy_agents.openspiel.game import load_game, register
from rummy_agents.openspiel.gin_bot import GinRummyBot

__all__ = ["GinRummyBot", "OpenSpielBot", "load_game", "register"]
