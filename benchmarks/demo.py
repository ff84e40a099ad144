"""The bot that `make demo` trains: its strength, and the most memory that training it takes."""

import subprocess
import sys
import tempfile
import time

import psutil
from timing import Figure, machine, report

import rummy_agents

DEALS = 10_000
TARGETS = {"guide": 77, "counter": 50, "holder": 53}


def peak_memory(command: list[str]) -> int:
    """The largest resident size seen, looking twenty times a second."""
    process, peak = psutil.Popen(command), 0
    while process.poll() is None:
        peak = max(peak, process.memory_info().rss)
        time.sleep(0.05)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return peak


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        train = [sys.executable, "-m", "rummy_app", "train", "--config", "demo", "--out", folder]
        figures = [Figure("most memory", peak_memory(train) / 1e9, " GB", most=2)]
        for rival, target in TARGETS.items():
            score = rummy_agents.evaluate([folder, rival], deals=DEALS).bots[0]
            name = "won against {} ({:.1%} to {:.1%})".format(rival, *score.win_rate_ci)
            figures.append(Figure(name, 100 * score.win_rate, "%", least=target))
    print(machine())
    sys.exit(not report(f"The demo's bot, {2 * DEALS:,} rounds each", figures))


if __name__ == "__main__":
    main()
