"""A game's state is one flat structure, so that copying a game is copying bytes."""

from collections.abc import Callable
from typing import Annotated, Any, TypeAlias

import numpy as np

from rummy_env.engine.bits import CARDS
from rummy_env.engine.jit import Role, inner
from rummy_env.engine.rule_fields import HOUSE_RULES

MAX_PLAYERS = 4
MAX_HAND = 11
MAX_AGE = 127
NOBODY = -1

DRAW, PLAY, OVER = range(3)
PLAYING, WENT_OUT, STALEMATE, TURN_LIMIT, FORFEIT = range(5)

STATE = np.dtype(
    [
        # Bitboards. `run_lows` and `run_highs` mark each run's ends, a high ace at bit 13.
        ("hands", np.int64, MAX_PLAYERS),
        ("shown", np.int64, MAX_PLAYERS),  # taken from the pile and still held
        ("sets", np.int64),
        ("runs", np.int64),
        ("run_lows", np.int64),
        ("run_highs", np.int64),
        ("taken", np.int64),  # this turn's card from the pile
        ("reshuffled", np.int64),  # what went into the latest reshuffle
        # Chance.
        ("seed", np.int64),
        ("shuffle_seed", np.int64),
        # Progress. Turns and rounds count from 1.
        ("scores", np.int64, MAX_PLAYERS),
        ("turn", np.int32),
        ("round", np.int32),
        # The rules.
        ("meld_points", np.int32),
        ("layoff_points", np.int32),
        ("out_bonus", np.int32),
        ("target_score", np.int32),
        ("max_turns", np.int32),
        ("max_rounds", np.int32),
        ("ace_high", np.int8),
        ("rediscard", np.int8),
        ("num_players", np.int8),
        # Whose move it is, and how things ended.
        ("starter", np.int8),
        ("to_move", np.int8),
        ("phase", np.int8),
        ("ending", np.int8),
        ("winner", np.int8),
        ("truncated", np.int8),
        # The stock and the discard pile, each from the bottom.
        ("stock_size", np.int8),
        ("pile_size", np.int8),
        ("stock", np.int8, CARDS),
        ("pile", np.int8, CARDS),
        # For each seat and card: 1 + turns since it was discarded or passed over; 0 for never.
        ("discarded", np.int8, (MAX_PLAYERS, CARDS)),
        ("passed", np.int8, (MAX_PLAYERS, CARDS)),
        # What each seat has scored in this round, and for what. The last three are set at its end.
        ("round_scores", np.int32, MAX_PLAYERS),
        ("meld_scores", np.int32, MAX_PLAYERS),
        ("layoff_scores", np.int32, MAX_PLAYERS),
        ("hand_values", np.int16, MAX_PLAYERS),
        ("bonus", np.int32),
        ("multiplier", np.int8),
        # For each seat: whether it has melded in this round, and the turn of its first lay-down.
        ("has_melded", np.int8, MAX_PLAYERS),
        ("first_laid", np.int32, MAX_PLAYERS),
        *((name, np.int8) for name in HOUSE_RULES),
    ],
    align=True,
)

State: TypeAlias = Annotated[Any, Role.GAME]
"""One item of STATE. Compiled code reads its fields as attributes, and Python by name."""

house_rules_of: Callable[[State], tuple[int, ...]] = inner(
    # Compiled code can read a field only by its name, so the function is written from the table.
    eval(f"lambda game: ({''.join(f'game.{name}, ' for name in HOUSE_RULES)})")
)
