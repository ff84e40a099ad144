"""From a network's logits to moves, for play and for training alike."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from rummy_agents.analysis.info_state import NO_MOVE
from rummy_agents.analysis.options import MAX_TOKENS, SLOTS
from rummy_agents.features import Features
from rummy_env._support.arrays import Array
from rummy_env.engine.backends.cpu import CPU
from rummy_env.engine.chance import scramble
from rummy_env.engine.jit import Shared, per_game

NO_SEED = -1  # a deterministic bot's: the same position always gets the same move


class Decisions(NamedTuple):
    actions: Array
    """[position]: NO_MOVE where there is no option."""
    rows: Array
    """The positions that offered a choice. The next two have an entry for each of these."""
    slots: Array
    log_probs: Array


def decide(
    features: Features,
    logits_of: Callable[[Features], Array],
    next_seed: Callable[[], int],
    at_once: int = 1 << 62,
) -> Decisions:
    """Play each position's only option, or else sample one from the policy.

    `logits_of` gets the positions with a choice, `at_once` at a time, and gives
    [position, token, SLOTS]. It may leave out tokens that are padding in all of them.
    """
    options = features.options.reshape(-1, MAX_TOKENS * SLOTS)
    actions, rows = options.max(axis=1).astype(np.int64), np.flatnonzero(features.counts > 1)
    slots, log_probs = np.empty(len(rows), np.int64), np.empty(len(rows), np.float32)
    for start in range(0, len(rows), at_once):
        part = slice(start, start + at_once)
        chosen = features.select(rows[part])
        logits, numbers = np.ascontiguousarray(logits_of(chosen)), np.arange(len(chosen.counts))
        out = slots[part], log_probs[part]
        CPU.run(sample, logits, chosen.options, numbers, next_seed(), out=out)
    actions[rows] = options[rows, slots]
    return Decisions(actions, rows, slots, log_probs)


@per_game
def sample(logits: Array, options: Array, number: int, seed: Shared[int]) -> tuple[int, float]:
    """Pick by the softmax over the options: the slot, counted across tokens, and its log-prob.

    With NO_SEED it is the likeliest.
    """
    highest, pick = -math.inf, 0
    for token in range(len(logits)):
        for slot in range(SLOTS):
            if options[token, slot] != NO_MOVE and logits[token, slot] > highest:
                highest, pick = logits[token, slot], token * SLOTS + slot
    total = 0.0
    for token in range(len(logits)):
        for slot in range(SLOTS):
            if options[token, slot] != NO_MOVE:
                total += math.exp(logits[token, slot] - highest)
    remaining = -1.0 if seed == NO_SEED else total * scramble(seed, number) / 2.0**63
    for token in range(len(logits)):
        for slot in range(SLOTS):
            if options[token, slot] != NO_MOVE and remaining >= 0:
                pick = token * SLOTS + slot
                remaining -= math.exp(logits[token, slot] - highest)
    return pick, logits[pick // SLOTS, pick % SLOTS] - highest - math.log(total)
