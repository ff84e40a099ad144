"""This checkout's moves a second over another's, to see what a change has done.

Each checkout plays `speed.py`'s contestants in a process of its own. The two take turns in short
spells, and a ratio is the median of the ratios within each pair of spells.
"""

import argparse
import functools
import multiprocessing
import statistics
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from timing import Figure, machine, report

HERE = Path(__file__).resolve().parents[1]
# By name: the games in the batch, or None for the AEC loop.
CONTESTANTS = {"BatchEnv(1024)": 1024, "BatchEnv(8192)": 8192, "rummy_env.env()": None}


def use(checkout: Path) -> None:
    sys.path.insert(0, str(checkout))


@functools.cache
def contestant(games: int | None) -> Iterator[int]:
    import speed  # only now, so that it finds this process's checkout

    import rummy_env

    return speed.batch(games) if games else speed.aec(rummy_env.env())


def rate(games: int | None) -> float:
    import speed

    next(contestant(games))  # compiles, or refills the caches that the other process has used
    return speed.spell(contestant(games), 0.04, time.process_time)


def checkout_folder(text: str) -> Path:
    """Python would fall back on the installed package, and time this checkout against itself."""
    folder = Path(text).resolve()
    if not (folder / "rummy_env" / "batch.py").is_file():
        raise argparse.ArgumentTypeError(f"{text} is not a checkout of this project")
    return folder


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=checkout_folder, help="a checkout of another commit")
    parser.add_argument("--quick", action="store_true", help="fewer spells")
    options = parser.parse_args()
    print(machine(), end="\n\n")
    spawn, figures = multiprocessing.get_context("spawn"), []
    with (
        ProcessPoolExecutor(1, spawn, use, (HERE,)) as ours,
        ProcessPoolExecutor(1, spawn, use, (options.checkout,)) as theirs,
    ):
        for name, games in CONTESTANTS.items():
            ratios = [
                ours.submit(rate, games).result() / theirs.submit(rate, games).result()
                for _ in range(11 if options.quick else 101)
            ]
            figures.append(Figure(name, statistics.median(ratios), "x", least=0.9))
    sys.exit(not report(f"This checkout / {options.checkout.name}", figures))


if __name__ == "__main__":
    main()
