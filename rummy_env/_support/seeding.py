"""Randomness that is repeatable once seeded, and until then shared with no copy."""

import secrets

import numpy as np

from rummy_env._support.checks import MAX_SEED, brief
from rummy_env.errors import RummyError


def next_seed(random: np.random.Generator | None) -> int:
    """A seed for a kernel, from the system if there is no generator."""
    return secrets.randbits(63) if random is None else random.bit_generator.random_raw() & MAX_SEED


class Seedable:
    """An environment's `np_random`. One that was never seeded keeps no generator to be copied."""

    _random: np.random.Generator | None = None

    @property
    def np_random(self) -> np.random.Generator:
        """What decides the deal of a reset that gives no seed."""
        self._random = self._generator()
        return self._random

    @np_random.setter
    def np_random(self, random: np.random.Generator) -> None:
        if not isinstance(random, np.random.Generator):
            raise RummyError(f"np_random must be a numpy Generator, not {brief(random)}")
        self._random = random

    def _generator(self) -> np.random.Generator:
        return self._random or np.random.default_rng()
