"""Playing the same games on a GPU and on the processor, before the GPU is trusted with any."""

import functools
from collections.abc import Iterator

import numpy as np

from rummy_env._support.arrays import DeviceArray
from rummy_env.boundary.states import new_states
from rummy_env.engine import many
from rummy_env.engine.actions import NUM_ACTIONS
from rummy_env.engine.backends.base import Backend
from rummy_env.engine.backends.cpu import CPU
from rummy_env.engine.layout import OBSERVATION_SIZES
from rummy_env.errors import mismatch
from rummy_env.rules import Rules

_GAMES = 37  # more than a warp, and leaves one part empty
_MOVES = 300  # in each game
_MOST_TURNS = 100  # long enough for a stock to run out, and short enough for every round to end


@functools.cache
def rehearse(gpu: Backend, rules: Rules, num_players: int, version: int, reward: str) -> None:
    """Stop with an error unless the GPU plays random games of this kind as the processor does."""
    rules = rules.replace(max_turns=min(rules.max_turns, _MOST_TURNS))
    plays = [_random_play(each, rules, num_players, version, reward) for each in (gpu, CPU)]
    for move, (got, expected) in enumerate(zip(*plays, strict=True), 1):
        for name, array in expected.items():
            if not np.array_equal(gpu.host(got[name]), array):
                raise mismatch(gpu.device, f"the {name} after move {move} of a trial")


def _random_play(
    backend: Backend, rules: Rules, num_players: int, version: int, reward: str
) -> Iterator[dict[str, DeviceArray]]:
    games, finals = (backend.states(new_states(_GAMES, rules, num_players)) for _ in range(2))
    numbers = backend.arange(_GAMES)
    actions, players = backend.empty((2, _GAMES), "int64")
    endings = backend.empty((3, _GAMES), "bool")
    rows = {
        "rewards": backend.empty((_GAMES, num_players), "float32"),
        "observations": backend.empty((_GAMES, OBSERVATION_SIZES[version]), "int8"),
        "masks": backend.empty((_GAMES, NUM_ACTIONS), "int8"),
    }
    backend.run(many.begin, games, numbers, games=numbers)
    for move in range(_MOVES):
        backend.run(many.pick_at_random, games, numbers, move, out=[actions], games=numbers)
        inputs = games, finals, actions, reward == "points"
        backend.run(many.step, *inputs, *rows.values(), out=[*endings, players], games=numbers)
        yield {"moves": actions, **rows, "endings": endings, "players": players}
