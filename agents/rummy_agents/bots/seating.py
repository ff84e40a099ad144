"""One bot playing in many games at once."""

import logging
import traceback
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from rummy_agents.bots.forwarding import plays_batches
from rummy_agents.bots.loading import BotLike, bot_label, factory_of
from rummy_agents.bots.protocol import Forfeit, legal_actions_for, reads_views
from rummy_env import (
    NUM_ACTIONS,
    BatchEnv,
    Game,
    IllegalMoveError,
    Observation,
    RummyEnv,
    RummyError,
    View,
    action_name,
)
from rummy_env._support.arrays import Array
from rummy_env._support.checks import checked_seed
from rummy_env.engine.state import MAX_PLAYERS
from rummy_env.notation.moves import action_number

GIVE_UP = -1
"""The action of a bot that forfeits. It is never legal, and `step_bots` ends the game for it."""

_log = logging.getLogger(__name__)


def step_bots(env: BatchEnv | RummyEnv, *arguments: Any) -> Any:
    """`env.step` with the moves of seated bots, each of which is legal or else `GIVE_UP`."""
    for_others, env.on_illegal = env.on_illegal, "forfeit"
    try:
        return env.step(*arguments)
    finally:
        env.on_illegal = for_others


class SeatedBot:
    """A bot with `act_batch` plays every seat. Any other may remember, so each seat gets one."""

    def __init__(self, bot: BotLike, seed: int | None = None) -> None:
        self.name = bot_label(bot)
        self._factory = factory_of(bot)
        self._logged: set[str] = set()
        self.reseed(seed)

    def __setstate__(self, saved: dict[str, Any]) -> None:
        added = {"reads_views": False, "forfeits": {}, "_logged": set(), "_knocks": {}}
        vars(self).update(added | saved)

    def reseed(self, seed: int | None) -> None:
        """Start afresh, forgetting every game."""
        self._seeds = np.random.default_rng(checked_seed(seed))
        first = self._new_instance()
        self._shared: Any = first if plays_batches(first) else None
        self._idle: list[Any] = [first]
        self._playing: dict[tuple[int, int], Any] = {}
        self._knocks: dict[int, list[int]] = {}  # by game, the rest of a move of several actions
        self.reads_views = self._shared is None and reads_views(first)
        self.forfeits: dict[int, str] = {}
        """The cause in each game that it has given up, until `finish`."""

    @property
    def is_batched(self) -> bool:
        return self._shared is not None

    def act(
        self,
        observations: Observation,
        games: Array,
        rows: Array,
        tables: Mapping[int, Game] | None = None,
    ) -> Array:
        """The bot's moves in some rows of a batch.

        Args:
            observations: `observation` [row, entry], `action_mask` [row, action], `player` [row].
            games: [row]: which game each row is of.
            rows: The rows in which it is to move.
            tables: Each game by its number, as a `Mirror` has them. Needed if it `reads_views`.

        Returns:
            For each of `rows`, a legal action or `GIVE_UP`.
        """
        if not len(rows):
            return np.empty(0, np.int64)
        if self.is_batched:
            seen = {key: observations[key][rows] for key in ("observation", "action_mask")}
            actions = self._call(self._shared.act_batch, seen)
            return self._legal(actions, observations["action_mask"], rows)
        answers, going_on = [], np.ones(len(rows), np.bool_)
        seats = zip(games[rows].tolist(), observations["player"][rows].tolist(), strict=True)
        for place, (row, (game, seat)) in enumerate(zip(rows.tolist(), seats, strict=True)):
            try:
                if self.reads_views:
                    assert tables is not None
                    answers.append(self._next_action(game, seat, tables[game]))
                else:
                    answers.append(self._answer(game, seat, observations, row))
            except Forfeit as cause:
                self._give_up(game, str(cause) or "it gave no cause")
                going_on[place] = False
        actions = np.full(len(rows), GIVE_UP)
        actions[going_on] = self._legal(answers, observations["action_mask"], rows[going_on])
        return actions

    def choose(self, game: int, view: View, table: Game) -> list[int]:
        """The legal actions of the move that a bot which reads makes, or its `Forfeit`.

        Args:
            game: The game's number.
            view: What the bot is shown.
            table: A game in that position, against which the move is checked.
        """
        move = self._call(self._instance((game, view.seat)).choose, view, may_forfeit=True)
        try:
            return legal_actions_for(table, move)
        except IllegalMoveError as error:
            raise RummyError(f"bot {self.name} played an illegal move: {error}") from None
        except RummyError as error:
            raise RummyError(f"bot {self.name} did not give a move: {error}") from None

    def finish(self, games: Iterable[int]) -> None:
        """These games are over, so their instances' memories must not reach the next."""
        if not self._playing:
            return
        for game in map(int, games):
            self._knocks.pop(game, None)
            self.forfeits.pop(game, None)
            for seat in range(MAX_PLAYERS):
                bot = self._playing.pop((game, seat), None)
                if bot is not None and hasattr(bot, "reset"):
                    self._idle.append(bot)

    def _answer(self, game: int, seat: int, observations: Observation, row: int) -> Any:
        # Copies, since a row's `base` would show this instance the other seats' hands.
        seen = {key: observations[key][row].copy() for key in ("observation", "action_mask")}
        return self._call(self._instance((game, seat)).act, seen, may_forfeit=True)

    def _next_action(self, game: int, seat: int, table: Game) -> int:
        if not self._knocks.get(game):
            self._knocks[game] = self.choose(game, table.view(seat), table)
        return self._knocks[game].pop(0)

    def _give_up(self, game: int, cause: str) -> None:
        self.forfeits[game] = cause
        if cause not in self._logged:
            self._logged.add(cause)
            _log.warning("bot %s forfeited a game: %s", self.name, cause)

    def _new_instance(self) -> Any:
        # Most libraries refuse seeds of more than 32 bits.
        return self._factory(int(self._seeds.integers(2**31)))

    def _instance(self, seat: tuple[int, int]) -> Any:
        if seat not in self._playing:
            bot = self._playing[seat] = self._idle.pop() if self._idle else self._new_instance()
            if hasattr(bot, "reset"):
                self._call(bot.reset)
        return self._playing[seat]

    def _call(
        self, method: Callable[..., Any], *arguments: object, may_forfeit: bool = False
    ) -> Any:
        try:
            return method(*arguments)
        except (Exception, SystemExit) as error:  # a bot's `sys.exit` must not end our program
            if may_forfeit and isinstance(error, Forfeit):
                raise
            kind = type(getattr(method, "__self__", None))
            if kind.__module__.startswith("rummy_agents.") and isinstance(error, RummyError):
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
