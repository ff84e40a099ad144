"""What a call can refuse, each with a code below zero and a sentence."""

from typing import Annotated, Any, TypeAlias

import numpy as np

from rummy_env.engine.backends.portable import calls
from rummy_env.engine.jit import inner
from rummy_env.engine.refusals import REASONS, Ruling, numbered
from rummy_env.engine.rule_fields import NEEDS

# A refused move's code is minus its reason. The rest keep their numbers: add at a table's end.
_FIRST_FAULT, _FIRST_NEED = 101, 201
_FAULTS = {
    "bad_rule": "a rule is outside its limits",
    "bad_players": "players must be from 2 to 4, not {number}",
    "knocking_players": "knocking, as in Gin, is for two players, not {number}",
    "bad_seed": "a seed must be from 0 to 2^63 - 1",
    "not_a_game": "this is not a game that has been started",
    "bad_action": "there is no such action",
    "bad_seat": "there is no such seat",
    "bad_cards": "those are not up to 11 cards of the deck",
    "bad_observation": "this is not an observation of the environment's",
    "no_move": "the seat has no move to make: it is waiting, or the game is over",
    "not_a_bot": "these are not a bot's weights from this export",
    "no_network": "the network for this setting has not been loaded",
    "small_room": "the room for the network is too small",
    "no_knock": "this round did not end in a knock",
    # Of a position.
    "card_twice": "{cards} cannot be in two places",
    "not_a_meld": "{cards} is not a meld under these rules",
    "hand_miscounted": "hand has {number} cards, but hand_sizes gives {limit} for its seat",
    "bad_hand_size": "a seat cannot hold {number} cards here, but only from 1 to {limit}",
    "cards_miscounted": "hands and melds hold {number} cards in all, but in this phase {limit}",
    "bad_stock_size": "the stock cannot hold {number} cards here",
    "stock_miscounted": "stock names {number} cards, but {limit} are in a stock that is known",
    "empty_pile": "the discard pile is never empty when a turn begins",
    "bad_taken": "{cards} cannot have been taken from the pile in this turn",
    "bad_shown": "shown gives {cards} to a seat that cannot hold so much",
    "early_turn": "turn is {number}, but this position takes {limit} to reach",
    "melds_before_knock": "under knocking, melds are laid down only by a knock in progress",
}
FAULT = numbered(_FAULTS, _FIRST_FAULT)
NEED_REASONS = tuple(range(_FIRST_NEED, _FIRST_NEED + len(NEEDS)))

ERRORS: dict[int, tuple[str, str]] = {
    **{-reason: named for reason, named in enumerate(REASONS.items(), 1)},
    **{-reason: named for reason, named in enumerate(_FAULTS.items(), _FIRST_FAULT)},
    **{-r: (f"needless_{n.rule}", n.fault) for r, n in zip(NEED_REASONS, NEEDS, strict=True)},
    **calls.ERRORS,
}
"""By code: its name, and a sentence whose gaps are filled from DETAIL."""

DETAIL = np.dtype([(name, np.int64) for name in Ruling._fields[1:]], align=True)
Detail: TypeAlias = Annotated[Any, calls.Struct("detail", DETAIL, is_output=True, may_be_null=True)]


@inner
def told(ruling: Ruling, detail: Detail) -> int:
    """The ruling's code, which is zero if it allows the call, with its details written out."""
    detail.cards, detail.number, detail.limit = ruling.cards, ruling.number, ruling.limit
    return -ruling.reason
