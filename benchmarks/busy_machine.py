"""Training's pace with the default threads over that with one: idle, and beside busy processes."""

import argparse
import contextlib
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator

from timing import Figure, machine, report

import rummy_training
from rummy_env._support.threads import usable_cores


def steps_per_second(threads: int | None, seconds: float) -> float:
    with tempfile.TemporaryDirectory() as folder:
        run = rummy_training.train(
            out=folder, minutes=seconds / 60, threads=threads, overrides={"eval_deals": 0}
        )
    return run.steps / run.seconds


@contextlib.contextmanager
def busy_processes(count: int) -> Iterator[None]:
    with contextlib.ExitStack() as stack:
        for _ in range(count):
            process = stack.enter_context(subprocess.Popen([sys.executable, "-c", "while 1: pass"]))
            stack.callback(process.kill)
        yield


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=4, help="for each run")
    parser.add_argument("--rounds", type=int, default=3, help="of each kind of run, in turn")
    args, cores = parser.parse_args(), usable_cores()

    steps_per_second(None, 1)  # so that no measured run is the first to touch its memory
    figures = []
    for name, load, least in [("idle", 0, 1.05), ("one core left", cores - 1, 0.8)]:
        with busy_processes(load):
            # Fixing a thread for each core shows what the default is there to avoid, and to keep.
            rounds = [
                [steps_per_second(threads, args.seconds) for threads in (None, 1, cores)]
                for _ in range(args.rounds)
            ]
        pace = statistics.median(one for _, one, _ in rounds)
        by_default = statistics.median(default / one for default, one, _ in rounds)
        when_fixed = statistics.median(fixed / one for _, one, fixed in rounds)
        figures += [
            Figure(f"{name}: one thread", pace, " steps/s"),
            Figure(f"{name}: the default over one", by_default, "x", least=least),
            Figure(f"{name}: {cores} fixed threads over one", when_fixed, "x"),
        ]
    print(machine())
    sys.exit(not report("Training", figures))


if __name__ == "__main__":
    main()
