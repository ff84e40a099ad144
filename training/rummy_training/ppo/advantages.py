"""Generalised advantage estimation along each seat's own decisions."""

import math

from rummy_env._support.arrays import Array
from rummy_env.engine.backends.cpu import kernel

NO_SUCCESSOR = -1


@kernel
def write_advantages(
    values: Array, successors: Array, outcomes: Array, gae_lambda: float, advantages: Array
) -> None:
    """Fill `advantages`, with NaN for a decision that has neither a successor nor an outcome.

    A decision's successor is the same seat's next one, later in the arrays. Its outcome is NaN
    unless it was that seat's last of a round. There is no discount, and no other reward.
    """
    for index in range(len(values) - 1, -1, -1):
        successor = successors[index]
        if successor == NO_SUCCESSOR:
            advantages[index] = outcomes[index] - values[index]
        else:
            later = 0.0 if math.isnan(advantages[successor]) else advantages[successor]
            advantages[index] = values[successor] - values[index] + gae_lambda * later
