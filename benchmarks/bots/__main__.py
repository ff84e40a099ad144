"""Measure the shipped bots, and write docs/bots.md. Each stage stores its own results."""

import argparse
from pathlib import Path

from benchmarks.bots import challengers, choices, habits, margins, networks, page, strength

STAGES = ("strength", "habits", "margins", "challengers", "choices", "networks", "page")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.bots", description=__doc__)
    parser.add_argument("stages", nargs="+", choices=STAGES)
    parser.add_argument("--only", nargs="+", help="only these challengers, choices or networks")
    parser.add_argument("--keep", action="store_true", help="keep cells of unchanged bots")
    parser.add_argument("--workers", type=int, default=1, help="processes for the cross-table")
    parser.add_argument("--runs", type=Path, default=Path("runs/bots"), help="where runs are kept")
    options = parser.parse_args()
    stages = {
        "strength": lambda: strength.measure(options.workers, keep=options.keep),
        "habits": habits.measure,
        "margins": margins.measure,
        "challengers": lambda: challengers.measure(options.runs, options.only),
        "choices": lambda: choices.measure(options.runs, options.only),
        "networks": lambda: networks.measure(options.runs, options.only),
        "page": lambda: page.write(options.runs),
    }
    for stage in options.stages:
        stages[stage]()


if __name__ == "__main__":
    main()
