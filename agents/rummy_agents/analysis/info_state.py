"""An observation read back into bitboards."""

from typing import NamedTuple

from rummy_env._support.arrays import Row
from rummy_env.engine import layout as at
from rummy_env.engine.actions import NUM_ACTIONS
from rummy_env.engine.bits import ACES, CARDS, DECK, RANKS, bit, read_plane
from rummy_env.engine.instructions import popcount
from rummy_env.engine.jit import inner
from rummy_env.engine.melds import TableMelds
from rummy_env.engine.state import MAX_HAND, MAX_PLAYERS

NO_MOVE = -1


class InfoState(NamedTuple):
    hand: int
    table: TableMelds
    melded: int  # every card on the table
    top: int  # the top discard, if there is one
    shown: int  # cards that others took from the pile and still hold
    unseen: int  # cards whose place the seat has not seen
    drawing: bool
    ace_points: int


@inner
def read_info_state(row: Row) -> InfoState:
    highs = read_plane(row, at.RUN_HIGHS)
    highs = highs & ~ACES | (highs & ACES) << RANKS
    sets = read_plane(row, at.SETS)
    locked = int(v1_entry(row, at.RULE.meld_first) != 0 and not v1_entry(row, at.HAS_MELDED))
    ace_high, must_discard = (
        int(row[at.ACE_HIGH] != 0),
        int(v1_entry(row, at.RULE.must_discard) != 0),
    )
    table = TableMelds(sets, read_plane(row, at.RUN_LOWS), highs, ace_high, locked, must_discard)
    hand, melded = read_plane(row, at.HAND), sets | read_plane(row, at.RUNS)
    shown = 0
    for place in range(1, MAX_PLAYERS):
        shown |= read_plane(row, at.SHOWN + CARDS * place)
    unseen = DECK & ~(hand | melded | shown | read_plane(row, at.PILE))
    return InfoState(
        hand,
        table,
        melded,
        recent_cards(row, at.PILE, 1),
        shown,
        unseen,
        row[at.PHASE] != 0,
        max(v1_entry(row, at.RULE.ace_points), 1),
    )


@inner
def v1_entry(row: Row, offset: int) -> int:
    """An entry that only rummy-v1's observation has. In rummy-v0's it reads as zero."""
    return int(row[offset] if offset < len(row) else 0)


@inner
def recent_cards(row: Row, offset: int, limit: int) -> int:
    """The cards whose entry in a plane of ages or depths is from 1 to `limit`."""
    cards = 0
    for card in range(CARDS):
        cards |= bit(card) * (0 < row[offset + card] <= limit)
    return cards


@inner
def can_move(position: InfoState, mask: Row) -> bool:
    """Whether there is a move to make, in a position that the kernels can safely analyse."""
    cards = position.hand | position.top * position.drawing
    if not position.hand or popcount(cards) > MAX_HAND or (position.drawing and not position.top):
        return False
    for action in range(NUM_ACTIONS):  # noqa: SIM110 - kernels have no generators
        if mask[action]:
            return True
    return False
