"""What the network is given and what it scores. A change here needs a new FEATURE_VERSION.

A *token* is a card in the hand or, while drawing, the top discard. Tokens come in card order,
and no feature names a suit, so the network treats all suits alike.
"""

from rummy_env.engine.state import MAX_HAND

FEATURE_VERSION = 1
MAX_TOKENS = MAX_HAND

# A token has a slot for each move that it stands for. Longer melds are three cards and lay-offs,
# which lose nothing and let the network lay down part of a meld.
DISCARD_SLOT, SET_SLOT, HIGH_SLOT, LOW_SLOT, RUN_SLOT, TRIO_SLOT, TAKE_SLOT, STOCK_SLOT = range(8)
SLOTS = 8

# A token's features begin with its surroundings on each of these sets of cards.
PLANES = (
    "own melded",
    "own loose",
    "may be in the stock",
    "held by the next seat",
    "held by a later seat",
    "on the table",
    "discarded by the next seat",
    "passed over by the next seat",
    "either, in its last two turns",
    "either, by a later seat",
)
REACH = 3
PER_PLANE = 2 * REACH + 2  # its suit within REACH, then counts at its rank and the two adjacent
FIRST_FACT = PER_PLANE * len(PLANES)

# Then come facts about the card, and about the hand without it, each with its typical size.
FACTS = {
    "present": 1,
    "top discard": 1,
    "just taken": 1,
    "known to others": 1,
    "loose": 1,
    "in a run": 1,
    "in a set": 1,
    "fits the table": 1,
    "melds with the next seat's known cards": 1,
    "melds with any other's known cards": 1,
    "discarded by the next seat": 1,
    "passed over by the next seat": 1,
    "points": 5,
    "ace": 1,
    "two": 1,
    "queen": 1,
    "king": 1,
    "runs that others could make with it": 2,
    "others of its rank that others could hold": 2,
    "loose without it": 4,
    "more loose than after the best discard": 1,
    "total gain": 12,
    "helpful cards": 6,
    "melding cards": 4,
    "nearing cards": 3,
    "winning cards": 2,
    "total gain short of the best": 3,
    "helpful cards short of the best": 2,
    "winning cards short of the best": 1,
    "helpful cards near what others hold": 2,
    "helpful cards near what others discarded": 3,
    "winning cards near what others hold": 1,
    "winning cards near what others discarded": 2,
    "melding cards that make a run": 3,
    "helpful cards that others hold": 1,
    "helpful cards in the pile": 3,
    "winning cards in the pile": 2,
    "loose cards one draw from a meld": 3,
    "cards that would pair with a loose card": 10,
    "points left loose": 25,
}
TOKEN_SIZE = FIRST_FACT + len(FACTS)
PRESENT = FIRST_FACT
TOKEN_SCALE = (1,) * FIRST_FACT + tuple(FACTS.values())

# The context is about the position as a whole, already scaled. It begins with the log-odds of
# winning that the scores alone suggest.
PRIOR = 0
CONTEXT_SIZE = 48

NEVER = 1 << 40  # as `patience`: the bot is never made to lay down
