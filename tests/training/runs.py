"""Small runs, and ways to look at their folders."""

import csv
import os
import subprocess
import sys
import time

import numpy as np
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from rummy_training.runs.folder import read_state

TINY = {
    "width": 8,
    "summary_width": 8,
    "games": 16,
    "rollout": 16,
    "minibatches": 2,
    "snapshot_every": 2,
    "threads": 1,
    "opponents": {"past": 0.25, "guide": 0.25},
    "steps": 2000,
    "eval_deals": 0,
}


def recipe_file(folder, **changes):
    def toml(value):
        if isinstance(value, dict):
            return "{" + ", ".join(f"{key!r} = {each}" for key, each in value.items()) + "}"
        return repr(value)

    path = folder / "recipe.toml"
    path.write_text("".join(f"{key} = {toml(value)}\n" for key, value in (TINY | changes).items()))
    return path


def after(updates, action):
    return lambda report: action() if report.measures["update"] == updates else None


def assert_same_run(first, second):
    """Weights, optimiser, opponents and games: everything but the clock."""
    one, other = read_state(first).arrays, read_state(second).arrays
    assert one.keys() == other.keys()
    for name in one.keys() - {"history"}:
        np.testing.assert_array_equal(one[name], other[name], err_msg=name)


def log_rows(folder):
    with (folder / "log.csv").open(newline="") as file:
        return list(csv.DictReader(file))


def assert_whole_logs(folder):
    rows = log_rows(folder)
    updates = read_state(folder).description["updates"]
    assert [int(row["update"]) for row in rows] == list(range(1, updates + 1))
    board = EventAccumulator(str(folder / "tensorboard"), {"scalars": 0}).Reload()
    assert [event.step for event in board.Scalars("update")] == [int(row["steps"]) for row in rows]


def start_trainer(*arguments, before="", launcher=(), **options):
    """`rummy train` in a process of its own, which saves after every update."""
    program = (
        "import rummy_training.trainer, rummy_app.cli\n"
        f"rummy_training.trainer.SAVE_SECONDS = 0\n{before}\nrummy_app.cli.main()"
    )
    return subprocess.Popen(
        [*launcher, sys.executable, "-c", program, "train", *map(str, arguments)],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        env=os.environ | {"OMP_NUM_THREADS": "1"},
        **options,
    )


def wait_for_updates(process, folder, count):
    deadline = time.monotonic() + 300
    while not (folder / "log.csv").exists() or len(log_rows(folder)) < count:
        assert process.poll() is None, process.stdout.read()
        assert time.monotonic() < deadline
        time.sleep(0.01)
