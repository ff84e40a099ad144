"""The moves that a learned bot chooses among, as in `rummy_agents.analysis.options`."""

import numpy as np

from rummy_agents.analysis.options import (
    DISCARD_SLOT,
    HIGH_SLOT,
    LOW_SLOT,
    MAX_TOKENS,
    RUN_SLOT,
    SET_SLOT,
    SLOTS,
    STOCK_SLOT,
    TAKE_SLOT,
    TRIO_SLOT,
)
from rummy_agents.graph.boards import Board, popcount, suit_counts
from rummy_agents.graph.hand import is_tidy
from rummy_agents.graph.info_state import TensorInfoState
from rummy_agents.graph.tensor import FLOAT, INT, Tensor, apply, lookup, where
from rummy_env.engine import actions as at
from rummy_env.engine.bits import CARD_BITS, CARDS, RANKS, SUITS, same_ranks

_SLOTS = np.arange(SLOTS)
_LAYS_DOWN = np.isin(_SLOTS, (SET_SLOT, HIGH_SLOT, LOW_SLOT, RUN_SLOT, TRIO_SLOT))

# [card, slot]: the action that a slot stands for. A trio's also depends on the hand.
_ACTIONS = np.zeros((CARDS, SLOTS), np.int64)
_ACTIONS[:, [DISCARD_SLOT, SET_SLOT, HIGH_SLOT, LOW_SLOT]] = np.add.outer(
    np.arange(CARDS), [at.DISCARD, at.LAYOFF_SET, at.LAYOFF_HIGH, at.LAYOFF_LOW]
)
_ACTIONS[:, RUN_SLOT] = at.RUN_ACTIONS[at.SHORTEST_RUN, np.bitwise_count(CARD_BITS - 1)]
_ACTIONS[:, TRIO_SLOT] = at.MELD_SET + at.SET_SHAPES * (np.arange(CARDS) % RANKS)
_ACTIONS[:, [TAKE_SLOT, STOCK_SLOT]] = at.DRAW_DISCARD, at.DRAW_STOCK


def options(position: TensorInfoState, mask: Tensor, patience: int | None) -> tuple[Tensor, Tensor]:
    """[batch, token, slot]: each slot's action, and whether it is an option."""
    left_out, stands_for_trio = _trios(position)
    actions = lookup(_ACTIONS, position.token_cards) + left_out[..., None] * (_SLOTS == TRIO_SLOT)
    legal = apply("GatherElements", mask.astype(FLOAT), in_a_row(actions), axis=1) != 0
    legal = legal.reshape(0, MAX_TOKENS, SLOTS)

    def tokens_in(cards: Board) -> Tensor:
        among: Tensor = position.token_bits & cards != 0
        return among[..., None]

    going_out = (position.loose_count <= 1)[..., None]
    on_offer, in_hand = legal & tokens_in(position.on_offer), legal & tokens_in(position.hand)
    take = on_offer & (_SLOTS == TAKE_SLOT)
    stock = on_offer & (_SLOTS == STOCK_SLOT) & ~(going_out & _anywhere(take))

    lay = in_hand & _LAYS_DOWN & (stands_for_trio[..., None] | (_SLOTS != TRIO_SLOT))
    lay &= actions >= at.LAYOFF_SET  # no run starts from a king
    lay &= is_tidy(position.hand, position.table, position.loose_count, actions)
    first = where(lay, actions, at.NUM_ACTIONS).min(2, keepdims=True).min(1, keepdims=True)
    lay &= ~going_out | (actions == first)

    discard, must_lay = in_hand & (_SLOTS == DISCARD_SLOT), going_out
    if patience is not None:
        loose = discard & tokens_in(position.loose)
        discard = loose | discard & ~_anywhere(loose)
        must_lay |= (position.own_turns >= patience)[..., None]
    discard &= ~(must_lay & _anywhere(lay))
    return actions, take | stock | lay | discard


def in_a_row(slots: Tensor) -> Tensor:
    """From [batch, token, slot] to [batch, token and slot]."""
    return slots.reshape(0, MAX_TOKENS * SLOTS)


def _trios(position: TensorInfoState) -> tuple[Tensor, Tensor]:
    """[batch, token]: the suit that its trio leaves out, and whether it stands for that trio.

    Of four of a kind, each card stands for the other three. Of three, the lowest stands for all.
    """
    card = position.token_bits
    rank = same_ranks(card)
    held = position.hand & rank
    has_all = popcount(held) == SUITS
    kept_back = where(has_all, card, rank & ~held)
    suit = (suit_counts(kept_back) * np.arange(SUITS)).max(-1)
    return suit.astype(INT), has_all | (held & -held == card)


def _anywhere(slots: Tensor) -> Tensor:
    return slots.any(2, keepdims=True).any(1, keepdims=True)
