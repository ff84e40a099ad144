"""Who plays Rummy: rule bots, learned bots, and the arena that measures them. No torch needed."""

from rummy_agents.bot import Bot
from rummy_agents.bot_file import BotFile
from rummy_agents.evaluation import Evaluation, Score, evaluate
from rummy_agents.learned_bot import LearnedBot
from rummy_agents.loading import DIFFICULTIES, BotLike, bot_label, load, read_bot_file
from rummy_agents.rule_bot import RULE_BOTS, RuleBot

__all__ = [
    "DIFFICULTIES",
    "RULE_BOTS",
    "Bot",
    "BotFile",
    "BotLike",
    "Evaluation",
    "LearnedBot",
    "RuleBot",
    "Score",
    "bot_label",
    "evaluate",
    "load",
    "read_bot_file",
]
