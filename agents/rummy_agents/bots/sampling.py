"""From a network's logits to moves, for play and for training alike."""

import math
from collections.abc import Callable
from typing import NamedTuple, Protocol, Self, TypeVar

from rummy_agents.analysis.info_state import NO_MOVE
from rummy_env._support.arrays import Array
from rummy_env.engine.backends.devices import backend_of
from rummy_env.engine.chance import scramble
from rummy_env.engine.jit import Shared, inner, per_game

NO_SEED = -1  # a deterministic bot's: the same position always gets the same move


class Choices(Protocol):
    """A batch of positions, made ready for some network."""

    @property
    def inputs(self) -> tuple[Array, ...]:
        """What the network reads."""

    @property
    def options(self) -> Array:
        """int16 [position, ...]: the action that each logit's slot stands for, or NO_MOVE."""

    @property
    def counts(self) -> Array:
        """[position]: how many options there are."""

    def select(self, rows: Array | slice) -> Self: ...


C = TypeVar("C", bound=Choices)


class SampledMoves(NamedTuple):
    actions: Array
    """[position]: NO_MOVE where there is no option."""
    rows: Array
    """The positions that offered a choice. The next two have an entry for each of these."""
    slots: Array
    log_probs: Array


def decide(
    choices: C,
    logits_of: Callable[[C], Array],
    next_seed: Callable[[], int],
    at_once: int = 1 << 62,
) -> SampledMoves:
    """Play each position's only option, or else sample one from the policy.

    `logits_of` gets the positions with a choice, `at_once` at a time, and gives a logit for each
    slot. It may leave out last slots that are empty in all of them.
    """
    options = in_rows(choices.options)
    backend = backend_of(options)
    actions, (rows,) = backend.xp.amax(options, 1), backend.xp.where(choices.counts > 1)
    slots, log_probs = backend.empty(len(rows), "int64"), backend.empty(len(rows), "float32")
    for start in range(0, len(rows), at_once):
        part = slice(start, start + at_once)
        chosen = choices.select(rows[part])
        slots[part], log_probs[part] = sample_slots(logits_of(chosen), chosen.options, next_seed())
    actions[rows] = options[rows, slots]
    return SampledMoves(backend.array(actions, "int64"), rows, slots, log_probs)


def sample_slots(logits: Array, options: Array, seed: int) -> tuple[Array, Array]:
    """For each position, a slot that holds an option, and its log-probability."""
    backend = backend_of(options)
    out = backend.empty(len(logits), "int64"), backend.empty(len(logits), "float32")
    logits, numbers = backend.array(in_rows(logits)), backend.arange(len(logits))
    backend.run(sample, logits, in_rows(options), numbers, seed, out=out)
    return out


def in_rows(slots: Array) -> Array:
    """[position, slot], from an array with any further axes."""
    return slots.reshape(len(slots), math.prod(slots.shape[1:]))


@per_game
def sample(logits: Array, options: Array, number: int, seed: Shared[int]) -> tuple[int, float]:
    """Pick by the softmax over the options. With NO_SEED it is the likeliest."""
    pick, highest, total = softmax_terms(logits, options)
    remaining = -1.0 if seed == NO_SEED else total * scramble(seed, number) / 2.0**63
    for slot in range(len(logits)):
        if options[slot] != NO_MOVE and remaining >= 0:
            pick = slot
            remaining -= math.exp(logits[slot] - highest)
    return pick, logits[pick] - highest - math.log(total)


@inner
def softmax_terms(logits: Array, options: Array) -> tuple[int, float, float]:
    """The likeliest option's slot, its logit, and the sum of every option's odds beside it."""
    highest, pick = -math.inf, 0
    for slot in range(len(logits)):
        if options[slot] != NO_MOVE and logits[slot] > highest:
            highest, pick = logits[slot], slot
    total = 0.0
    for slot in range(len(logits)):
        if options[slot] != NO_MOVE:
            total += math.exp(logits[slot] - highest)
    return pick, highest, total
