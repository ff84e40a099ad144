"""The columns of version 1, in order. Bots were trained on them, so they never change.

No feature names a suit, so a network treats all suits alike. The kernels fill these tuples with
numbers, and the ONNX twin with tensors.
"""

from typing import Any, NamedTuple

from rummy_env.engine.state import MAX_PLAYERS


class Planes(NamedTuple):
    """Sets of cards. A token begins with its card's surroundings on each."""

    own_melded: Any
    own_loose: Any
    maybe_in_stock: Any
    next_holds: Any
    later_seat_holds: Any
    on_table: Any
    next_discarded: Any
    next_passed: Any
    next_refused_lately: Any
    """Discarded or passed over by the next seat, in its last two turns."""
    later_seat_refused: Any


class Flags(NamedTuple):
    """Sets of cards. A token goes on with whether its card is in each."""

    present: Any
    top_discard: Any
    just_taken: Any
    known_to_others: Any
    loose: Any
    in_run: Any
    in_set: Any
    fits_table: Any
    melds_for_next: Any
    """With the cards that the next seat is known to hold."""
    melds_for_any: Any
    next_discarded: Any
    next_passed: Any


class Facts(NamedTuple):
    """A token ends with numbers about its card, and about the `Outlook` of the hand without it."""

    points: Any
    is_ace: Any
    is_two: Any
    is_queen: Any
    is_king: Any
    runs_for_others: Any
    """The runs that others could make with the card."""
    rank_elsewhere: Any
    """The others of its rank that others could hold."""
    loose_without: Any
    loose_above_best: Any
    """How many more are loose than after the best discard."""
    total_gain: Any
    helpful: Any
    melding: Any
    nearing: Any
    winning: Any
    total_gain_shortfall: Any
    """How far this falls short of the best loose card's, as do the next two."""
    helpful_shortfall: Any
    winning_shortfall: Any
    helpful_near_held: Any
    """Helpful cards next to, or of the same rank as, those that others hold."""
    helpful_near_discarded: Any
    winning_near_held: Any
    winning_near_discarded: Any
    melding_runs: Any
    helpful_held: Any
    helpful_in_pile: Any
    winning_in_pile: Any
    one_draw_from_meld: Any
    """Loose cards that one live card would put in a meld."""
    pairing: Any
    """Live cards that gain nothing yet, but would pair with a loose card."""
    loose_points: Any


class Context(NamedTuple):
    """The position as a whole, already scaled. A one-hot count of loose cards follows it."""

    prior: Any
    """The log-odds of winning that the scores alone suggest."""
    drawing: Any
    two_players: Any
    four_players: Any
    is_match: Any
    ace_high: Any
    rediscard: Any
    stock_size: Any
    stock_is_low: Any
    turns_up_to_4: Any
    """The seat's own turns so far, as are the next two."""
    turns_up_to_12: Any
    turns_up_to_32: Any
    reshuffled: Any
    cards_on_table: Any
    unseen_that_fit: Any
    unseen: Any
    loose_count: Any
    loose_points: Any
    hand_points: Any


class SeatContext(NamedTuple):
    """The context ends with these for each seat, counted from the observer."""

    hand_size: Any
    nearly_out: Any
    shown: Any
    points_needed: Any
    near_target: Any


REACH = 3
PER_PLANE = 2 * REACH + 2  # its suit within REACH, then counts at its rank and the two adjacent
FIRST_FLAG = PER_PLANE * len(Planes._fields)
FIRST_FACT = FIRST_FLAG + len(Flags._fields)
TOKEN_SIZE = FIRST_FACT + len(Facts._fields)
FLAG = Flags(*range(FIRST_FLAG, FIRST_FACT))
"""Each flag's column."""
FACT = Facts(*range(FIRST_FACT, TOKEN_SIZE))
"""Each fact's column."""

_TYPICAL = Facts(*[1] * len(Facts._fields))._replace(
    points=5,
    runs_for_others=2,
    rank_elsewhere=2,
    loose_without=4,
    total_gain=12,
    helpful=6,
    melding=4,
    nearing=3,
    winning=2,
    total_gain_shortfall=3,
    helpful_shortfall=2,
    helpful_near_held=2,
    helpful_near_discarded=3,
    winning_near_discarded=2,
    melding_runs=3,
    helpful_in_pile=3,
    winning_in_pile=2,
    one_draw_from_meld=3,
    pairing=10,
    loose_points=25,
)
TOKEN_SCALE = (1,) * FIRST_FACT + _TYPICAL

MOST_LOOSE = 9  # the one-hot count runs from 1 to this, which also stands for more
FIRST_LOOSE = len(Context._fields)
FIRST_SEAT = FIRST_LOOSE + MOST_LOOSE
PER_SEAT = len(SeatContext._fields)
CONTEXT_SIZE = FIRST_SEAT + MAX_PLAYERS * PER_SEAT
CONTEXT = Context(*range(FIRST_LOOSE))
"""Each named part's column."""
