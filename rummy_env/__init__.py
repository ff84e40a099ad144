"""Classic Rummy for 2 to 4 players, and Gin, as a reinforcement-learning environment."""

import pettingzoo

from rummy_env._support.moved import keep_old_paths
from rummy_env.aec import RummyEnv
from rummy_env.batch import BatchEnv
from rummy_env.boundary.knocks import Melding, best_melds
from rummy_env.boundary.versions import ENV_ID, ENV_IDS
from rummy_env.engine.actions import NUM_ACTIONS
from rummy_env.engine.layout import LAYOUT, LAYOUTS, OBSERVATION_SIZE, OBSERVATION_SIZES
from rummy_env.errors import IllegalMoveError, MalformedMoveError, RummyError
from rummy_env.events import Event, Knock, RoundResult
from rummy_env.game import Game
from rummy_env.notation.cards import CARD_NAMES, card_id
from rummy_env.notation.moves import ACTION_NAMES, MOVES, Move, action_id, action_name
from rummy_env.notation.replies import find_move
from rummy_env.observation import Observation, split_observation
from rummy_env.own_reward import Step
from rummy_env.positions.rebuild import observation_from_view
from rummy_env.record import Record
from rummy_env.rendering.picture import render_picture
from rummy_env.rendering.text import render_text
from rummy_env.rules import PRESETS, Rules, RulesLike
from rummy_env.view import View

__version__ = "0.3.0"  # pyproject.toml and `rummy --version` read it from here

env = RummyEnv
"""`RummyEnv`, under the name that PettingZoo gives an environment's constructor."""

for _version, _name in enumerate(ENV_IDS):
    pettingzoo.register("aec", _name, RummyEnv, kwargs={"version": _version})
# Left to the registry, the bare name would move on to each new version.
pettingzoo.register("aec", "rummy", RummyEnv)
keep_old_paths(__name__)

__all__ = [
    "ACTION_NAMES",
    "CARD_NAMES",
    "ENV_ID",
    "ENV_IDS",
    "LAYOUT",
    "LAYOUTS",
    "MOVES",
    "NUM_ACTIONS",
    "OBSERVATION_SIZE",
    "OBSERVATION_SIZES",
    "PRESETS",
    "BatchEnv",
    "Event",
    "Game",
    "IllegalMoveError",
    "Knock",
    "MalformedMoveError",
    "Melding",
    "Move",
    "Observation",
    "Record",
    "RoundResult",
    "Rules",
    "RulesLike",
    "RummyEnv",
    "RummyError",
    "Step",
    "View",
    "action_id",
    "action_name",
    "best_melds",
    "card_id",
    "env",
    "find_move",
    "observation_from_view",
    "render_picture",
    "render_text",
    "split_observation",
]
