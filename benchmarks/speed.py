"""Moves a second, beside other card-game environments. Needs the `peers` extra.

Every contestant plays at random, and for each move gets the mover's observation and legal moves.
They take turns in short spells, so that a disturbance falls on all alike. A rate is the median of a
contestant's spells, and a ratio is the median of the ratios within each round of spells.
"""

import argparse
import itertools
import os
import random
import statistics
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeAlias

import numpy as np
import pettingzoo
from timing import Figure, machine, report

import rummy_env
from rummy_env._support.arrays import Array

Contestant: TypeAlias = Iterator[int]  # plays a little, and yields how many moves that was

BATCH = "BatchEnv"
AEC = "rummy_env.env()"
OPEN_SPIEL = "OpenSpiel gin_rummy"
HOLDEM = "PettingZoo texas_holdem"
RLCARD = "RLCard gin-rummy"
PGX = "Pgx sparrow_mahjong"
SIZES = 1, 64, 512, 1024, 2048, 4096, 8192, 32_768


def batch(games: int, threads: int = 1, rules: rummy_env.RulesLike = "basic") -> Contestant:
    env = rummy_env.BatchEnv(games, rules, threads=threads)
    env.reset(seed=1)
    for _ in range(300):  # or all the games would draw together, and then all discard
        env.step(env.random_actions())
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


def clearing(games: int) -> Contestant:
    """No game, only zeroing as many bytes as a batch's observations and masks take."""
    width = rummy_env.OBSERVATION_SIZE + rummy_env.NUM_ACTIONS
    for rows in itertools.cycle(np.zeros((2, games, width), np.int8)):  # `batch` also holds two
        rows.fill(0)
        yield games


def choosing() -> Contestant:
    """No game, only what `aec`'s own loop does to choose among ten legal moves."""
    choose, mask = random.Random(1).choice, (np.arange(rummy_env.NUM_ACTIONS) < 10).astype(np.int8)
    while True:
        for _ in range(100):
            choose(mask.nonzero()[0])
        yield 100


def side_by_side(games: int) -> Contestant:
    """Two batches that share nothing and never wait for each other within a spell."""
    halves = [batch(games // 2) for _ in range(2)]
    with ThreadPoolExecutor(len(halves)) as pool:
        while True:
            yield sum(pool.map(lambda half: sum(itertools.islice(half, 10)), halves))


def open_spiel() -> Contestant:
    import pyspiel
    from open_spiel.python.observation import make_observation

    game, choose = pyspiel.load_game("gin_rummy"), random.Random(1).choice
    observation = make_observation(game)  # fills an array, where the state's methods build lists
    terminal, chance = int(pyspiel.PlayerId.TERMINAL), int(pyspiel.PlayerId.CHANCE)
    while True:
        state, moves = game.new_initial_state(), 0
        while (player := state.current_player()) != terminal:
            if player != chance:
                observation.set_from(state, player)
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
    """With `auto_reset`, which deals for every row at every step and keeps what it needs."""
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


def pgx_mahjong_in_waves(games: int) -> Contestant:
    """Each batch is dealt once and played to its end. Rows that have ended make no moves."""
    os.environ.setdefault("JAX_PLATFORMS", "cpu")
    import jax
    import pgx
    from pgx.experimental import act_randomly

    env = pgx.make("sparrow_mahjong")
    deal, key = jax.jit(jax.vmap(env.init)), jax.random.PRNGKey(1)

    @jax.jit
    def advance(state: Any, key: Any) -> tuple[Any, Any, Any]:
        key, for_moves = jax.random.split(key)
        state = jax.vmap(env.step)(state, act_randomly(for_moves, state.legal_action_mask))
        return state, key, (~state.terminated).sum()

    while True:
        key, for_deals = jax.random.split(key)
        state, playing, moves = deal(jax.random.split(for_deals, games)), games, 0
        while playing := int(playing):
            moves += playing
            state, key, playing = advance(state, key)
        yield moves


def spell(contestant: Contestant, seconds: float, clock: Callable[[], float]) -> float:
    start, moves = clock(), 0
    while (elapsed := clock() - start) < seconds:
        moves += next(contestant)
    return moves / elapsed


def rates_by_round(
    contestants: dict[Any, Contestant], spells: int, seconds: float, clock: Callable[[], float]
) -> dict[Any, Array]:
    for contestant in contestants.values():
        next(contestant)  # compiles
        spell(contestant, seconds, clock)
    rates: dict[Any, list[float]] = {name: [] for name in contestants}
    shuffled = random.Random(1).sample
    for _ in range(spells):
        for name in shuffled(list(contestants), len(contestants)):
            rates[name].append(spell(contestants[name], seconds, clock))
    return {name: np.array(each) for name, each in rates.items()}


def race(
    contestants: dict[str, Contestant], spells: int, seconds: float, clock: Callable[[], float]
) -> dict[str, float]:
    rates = rates_by_round(contestants, spells, seconds, clock)
    return {name: statistics.median(each) for name, each in rates.items()}


def against_peers(games: int, spells: int) -> bool:
    contestants = {
        BATCH: batch(games),
        AEC: aec(rummy_env.env()),
        OPEN_SPIEL: open_spiel(),
        HOLDEM: aec(pettingzoo.make("aec", "classic/texas_holdem").unwrapped),
        RLCARD: rlcard_gin(),
        PGX: pgx_mahjong_in_waves(games),
        f"{PGX}, auto_reset": pgx_mahjong(games),
    }
    rates = rates_by_round(contestants, spells, 0.08, time.process_time)
    title = f"Moves a second of processor time, {games:,} games in a batch"
    report(title, [Figure(name, statistics.median(each)) for name, each in rates.items()])
    rates[PGX] = max(rates[PGX], rates[f"{PGX}, auto_reset"], key=statistics.median)
    pairs = [
        (BATCH, OPEN_SPIEL, 200),
        (BATCH, RLCARD, None),
        (BATCH, PGX, None),
        (AEC, OPEN_SPIEL, 4),
        (AEC, HOLDEM, 10),
    ]
    ratios = [
        Figure(f"{a} / {b}", statistics.median(rates[a] / rates[b]), "x", least)
        for a, b, least in pairs
    ]
    return report("Ratios", ratios)


def at_gin(games: int, spells: int) -> bool:
    """The same game everywhere: single rounds, since the peers play no matches."""
    rules = rummy_env.Rules.load("gin").replace(target_score=0)
    contestants = {
        BATCH: batch(games, rules=rules),
        AEC: aec(rummy_env.env(rules)),
        OPEN_SPIEL: open_spiel(),
        RLCARD: rlcard_gin(),
    }
    # These three yield after each game. The batch's games are as long as the AEC loop's.
    lengths = {
        name: statistics.fmean(itertools.islice(contestants[name], 20 * spells))
        for name in (AEC, OPEN_SPIEL, RLCARD)
    }
    lengths[BATCH] = lengths[AEC]
    moves = rates_by_round(contestants, spells, 0.08, time.process_time)
    met = True
    for unit, rates, targets in (
        ("moves", moves, (150, None, 4, None)),
        ("games", {name: moves[name] / lengths[name] for name in moves}, (None,) * 4),
    ):
        figures = [Figure(name, statistics.median(each)) for name, each in rates.items()]
        pairs = itertools.product((BATCH, AEC), (OPEN_SPIEL, RLCARD))
        for (ours, peer), least in zip(pairs, targets, strict=True):
            ratio = statistics.median(rates[ours] / rates[peer])
            figures.append(Figure(f"{ours} / {peer}", ratio, "x", least))
        met &= report(f"Gin: {unit} a second of processor time", figures)
    return met


def with_threads(sizes: list[int], counts: list[int], spells: int) -> bool:
    """More threads must never lose to one, and two must gain on the largest usual batch."""
    figures = []
    for games in sizes:
        contestants = {threads: batch(games, threads) for threads in (1, *counts)}
        rates = rates_by_round(contestants, spells, 0.005, time.perf_counter)
        for threads in counts:
            ratio = statistics.median(rates[threads] / rates[1])
            least = 1.6 if (games, threads) == (SIZES[-1], 2) else None
            figures.append(Figure(f"{threads} threads, a batch of {games:,}", ratio, "x", least))
    worst = Figure("The worst", min(figure.value for figure in figures), "x", least=0.95)
    return report("More threads / one, by the clock", [*figures, worst])


def limits(games: int, spells: int) -> bool:
    """Work that no engine could spare its caller, and the most that two threads could give."""
    parts = {
        f"Zeroing the rows / a batch of {size:,}": (clearing(size), batch(size))
        for size in (games, SIZES[-1])
    } | {"The caller's choice / the AEC loop": (choosing(), aec(rummy_env.env()))}
    figures = []
    for name, (part, whole) in parts.items():
        rates = rates_by_round({"part": part, "whole": whole}, spells, 0.02, time.process_time)
        figures.append(Figure(name, statistics.median(rates["whole"] / rates["part"]), "x"))
    largest = {"one": batch(SIZES[-1]), "apart": side_by_side(SIZES[-1])}
    rates = rates_by_round(largest, spells, 0.04, time.perf_counter)
    ceiling = statistics.median(rates["apart"] / rates["one"])
    figures.append(Figure("Two separate batches on two threads / one thread", ceiling, "x"))
    return report("Limits", figures)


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
    parser.add_argument(
        "--only", choices=["gin", "peers", "threads", "limits", "search"], help="run one part"
    )
    parser.add_argument("--games", type=int, default=1024, help="batch size beside the peers")
    parser.add_argument(
        "--thread-games", type=int, nargs="+", default=SIZES, help="batch sizes for threads"
    )
    parser.add_argument(
        "--threads", type=int, nargs="+", default=[2, 4, 16], help="counts to set against one"
    )
    parser.add_argument("--quick", action="store_true", help="fewer spells")
    options = parser.parse_args()
    spells = 11 if options.quick else 51
    warnings.simplefilter("ignore")  # the peers' deprecation notices
    print(machine(), end="\n\n")
    parts = {
        "threads": lambda: with_threads(options.thread_games, options.threads, 2 * spells),
        "limits": lambda: limits(options.games, spells),
        "search": lambda: dealing(spells / 20),
        "gin": lambda: at_gin(options.games, spells),
        "peers": lambda: against_peers(options.games, spells),
    }
    try:
        met = [run() for name, run in parts.items() if options.only in (None, name)]
    except ImportError as error:
        sys.exit(f"{error}: install the peers with pip install -e '.[peers]'")
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
