"""The columns of version 1 of the public analysis, in order. They never change.

All are plain functions of version 1's tokens and context, which lets an ONNX model compute them.
"""

from typing import Any, NamedTuple

from rummy_agents.features.v1.layout import FACT, MOST_LOOSE, TOKEN_SCALE, Context, SeatContext
from rummy_env.engine.state import MAX_PLAYERS

ANALYSIS_VERSION = 1
"""The version of `analyse`'s columns that it gives unless asked for another."""
LIMIT = 8.0  # every value is clipped to within this of zero


class CardColumns(NamedTuple):
    """A card's row: the token's flags and facts of these names, each over its typical size.

    A card that is no token has zeros, and a token that is not loose has no shortfalls.
    """

    present: Any
    top_discard: Any
    loose: Any
    fits_table: Any
    melds_for_any: Any
    total_gain_shortfall: Any
    helpful_shortfall: Any
    winning_shortfall: Any


class Prospects(NamedTuple):
    """The facts that discards are compared by. The summary has each one's best over loose cards."""

    total_gain: Any
    helpful: Any
    winning: Any


COLUMN = CardColumns(*range(len(CardColumns._fields)))
FIRST_SHORTFALL = COLUMN.total_gain_shortfall
BEST_SCALE = tuple(TOKEN_SCALE[getattr(FACT, name)] for name in Prospects._fields)
SHORTFALL_SCALE = tuple(
    TOKEN_SCALE[getattr(FACT, name)] for name in CardColumns._fields[FIRST_SHORTFALL:]
)

CARD_COLUMNS: tuple[str, ...] = CardColumns._fields
"""The names of the columns of an analysis's `cards`."""
SUMMARY_COLUMNS: tuple[str, ...] = (
    *Context._fields,
    *(f"loose_is_{count}" for count in range(1, MOST_LOOSE + 1)),
    *(f"seat{seat}_{name}" for seat in range(MAX_PLAYERS) for name in SeatContext._fields),
    *(f"best_{name}" for name in Prospects._fields),
    *(f"top_{name}" for name in CARD_COLUMNS[COLUMN.loose :]),
)
"""The names of the columns of an analysis's `summary`."""
FIRST_BEST = SUMMARY_COLUMNS.index("best_total_gain")
FIRST_TOP = SUMMARY_COLUMNS.index("top_loose")
