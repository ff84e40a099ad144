"""Measure the coach: its costs against true gaps and play-outs, its chances, noise and time."""

import argparse
from pathlib import Path

from benchmarks.bots.common import read, record
from benchmarks.coach import measures
from benchmarks.coach.tables import tables

SEED = 9002  # for published figures alone
RESULTS = Path(__file__).parent / "results.json"
GAMES = {
    "basic-2": 700,
    "match-2": 240,
    "basic-3": 150,
    "basic-4": 150,
    "match-3": 50,
    "match-4": 50,
    "gin-2": 240,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.coach", description=__doc__)
    parser.add_argument("stages", nargs="+", choices=[*GAMES, "time", "tables"])
    parser.add_argument("--bot", default="expert", help="the reviewer")
    parser.add_argument("--games", type=int, help="reviewed for each pupil")
    parser.add_argument("--seed", type=int, default=SEED)
    parser.add_argument("--out", type=Path, default=RESULTS)
    options = parser.parse_args()
    for stage in options.stages:
        if stage == "tables":
            print(*tables(read(options.out)), sep="\n\n")
            continue
        if stage == "time":
            result = measures.timing(options.bot, options.seed)
        else:
            preset, players = stage.split("-")
            setting = preset, int(players), options.games or GAMES[stage]
            result = measures.measure(options.bot, *setting, options.seed, thorough=players == "2")
        fingerprint = measures.fingerprint(options.bot, knocking=stage.startswith("gin"))
        record(options.out, stage, result | {"costs": fingerprint})


if __name__ == "__main__":
    main()
