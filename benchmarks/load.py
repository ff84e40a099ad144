"""A long run with the invariants checked after every move, and how cost grows with size."""

import argparse
import functools
import itertools
import sys
import time
import tracemalloc
from collections.abc import Callable

import numpy as np
import psutil
from invariants import first_fault
from timing import Figure, machine, report

import rummy_agents
import rummy_env

SETTINGS = [*itertools.product(("basic", "match"), (2, 3, 4)), ("gin", 2)]
SOAK_GAMES = 256  # few enough that each plays many whole matches
LAPS = 10


def soak(moves: int) -> list[Figure]:
    """Play the settings in turn, lap after lap, and watch the memory after each lap."""
    batches = [rummy_env.BatchEnv(SOAK_GAMES, *setting, reward="points") for setting in SETTINGS]
    for seed, batch in enumerate(batches):
        batch.reset(seed)
    steps = -(-moves // (LAPS * len(batches) * SOAK_GAMES))
    played, ended, memory = 0, np.zeros((len(batches), SOAK_GAMES), np.int64), []
    for _ in range(LAPS):
        for index, batch in enumerate(batches):
            for _ in range(steps):
                observation, rewards, terminated, truncated = batch.step(batch.random_actions())
                if fault := first_fault(batch, observation, rewards):
                    sys.exit(f"After {played:,} moves, in {SETTINGS[index]}, {fault}")
                played += len(rewards)
                ended[index] += terminated | truncated
        memory.append(psutil.Process().memory_info().rss / 1e6)
    return [
        Figure("Moves played, each checked", played),
        Figure("Games finished", ended.sum()),
        Figure("Memory after the first tenth", memory[0], " MB"),
        Figure("Most memory later / that", max(memory[1:]) / memory[0], "x", most=1.02),
    ]


def batch_cost(games: int, steps: int) -> float:
    """Seconds for each move. Every size plays the same number of steps, so the same positions."""
    batch = rummy_env.BatchEnv(games)
    batch.reset(seed=1)
    for step in range(-2, steps):
        if step == 0:  # the steps before also paid for their memory
            start = time.process_time()
        _kept = batch.step(batch.random_actions())  # held through the next step, as a learner would
    return (time.process_time() - start) / (steps * games)


def evaluation_cost(deals: int) -> float:
    """Seconds for each deal."""
    start = time.process_time()
    rummy_agents.evaluate(["guide", "counter"], deals=deals)
    return (time.process_time() - start) / deals


def peak_bytes(work: Callable[[], object]) -> int:
    """Kernels allocate nothing, so Python's tracing, which counts numpy's arrays, sees it all."""
    tracemalloc.start()
    work()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak


def growth(cost: Callable[[int], float], sizes: list[int], slowest: float) -> list[Figure]:
    """The cost of one unit at each size. In proportion, the largest over the smallest is 1."""
    cost(sizes[0] // 10)  # compiles
    times = [cost(size) for size in sizes]
    memory = [peak_bytes(functools.partial(cost, size)) / size for size in sizes]
    ends = f"{sizes[-1]:,} / {sizes[0]:,}"
    return [
        *(Figure(f"Time at {n:,}", 1e6 * t, " µs") for n, t in zip(sizes, times, strict=True)),
        Figure(f"Time, {ends}", times[-1] / times[0], "x", most=slowest),
        *(Figure(f"Memory at {n:,}", m, " bytes") for n, m in zip(sizes, memory, strict=True)),
        Figure(f"Memory, {ends}", memory[-1] / memory[0], "x", most=1.1),
    ]


def refusal(name: str, attempt: Callable[[], object]) -> Figure:
    start = time.perf_counter()
    try:
        attempt()
    except rummy_env.RummyError as error:
        if name in str(error):
            return Figure(
                f"{name} of a million million", 1e3 * (time.perf_counter() - start), " ms", most=100
            )
        raise
    sys.exit(f"{name} was not refused")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="fewer moves and deals")
    quick = parser.parse_args().quick
    moves, steps = (2_000_000, 12) if quick else (100_000_000, 100)
    deals = [2_000, 6_000] if quick else [10_000, 100_000]
    print(machine(), end="\n\n")
    # The smallest batch fits in the processor's cache and the largest does not, hence the 2.
    batch_sizes, cost = [1_000, 10_000, 100_000], functools.partial(batch_cost, steps=steps)
    refusals = [
        refusal("num_games", lambda: rummy_env.BatchEnv(10**12)),
        refusal("deals", lambda: rummy_agents.evaluate(["guide", "counter"], deals=10**12)),
    ]
    met = [
        report("A long run in every setting", soak(moves)),
        report("For each game in a batch", growth(cost, batch_sizes, slowest=2)),
        report("For each deal in an evaluation", growth(evaluation_cost, deals, slowest=1.25)),
        report("Time to refuse, by name", refusals),
    ]
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
