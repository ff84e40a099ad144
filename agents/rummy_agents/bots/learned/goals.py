"""What a network plays for, and so what its value means."""

import numpy as np

from rummy_env import Rules
from rummy_env._support.arrays import Array

GOALS = ("round", "match")
"""What there is to win, by whether the rules set a target score."""
POINTS = "points"
"""The goal of a network that plays for the margin, whatever the rules."""
POINTS_UNIT = 100.0  # a margin of this many points is 1 to a value head; bots were trained on it

VALUE_MEANINGS = {
    "win": "the seat's chance of winning: the match if the rules set a target score, and "
    "otherwise the round",
    "points": "the points that the seat expects from the rest of this round, less the mean of "
    "the other seats'",
}


def goal_of(rules: Rules, reward: str = "win") -> str:
    return POINTS if reward == "points" else GOALS[rules.target_score > 0]


def in_own_units(value: Array, reward: str) -> Array:
    """A value head's output as a chance of winning, or as points."""
    scaled: Array = POINTS_UNIT * value if reward == "points" else 0.5 + 0.5 * np.tanh(value / 2)
    return scaled
