"""Generalised advantage estimation along each seat's own decisions."""

import math

from rummy_env._support.arrays import Array
from rummy_env.engine.jit import Shared, per_game

NO_DECISION = -1


@per_game
def write_outcomes(
    latest: Array, round_ended: bool, by_seat: Array, outcomes: Shared[Array]
) -> None:
    """If a game's round has ended, give each seat's `latest` decision its outcome."""
    for seat in range(len(latest)):
        decision = latest[seat]
        # A seat that had no decision in this round still points at an earlier round's.
        if round_ended and decision != NO_DECISION and math.isnan(outcomes[decision]):
            outcomes[decision] = by_seat[seat]


@per_game
def write_advantages(
    latest: Array,
    previous: Shared[Array],
    values: Shared[Array],
    outcomes: Shared[Array],
    gae_lambda: Shared[float],
    advantages: Shared[Array],
) -> None:
    """Walk back from each seat's `latest` decision in a game, by way of each one's `previous`.

    A decision's outcome is NaN unless it was that seat's last of a round. One that nothing has
    followed yet gets a NaN advantage. There is no discount, and no other reward.
    """
    for seat in range(len(latest)):
        decision, next_value, next_advantage = latest[seat], math.nan, 0.0
        while decision != NO_DECISION:
            if not math.isnan(outcomes[decision]):
                next_value, next_advantage = outcomes[decision], 0.0
            advantage = next_value - values[decision] + gae_lambda * next_advantage
            advantages[decision] = advantage
            next_value, next_advantage = (
                values[decision],
                0.0 if math.isnan(advantage) else advantage,
            )
            decision = previous[decision]
