"""The bots that follow fixed rules."""

import numpy as np

from rummy_agents.bots import rule_play
from rummy_agents.bots.protocol import BatchBot
from rummy_env._support.arrays import Array
from rummy_env.engine.backends.cpu import CPU

_STYLES = {
    "random": rule_play.RANDOM,
    "guide": rule_play.GUIDE,
    "counter": rule_play.COUNTER,
    "holder": rule_play.HOLDER,
}
RULE_BOTS = tuple(_STYLES)
"""The names of the bots that play by fixed rules."""


class RuleBot(BatchBot):
    """One of RULE_BOTS. A deterministic one always breaks a position's ties the same way."""

    def _choose(self, observations: Array, masks: Array) -> Array:
        actions = np.empty(len(observations), np.int64)
        seed = self._next_seed()
        numbers, style = np.arange(len(actions)), _STYLES[self.name]
        CPU.run(rule_play.choose, observations, masks, numbers, style, seed, out=[actions])
        return actions
