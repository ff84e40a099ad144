"""The moves that a learned bot chooses among.

They are the legal moves, less lay-downs that spoil the hand's best arrangement. Going out is not
learned: when it is possible, the first step towards it is the only option.

A *token* is a card in the hand or, while drawing, the top discard. Tokens come in card order.
"""

from rummy_agents.analysis.hand import is_tidy
from rummy_agents.analysis.info_state import NO_MOVE, InfoState
from rummy_env._support.arrays import Array, Row
from rummy_env.engine.actions import (
    DISCARD,
    DRAW_DISCARD,
    DRAW_STOCK,
    LAYOFF_SET,
    NUM_ACTIONS,
    PLACES,
    SHORTEST_RUN,
    is_meld,
    is_run_meld,
)
from rummy_env.engine.bits import CARDS, lowest_card, read_plane, same_ranks
from rummy_env.engine.instructions import popcount
from rummy_env.engine.jit import inner
from rummy_env.engine.state import MAX_HAND

MAX_TOKENS = MAX_HAND
# A token has a slot for each move that it stands for. Longer melds are three cards and lay-offs,
# which lose nothing and let the network lay down part of a meld.
DISCARD_SLOT, SET_SLOT, HIGH_SLOT, LOW_SLOT, RUN_SLOT, TRIO_SLOT, TAKE_SLOT, STOCK_SLOT = range(8)
SLOTS = 8
NEVER = 1 << 40  # as `patience`: the bot is never made to lay down

_END_OF_SHORT_RUNS = max(a for a in range(NUM_ACTIONS) if int(PLACES[a]).bit_count() == 3) + 1


@inner
def write_options(
    position: InfoState,
    mask: Row,
    loose_count: int,
    loose: int,
    own_turns: int,
    patience: int,
    options: Array,
) -> int:
    """Put each option's action in its token's slot, and count them. The mask may leave none.

    A bot with finite `patience` plays like a person: it discards only loose cards, and once it
    has had that many turns it lays down all that it can.
    """
    hand, going_out = position.hand, loose_count <= 1
    if position.drawing:
        return write_draws(position, mask, going_out, options)

    count = 0
    for action in range(LAYOFF_SET, _END_OF_SHORT_RUNS):
        if not mask[action] or popcount(PLACES[action]) > SHORTEST_RUN:
            continue
        card, slot = _stand_in(hand, action)
        if card & hand and is_tidy(hand, position.table, loose_count, action):
            options[popcount(hand & card - 1), slot] = action
            count += 1
            if going_out:
                return count
    if count and own_turns >= patience:
        return count

    discards = hand & read_plane(mask, DISCARD)
    if patience != NEVER and discards & loose:
        discards &= loose
    return count + write_discards(hand, discards, options)


@inner
def write_draws(position: InfoState, mask: Row, top_goes_out: bool, options: Array) -> int:
    token = popcount(position.hand & (position.top - 1))
    take = mask[DRAW_DISCARD] != 0
    stock = mask[DRAW_STOCK] != 0 and not (top_goes_out and take)
    options[token, TAKE_SLOT] = DRAW_DISCARD if take else NO_MOVE
    options[token, STOCK_SLOT] = DRAW_STOCK if stock else NO_MOVE
    return int(take) + int(stock)


@inner
def write_discards(hand: int, discards: int, options: Array) -> int:
    remaining = discards
    while remaining:
        card = remaining & -remaining
        remaining ^= card
        options[popcount(hand & (card - 1)), DISCARD_SLOT] = DISCARD + lowest_card(card)
    return popcount(discards)


@inner
def _stand_in(hand: int, action: int) -> tuple[int, int]:
    """The card (as a bitboard) and slot that stand for a lay-off or a three-card meld."""
    if not is_meld(action):
        block, card = divmod(action - LAYOFF_SET, CARDS)
        return PLACES[DISCARD + card], SET_SLOT + block
    cards = PLACES[action]
    if is_run_meld(action):
        return cards & -cards, RUN_SLOT
    # Three from four of a kind can be chosen four ways, so the card kept back stands for each.
    return hand & same_ranks(cards) & ~cards or cards & -cards, TRIO_SLOT
