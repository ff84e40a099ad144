"""Which of a bot's networks plays a position, worked out from the observation."""

import itertools
from typing import NamedTuple

import numpy as np

from rummy_agents.bots.learned.bot_file import BotFile
from rummy_agents.bots.learned.goals import GOALS
from rummy_env._support.arrays import Array, Row
from rummy_env.engine import layout as at
from rummy_env.engine.backends.cpu import kernel
from rummy_env.engine.encode import read_wide
from rummy_env.engine.jit import inner
from rummy_env.engine.rule_fields import RULE_SPECS
from rummy_env.engine.state import MAX_PLAYERS


class Routes(NamedTuple):
    rules: list[tuple[int, int]]
    """For each house rule that matters: its offset in an observation, and its entry when unset."""
    table: Array
    """The network's index, by whether it is a match, the table's size, and whether each is set."""

    @classmethod
    def of(cls, file: BotFile, version: int = -1) -> "Routes":
        """For an environment version. The newest one's serve earlier observations too."""
        parts = at.LAYOUTS[version]
        names = sorted({name for each in file.networks for name in each.house_rules} & set(parts))
        rules = [(parts[n].offset, RULE_SPECS[n].number(RULE_SPECS[n].default)) for n in names]
        shape = len(GOALS), MAX_PLAYERS + 1, *[2] * len(names)
        table = [
            file.network_index(GOALS[is_match], size, list(itertools.compress(names, are_set)))
            for is_match, size, *are_set in np.ndindex(shape)
        ]
        return cls(rules, np.reshape(table, shape))

    def words(self) -> Array:
        """As `route` reads them: the number of rules, each one's pair, and then the table."""
        return np.array([len(self.rules), *np.ravel(self.rules), *self.table.flat], np.int32)


@inner
def route(routes: Array, row: Row) -> int:
    """The index of the network for one observation."""
    is_match = read_wide(row, at.TARGET_SCORE) > 0
    place = int(is_match) * (MAX_PLAYERS + 1) + min(max(row[at.NUM_PLAYERS], 0), MAX_PLAYERS)
    table = 1 + 2 * routes[0]
    for pair in range(1, table, 2):
        offset, unset = routes[pair], routes[pair + 1]
        place = 2 * place + int(offset < len(row) and row[offset] != unset)
    return int(routes[table + place])


route_row = kernel(route)


@kernel
def route_rows(routes: Array, observations: Array, networks: Array) -> None:
    for index in range(len(observations)):
        networks[index] = route(routes, observations[index])
