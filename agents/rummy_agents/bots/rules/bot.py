"""The bots that follow fixed rules."""

from rummy_agents.bots.protocol import BatchBot
from rummy_agents.bots.rules import classic, gin
from rummy_env import OBSERVATION_SIZE
from rummy_env._support.arrays import Array, DeviceArray
from rummy_env.engine.backends.devices import backend_of

_STYLES = {
    "random": classic.RANDOM,
    "guide": classic.GUIDE,
    "counter": classic.COUNTER,
    "holder": classic.HOLDER,
}
RULE_BOTS = tuple(_STYLES)
"""The names of the bots that play by fixed rules."""


class RuleBot(BatchBot):
    """One of RULE_BOTS. A deterministic one always breaks a position's ties the same way."""

    _plays_on_gpu = True

    def _choose(self, observations: Array, masks: Array) -> DeviceArray:
        return rule_moves(self.name, observations, masks, self._next_seed())


def rule_moves(name: str, observations: DeviceArray, masks: DeviceArray, seed: int) -> DeviceArray:
    """A rule bot's action, or NO_MOVE, for each of some checked, contiguous int8 rows."""
    backend, count = backend_of(observations), len(observations)
    actions, numbers = backend.empty(count, "int64"), backend.arange(count)
    # rummy-v0 has no knocking, so its players need not wait for that to compile.
    choose = classic.choose if observations.shape[1] == OBSERVATION_SIZE else gin.choose
    backend.run(choose, observations, masks, numbers, _STYLES[name], seed, out=[actions])
    return actions
