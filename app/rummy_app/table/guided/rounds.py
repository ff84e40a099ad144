"""The fixed deals. Each is won in three turns by a learner who follows the lessons."""

from typing import NamedTuple

from rummy_env import CARD_NAMES, Game

LEARNER = 0
OPPONENT = "Guide"
"""The title of a rule bot. Each deal leaves it one best move a turn, so it plays as planned."""

# A guided game is known by this seed, which outlives an undo, a new deal and a stored record.
_SEED = 0x6775_6964_6564


class GuidedRound(NamedTuple):
    title: str
    about: str
    rules: str
    hands: tuple[str, str]
    upcard: str
    stock: str
    """Its top: the planned draws, then cards that help a learner who has left the plan."""
    bottom: str
    """The cards that would let the opponent win meanwhile."""

    def deal(self) -> Game:
        top = " ".join([*self.hands, self.upcard, self.stock]).split()
        bottom = self.bottom.split()
        middle = [card for card in CARD_NAMES if card not in (*top, *bottom)]
        return Game(self.rules, 2, _SEED, deck=[*top, *middle, *bottom], first_player=LEARNER)


ROUNDS = {
    "classic": GuidedRound(
        title="Classic Rummy",
        about="Lay down all your cards first",
        rules="basic",
        hands=("7C 7D 4S 5S 2H 3H KC 9H 8D AD", "9D TD JD 6S QS QH 5C 5D 8C 8H"),
        upcard="JC",
        stock="7H 2D KD 4H 7S AH 3S 6H TS KH JH 9C",
        bottom="5H 8S QC QD",
    ),
    "gin": GuidedRound(
        title="Gin Rummy",
        about="Keep your melds hidden, then knock",
        rules="gin",
        hands=("7C 7D 4S 5S 2H 3H KC 9H 8D AD", "9D TD JD QS QH QC 6S 5H 5D 4C"),
        upcard="TS",
        stock="7H 3C KS 4H 7S AH 3S AS 2S 8C 8H 8S",
        bottom="QD KD 5C 2C 6D 4D 6H",
    ),
}


def is_guided(game: Game) -> bool:
    return game.seed == _SEED
