"""A game as people play it: with undo, auto-meld and a pause after each round."""

import dataclasses

from rummy_app.table.auto_meld import best_lay_down
from rummy_app.table.knocking import MELDS_STAY
from rummy_env import MOVES, Event, Game, IllegalMoveError, View


class Table:
    """Methods that take a seat refuse unless it is that seat's turn.

    With `one_round`, play stops when the present round does, and no later deal is ever shown.
    """

    def __init__(self, game: Game, one_round: bool = False) -> None:
        self.game = game
        self.one_round = one_round
        self.turns = [0] * game.num_players
        """Each seat's turns in the finished rounds."""
        self._undo_to: Game | None = None
        # The engine deals a match's next round at once, so the finished one is kept here.
        self._finished: list[View] = []

    @property
    def mover(self) -> int | None:
        """None between rounds and once the game is over."""
        return None if self._finished else self.game.to_move

    @property
    def is_over(self) -> bool:
        return self.game.is_over or (self.one_round and bool(self._finished))

    @property
    def between_rounds(self) -> bool:
        return bool(self._finished) and not self.is_over

    @property
    def can_undo(self) -> bool:
        return self._undo_to is not None

    @property
    def history(self) -> tuple[Event, ...]:
        return self._finished[0].history if self._finished else self.game.history

    def view(self, seat: int) -> View:
        return self._finished[seat] if self._finished else self.game.view(seat)

    def play(self, seat: int, move: int | str) -> None:
        """Play anything that `Game.step` takes, a pass or a whole knock included."""
        self.check_turn(seat)
        for action in self.game.actions_for(move):
            self._step(seat, action)

    def undo(self, seat: int) -> None:
        """Take back this turn's melds and lay-offs, and its draw if all could see the card."""
        self.check_turn(seat)
        if self._undo_to is None:
            drawn = ": a draw from the stock stands" if self.game.phase == "play" else " this turn"
            raise IllegalMoveError(f"there is nothing to undo{drawn}")
        self.game, self._undo_to = self._undo_to, None

    def auto_meld(self, seat: int) -> None:
        self.check_turn(seat)
        if self.game.rules.knocking:  # laying down would bind the player to knock
            raise IllegalMoveError(MELDS_STAY)
        if self.game.phase == "draw":
            raise IllegalMoveError("draw a card first, from the stock or the discard pile")
        actions = best_lay_down(self.game)
        if not actions:
            raise IllegalMoveError("nothing in your hand can be melded or laid off now")
        for action in actions:
            self.play(seat, action)

    def next_round(self) -> None:
        if not self.between_rounds:
            raise IllegalMoveError("there is no next round to deal")
        self._finished = []

    def meld_reached(self, seat: int, action: int) -> int:
        """The place on the table of the meld that a legal lay-off would join."""
        trial = Table(self.game.copy())
        trial.play(seat, action)
        (card,) = MOVES[action].cards
        return next(place for place, meld in enumerate(trial.view(seat).melds) if card in meld)

    def check_turn(self, seat: int | None) -> None:
        if self.mover is None:
            raise IllegalMoveError(f"the {'game' if self.is_over else 'round'} is over")
        if seat != self.mover:
            raise IllegalMoveError("it is not your turn")

    def _step(self, seat: int, action: int) -> None:
        before = self.game.copy()
        self.game.step(action)
        if len(self.game.rounds) > len(before.rounds):
            self._finish_round(before, seat, action)
        elif MOVES[action].verb == "discard" or not self.game.history[-1].cards:
            self._undo_to = None  # taking back the draw of an unknown card would be a peek
        elif self._undo_to is None:
            self._undo_to = before

    def _finish_round(self, before: Game, mover: int, action: int) -> None:
        move, result = MOVES[action], self.game.rounds[-1]
        last = before.view(mover)
        closing = dataclasses.replace(
            last,
            to_move=None,
            phase="over",
            taken=None,
            legal_moves=(),
            hand_sizes=tuple(len(hand) for hand in result.hands),
            scores=result.scores,
            melds=result.melds,
            discard_pile=last.discard_pile + (move.cards if move.verb == "discard" else ()),
            history=(*last.history, Event(mover, str(move), move.cards)),
            winner=self.game.winner,
            last_round=result,
        )
        self._finished = [
            dataclasses.replace(closing, seat=seat, hand=hand)
            for seat, hand in enumerate(result.hands)
        ]
        self._undo_to = None
        for event in closing.history:
            if event.seat is not None and event.kind == "draw":
                self.turns[event.seat] += 1
