"""A game in which each card is chosen only as it is dealt or drawn, as a chance node needs."""

import copy
from typing import Any, NamedTuple

import numpy as np

from rummy_env import ACTION_NAMES, CARD_NAMES, Game, IllegalMoveError, Rules
from rummy_env.boundary.calls import in_words
from rummy_env.boundary.states import known_stock_of
from rummy_env.engine import single
from rummy_env.engine.actions import DRAW_STOCK
from rummy_env.engine.bits import CARDS
from rummy_env.engine.deal import hand_size
from rummy_env.engine.state import NOBODY

FIRST_STARTER = CARDS
"""Chance's outcomes are the cards, and then from here the seat that starts."""


class Opening(NamedTuple):
    """Where a game begins, which may be part of the way through a match."""

    rules: Rules
    round: int
    scores: tuple[int, ...]

    @property
    def num_players(self) -> int:
        return len(self.scores)

    @property
    def hand_size(self) -> int:
        return hand_size(self.rules, self.num_players)


class ChanceGame:
    """The engine plays every move. This only arranges its stock, and notes what each seat saw."""

    game: Game
    """Made once the starter is chosen. While `is_dealing`, its cards mean nothing."""

    def __init__(self, opening: Opening) -> None:
        self.opening = opening
        self.has_starter, self.is_dealing, self.is_drawing = False, True, False
        self.dealt: tuple[int, ...] = ()
        self.draws: tuple[int, ...] = ()
        """The cards that have been drawn face down in this round."""
        self.steps_in_round = 0
        """The outcomes and moves since this round's deal began."""
        # By seat. They are apart so that copies share the earlier rounds' text, which grows long.
        self._earlier_rounds = tuple(f"seat {seat}\n" for seat in range(opening.num_players))
        self._this_round = ("",) * opening.num_players

    def __deepcopy__(self, memo: dict[int, Any]) -> "ChanceGame":
        """OpenSpiel clones a state this way. All but the game is immutable."""
        twin = copy.copy(self)
        if self.has_starter:
            twin.game = self.game.copy()
        return twin

    @property
    def is_chance(self) -> bool:
        return self.is_dealing or self.is_drawing

    def outcomes(self) -> list[int]:
        """What chance may choose now, in order. All are equally likely."""
        if not self.has_starter:
            return [FIRST_STARTER + seat for seat in range(self.opening.num_players)]
        if self.is_dealing:
            return [card for card in range(CARDS) if card not in self.dealt]
        return sorted(self._stock().tolist()) if self.is_drawing else []

    def knowledge(self, seat: int) -> str:
        """Everything that the seat has seen, in order, with a line for each round."""
        return self._earlier_rounds[seat] + self._this_round[seat]

    def move_name(self, action: int) -> str:
        if action == DRAW_STOCK and not self.is_chance:
            return in_words(self.game._state, [action], 0)[0]  # which may be a pass
        return ACTION_NAMES[action]

    def apply(self, action: int) -> None:
        """Play chance's outcome or the mover's action. One that is refused changes nothing."""
        if not self.is_chance:
            self._move(action)
        elif action not in self.outcomes():
            raise IllegalMoveError(f"{action} is not among chance's outcomes here")
        elif not self.has_starter:
            self._start(action - FIRST_STARTER)
        elif self.is_dealing:
            self._deal(action)
        else:
            self._draw(action)

    def _start(self, starter: int) -> None:
        rules, number, scores = self.opening
        self.game, self.has_starter = Game(rules, len(scores), 0, first_player=starter), True
        self.game._state["round"], self.game._state["scores"][: len(scores)] = number, scores

    def _deal(self, card: int) -> None:
        self.dealt += (card,)
        self.steps_in_round += 1
        if len(self.dealt) <= self.opening.hand_size * self.opening.num_players:
            return
        game, deck = self.game, np.array([*self.dealt, *self.outcomes()], np.int8)
        single.redeal(game._records, deck, NOBODY)
        self.is_dealing, self.dealt = False, ()
        start = f"round {game._state['round']}, seat {game.to_move} starts"
        self._this_round = tuple(
            f"{start}, hand {' '.join(hand)}, upcard {CARD_NAMES[card]}" for hand in game.hands
        )

    def _move(self, action: int) -> None:
        game, seat, rounds = self.game, self.game.to_move, len(self.game.rounds)
        name = self.move_name(action) if action == DRAW_STOCK else None
        draws = name == ACTION_NAMES[DRAW_STOCK] and game.phase == "draw"
        if draws and not known_stock_of(game._state):
            self.is_drawing = True
        else:
            game.step(action)
        self.steps_in_round += 1
        self._tell(f"; {seat} {name or ACTION_NAMES[action]}")
        if len(game.rounds) > rounds:
            self._close_round()

    def _draw(self, card: int) -> None:
        stock = self._stock()
        stock[stock == card], stock[-1] = stock[-1], card
        self._tell(f" {CARD_NAMES[card]}", only=self.game.to_move)
        self.game.step(DRAW_STOCK)
        self.is_drawing, self.draws = False, (*self.draws, card)
        self.steps_in_round += 1

    def _close_round(self) -> None:
        self._tell(f"; shown {' / '.join(map(' '.join, self.game.rounds[-1].hands))}\n")
        if not self.game.is_over:
            seats = range(self.opening.num_players)
            self._earlier_rounds = tuple(map(self.knowledge, seats))
            self._this_round = ("",) * len(seats)
            self.is_dealing, self.draws, self.steps_in_round = True, (), 0

    def _tell(self, news: str, only: int | None = None) -> None:
        self._this_round = tuple(
            told + news if only in (None, seat) else told
            for seat, told in enumerate(self._this_round)
        )

    def _stock(self) -> Any:
        """The engine's own stock, whose top card is the last."""
        state = self.game._state
        return state["stock"][: state["stock_size"]]
