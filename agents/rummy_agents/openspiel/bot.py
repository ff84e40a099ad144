"""An OpenSpiel bot that plays `python_rummy`, at our table."""

import functools

from rummy_agents.openspiel.adapter import Adapter, MakeBot
from rummy_agents.openspiel.chance_game import FIRST_STARTER
from rummy_agents.openspiel.game import load_game
from rummy_agents.openspiel.state import round_actions
from rummy_env import RummyError, View
from rummy_env.engine.scoring import move_points

_load_game = functools.lru_cache(maxsize=64)(load_game)


class OpenSpielBot(Adapter):
    """Seats a `pyspiel.Bot` that plays `python_rummy`, under any rules.

    The bot's state has the true history of the round, with hidden cards that are dealt anew for
    each move. So it learns nothing from them, even if it looks.

    Args:
        make_bot: Called as `make_bot(game, player, seed)`, and again for each round of a match.
        name: What results call the bot.
        seed: Decides the hidden cards, and the seeds that `make_bot` gets.
        by_round: Whether to show it each round of a match as a game of its own. That suits a bot
            which plays games out to their ends.
    """

    def __init__(
        self,
        make_bot: MakeBot,
        name: str = "openspiel",
        seed: int | None = None,
        *,
        by_round: bool = False,
    ) -> None:
        super().__init__(make_bot, name, seed)
        self._by_round = by_round

    def choose(self, view: View) -> int:
        """The bot's action.

        Args:
            view: The mover's, with the round's whole history.
        """
        if (seen := self._seen(view)) is None:
            raise RummyError("an OpenSpiel bot needs the round's whole history, from the deal")
        if self._by_round or not view.rules.target_score:
            game = _load_game(view.rules.replace(target_score=0), view.num_players)
        else:
            scores = _scores_at_the_deal(view)
            game = _load_game(view.rules, view.num_players, round=view.round, scores=scores)
        starter = view.history[0].seat if view.history else view.seat
        actions = FIRST_STARTER + (starter or 0), *round_actions(seen, game.opening, self._random)
        state = game.new_initial_state()
        return int(self._bot_at(game, view.seat, state, actions).step(state))


def _scores_at_the_deal(view: View) -> tuple[int, ...]:
    scores = list(view.scores)
    for event in view.history:
        if event.seat is not None and event.action is not None:
            scores[event.seat] -= int(move_points(view.rules, event.action))
    return tuple(scores)
