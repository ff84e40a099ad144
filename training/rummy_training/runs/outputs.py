"""The files that are made from a run's state: its bot, logs and curve."""

import functools
import logging
import time
from collections.abc import Callable
from pathlib import Path

from rummy_agents.bots.learned.bot_file import RUN_BOT_NAME
from rummy_env import RummyError
from rummy_env._support.writing import FileBlockedError
from rummy_training.ppo.actor_critic import SavedBot
from rummy_training.runs.folder import BOARD_NAME, CURVE_NAME, LOG_NAME
from rummy_training.runs.history import History
from rummy_training.runs.logs import CsvLog, TensorBoardLog
from rummy_training.runs.plots import draw_curve

_SECONDS_BEFORE_LAST_TRY = 2.0
_HOW_TO_CATCH_UP = "The run is saved: once the file is free, --resume brings it up to date"

_logger = logging.getLogger(__name__)


class Outputs:
    """The saved state can remake each of these, so one that is blocked never stops training."""

    def __init__(self, folder: Path, history: History, reward: str) -> None:
        self._folder, self._history, self._reward = folder, history, reward
        self._logs = {
            LOG_NAME: CsvLog(folder / LOG_NAME, history),
            BOARD_NAME: TensorBoardLog(folder / BOARD_NAME, history),
        }
        self._blocked: dict[str, Callable[[], None]] = {}

    def write_bot(self, bot: SavedBot) -> None:
        self._try(RUN_BOT_NAME, functools.partial(bot.save, self._folder / RUN_BOT_NAME))

    def write_logs(self) -> None:
        for name, log in self._logs.items():
            self._try(name, log.catch_up)

    def finish(self) -> None:
        """Draw the curve, and try what was blocked once more. Only a stale bot is an error."""
        if self._history:
            path = self._folder / CURVE_NAME
            self._try(CURVE_NAME, lambda: draw_curve(self._history, self._reward, path))
        if self._blocked:
            time.sleep(_SECONDS_BEFORE_LAST_TRY)
        for name, write in list(self._blocked.items()):
            self._try(name, write)
        for name in sorted(self._blocked.keys() - {RUN_BOT_NAME}):
            _logger.warning("%s is still blocked. %s", self._folder / name, _HOW_TO_CATCH_UP)
        if RUN_BOT_NAME in self._blocked:
            raise RummyError(f"{self._folder / RUN_BOT_NAME} is still blocked. {_HOW_TO_CATCH_UP}")

    def _try(self, name: str, write: Callable[[], None]) -> None:
        try:
            write()
        except FileBlockedError as error:
            if name not in self._blocked:
                _logger.warning("%s. Is it open in another program? It will be tried again", error)
            self._blocked[name] = write
        else:
            self._blocked.pop(name, None)
