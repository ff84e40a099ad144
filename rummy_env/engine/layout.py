"""Where each part of an observation lies. Public, and fixed within an environment version."""

import math
from collections import namedtuple
from dataclasses import dataclass
from typing import Any

from rummy_env.engine.bits import CARDS
from rummy_env.engine.rule_fields import HOUSE_RULES, RULE_SPECS
from rummy_env.engine.state import MAX_AGE, MAX_HAND, MAX_PLAYERS

# A number too large for one entry takes two: its hundreds, then the rest.
WIDE_BASE = 100
WIDE_MAX = 127 * WIDE_BASE + WIDE_BASE - 1


@dataclass(frozen=True)
class Part:
    """A named stretch of the observation. An axis of 4 is by seat, counted from the observer."""

    name: str
    offset: int
    shape: tuple[int, ...]
    high: int
    meaning: str

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def slice(self) -> slice:
        return slice(self.offset, self.offset + self.size)


_PARTS: dict[str, Part] = {}


def _part(name: str, shape: tuple[int, ...], high: int, meaning: str) -> int:
    offset = sum(part.size for part in _PARTS.values())
    _PARTS[name] = Part(name, offset, shape, high, meaning)
    return offset


_PLANE, _PLANES, _SEATS, _WIDE = (CARDS,), (MAX_PLAYERS, CARDS), (MAX_PLAYERS,), (2,)

HAND = _part("hand", _PLANE, 1, "the observer's cards")
TAKEN = _part("taken", _PLANE, 1, "the card taken from the pile this turn")
PILE = _part("pile", _PLANE, CARDS, "depth in the discard pile, 1 on top")
SETS = _part("sets", _PLANE, 1, "cards in sets on the table")
RUNS = _part("runs", _PLANE, 1, "cards in runs on the table")
RUN_LOWS = _part("run_lows", _PLANE, 1, "the lowest card of each run")
RUN_HIGHS = _part("run_highs", _PLANE, 1, "the highest card of each run")
RESHUFFLED = _part("reshuffled", _PLANE, 1, "cards that went into this round's latest reshuffle")
SHOWN = _part("shown", _PLANES, 1, "cards that the seat took from the pile and still holds")
DISCARDED = _part("discarded", _PLANES, MAX_AGE, "1 + turns since the seat last discarded it")
PASSED = _part("passed", _PLANES, MAX_AGE, "1 + turns since the seat last passed it over")
TO_MOVE = _part("to_move", _SEATS, 1, "the seat to move; none once the game is over")
PHASE = _part("phase", (2,), 1, "draw, play; neither once the game is over")
HAND_SIZES = _part("hand_sizes", _SEATS, MAX_HAND, "cards in each hand")
STOCK_SIZE = _part("stock_size", (1,), CARDS, "cards in the stock")
NUM_PLAYERS = _part("num_players", (1,), MAX_PLAYERS, "seats at the table")
ACE_HIGH = _part("ace_high", (1,), 1, "the rule")
REDISCARD = _part("rediscard", (1,), 1, "the rule")
SCORES = _part("scores", (MAX_PLAYERS, 2), 127, "each seat's score, wide")
TURN = _part("turn", _WIDE, 127, "the turn of this round, from 1, wide")
ROUND = _part("round", _WIDE, 127, "the round, from 1, wide")
MELD_POINTS = _part("meld_points", _WIDE, 127, "the rule, wide")
LAYOFF_POINTS = _part("layoff_points", _WIDE, 127, "the rule, wide")
OUT_BONUS = _part("out_bonus", _WIDE, 127, "the rule, wide")
TARGET_SCORE = _part("target_score", _WIDE, 127, "the rule, wide")
MAX_TURNS = _part("max_turns", _WIDE, 127, "the rule, wide")
MAX_ROUNDS = _part("max_rounds", _WIDE, 127, "the rule, wide")

LAYOUT = dict(_PARTS)
"""The parts of rummy-v0's observation by name, each with its offset, shape, `high` and meaning."""
OBSERVATION_SIZE = sum(part.size for part in LAYOUT.values())
"""The length of rummy-v0's observation."""

# rummy-v1 goes on from there. A new house rule takes the first of its spare entries.
HAS_MELDED = _part("has_melded", _SEATS, 1, "whether the seat has made a meld in this round")
LAID_EARLIER = _part("laid_earlier", _SEATS, 1, "whether it laid cards down in an earlier turn")
STOCK = _part("stock", _PLANE, CARDS, "depth in a stock that was turned over, 1 on top")
HouseRuleOffsets = namedtuple("HouseRuleOffsets", HOUSE_RULES)  # type: ignore[misc]
RULE: Any = HouseRuleOffsets(
    *(_part(name, (1,), RULE_SPECS[name].high, "the rule") for name in HOUSE_RULES)
)
_ROOM_FOR_RULES = 46
_part("spare", (_ROOM_FOR_RULES - len(HOUSE_RULES),), 127, "zeros, kept for later rules")

# By environment version.
LAYOUTS = LAYOUT, _PARTS
"""The same as `LAYOUT`, for each environment version."""
OBSERVATION_SIZES = tuple(sum(part.size for part in parts.values()) for parts in LAYOUTS)
"""The length of each environment version's observation."""
