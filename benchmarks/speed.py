"""Moves a second, beside other card-game environments. Needs the `peers` extra.

Every contestant plays at random, and for each move gets the mover's observation and legal moves.
They take turns in short spells, so that a disturbance falls on all alike; the median spell counts.
"""

import argparse
import functools
import os
import random
import statistics
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from typing import Any, TypeAlias

import numpy as np
import pettingzoo
from timing import Figure, machine, report

import rummy_env

Contestant: TypeAlias = Iterator[int]  # plays a little, and yields how many moves that was

BATCH = "BatchEnv"
AEC = "rummy_env.env()"
OPEN_SPIEL = "OpenSpiel gin_rummy"
HOLDEM = "PettingZoo texas_holdem"
RLCARD = "RLCard gin-rummy"
PGX = "Pgx sparrow_mahjong"


def batch(games: int, threads: int = 1) -> Contestant:
    env = rummy_env.BatchEnv(games, threads=threads)
    env.reset(seed=1)
    while True:
        _kept = env.step(env.random_actions())  # held through the next step, as a learner would
        yield games


def aec(env: Any) -> Contestant:
    choose = random.Random(1).choice
    env.reset(seed=1)
    while True:
        moves = 0
        for _ in env.agent_iter():
            observation, _, terminated, truncated, _ = env.last()
            if terminated or truncated:
                env.step(None)
            else:
                env.step(choose(observation["action_mask"].nonzero()[0]))
                moves += 1
        env.reset()
        yield moves


def open_spiel() -> Contestant:
    import pyspiel
    from open_spiel.python.observation import make_observation

    game, choose = pyspiel.load_game("gin_rummy"), random.Random(1).choice
    observation = make_observation(game)  # fills an array, where the state's methods build lists
    while True:
        state, moves = game.new_initial_state(), 0
        while not state.is_terminal():
            if not state.is_chance_node():
                observation.set_from(state, state.current_player())
                moves += 1
            # This game's chance is uniform, so this is also the quickest fair way to deal.
            state.apply_action(choose(state.legal_actions()))
        yield moves


def rlcard_gin() -> Contestant:
    import rlcard

    env, choose = rlcard.make("gin-rummy", config={"seed": 1}), random.Random(1).choice
    while True:
        (state, _), moves = env.reset(), 0
        while not env.is_over():
            state, _ = env.step(choose(list(state["legal_actions"])))
            moves += 1
        yield moves


def pgx_mahjong(games: int) -> Contestant:
    os.environ.setdefault("JAX_PLATFORMS", "cpu")
    import jax
    import pgx
    from pgx.experimental import act_randomly, auto_reset

    env = pgx.make("sparrow_mahjong")
    step = jax.vmap(auto_reset(env.step, env.init))

    @jax.jit
    def advance(state: Any, key: Any) -> tuple[Any, Any]:
        key, for_moves, for_deals = jax.random.split(key, 3)
        actions = act_randomly(for_moves, state.legal_action_mask)
        return step(state, actions, jax.random.split(for_deals, games)), key

    key = jax.random.PRNGKey(1)
    state = jax.jit(jax.vmap(env.init))(jax.random.split(key, games))
    while True:
        state, key = jax.block_until_ready(advance(state, key))
        yield games


def spell(contestant: Contestant, seconds: float, clock: Callable[[], float]) -> float:
    start, moves = clock(), 0
    while (elapsed := clock() - start) < seconds:
        moves += next(contestant)
    return moves / elapsed


def race(
    contestants: dict[str, Contestant], spells: int, seconds: float, clock: Callable[[], float]
) -> dict[str, float]:
    for contestant in contestants.values():
        next(contestant)  # compiles
        spell(contestant, seconds, clock)
    rates = [[spell(each, seconds, clock) for each in contestants.values()] for _ in range(spells)]
    return dict(zip(contestants, map(statistics.median, np.transpose(rates)), strict=True))


def against_peers(run: Callable[..., dict[str, float]], games: int) -> bool:
    contestants = {
        BATCH: batch(games),
        AEC: aec(rummy_env.env()),
        OPEN_SPIEL: open_spiel(),
        HOLDEM: aec(pettingzoo.make("aec", "classic/texas_holdem")),
        RLCARD: rlcard_gin(),
        PGX: pgx_mahjong(games),
    }
    rates = run(contestants, clock=time.process_time)
    title = f"Moves a second of processor time, {games:,} games in a batch"
    report(title, [Figure(name, rate) for name, rate in rates.items()])
    pairs = [
        (BATCH, OPEN_SPIEL, 100),
        (BATCH, RLCARD, None),
        (BATCH, PGX, None),
        (AEC, OPEN_SPIEL, 2),
        (AEC, HOLDEM, 10),
    ]
    ratios = [Figure(f"{a} / {b}", rates[a] / rates[b], "x", least) for a, b, least in pairs]
    return report("Ratios", ratios)


def with_threads(run: Callable[..., dict[str, float]], games: int, least: float | None) -> bool:
    contestants = {"One thread": batch(games), "Two threads": batch(games, threads=2)}
    rates = run(contestants, clock=time.perf_counter)
    one, two = rates.values()
    figures = [Figure(name, rate) for name, rate in rates.items()]
    title = f"Moves a second by the clock, {games:,} games in a batch"
    return report(title, [*figures, Figure("Two / one", two / one, "x", least)])


def dealing(seconds: float) -> bool:
    """What a search pays for its deals of the hidden cards, in steps of the batch that it gets."""
    game = rummy_env.Game(seed=1)
    observation, deals, steps = game.observe(game.to_move), [], []
    deadline = time.perf_counter() + seconds
    while time.perf_counter() < deadline or len(deals) < 3:
        start = time.process_time()
        env = rummy_env.BatchEnv.from_observation(observation, 1000, len(deals))
        deals.append(time.process_time() - start)
        for _ in range(4):
            actions, start = env.random_actions(), time.process_time()
            _kept = env.step(actions)
            steps.append(time.process_time() - start)
    ratio = statistics.median(deals) / statistics.median(steps)
    return report(
        "Search", [Figure("1,000 deals from an observation / a step", ratio, "x", most=20)]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["peers", "threads"], help="run one half")
    parser.add_argument("--games", type=int, default=1024, help="batch size beside the peers")
    parser.add_argument("--thread-games", type=int, default=32_768, help="batch size for threads")
    parser.add_argument("--quick", action="store_true", help="fewer and shorter spells")
    options = parser.parse_args()
    spells, seconds = (3, 0.2) if options.quick else (11, 0.6)
    run = functools.partial(race, spells=spells, seconds=seconds)
    warnings.simplefilter("ignore")  # the peers' deprecation notices
    print(machine(), end="\n\n")
    met = True
    if options.only != "peers":
        met = with_threads(run, options.thread_games, least=1.6)
        with_threads(run, options.thread_games // 8, least=None)  # shows the cost of waking them
    met &= options.only is not None or dealing(spells * seconds / 2)
    try:
        met &= options.only == "threads" or against_peers(run, options.games)
    except ImportError as error:
        sys.exit(f"{error}: install the peers with pip install -e '.[peers]'")
    sys.exit(not met)


if __name__ == "__main__":
    main()
