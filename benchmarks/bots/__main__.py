"""Measure the shipped bots, and write docs/bots.md. Each part stores its own results."""

import argparse
from pathlib import Path

from benchmarks.bots import challengers, choices, habits, margins, networks, page, stages, strength

PARTS = ("strength", "habits", "margins", "challengers", "choices", "stages", "networks", "page")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.bots", description=__doc__)
    parser.add_argument("parts", nargs="+", choices=PARTS)
    parser.add_argument("--only", nargs="+", help="only these rows of a part that trains")
    parser.add_argument("--keep", action="store_true", help="keep cells of unchanged bots")
    parser.add_argument("--workers", type=int, default=1, help="processes for the cross-table")
    parser.add_argument("--runs", type=Path, default=Path("runs/bots"), help="where runs are kept")
    options = parser.parse_args()
    parts = {
        "strength": lambda: strength.measure(options.workers, keep=options.keep),
        "habits": habits.measure,
        "margins": margins.measure,
        "challengers": lambda: challengers.measure(options.runs, options.only),
        "choices": lambda: choices.measure(options.runs, options.only),
        "stages": lambda: stages.measure(options.runs, options.only),
        "networks": lambda: networks.measure(options.runs, options.only),
        "page": lambda: page.write(options.runs),
    }
    for part in options.parts:
        parts[part]()


if __name__ == "__main__":
    main()
