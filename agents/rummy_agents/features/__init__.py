"""The network's input for a batch of observations."""

from typing import NamedTuple

import numpy as np

from rummy_agents.analysis.info_state import NO_MOVE
from rummy_agents.features.v1.layout import CONTEXT_SIZE, MAX_TOKENS, NEVER, SLOTS, TOKEN_SIZE
from rummy_agents.features.v1.options import sample
from rummy_agents.features.v1.tokens import write_features
from rummy_env._support.arrays import Array


class Features(NamedTuple):
    tokens: Array
    """int8 [position, token, TOKEN_SIZE]"""
    context: Array
    """float32 [position, CONTEXT_SIZE]"""
    options: Array
    """int16 [position, token, SLOTS]: the action that each slot stands for, or NO_MOVE."""
    counts: Array
    """[position]: how many options there are."""

    def select(self, rows: Array | slice) -> "Features":
        return Features(*(array[rows] for array in self))

    def forced_actions(self) -> Array:
        """The only option of each position that has just one."""
        actions: Array = self.options.reshape(-1, MAX_TOKENS * SLOTS).max(axis=1).astype(np.int64)
        return actions


def features_of(
    observations: Array, masks: Array, patience: int | None, *, even_if_forced: bool = False
) -> Features:
    """Features from checked, contiguous int8 rows. Forced moves get none unless asked."""
    count = len(observations)
    features = Features(
        np.zeros((count, MAX_TOKENS, TOKEN_SIZE), np.int8),
        np.zeros((count, CONTEXT_SIZE), np.float32),
        np.full((count, MAX_TOKENS, SLOTS), NO_MOVE, np.int16),
        np.full(count, even_if_forced, np.int64),
    )
    write_features(observations, masks, NEVER if patience is None else patience, *features)
    return features


def sample_slots(logits: Array, options: Array, seed: int) -> tuple[Array, Array, Array]:
    """Draw from the policy: each position's flat slot, its action and its log-probability."""
    count, tokens, _ = logits.shape
    flat = np.ascontiguousarray(options[:, :tokens]).reshape(count, tokens * SLOTS)
    picks, log_chances = np.empty(count, np.int64), np.empty(count, np.float32)
    sample(np.ascontiguousarray(logits).reshape(flat.shape), flat, seed, picks, log_chances)
    return picks, flat[np.arange(count), picks], log_chances
