"""Who plays Rummy: rule bots, learned bots, and the arena that measures them. No torch needed."""

import gymnasium

from rummy_agents.arena.evaluation import Evaluation, Score, evaluate
from rummy_agents.bots.bot_file import BotFile
from rummy_agents.bots.learned_bot import LearnedBot
from rummy_agents.bots.loading import DIFFICULTIES, BotLike, bot_label, load, read_bot_file
from rummy_agents.bots.protocol import Bot
from rummy_agents.bots.rule_bot import RULE_BOTS
from rummy_agents.coach.advice import Advice, advise
from rummy_agents.gym.solo import SoloEnv
from rummy_agents.gym.solo_vector import SoloVectorEnv
from rummy_env._support.moved import keep_old_paths

keep_old_paths(__name__)

# Gymnasium's default wrappers would hide action_masks(), and the environment does their checks.
gymnasium.register(
    "Rummy-v0",
    entry_point="rummy_agents:SoloEnv",
    vector_entry_point="rummy_agents:SoloVectorEnv",
    order_enforce=False,
    disable_env_checker=True,
)

__all__ = [
    "DIFFICULTIES",
    "RULE_BOTS",
    "Advice",
    "Bot",
    "BotFile",
    "BotLike",
    "Evaluation",
    "LearnedBot",
    "Score",
    "SoloEnv",
    "SoloVectorEnv",
    "advise",
    "bot_label",
    "evaluate",
    "load",
    "read_bot_file",
]
