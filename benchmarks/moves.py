"""How long a learned bot takes for a move, and for an evaluation. Needs the `export` extra.

Moves are timed one position at a time, on one core, in positions from all six settings. Forced
moves are left out, since the bot answers those without its network.
"""

import argparse
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import onnxruntime
from timing import Figure, machine, report

import rummy_agents
import rummy_training
from rummy_agents.export.check import SETTINGS, real_positions
from rummy_env import Observation, RummyError

ROUNDS = 20_000


def choices(bot: rummy_agents.LearnedBot, count: int) -> list[Observation]:
    positions = real_positions(bot, SETTINGS, count)
    rows = np.flatnonzero(np.count_nonzero(bot.predict(positions)[0], axis=1) > 1)
    return [{key: array[row] for key, array in positions.items()} for row in rows]


def onnx_player(bot: rummy_agents.LearnedBot) -> Callable[[Observation], object]:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    with tempfile.TemporaryDirectory() as folder:
        model, _ = rummy_training.export(bot, Path(folder) / "bot.onnx")
        session = onnxruntime.InferenceSession(model.read_bytes(), options)
    return lambda seen: session.run(None, {key: row[None] for key, row in seen.items()})[0].argmax()


def seconds(work: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def move_times(
    name: str, play: Callable[[Observation], object], positions: Sequence[Observation], most: float
) -> list[Figure]:
    play(positions[0])
    times = [1000 * seconds(play, position) for position in positions]
    return [
        Figure(f"{name}, mean", float(np.mean(times)), " ms", most=most),
        Figure(f"{name}, 95th percentile", float(np.percentile(times, 95)), " ms"),
    ]


def gain_over_a_batch(bot: rummy_agents.LearnedBot, positions: Sequence[Observation]) -> Figure:
    """`act` runs the network in a kernel, and `act_batch` runs it in numpy. They take turns."""
    batches = [{key: row[None] for key, row in seen.items()} for seen in positions]
    ratios = [
        seconds(list, map(bot.act_batch, batches)) / seconds(list, map(bot.act, positions))
        for _ in range(9)
    ]
    return Figure("act_batch on one row / bot.act", float(np.median(ratios)), least=3)


def evaluation_time(bot: rummy_agents.LearnedBot, rival: str) -> Figure:
    def play(deals: int) -> None:
        rummy_agents.evaluate([bot, rival], deals=deals)

    play(1)  # compiles the kernels, if need be
    return Figure(f"{ROUNDS:,} rounds against {rival}", seconds(play, ROUNDS // 2), " s", most=30)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bot", default="expert", help="a difficulty, bot file or run folder")
    parser.add_argument("--positions", type=int, default=1200)
    options = parser.parse_args()
    try:
        file = rummy_agents.read_bot_file(options.bot)
    except RummyError as error:
        sys.exit(str(error))
    bot = rummy_agents.LearnedBot(file, rummy_agents.bot_label(options.bot), seed=0)
    print(machine(), end="\n\n")
    positions = choices(bot, options.positions)
    figures = [
        *move_times("bot.act", bot.act, positions, most=1),
        gain_over_a_batch(bot, positions),
        *move_times("onnxruntime", onnx_player(bot), positions, most=10),
        *(evaluation_time(bot, rival) for rival in ("guide", "holder")),
    ]
    sys.exit(not report(f"{bot.name}, {len(positions):,} positions", figures))


if __name__ == "__main__":
    main()
