"""The melds on the table: what fits them, and how a move changes them."""

from typing import NamedTuple

from rummy_env.engine.actions import (
    PLACES,
    is_layoff_high,
    is_layoff_low,
    is_run_meld,
)
from rummy_env.engine.bits import ACES, DECK, RANKS, fold_aces, run_starts, same_ranks
from rummy_env.engine.jit import inner
from rummy_env.engine.state import State


class TableMelds(NamedTuple):
    """All that decides which cards can be laid down. Bitboards, with a high ace at bit 13."""

    sets: int
    run_lows: int
    run_highs: int
    ace_high: int
    locked: int = 0
    """Whether the seat has to meld before it may lay off."""
    must_discard: int = 0


@inner
def table_of(game: State, seat: int) -> TableMelds:
    locked = int(game.meld_first != 0 and not game.has_melded[seat])
    ace_high, must_discard = int(game.ace_high != 0), int(game.must_discard != 0)
    return TableMelds(game.sets, game.run_lows, game.run_highs, ace_high, locked, must_discard)


@inner
def cleared(table: TableMelds) -> TableMelds:
    """The same rules, with no melds."""
    return TableMelds(0, 0, 0, table.ace_high, table.locked, table.must_discard)


@inner
def fits_set(table: TableMelds) -> int:
    return same_ranks(table.sets) & ~table.sets


@inner
def fits_high(table: TableMelds) -> int:
    """The places just above runs."""
    return table.run_highs << 1 & (DECK | ACES * table.ace_high << RANKS)


@inner
def fits_low(table: TableMelds) -> int:
    return table.run_lows >> 1 & DECK


@inner
def fits_anywhere(table: TableMelds) -> int:
    return fits_set(table) | fold_aces(fits_high(table)) | fits_low(table)


@inner
def run_cover(places: int, table: TableMelds) -> int:
    """The places that lie in a run of their own or chain on to one on the table."""
    starts = run_starts(places)
    above, under = places & fits_high(table), places & fits_low(table)
    # A chain of three is a run by itself, so two steps are enough.
    return starts | starts << 1 | starts << 2 | above | under | places & (above << 1 | under >> 1)


@inner
def after_laying(table: TableMelds, action: int) -> TableMelds:
    """The table after a legal meld or lay-off. Whoever made it is not locked."""
    sets, lows, highs = table.sets, table.run_lows, table.run_highs
    places = int(PLACES[action])
    if is_run_meld(action):
        lows |= places & ~(places << 1)
        highs |= places & ~(places >> 1)
    elif is_layoff_high(action):
        highs ^= places | places >> 1
    elif is_layoff_low(action):
        lows ^= places | places << 1
    else:
        sets |= places
    return TableMelds(sets, lows, highs, table.ace_high, 0, table.must_discard)
