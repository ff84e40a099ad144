"""Training steps a second with two single-thread ranks under torchrun, beside one."""

import argparse
import csv
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from timing import Figure, machine, report


def steps_per_second(ranks: int, minutes: float) -> float:
    launcher = [sys.executable, "-m", "torch.distributed.run", f"--nproc-per-node={ranks}"]
    launcher += ["--rdzv-backend=c10d", "--rdzv-endpoint=127.0.0.1:0", "--local-addr=127.0.0.1"]
    with tempfile.TemporaryDirectory() as folder:
        command = [
            "-m",
            "rummy_app",
            "train",
            "--threads=1",
            f"--minutes={minutes}",
            "--out",
            folder,
        ]
        subprocess.run([*launcher, *command], check=True, env=os.environ | {"OMP_NUM_THREADS": "1"})
        with (Path(folder) / "log.csv").open(newline="", encoding="utf-8") as file:
            *_, last = csv.DictReader(file)
    return float(last["steps"]) / float(last["seconds"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=0.5, help="for each of the two runs")
    minutes = parser.parse_args().minutes
    one, two = steps_per_second(1, minutes), steps_per_second(2, minutes)
    figures = [
        Figure("one rank", one, " steps/s"),
        Figure("two ranks", two, " steps/s"),
        Figure("two over one", two / one, "x", least=1.6),
    ]
    print(machine())
    sys.exit(not report("Training", figures))


if __name__ == "__main__":
    main()
