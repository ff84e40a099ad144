"""Who plays Rummy: rule bots, learned bots, and the arena that measures them. No torch needed."""

import importlib
from types import ModuleType

import gymnasium

from rummy_agents.arena.evaluation import Evaluation, Score, evaluate
from rummy_agents.arena.tournaments.running import tournament
from rummy_agents.arena.tournaments.standings import Standing, Standings
from rummy_agents.bots.learned.bot import LearnedBot
from rummy_agents.bots.learned.bot_file import BotFile
from rummy_agents.bots.learned.network_bot import NetworkBot
from rummy_agents.bots.loading import (
    DIFFICULTIES,
    LEARNED_BOTS,
    BotLike,
    bot_label,
    load,
    read_bot_file,
)
from rummy_agents.bots.outside.text_bot import TextBot
from rummy_agents.bots.own.inputs import NetworkInputs
from rummy_agents.bots.own.saving import save_bot
from rummy_agents.bots.protocol import Bot, Forfeit, ViewBot
from rummy_agents.bots.rules.bot import RULE_BOTS
from rummy_agents.coach.advice import Advice, advise
from rummy_agents.coach.grades import GRADES
from rummy_agents.coach.judgement import Judgement, Verdict
from rummy_agents.coach.review import Coach, Review, ReviewedMove, review
from rummy_agents.features.v1.analysis import Analysis
from rummy_agents.features.v1.analysis_layout import ANALYSIS_VERSION, CARD_COLUMNS, SUMMARY_COLUMNS
from rummy_agents.features.v3.analysis import DEADWOOD_CARD_COLUMNS, DEADWOOD_SUMMARY_COLUMNS
from rummy_agents.gym.solo import SoloEnv
from rummy_agents.gym.solo_vector import SoloVectorEnv
from rummy_agents.observing.aec import observed
from rummy_agents.observing.forms import analyse
from rummy_agents.observing.policy_bot import PolicyBot
from rummy_env import ENV_IDS
from rummy_env._support.moved import keep_old_paths

keep_old_paths(__name__)

# Gymnasium's default wrappers would hide action_masks(), and the environment does their checks.
# It calls every version but the highest out of date, which no registration of these ids avoids.
for _version in range(len(ENV_IDS)):
    gymnasium.register(
        f"Rummy-v{_version}",
        entry_point="rummy_agents:SoloEnv",
        vector_entry_point="rummy_agents:SoloVectorEnv",
        order_enforce=False,
        disable_env_checker=True,
        kwargs={"version": _version},
    )


def __getattr__(name: str) -> ModuleType:
    if name not in ("openspiel", "sb3"):  # imported on first use, since each needs an extra
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return importlib.import_module(f"{__name__}.{name}")


__all__ = [
    "ANALYSIS_VERSION",
    "CARD_COLUMNS",
    "DEADWOOD_CARD_COLUMNS",
    "DEADWOOD_SUMMARY_COLUMNS",
    "DIFFICULTIES",
    "GRADES",
    "LEARNED_BOTS",
    "RULE_BOTS",
    "SUMMARY_COLUMNS",
    "Advice",
    "Analysis",
    "Bot",
    "BotFile",
    "BotLike",
    "Coach",
    "Evaluation",
    "Forfeit",
    "Judgement",
    "LearnedBot",
    "NetworkBot",
    "NetworkInputs",
    "PolicyBot",
    "Review",
    "ReviewedMove",
    "Score",
    "SoloEnv",
    "SoloVectorEnv",
    "Standing",
    "Standings",
    "TextBot",
    "Verdict",
    "ViewBot",
    "advise",
    "analyse",
    "bot_label",
    "evaluate",
    "load",
    "observed",
    "read_bot_file",
    "review",
    "save_bot",
    "tournament",
]
