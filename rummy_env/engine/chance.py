"""Random numbers by SplitMix64, so that a seed means the same on every machine and version."""

import numpy as np

from rummy_env.engine.jit import inner

_STRIDE = np.uint64(0x9E3779B97F4A7C15)
_FIRST_MIX = np.uint64(0xBF58476D1CE4E5B9)
_SECOND_MIX = np.uint64(0x94D049BB133111EB)


@inner
def scramble(seed: int, index: int) -> int:
    """Number `index` of the stream that `seed` names: 63 bits, so itself a valid seed."""
    word = np.uint64(seed) + _STRIDE * np.uint64(index + 1)
    word = (word ^ word >> np.uint64(30)) * _FIRST_MIX
    word = (word ^ word >> np.uint64(27)) * _SECOND_MIX
    return np.int64((word ^ word >> np.uint64(31)) >> np.uint64(1))  # type: ignore[return-value]


@inner
def below(random: int, bound: int) -> int:
    """Scale 63 random bits to `range(bound)` without a division."""
    return (random >> 16) * bound >> 47
