"""Writing what one seat knows as an observation."""

import numpy as np

from rummy_env._support.arrays import Row
from rummy_env.engine import layout as at
from rummy_env.engine.bits import CARDS, fold_aces, write_plane
from rummy_env.engine.deal import stock_is_known
from rummy_env.engine.instructions import clear, copy_plane, popcount
from rummy_env.engine.jit import inlined, inner
from rummy_env.engine.scoring import laid_down_earlier
from rummy_env.engine.state import OVER, State, house_rules_of


@inlined
def write_observation(game: State, observer: int, row: Row) -> None:
    """Overwrite `row` with what the observer knows. Its length says which version to write."""
    clear(row)
    write_plane(row, at.HAND, game.hands[observer])
    write_plane(row, at.TAKEN, game.taken)
    if game.sets | game.runs | game.reshuffled:  # seldom, under knocking
        write_plane(row, at.SETS, game.sets)
        write_plane(row, at.RUNS, game.runs)
        write_plane(row, at.RUN_LOWS, game.run_lows)
        write_plane(row, at.RUN_HIGHS, fold_aces(game.run_highs))
        write_plane(row, at.RESHUFFLED, game.reshuffled)
    pile_size = game.pile_size
    for height in range(pile_size):
        row[np.uint64(at.PILE + game.pile[height])] = pile_size - height

    seat = observer
    for place in range(game.num_players):
        write_plane(row, at.SHOWN + CARDS * place, game.shown[seat])
        copy_plane(row, at.DISCARDED + CARDS * place, game.discarded[seat])
        copy_plane(row, at.PASSED + CARDS * place, game.passed[seat])
        row[at.HAND_SIZES + place] = popcount(game.hands[seat])
        row[at.TO_MOVE + place] = (seat == game.to_move) & (game.phase != OVER)
        _write_wide(row, at.SCORES + 2 * place, game.scores[seat])
        seat = seat + 1 if seat + 1 < game.num_players else 0

    if game.phase != OVER:
        row[at.PHASE + game.phase] = 1
    row[at.STOCK_SIZE] = game.stock_size
    row[at.NUM_PLAYERS] = game.num_players
    row[at.ACE_HIGH] = game.ace_high
    row[at.REDISCARD] = game.rediscard
    # Reading all before writing any lets the compiler convert them with vector instructions.
    numbers = (
        (at.TURN, game.turn),
        (at.ROUND, game.round),
        (at.MELD_POINTS, game.meld_points),
        (at.LAYOFF_POINTS, game.layoff_points),
        (at.OUT_BONUS, game.out_bonus),
        (at.TARGET_SCORE, game.target_score),
        (at.MAX_TURNS, game.max_turns),
        (at.MAX_ROUNDS, game.max_rounds),
    )
    for offset, number in numbers:
        _write_wide(row, offset, number)
    if len(row) > at.OBSERVATION_SIZE:
        _write_v1_parts(game, observer, row)


@inner
def _write_v1_parts(game: State, observer: int, row: Row) -> None:
    if game.sets | game.runs:
        for place in range(game.num_players):
            seat = (observer + place) % game.num_players
            row[at.HAS_MELDED + place] = game.has_melded[seat]
            row[at.LAID_EARLIER + place] = laid_down_earlier(game, seat)
    if stock_is_known(game.restock, game.reshuffled):
        for height in range(game.stock_size):
            row[at.STOCK + game.stock[height]] = game.stock_size - height
    for index, value in enumerate(house_rules_of(game)):
        row[at.RULE[0] + index] = value


@inner
def _write_wide(row: Row, offset: int, number: int) -> None:
    # Two entries: the hundreds, then the rest. Unsigned division compiles to one multiplication.
    capped, base = np.uint16(min(number, at.WIDE_MAX)), np.uint16(at.WIDE_BASE)
    row[offset] = capped // base
    row[offset + 1] = capped % base


@inner
def read_wide(row: Row, offset: int) -> int:
    return int(row[offset] * at.WIDE_BASE + row[offset + 1])
