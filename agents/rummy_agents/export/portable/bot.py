"""The bot that a portable export carries."""

from rummy_agents.bots.learned.bot_file import BotFile
from rummy_agents.bots.learned.routing import Routes
from rummy_agents.bots.loading import BotLike, bot_label, has_own_network, read_bot_file
from rummy_agents.bots.rules.bot import RULE_BOTS
from rummy_env import RummyError


def exported_bot(bot: BotLike) -> tuple[str, BotFile]:
    """Its name, which is no rule bot's, and its weights."""
    name = bot_label(bot).strip() or "bot"
    if has_own_network(bot):
        raise RummyError(
            f"{name} has a network of your own, and only the built-in one can be compiled: "
            "export it to ONNX, with --out NAME.onnx"
        )
    file = read_bot_file(bot)
    return f"learned-{name}" if name.lower() in RULE_BOTS else name, file


def networks_in_use(file: BotFile) -> list[int]:
    """Those that some setting is routed to."""
    return sorted(set(Routes.of(file).table.ravel().tolist()))
