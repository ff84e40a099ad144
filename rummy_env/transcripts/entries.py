"""What one entry of a turn says, before it is played."""

from typing import NamedTuple

from rummy_env.events import Cards
from rummy_env.notation.knocks import PASS, Call, read_call
from rummy_env.notation.moves import Move, read_moves

_FORFEIT = ("forfeit", "forfeits", "forfeited")


class Said(NamedTuple):
    """A pass or a whole knock, or else moves. With neither it is a forfeit."""

    call: Call | None
    moves: list[Move]

    @classmethod
    def read(cls, text: str) -> "Said":
        call = read_call(text)
        return cls(call, [] if call or text.lower() in _FORFEIT else read_moves(text))

    @property
    def is_whole_knock(self) -> bool:
        return self.call is not None and self.call.verb != PASS

    @property
    def lays_down(self) -> bool:
        return self.is_whole_knock or any(move.verb in ("meld", "layoff") for move in self.moves)

    @property
    def played(self) -> Cards:
        """The cards that it names as leaving the hand."""
        if self.call:
            return (self.call.discard,) * self.is_whole_knock
        return tuple(card for move in self.moves if move.verb != "draw" for card in move.cards)
