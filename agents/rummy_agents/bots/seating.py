"""One bot playing in many games at once."""

import traceback
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import numpy as np

from rummy_agents.bots.forwarding import plays_batches
from rummy_agents.bots.learned.network_bot import NetworkBot
from rummy_agents.bots.loading import BotLike, bot_label, factory_of
from rummy_agents.bots.protocol import Bot
from rummy_env import NUM_ACTIONS, Observation, RummyError, action_name
from rummy_env._support.arrays import Array
from rummy_env._support.checks import checked_seed
from rummy_env.engine.state import MAX_PLAYERS
from rummy_env.notation.moves import action_number


class SeatedBot:
    """A bot with `act_batch` plays every seat. Any other may remember, so each seat gets one."""

    def __init__(self, bot: BotLike, seed: int | None = None) -> None:
        self.name = bot_label(bot)
        self._factory = factory_of(bot)
        self.reseed(seed)

    def reseed(self, seed: int | None) -> None:
        """Start afresh, forgetting every game."""
        self._seeds = np.random.default_rng(checked_seed(seed))
        first = self._new_instance()
        self._shared: Any = first if plays_batches(first) else None
        self._idle: list[Bot] = [first]
        self._playing: dict[tuple[int, int], Bot] = {}

    @property
    def is_batched(self) -> bool:
        return self._shared is not None

    def act(self, observations: Observation, games: Array, rows: Array) -> Array:
        """Legal actions for the chosen `rows` of a batch, whose rows are for `games`."""
        if not len(rows):
            return np.empty(0, np.int64)
        seen = {key: observations[key][rows] for key in ("observation", "action_mask")}
        if self.is_batched:
            actions = self._call(self._shared.act_batch, seen)
        else:
            # Copies, since a row's `base` would show this instance the other seats' hands.
            seats = zip(games[rows].tolist(), observations["player"][rows].tolist(), strict=True)
            actions = [
                self._call(self._instance(seat).act, {key: seen[key][row].copy() for key in seen})
                for row, seat in enumerate(seats)
            ]
        return self._legal(actions, observations["action_mask"], rows)

    def finish(self, games: Iterable[int]) -> None:
        """These games are over, so their instances' memories must not reach the next."""
        if not self._playing:
            return
        for game in games:
            for seat in range(MAX_PLAYERS):
                bot = self._playing.pop((int(game), seat), None)
                if bot is not None and hasattr(bot, "reset"):
                    self._idle.append(bot)

    def _new_instance(self) -> Bot:
        # Most libraries refuse seeds of more than 32 bits.
        return self._factory(int(self._seeds.integers(2**31)))

    def _instance(self, seat: tuple[int, int]) -> Bot:
        if seat not in self._playing:
            bot = self._playing[seat] = self._idle.pop() if self._idle else self._new_instance()
            if hasattr(bot, "reset"):
                self._call(bot.reset)
        return self._playing[seat]

    def _call(self, method: Callable[..., Any], *arguments: object) -> Any:
        try:
            return method(*arguments)
        except Exception as error:
            bot = getattr(method, "__self__", None)
            if isinstance(bot, NetworkBot) and isinstance(error, RummyError):  # a refusal of ours
                raise RummyError(f"bot {self.name}: {error}") from error
            frame = traceback.extract_tb(error.__traceback__)[-1]
            where = f"{Path(frame.filename).name}, line {frame.lineno}"
            raise RummyError(f"bot {self.name} failed: {error!r} ({where})") from error

    def _legal(self, chosen: Any, masks: Array, rows: Array) -> Array:
        in_range = isinstance(chosen, np.ndarray) and chosen.dtype.kind in "iu"
        try:
            if not (in_range and ((chosen >= 0) & (chosen < NUM_ACTIONS)).all()):
                chosen = [action_number(action) for action in chosen]
        except (RummyError, TypeError) as error:
            raise RummyError(f"bot {self.name} did not give a move: {error}") from None
        actions = np.asarray(chosen, np.int64)
        if actions.shape != rows.shape:
            raise RummyError(
                f"bot {self.name} gave moves of shape {actions.shape} for {len(rows)} positions"
            )
        illegal = actions[masks[rows, actions] == 0]
        if len(illegal):
            raise RummyError(f"bot {self.name} played an illegal move: {action_name(illegal[0])}")
        return actions
