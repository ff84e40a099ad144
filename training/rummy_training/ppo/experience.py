"""The learner's decisions, and what each turned out to be worth."""

from typing import NamedTuple

import numpy as np

from rummy_agents.analysis.options import MAX_TOKENS
from rummy_agents.bots.sampling import Choices, in_rows
from rummy_env._support.arrays import Array
from rummy_env.engine.backends.cpu import CPU
from rummy_training.ppo.advantages import NO_DECISION, write_advantages
from rummy_training.ppo.hidden import PRIVILEGED_SIZE, READING_TARGETS


class Experience(NamedTuple):
    """The learner's decisions, a row for each. A forced move is not a decision."""

    inputs: tuple[Array, ...]
    """What the network read."""
    slot_mask: Array
    """bool [decision, slot]: the slots that hold a move."""
    privileged: Array
    """The critic's extra inputs, which describe hidden cards."""
    reading_targets: Array
    """What the hand-reading head should predict for each token."""
    slots: Array
    """The slot that was sampled."""
    log_probs: Array
    values: Array
    """The critic's estimate of the return."""
    banked: Array
    """The part of the round's outcome that the seat already had."""
    advantages: Array
    """NaN where nothing has followed the decision yet."""

    @classmethod
    def empty(cls, size: int, like: Choices) -> "Experience":
        """Room for decisions by the network that `like` was made for."""
        return cls(
            tuple(np.empty((size, *each.shape[1:]), each.dtype) for each in like.inputs),
            np.empty((size, in_rows(like.options).shape[1]), np.bool_),
            np.empty((size, PRIVILEGED_SIZE), np.float32),
            np.empty((size, MAX_TOKENS, READING_TARGETS), np.int8),
            np.empty(size, np.int64),
            *np.empty((4, size), np.float32),
        )

    def select(self, rows: Array | slice) -> "Experience":
        inputs = tuple(array[rows] for array in self.inputs)
        return Experience(inputs, *(array[rows] for array in self[1:]))

    @property
    def nbytes(self) -> int:
        return sum(array.nbytes for array in (*self.inputs, *self[1:]))


class Trajectories:
    """Links each decision to the same seat's previous one, and a round's last to its outcome."""

    def __init__(self, capacity: int, num_games: int, num_players: int) -> None:
        self.count = 0
        self._previous = np.full(capacity, NO_DECISION)
        self._outcomes = np.full(capacity, np.nan, np.float32)
        self._latest = np.full((num_games, num_players), NO_DECISION)

    def extend(self, games: Array, seats: Array) -> None:
        decisions = self.count + np.arange(len(games))
        self._previous[decisions] = self._latest[games, seats]
        self._latest[games, seats] = decisions
        self.count += len(games)

    def close(self, games: Array, outcomes: Array) -> None:
        last = self._latest[games]
        # A seat that had no decision in this round still points at an earlier round's.
        is_open = (last != NO_DECISION) & np.isnan(self._outcomes[last])
        self._outcomes[last[is_open]] = outcomes[is_open]

    def write_advantages(self, experience: Experience, gae_lambda: float) -> None:
        links = self._latest, self._previous
        values = experience.values[: self.count] + experience.banked[: self.count]
        advantages = experience.advantages
        CPU.run(write_advantages, *links, values, self._outcomes, gae_lambda, advantages)
