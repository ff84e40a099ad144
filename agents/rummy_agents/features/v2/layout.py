"""The columns that version 2 puts after version 1's. With no house rule set, all are zero."""

from typing import Any, NamedTuple


class HouseFacts(NamedTuple):
    """About the hand without a token's card. The first four need a stock that is known."""

    top_gain: Any
    """What the top card of the stock would gain."""
    top_wins: Any
    next_draw_gain: Any
    """The same for the card that is on top once every other seat has drawn one."""
    next_draw_wins: Any
    loose_ace_points: Any
    """What loose aces count beyond one each."""


class HouseContext(NamedTuple):
    hand_size: Any
    ace_points: Any
    own_rummy: Any
    """How much more the hands would count if this seat went out now."""
    next_rummy: Any
    must_discard: Any
    locked: Any
    """Whether this seat has to meld before it may lay off."""
    next_locked: Any
    turns_over: Any
    ends_with_stock: Any
    stock_is_known: Any


HOUSE_SCALE = HouseFacts(2, 1, 2, 1, loose_ace_points=25)
MOST_POINTS = 127  # a token's columns are int8
