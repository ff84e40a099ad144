"""The moves that a learned bot chooses among under knocking.

They are the discards, and one knock: the one that leaves the least deadwood. Its first meld stands
for it, and the rest of it is forced. Gin is not learned: when possible, it is the only option.
"""

from rummy_agents.analysis.info_state import NO_MOVE, InfoState
from rummy_agents.analysis.knocking import BestDiscards, knock_step
from rummy_agents.analysis.options import NEVER, SET_SLOT, write_discards, write_draws
from rummy_env._support.arrays import Array, Row
from rummy_env.engine.actions import DISCARD
from rummy_env.engine.bits import read_plane
from rummy_env.engine.instructions import popcount
from rummy_env.engine.jit import inner

KNOCK_SLOT = SET_SLOT  # of the card that the knock discards


@inner
def write_knock_options(
    position: InfoState,
    mask: Row,
    best: BestDiscards,
    limit: int,
    unmelded: int,
    own_turns: int,
    patience: int,
    options: Array,
) -> int:
    """Put each option's action in its token's slot, and count them. The mask may leave none.

    A bot with finite `patience` discards only unmelded cards, and once it has had that many turns
    it knocks as soon as it can.
    """
    if position.drawing:
        return write_draws(position, mask, best.deadwood == 0, options)
    hand, count = position.hand, 0
    if best.cards and best.deadwood <= limit:
        discard = best.cards & -best.cards
        action = knock_step(position, discard)
        if action != NO_MOVE and mask[action]:
            options[popcount(hand & (discard - 1)), KNOCK_SLOT] = action
            count = 1
            if position.melded or best.deadwood == 0 or own_turns >= patience:
                return count
    discards = hand & read_plane(mask, DISCARD)
    if patience != NEVER and (discards & unmelded):
        discards &= unmelded
    return count + write_discards(hand, discards, options)
