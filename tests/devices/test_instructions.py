"""A back end's own instructions do what the plain ones say, for any bytes at any address."""

import numpy as np

from rummy_env._support.arrays import Row
from rummy_env.engine import instructions as ops
from rummy_env.engine.jit import per_game


@per_game
def use_each(source: Row, plane: Row, row: Row, offset: int) -> tuple[int, int, int]:
    flags = ops.load_flags(source, offset)
    ops.clear(row)
    ops.store_lanes(row, offset, flags << 11 ^ flags)
    ops.copy_plane(row, offset + ops.FLAGS, plane)
    ops.age_plane(plane, 127)
    return flags, ops.popcount(flags), ops.trailing_zeros(flags | 1 << 62)


def test_at_every_alignment(backend):
    random, count = np.random.default_rng(1), 300
    sources = random.choice([0, 0, 0, 1, 64, 127, -128, -1], (count, 61)).astype(np.int8)
    planes = random.choice([0, 0, 1, 126, 127], (count, 53)).astype(np.int8)
    arrays = sources, planes, np.full((count, 115), 9, np.int8), random.integers(10, size=count)
    given, out = [backend.array(each) for each in arrays], backend.empty((3, count), "int64")
    backend.run(use_each, *given, out=list(out))

    results = np.transpose(
        [use_each(*each) for each in zip(*arrays[:3], arrays[3].tolist(), strict=True)]
    )
    for got, expected in zip([*given, out], [*arrays, results], strict=True):
        np.testing.assert_array_equal(backend.host(got), expected)
