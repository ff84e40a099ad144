"""How long a new process takes: the first time, when it compiles, and every time after.

Compiled code goes to an empty temporary folder, so the installed cache is neither used nor changed.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time

from timing import Figure, machine, report

RUMMY = ["-m", "rummy_app"]
FIRST_MOVE = """
import rummy_env

env = rummy_env.env()
env.reset(seed=1)
observation, *_ = env.last()
env.step(observation["action_mask"].argmax())
"""
FIRST_BOT_MOVE = """
import sys
import rummy_agents, rummy_env

env, bot = rummy_env.env(), rummy_agents.load(sys.argv[1])
env.reset(seed=1)
observation, *_ = env.last()
env.step(bot.act(observation))
"""


def timed(arguments: list[str], cache: str) -> tuple[float, str]:
    """The seconds that Python takes with these arguments, and what it wrote to standard error."""
    variables = os.environ | {"NUMBA_CACHE_DIR": cache}
    start = time.perf_counter()
    process = subprocess.run(
        [sys.executable, *arguments], env=variables, capture_output=True, text=True
    )
    if process.returncode:
        sys.exit(process.stderr)
    return time.perf_counter() - start, process.stderr


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bot", default="expert", help="the learned bot to load and evaluate")
    parser.add_argument("--quick", action="store_true", help="time each start only once")
    options = parser.parse_args()
    evaluate = [*RUMMY, "eval", options.bot, "guide", "--deals", "1"]
    later_starts = [
        ("Import to first move", ["-c", FIRST_MOVE], 2),
        (f"Import to {options.bot}'s first move", ["-c", FIRST_BOT_MOVE, options.bot], 2),
        ("rummy --help", [*RUMMY, "--help"], 0.5),
        ("rummy eval, one deal", evaluate, None),
    ]
    print(machine(), end="\n\n")
    with tempfile.TemporaryDirectory() as cache:
        seconds, said = timed(evaluate, cache)
        figures = [
            Figure("First rummy eval, compiling", seconds, " s", most=25),
            Figure("Lines that say so", said.count("Compiling"), least=1, most=1),
            Figure(
                "First use of env(), compiling", timed(["-c", FIRST_MOVE], cache)[0], " s", most=25
            ),
        ]
        for name, arguments, most in later_starts:
            times = [timed(arguments, cache)[0] for _ in range(1 if options.quick else 7)]
            figures.append(Figure(name, statistics.median(times), " s", most=most))
    sys.exit(not report("Start-up", figures))


if __name__ == "__main__":
    main()
