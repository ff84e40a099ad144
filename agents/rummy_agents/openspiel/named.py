"""The bots that `openspiel:NAME` names."""

import functools
import re
from collections.abc import Callable
from typing import Any

import numpy as np
import pyspiel

from rummy_agents.openspiel.adapter import Adapter
from rummy_agents.openspiel.bot import OpenSpielBot
from rummy_agents.openspiel.gin_bot import GinRummyBot
from rummy_env._support.checks import one_of, whole_number

_NAMES = "ismcts", "simple_gin_rummy", "uniform_random"
_SIMULATIONS = 100
_WITH_SIMULATIONS = re.compile(r"ismcts:([0-9]{1,18})", re.IGNORECASE)
_EXPLORATION = 2.0  # as in OpenSpiel's own example of search, for returns from -1 to 1


def named_bots(name: str, label: str) -> Callable[[int | None], Adapter]:
    """A function from a seed to the bot. `ismcts:N` makes N simulations for each move."""
    simulations = _SIMULATIONS
    if given := _WITH_SIMULATIONS.fullmatch(name):
        # The first simulation only opens the root, and so tries no move.
        name, simulations = "ismcts", whole_number("simulations", int(given[1]), 2, 10**6)
    match one_of("OpenSpiel bot", name, _NAMES):
        case "ismcts":
            search = functools.partial(_ismcts, simulations)
            return functools.partial(OpenSpielBot, search, label, by_round=True)
        case "simple_gin_rummy":
            return functools.partial(GinRummyBot, _simple_gin_rummy, label)
        case _:
            return functools.partial(OpenSpielBot, _uniform_random, label)


def _ismcts(simulations: int, game: Any, player: int, seed: int) -> Any:
    """The one in Python. That in C++ cannot call a Python game's `resample_from_infostate`."""
    from open_spiel.python.algorithms import ismcts, mcts

    random = np.random.RandomState(seed)
    rollouts = mcts.RandomRolloutEvaluator(random_state=random)
    bot = ismcts.ISMCTSBot(game, rollouts, _EXPLORATION, simulations, random_state=random)
    # Its own sampler takes no seed.
    bot.set_resampler(lambda state, seat: state.resample_from_infostate(seat, random.random_sample))
    return bot


def _simple_gin_rummy(game: Any, player: int, seed: int) -> Any:
    return pyspiel.make_simple_gin_rummy_bot(game.get_parameters(), player)


def _uniform_random(game: Any, player: int, seed: int) -> Any:
    return pyspiel.make_uniform_random_bot(player, seed)
