"""The columns that version 3 puts after version 2's. Without knocking, all are zero.

Bots were trained on them, and the public analysis gives them too, so they never change.
"""

from typing import Any, NamedTuple

from rummy_agents.features import v2


class DeadwoodFacts(NamedTuple):
    """About the hand without a token's card. Means are over the cards that may be in the stock."""

    deadwood: Any
    deadwood_up_to_12: Any
    """The same where it matters most, on a finer scale."""
    above_best: Any
    """How much more deadwood is left than after the best discard."""
    can_knock: Any
    unmelded_cards: Any
    mean_saved: Any
    """What the next draw takes off the deadwood, in QUARTERS of a point."""
    mean_above_best: Any
    """How much more is left after the next draw than with the best discard for that, likewise."""
    knocking: Any
    """Cards that would allow a knock."""
    ginning: Any
    stranded: Any
    """What the unmelded cards count that no one draw would meld."""
    open_to_layoffs: Any
    """Cards that the other seat may hold, and could lay off on the hand's melds."""
    known_layoffs: Any
    """What those count that it is known to hold."""


class KnockContext(NamedTuple):
    knocking: Any
    knock_limit: Any
    gin_bonus: Any
    undercut_bonus: Any
    first_turn: Any
    to_wall: Any
    """Cards that can still be drawn."""
    last_draw: Any
    """Whether the wall leaves this seat no other turn; the next two are for one and two more."""
    draw_but_one: Any
    draw_but_two: Any
    best_deadwood: Any
    """After the best discard. While drawing, that is with the top discard taken."""
    best_up_to_12: Any
    can_knock: Any
    taking_saves: Any
    """While drawing: what taking the top discard takes off the deadwood."""
    stock_saves: Any
    """The mean of the same for the stock."""
    unseen_points: Any
    """The mean value of the unseen cards."""
    other_deadwood: Any
    """That of the cards which the other seat is known to hold."""
    other_last_discard: Any
    """What it counted. A seat that discards low cards has few high ones left."""
    other_recent_discards: Any
    """The mean over its last three."""
    lead: Any
    """In points."""


QUARTERS = 4
DEADWOOD_SCALE = DeadwoodFacts(
    deadwood=20,
    deadwood_up_to_12=4,
    above_best=6,
    can_knock=1,
    unmelded_cards=4,
    mean_saved=16,
    mean_above_best=16,
    knocking=8,
    ginning=2,
    stranded=12,
    open_to_layoffs=2,
    known_layoffs=8,
)
FIRST_FACT = v2.FEATURES.token_size
FIRST_CONTEXT = v2.FEATURES.context_size
