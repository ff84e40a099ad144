"""Version 1 of the public analysis: the few features that let any network learn quickly."""

from typing import NamedTuple

from rummy_agents.analysis.hand import completers, loose_after_draw, loose_cards, outlook
from rummy_agents.analysis.info_state import NO_MOVE, InfoState, read_info_state
from rummy_agents.analysis.options import MAX_TOKENS, NEVER, SLOTS, write_options
from rummy_agents.features.v1.analysis_layout import (
    BEST_SCALE,
    CARD_COLUMNS,
    COLUMN,
    FIRST_BEST,
    FIRST_SHORTFALL,
    FIRST_TOP,
    LIMIT,
    SHORTFALL_SCALE,
    SUMMARY_COLUMNS,
    Prospects,
)
from rummy_agents.features.v1.context import write_context
from rummy_agents.features.v1.tokens import out_of_stock
from rummy_env._support.arrays import Array, Row
from rummy_env.engine import layout as at
from rummy_env.engine.actions import NUM_ACTIONS
from rummy_env.engine.backends.devices import backend_of
from rummy_env.engine.bits import CARDS, bit, lowest_card
from rummy_env.engine.instructions import popcount
from rummy_env.engine.jit import inner, per_game
from rummy_env.engine.melds import fits_anywhere

PATIENCE = NEVER - 1
"""The sensible moves are this learned bot's: it discards only loose cards, and may always hold."""


class Analysis(NamedTuple):
    """What a seat's hand is worth. For a batch, each array has a first axis for its rows."""

    cards: Array
    """float32 [52, column]: `CARD_COLUMNS`, and in version 2 `DEADWOOD_CARD_COLUMNS`."""
    summary: Array
    """float32 [column]: `SUMMARY_COLUMNS`, and in version 2 `DEADWOOD_SUMMARY_COLUMNS`."""
    action_mask: Array
    """int8 [563]: the sensible moves. There is one whenever there is a legal move."""

    def vector(self) -> Array:
        """`cards`, row after row, and then `summary`: what `observe="analysis"` shows."""
        cards = self.cards.reshape(*self.summary.shape[:-1], CARDS * self.cards.shape[-1])
        whole: Array = backend_of(cards).xp.concatenate([cards, self.summary], axis=-1)
        return whole


def analysis_of(observations: Array, masks: Array) -> Analysis:
    """The analysis of checked, contiguous int8 rows."""
    count, backend = len(observations), backend_of(observations)
    analysis = Analysis(
        backend.zeros((count, CARDS, len(CARD_COLUMNS)), "float32"),
        backend.zeros((count, len(SUMMARY_COLUMNS)), "float32"),
        backend.zeros((count, NUM_ACTIONS), "int8"),
    )
    options = backend.full((count, MAX_TOKENS, SLOTS), NO_MOVE, "int16")
    backend.run(write_analysis, observations, masks, options, *analysis)
    return analysis


@per_game
def write_analysis(
    row: Row, mask: Row, options: Array, cards: Array, summary: Array, sensible: Row
) -> None:
    """Fill arrays that start as zeros. `options` is room to work in, and starts as NO_MOVE.

    A seat with no move is analysed too, since a critic values the last sight of a truncated game.
    """
    position = own_position(row)
    hand = position.hand | position.top * position.drawing
    if popcount(hand) > MAX_TOKENS:
        return
    count = loose_after_draw(hand, position.table)
    loose = loose_cards(hand, position.table, count)
    choices = write_options(position, mask, count, loose, 0, PATIENCE, options)
    write_sensible(mask, options, choices, sensible)

    deduced = out_of_stock(row, position)
    _write_flags(position, hand, loose, position.shown | deduced, cards)
    _write_prospects(position, hand, loose, position.unseen & ~deduced, cards, summary)
    write_context(row, position, count, loose, summary)
    if position.drawing:
        top = cards[lowest_card(position.top)]
        for column in range(COLUMN.loose, len(top)):
            summary[FIRST_TOP + column - COLUMN.loose] = top[column]
    for column in range(len(summary)):
        summary[column] = min(max(summary[column], -LIMIT), LIMIT)


@inner
def own_position(row: Row) -> InfoState:
    """The position, with `drawing` only if the draw is this seat's."""
    hand, table, melded, top, shown, unseen, drawing, ace_points = read_info_state(row)
    is_own = row[at.TO_MOVE] != 0 and top != 0
    return InfoState(hand, table, melded, top, shown, unseen, drawing and is_own, ace_points)


@inner
def write_sensible(mask: Row, options: Array, count: int, sensible: Row) -> None:
    """Mark `count` options in a blank mask."""
    if not count:
        for action in range(NUM_ACTIONS):  # a mask of the caller's own may leave only poor moves
            sensible[action] = mask[action] != 0
    for token in range(MAX_TOKENS):
        for slot in range(SLOTS):
            if options[token, slot] != NO_MOVE:
                sensible[options[token, slot]] = 1


@inner
def _write_flags(position: InfoState, hand: int, loose: int, held: int, cards: Array) -> None:
    for column, flagged in (
        (COLUMN.present, hand),
        (COLUMN.top_discard, position.top * position.drawing),
        (COLUMN.loose, loose),
        (COLUMN.fits_table, fits_anywhere(position.table)),
        (COLUMN.melds_for_any, completers(held, position.table.ace_high)),
    ):
        remaining = flagged & hand
        while remaining:
            cards[lowest_card(remaining), column] = 1
            remaining &= remaining - 1


@inner
def _write_prospects(
    position: InfoState, hand: int, loose: int, live: int, cards: Array, summary: Array
) -> None:
    remaining = loose
    while remaining:
        card = lowest_card(remaining)
        remaining &= remaining - 1
        after = outlook(hand ^ bit(card), position.table, live)
        prospects = Prospects(after.total_gain, popcount(after.helpful), popcount(after.winning))
        for place, value in enumerate(prospects):
            cards[card, FIRST_SHORTFALL + place] = value
            summary[FIRST_BEST + place] = max(summary[FIRST_BEST + place], value)

    for place in range(len(BEST_SCALE)):
        best, column, remaining = summary[FIRST_BEST + place], FIRST_SHORTFALL + place, loose
        summary[FIRST_BEST + place] = best / BEST_SCALE[place]
        while remaining:
            card = lowest_card(remaining)
            remaining &= remaining - 1
            cards[card, column] = min((best - cards[card, column]) / SHORTFALL_SCALE[place], LIMIT)
