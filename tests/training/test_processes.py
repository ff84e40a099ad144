"""Real trainer processes: killed, and run as two ranks."""

import contextlib
import random
import signal
import sys
import time
from pathlib import Path

import numpy as np
import psutil
import pytest

import rummy_agents
from rummy_training import train
from rummy_training.runs.folder import read_state
from tests.training.runs import (
    assert_same_run,
    assert_whole_logs,
    log_rows,
    recipe_file,
    start_trainer,
    wait_for_updates,
)

pytestmark = pytest.mark.slow

TWO_RANKS = (
    *(sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2", "--no-python"),
    *("--rdzv-backend=c10d", "--rdzv-endpoint=127.0.0.1:0", "--local-addr=127.0.0.1"),
)

DIE_WHILE_SAVING = """
import os, psutil
def die(descriptor):
    os.ftruncate(descriptor, 1000)
    psutil.Process().kill()
os.fsync = die
"""

SHOW_WEIGHTS = """
import hashlib, os, rummy_training.ppo.learner as learner
update = learner.Learner.update
def shown(self):
    measured = update(self)
    weights = b"".join(each.detach().numpy().tobytes() for each in self.model.parameters())
    os.write(1, f"\\nweights {self.updates} {hashlib.sha256(weights).hexdigest()}\\n".encode())
    return measured
learner.Learner.update = shown
"""

STOP_EARLY = """
import signal, rummy_training.ppo.learner as learner
update = learner.Learner.update
def stopping(self):
    if self.updates == 1:
        signal.raise_signal(signal.SIGTERM)
    return update(self)
learner.Learner.update = stopping
"""


@pytest.fixture
def start():
    """Start trainers, and leave none behind."""
    started = []

    def start(*arguments, **options):
        started.append(start_trainer(*arguments, **options))
        return started[-1]

    yield start
    for process in started:
        if process.poll() is None:
            for each in [*psutil.Process(process.pid).children(), process]:
                with contextlib.suppress(psutil.NoSuchProcess):
                    each.kill()
        process.communicate()


def finished(process, status=0):
    output = process.communicate(timeout=600)[0]
    assert process.returncode == status, output
    return output


def test_a_run_killed_at_random_moments_ends_like_one_that_was_not(tmp_path, start):
    recipe, folder, chance = recipe_file(tmp_path, steps=25_000), tmp_path / "run", random.Random(0)
    arguments, saved = ("--config", recipe), 0
    for _ in range(5):
        process = start(*arguments, "--out", folder)
        wait_for_updates(process, folder, saved + 2)
        time.sleep(chance.uniform(0, 0.1))
        process.kill()
        process.wait()
        assert read_state(folder).description["updates"] > saved
        assert rummy_agents.read_bot_file(folder).networks
        arguments, saved = ("--resume",), read_state(folder).description["updates"]

    assert start("--resume", "--out", folder, before=DIE_WHILE_SAVING).wait() != 0
    assert (folder / ".state.safetensors.partial").stat().st_size == 1000
    assert read_state(folder).description["updates"] == saved

    finished(start("--resume", "--out", folder))
    assert_same_run(folder, train(recipe, out=tmp_path / "unbroken").folder)
    assert_whole_logs(folder)


def test_ctrl_c_saves_and_says_how_to_go_on(tmp_path, start):
    process = start("--config", recipe_file(tmp_path, steps=10**9), "--out", tmp_path / "run")
    wait_for_updates(process, tmp_path / "run", 2)
    process.send_signal(signal.SIGINT)
    output = finished(process, status=130)
    assert "rummy train --resume --out" in output
    assert "Traceback" not in output
    assert_whole_logs(tmp_path / "run")


def test_two_ranks_share_weights_but_not_deals_and_survive_losing_one(tmp_path, start):
    recipe = recipe_file(tmp_path, steps=16_000)
    unbroken, broken = tmp_path / "unbroken", tmp_path / "broken"
    process = start("--config", recipe, "--out", unbroken, launcher=TWO_RANKS, before=SHOW_WEIGHTS)
    shown = [line for line in finished(process).splitlines() if line.startswith("weights")]
    assert len(set(shown)) == len(log_rows(unbroken))
    assert all(shown.count(line) == 2 for line in shown)
    games = read_state(unbroken).section("games")
    assert not np.intersect1d(games["0/0/seed"], games["1/0/seed"]).size

    process = start("--config", recipe, "--out", broken, launcher=TWO_RANKS)
    wait_for_updates(process, broken, 3)
    psutil.Process(process.pid).children()[-1].kill()
    finished(process, status=1)
    assert len(log_rows(broken)) < len(log_rows(unbroken))
    finished(start("--resume", "--out", broken, launcher=TWO_RANKS))
    assert_same_run(unbroken, broken)
    assert_whole_logs(broken)

    assert train(out=broken, resume=True, steps=17_000).steps >= 17_000  # now on one rank


def test_two_ranks_train_a_network_of_ones_own_and_resume_it_exactly(tmp_path, start):
    recipe = recipe_file(tmp_path, width=48, summary_width=64, steps=2500, eval_deals=2)
    own = "--config", recipe, "--network", "tests.training.networks:Small"
    options = {"launcher": TWO_RANKS, "cwd": Path(__file__).parents[2]}
    output = finished(start(*own, "--out", tmp_path / "unbroken", before=SHOW_WEIGHTS, **options))
    shown = [line for line in output.splitlines() if line.startswith("weights")]
    assert len(shown) == 2 * len(set(shown)) > 6

    start(*own, "--out", tmp_path / "broken", before=STOP_EARLY, **options).communicate(timeout=600)
    assert len(log_rows(tmp_path / "broken")) == 2
    finished(start(*own, "--resume", "--out", tmp_path / "broken", **options))
    assert_same_run(tmp_path / "unbroken", tmp_path / "broken")


def test_two_ranks_stop_together_when_one_is_asked_to(tmp_path, start):
    folder = tmp_path / "run"
    process = start(
        "--config", recipe_file(tmp_path), "--minutes", 99, "--out", folder, launcher=TWO_RANKS
    )
    wait_for_updates(process, folder, 3)
    psutil.Process(process.pid).children()[-1].terminate()
    output = process.communicate(timeout=120)[0]
    assert "Stopped and saved" in output
    assert "lost contact" not in output
    assert_whole_logs(folder)
