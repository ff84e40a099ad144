"""What it takes to seat any OpenSpiel bot: it needs a whole state, and a seat has only a view."""

from collections.abc import Callable, Iterable
from random import Random
from typing import Any, TypeAlias

from rummy_agents.openspiel.histories import STOCK_DRAW, SeenRound, first_upcard
from rummy_env import RummyError, View
from rummy_env._support.checks import brief, checked_seed

MakeBot: TypeAlias = Callable[[Any, int, int], Any]


class Adapter:
    """Plays a state that is made up from the view, so no true hidden card can reach the bot."""

    def __init__(self, make_bot: MakeBot, name: str, seed: int | None) -> None:
        if not callable(make_bot):
            raise RummyError(
                "give a function that makes the OpenSpiel bot from (game, player, seed), "
                f"not {brief(make_bot)}"
            )
        self.name = name
        self._make_bot, self._random = make_bot, Random(checked_seed(seed))
        self.reset()

    def reset(self) -> None:
        """Forget the last game."""
        self._last_view: View | None = None
        self._draws: dict[int, str] = {}
        self._seated: tuple[object, Any] = None, None

    def __getstate__(self) -> dict[str, Any]:
        """OpenSpiel's bots cannot be copied, so a copy makes its own."""
        return vars(self) | {"_seated": (None, None)}

    def _seen(self, view: View) -> SeenRound | None:
        """The round so far, or None if the view's history does not go back to the deal."""
        self._note_draw(view)
        draws = sum(event.kind == "draw" for event in view.history)
        if draws != view.turn - (view.phase == "draw") or view.buried:
            return None
        upcard = first_upcard(view.history, view.discard_pile)
        return SeenRound(view.history, upcard, {view.seat: view.hand}, self._draws)

    def _note_draw(self, view: View) -> None:
        """A view does not say which card the seat drew, but its last view does."""
        last, self._last_view = self._last_view, view
        goes_on = last is not None and (last.seat, last.round) == (view.seat, view.round)
        if last is None or not goes_on or view.history[: len(last.history)] != last.history:
            self._draws = {}
        elif [event.move for event in view.history[len(last.history) :]] == [STOCK_DRAW]:
            earlier = sum(event.move == STOCK_DRAW for event in last.history)
            if len(drawn := set(view.hand) - set(last.hand)) == 1:
                self._draws[earlier] = drawn.pop()

    def _bot_at(self, game: Any, player: int, state: Any, actions: Iterable[int]) -> Any:
        """The bot, told of each action as it is applied to `state`, which starts as initial.

        It is restarted each time, because the made-up cards differ from one move to the next.
        """
        if self._seated[0] != (seat := (str(game), player)):
            # Most libraries refuse seeds of more than 31 bits.
            self._seated = seat, self._make_bot(game, player, self._random.getrandbits(31))
        bot = self._seated[1]
        bot.restart()
        for action in actions:
            bot.inform_action(state, state.current_player(), action)
            state.apply_action(action)
        return bot
