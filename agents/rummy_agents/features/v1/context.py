"""The features of a position as a whole."""

import math

from rummy_agents.analysis.info_state import InfoState
from rummy_agents.analysis.standing import strength
from rummy_agents.features.v1.layout import (
    FIRST_LOOSE,
    FIRST_SEAT,
    MOST_LOOSE,
    PER_SEAT,
    Context,
    SeatContext,
)
from rummy_env._support.arrays import Array, Row
from rummy_env.engine import layout as at
from rummy_env.engine.bits import (
    CARDS,
    read_plane,
)
from rummy_env.engine.encode import read_wide
from rummy_env.engine.instructions import popcount
from rummy_env.engine.jit import inner
from rummy_env.engine.melds import fits_anywhere
from rummy_env.engine.scoring import hand_points
from rummy_env.engine.state import MAX_PLAYERS


@inner
def write_context(row: Row, position: InfoState, count: int, loose: int, context: Array) -> None:
    num_players, target = row[at.NUM_PLAYERS], read_wide(row, at.TARGET_SCORE)
    own_turns = (read_wide(row, at.TURN) - 1) / max(num_players, 1)
    own_strength = strength(read_wide(row, at.SCORES), target, num_players)
    others_strength = 1e-30
    for place in range(1, min(num_players, MAX_PLAYERS)):
        others_strength += strength(read_wide(row, at.SCORES + 2 * place), target, num_players)

    whole = Context(
        prior=math.log(own_strength / others_strength),
        drawing=1.0 * position.drawing,
        two_players=1.0 * (num_players == 2),
        four_players=1.0 * (num_players == 4),
        is_match=1.0 * (target > 0),
        ace_high=1.0 * position.table.ace_high,
        rediscard=1.0 * (row[at.REDISCARD] != 0),
        stock_size=row[at.STOCK_SIZE] / 16,
        stock_is_low=1.0 * (row[at.STOCK_SIZE] <= 2 * num_players),
        turns_up_to_4=min(own_turns, 4.0) / 4,
        turns_up_to_12=min(own_turns, 12.0) / 8,
        turns_up_to_32=min(own_turns, 32.0) / 16,
        reshuffled=1.0 * (read_plane(row, at.RESHUFFLED) != 0),
        cards_on_table=popcount(position.melded) / 8,
        unseen_that_fit=popcount(fits_anywhere(position.table) & position.unseen) / 3,
        unseen=popcount(position.unseen) / 24,
        loose_count=count / 4,
        loose_points=hand_points(loose) / 25,
        hand_points=hand_points(position.hand) / 40,
    )
    for column, value in enumerate(whole):
        context[column] = value
    for column in range(MOST_LOOSE):
        context[FIRST_LOOSE + column] = min(count, MOST_LOOSE) == column + 1
    for place in range(MAX_PLAYERS):
        size, shown = row[at.HAND_SIZES + place], read_plane(row, at.SHOWN + CARDS * place)
        needed = max(target - read_wide(row, at.SCORES + 2 * place), 0) * (place < num_players)
        seat = SeatContext(
            hand_size=size / 6,
            nearly_out=1.0 * (0 < size <= 3),
            shown=popcount(shown) / 2,
            points_needed=min(needed, 200) / 50,
            near_target=math.exp(-needed / 25) * (needed > 0),
        )
        for column, value in enumerate(seat):
            context[FIRST_SEAT + PER_SEAT * place + column] = value
