"""The learner's decisions, and what each turned out to be worth."""

from typing import NamedTuple

import numpy as np

from rummy_agents.analysis.options import MAX_TOKENS, SLOTS
from rummy_agents.analysis.standing import strength
from rummy_agents.features import DEFAULT_FEATURES, FeatureSet
from rummy_env import Rules
from rummy_env._support.arrays import Array
from rummy_env.batch import Results
from rummy_env.engine.backends.cpu import CPU
from rummy_env.engine.state import NOBODY
from rummy_training.ppo.advantages import NO_DECISION, write_advantages
from rummy_training.ppo.hidden import PRIVILEGED_SIZE, READING_TARGETS

_STALL_COST = 0.25  # the share of its win probability that a seat loses in a match's stalemate


class Experience(NamedTuple):
    """The learner's decisions, a row for each. A forced move is not a decision."""

    tokens: Array
    context: Array
    slot_mask: Array
    """bool [decision, token, SLOTS]: the slots that hold a move."""
    privileged: Array
    """The critic's extra inputs, which describe hidden cards."""
    reading_targets: Array
    """What the hand-reading head should predict for each token."""
    slots: Array
    """The slot that was sampled, as an index into the flattened mask."""
    log_probs: Array
    values: Array
    """The critic's estimate of the probability of winning."""
    advantages: Array
    """NaN where nothing has followed the decision yet."""

    @classmethod
    def empty(cls, size: int, features: FeatureSet = DEFAULT_FEATURES) -> "Experience":
        return cls(
            np.empty((size, MAX_TOKENS, features.token_size), np.int8),
            np.empty((size, features.context_size), np.float32),
            np.empty((size, MAX_TOKENS, SLOTS), np.bool_),
            np.empty((size, PRIVILEGED_SIZE), np.float32),
            np.empty((size, MAX_TOKENS, READING_TARGETS), np.int8),
            np.empty(size, np.int64),
            *np.empty((3, size), np.float32),
        )

    def select(self, rows: Array | slice) -> "Experience":
        return Experience(*(array[rows] for array in self))


def round_outcomes(results: Results, over: Array, rules: Rules) -> Array:
    """[round, seat]: each seat's chance of winning the game once these rounds have ended.

    A game that nobody wins is a loss for all, so that stalling never pays.
    """
    num_players = results.scores.shape[1]
    outcomes: Array = (results.winner[:, None] == np.arange(num_players)).astype(np.float32)
    for row in np.flatnonzero(~over):
        scores = results.scores[row].tolist()
        strengths = np.array([strength(each, rules.target_score, num_players) for each in scores])
        kept = 1 - _STALL_COST * (results.went_out[row] == NOBODY)
        outcomes[row] = kept * strengths / strengths.sum()
    return outcomes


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
        values, advantages = experience.values, experience.advantages
        CPU.run(write_advantages, *links, values, self._outcomes, gae_lambda, advantages)
