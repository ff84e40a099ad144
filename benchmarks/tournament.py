"""What a tournament costs: a move in another process, and a field of 20 as its games grow."""

import argparse
import json
import os
import shlex
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from timing import Figure, machine, report

import rummy_agents
from rummy_agents.arena.tournaments.folder import RESULTS
from rummy_env import Observation, View

STARTER = Path(__file__).parents[1] / "examples" / "starter_bot.py"
TRIVIAL_PROGRAM = """
import json, sys
for line in sys.stdin:
    moves = json.loads(line).get("view", {}).get("legal_moves")
    print(json.dumps({"move": moves[0]} if moves else {"ready": True}), flush=True)
"""


class FirstAction:
    def __init__(self, seed: int) -> None:
        pass

    def act(self, observation: Observation) -> int:
        return int(np.argmax(observation["action_mask"]))


class FirstMove:
    def __init__(self, seed: int) -> None:
        pass

    def choose(self, view: View) -> str:
        return view.legal_moves[0]


def program(*arguments: str) -> str:
    return f"cmd:{shlex.join([sys.executable, *arguments])}"


def play(bots: Sequence[object], deals: int, workers: int | None) -> tuple[list[float], list[int]]:
    """The seconds until each deal was written and until the end, and the moves in each deal."""
    times: list[float] = []
    with tempfile.TemporaryDirectory() as folder:
        out, start = Path(folder, "out"), time.perf_counter()
        standings = rummy_agents.tournament(
            bots,
            deals=deals,
            out=out,
            key=STARTER,  # any text will do, and this gives every run the same deals
            workers=workers,
            on_progress=lambda played, _: played and times.append(time.perf_counter() - start),
        )
        times.append(time.perf_counter() - start)
        lines = [json.loads(line) for line in (out / RESULTS).read_text().splitlines()]
    if any(bot.forfeits for bot in standings.bots):
        sys.exit("an entrant forfeited, so the figures would mean nothing")
    seats = ([seat for game in line["games"] for seat in game["seats"]] for line in lines)
    return times, [sum(seat["moves"] for seat in each) for each in seats]


def move_rate(name: str, bot: object, deals: int) -> Figure:
    """One game at a time, refereeing and records included. The first deal starts the processes."""
    times, moves = play([bot, bot], deals, workers=1)
    return Figure(name, sum(moves[1:]) / (times[-2] - times[0]), " moves/s", least=2000)


def processor_seconds() -> float:
    """Ours, and that of the entrants' processes which have ended."""
    return sum(os.times()[:4])


def field(deals: int) -> list[Figure]:
    bots = [program(str(STARTER))] * 16 + ["random", "guide", "counter", "holder"]
    figures, costs = [], []
    for size in (deals, 4 * deals):
        before = processor_seconds()
        times, moves = play(bots, size, workers=None)
        costs.append(1000 * (processor_seconds() - before) / (2 * len(moves)))
        figures.append(Figure(f"20 entrants, {2 * len(moves):,} games", times[-1], " s"))
        figures.append(Figure("  processor time a game", costs[-1], " ms"))
    return [
        *figures,
        Figure("A game's cost, the larger by the smaller", costs[1] / costs[0], most=1.2),
    ]


def cores(deals: int) -> Figure:
    bots = ["easy", "medium", "hard", "expert"]
    one, every = (play(bots, deals, workers)[0][-1] for workers in (1, None))
    return Figure("Our learned bots, on every core against one", one / every, " times as fast")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=2, help="for each pair of the smaller field")
    parser.add_argument("--cores", action="store_true", help="also time our own bots on the cores")
    options = parser.parse_args()
    print(machine(), end="\n\n")
    play(["guide", "holder"], 1, workers=1)  # compiles the kernels, if need be
    figures = [
        move_rate("A trivial program", program("-c", TRIVIAL_PROGRAM), 10),
        move_rate("A trivial act(observation)", FirstAction, 10),
        move_rate("A trivial choose(view)", FirstMove, 10),
        *field(options.deals),
        *([cores(100 * options.deals)] if options.cores else []),
    ]
    sys.exit(not report("Tournaments", figures))


if __name__ == "__main__":
    main()
