"""A knock in progress: melds are on the table, so the mover's hand has to be able to finish it."""

import contextlib
import math
from collections.abc import Iterator

from rummy_env._support.arrays import Array
from rummy_env.boundary.knocks import as_attributes
from rummy_env.boundary.refusals import too_much_deadwood
from rummy_env.engine.deadwood import deadwood_after_discard
from rummy_env.engine.knock import barred_card, is_knocking
from rummy_env.engine.melds import table_of
from rummy_env.engine.redeal import deal_knocker
from rummy_env.engine.rule_fields import EMPTY
from rummy_env.engine.state import WENT_OUT, State
from rummy_env.errors import RummyError

ONLY_IN_A_KNOCK = "melds reach the table only in a knock"
_TRIES_FOR_EACH_HAND = 40  # so that a hand which is the only one to fit is all but never missed
_MOST_TRIES = 20_000_000  # a few seconds


@contextlib.contextmanager
def laying_freely(state: State) -> Iterator[None]:
    """Let the mover lay cards down whatever else it holds, which may be only stand-ins so far.

    Nothing is lost: if the knock can be finished after its last lay-down, each was legal.
    """
    going_out, state["going_out"] = int(state["going_out"]), EMPTY
    try:
        yield
    finally:
        state["going_out"] = going_out


def fit_knocker(states: Array, unseen: int, buried: int) -> None:
    """Where a knock has begun, make the mover's hand one that can finish it, or say why none can.

    Args:
        states: Deals of one position, which are changed in place. Each one's seed decides it.
        unseen: The cards that may lie in a hand or in the stock, for all that the observer knows.
        buried: How many more of them lie at the bottom of the pile.
    """
    game = as_attributes(states[0])
    if not is_knocking(game) or game.ending == WENT_OUT:
        return
    hand, table = game.hands[game.to_move], table_of(game, game.to_move)
    if hand & unseen:
        hands = math.comb(unseen.bit_count(), (hand & unseen).bit_count())
        tries = min(_TRIES_FOR_EACH_HAND * hands, _MOST_TRIES)
        if not deal_knocker(states, unseen, buried, tries):
            raise RummyError(
                f"{ONLY_IN_A_KNOCK}, and no unseen cards let the mover finish this one"
            )
        return
    deadwood = deadwood_after_discard(hand, table, game.ace_points, barred_card(game))
    if deadwood > game.knock_limit:
        raise RummyError(f"{ONLY_IN_A_KNOCK}, but {too_much_deadwood(deadwood, game.knock_limit)}")
