"""One game, as programs meet it."""

from collections.abc import Mapping
from typing import Any, Self

from rummy_env.base_game import BaseGame
from rummy_env.positions.rebuild import rebuild
from rummy_env.view import View


class Game(BaseGame):
    """A round, or a whole match where the rules set a target.

    It holds every hidden card: hand a player its `view` or `observe`, never the game.
    `deck` lists the first round's cards: each seat's whole hand in turn, the turned-up card,
    then the stock from its top.
    """

    @classmethod
    def from_view(cls, view: View | Mapping[str, Any], seed: int | None = None) -> Self:
        """A game that agrees with all that the view's seat knows, its hidden cards dealt anew.

        Unknown cards buried in the discard pile are dealt anew too, and lie face up in the game.
        """
        game = object.__new__(cls)
        vars(game).update(vars(rebuild(view).deal(seed)))
        return game

    def view(self, seat: int) -> View:
        """All that the seat knows."""
        return View(**self._view_fields(seat))
