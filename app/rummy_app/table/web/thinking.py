"""Letting a bot think without holding up the other tables."""

import asyncio
import threading
from concurrent.futures import Future

from rummy_app.table.lineup import BotError, BotPlayer
from rummy_env import Observation

MAX_THINKING_SECONDS = 60.0


async def think(bot: BotPlayer, observation: Observation) -> int:
    """The bot's move, or a `BotError`."""
    if bot.entry.group != "own":
        return bot.choose(observation)  # a shipped bot is quicker than a thread's start
    choice: Future[int] = Future()
    choice.set_running_or_notify_cancel()

    def choose() -> None:
        try:
            choice.set_result(bot.choose(observation))
        except BotError as error:
            choice.set_exception(error)

    # Not a pool: bots that hang would use up its threads, and keep the server from exiting.
    threading.Thread(target=choose, daemon=True).start()
    try:
        return await asyncio.wait_for(asyncio.wrap_future(choice), MAX_THINKING_SECONDS)
    except TimeoutError:
        raise BotError(f"it did not move within {MAX_THINKING_SECONDS:g} seconds") from None
