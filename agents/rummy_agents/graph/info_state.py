"""A batch of observations as tensors. A fact about a whole position has shape [batch, 1]."""

from rummy_agents.graph.boards import Board, board_of, one_by_one, together
from rummy_agents.graph.hand import loose_after_draw, loose_count
from rummy_agents.graph.tensor import FLOAT, INT, Tensor, maximum
from rummy_env.engine import layout as at
from rummy_env.engine.bits import ACES, CARDS, DECK, RANKS
from rummy_env.engine.melds import TableMelds
from rummy_env.engine.state import MAX_PLAYERS


class TensorInfoState:
    """The kernels' `InfoState`, with the tokens and the analysis that they all share."""

    def __init__(self, observation: Tensor, version: int = 0) -> None:
        self._row, self._size = observation.astype(FLOAT), at.OBSERVATION_SIZES[version]
        highs, sets = self.plane(at.RUN_HIGHS), self.plane(at.SETS)
        highs = highs & ~ACES | (highs & ACES) << RANKS
        ace_high: Board = (self.entry(at.ACE_HIGH) != 0).astype(INT)
        self.table = TableMelds(sets, self.plane(at.RUN_LOWS), highs, ace_high)
        if version:
            locked: Board = (self.entry(at.RULE.meld_first) != 0) & (self.entry(at.HAS_MELDED) == 0)
            must_discard: Board = self.entry(at.RULE.must_discard) != 0
            self.table = self.table._replace(locked=locked * 1, must_discard=must_discard * 1)
        self.hand = self.plane(at.HAND)
        self.melded = sets | self.plane(at.RUNS)
        self.shown = self.of_seats(at.SHOWN, first=1)
        self.unseen = DECK & ~(self.hand | self.melded | self.shown | self.plane(at.PILE))
        self.drawing = self.entry(at.PHASE) != 0
        self.num_players = self.entry(at.NUM_PLAYERS)
        self.own_turns = (self.wide(at.TURN) - 1) / maximum(self.num_players, 1)

        self.on_offer = self.recent(at.PILE, 1) * self.drawing
        self.cards = self.hand | self.on_offer
        self.token_bits, self.token_cards = one_by_one(self.cards)
        self.loose_count = loose_after_draw(self.cards, self.table)
        self.loose_without = loose_count(self.cards ^ self.token_bits, self.table)
        self.loose = together(self.token_bits * (self.loose_without < self.loose_count))

    def entry(self, offset: int) -> Tensor:
        return self._entries(offset, 1)

    def wide(self, offset: int) -> Tensor:
        return self.entry(offset) * at.WIDE_BASE + self.entry(offset + 1)

    def plane(self, offset: int) -> Board:
        return board_of(self._row[:, None, offset : offset + CARDS] > 0)

    def recent(self, offset: int, limit: Tensor | int) -> Board:
        """The cards whose entry in a plane of ages or depths is from 1 to `limit`."""
        entries = self._entries(offset, CARDS)
        return board_of(((entries > 0) & (entries <= limit))[:, None])

    def of_seats(self, offset: int, first: int) -> Board:
        """The cards on any seat's plane, from the `first` place after the observer."""
        cards = self.plane(offset + CARDS * first)
        for place in range(first + 1, MAX_PLAYERS):
            cards |= self.plane(offset + CARDS * place)
        return cards

    def _entries(self, offset: int, count: int) -> Tensor:
        """In rummy-v0's observation, those that only rummy-v1's has read as zeros."""
        if offset >= self._size:
            return self._row[:, :count] * 0
        return self._row[:, offset : offset + count]
