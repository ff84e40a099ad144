"""From a move's cost to a word for it."""

import bisect

GRADES = ("best", "good", "inaccuracy", "mistake", "blunder")
"""What a reviewed move may be called, from the best to the worst."""

FAULTS = GRADES[2:]
"""Those that are worth a remark."""

THRESHOLDS = {"round": (0.02, 0.05, 0.10), "match": (0.01, 0.025, 0.05)}
"""By goal, the least cost of an inaccuracy, a mistake and a blunder.

The first is at least four times the measured noise (docs/coach.md), so close calls are `good`.
"""


def grade_of(cost: float, goal: str) -> str:
    """The one of GRADES for a cost from 0 to 1, where `goal` is `round` or `match`."""
    return GRADES[0] if cost == 0 else GRADES[1 + bisect.bisect_right(THRESHOLDS[goal], cost)]
