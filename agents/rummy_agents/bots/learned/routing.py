"""Which of a bot's networks plays a position, worked out from the observation."""

import itertools
from typing import NamedTuple

import numpy as np

from rummy_agents.bots.learned.bot_file import BotFile
from rummy_agents.bots.learned.goals import GOALS
from rummy_env._support.arrays import Array
from rummy_env.engine import layout as at
from rummy_env.engine.rule_fields import RULE_SPECS
from rummy_env.engine.state import MAX_PLAYERS


class Routes(NamedTuple):
    rules: list[tuple[int, int]]
    """For each house rule that matters: its offset in an observation, and its entry when unset."""
    table: Array
    """The network's index, by whether it is a match, the table's size, and whether each is set."""

    @classmethod
    def of(cls, file: BotFile, version: int) -> "Routes":
        parts = at.LAYOUTS[version]
        names = sorted({name for each in file.networks for name in each.house_rules} & set(parts))
        rules = [(parts[n].offset, RULE_SPECS[n].number(RULE_SPECS[n].default)) for n in names]
        shape = len(GOALS), MAX_PLAYERS + 1, *[2] * len(names)
        table = [
            file.network_index(GOALS[is_match], size, list(itertools.compress(names, are_set)))
            for is_match, size, *are_set in np.ndindex(shape)
        ]
        return cls(rules, np.reshape(table, shape))

    def networks(self, observations: Array) -> Array:
        is_match = observations[:, at.LAYOUT["target_score"].slice].any(axis=1)
        sizes = np.minimum(observations[:, at.NUM_PLAYERS].view(np.uint8), MAX_PLAYERS)
        are_set = [
            (observations[:, offset] != unset).astype(np.intp) for offset, unset in self.rules
        ]
        indices: Array = self.table[is_match.astype(np.intp), sizes, *are_set]
        return indices
