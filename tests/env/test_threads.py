"""How a call is shared among threads."""

import os
import signal
import threading
import time

import numpy as np
import pytest

from rummy_env._support import threads
from rummy_env._support.threads import WorkerThreads, usable_cores
from rummy_env.engine.backends import cpu
from rummy_env.engine.backends.cpu import ROWS_PER_THREAD, CpuBackend


@pytest.mark.parametrize(
    ("count", "asked", "used"),
    [
        (2 * ROWS_PER_THREAD - 1, 4, 1),
        (2 * ROWS_PER_THREAD, 4, 2),
        (4 * ROWS_PER_THREAD - 1, 4, 3),
        (100 * ROWS_PER_THREAD, 1, 1),
        (100 * ROWS_PER_THREAD, 4, 4),
        (100 * ROWS_PER_THREAD, 64, 6),
    ],
)
def test_threads_are_limited_by_the_rows_the_request_and_the_cores(monkeypatch, count, asked, used):
    stretches = []

    def loop(start, stop, games, rows):
        rows[start:stop] += 1
        stretches.append(stop - start)

    monkeypatch.setattr(cpu, "usable_cores", lambda: 6)
    monkeypatch.setattr(cpu, "_loop", lambda function: function)
    CpuBackend(asked).run(loop, rows := np.zeros(count))
    assert (rows == 1).all()
    assert np.count_nonzero(stretches) == used


def test_the_caller_does_the_shares_of_threads_that_do_not_start(monkeypatch):
    monkeypatch.setattr(threads, "_serve", lambda inbox: None)
    done = []
    WorkerThreads().run(lambda *ends: done.append(ends), 10, (), threads=3)
    assert done == [(0, 3), (3, 6), (6, 10)]


@pytest.mark.parametrize("failing", [0, 1])
def test_an_error_in_one_thread_reaches_the_caller_once_all_have_stopped(failing):
    workers, together, done = WorkerThreads(), threading.Barrier(3, timeout=30), []

    def loop(start, stop, pole):
        together.wait()  # so the three shares are on three threads
        done.append(start + 0 / (start - pole))

    with pytest.raises(ZeroDivisionError):
        workers.run(loop, 3, (failing,), threads=3)
    assert sorted(done) == sorted({0, 1, 2} - {failing})
    workers.run(loop, 3, (-1,), threads=3)
    assert len(done) == 5


def test_ctrl_c_reaches_the_caller_once_every_share_is_done():
    together, done = threading.Barrier(2, timeout=30), []

    def loop(start, stop):
        together.wait()
        if start:
            time.sleep(0.02)  # by when the caller is waiting for this thread
            os.kill(os.getpid(), signal.SIGINT)
            time.sleep(0.05)
        done.append(start)

    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            WorkerThreads().run(loop, 2, (), threads=2)
        assert sorted(done) == [0, 1]
        assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
    finally:
        signal.signal(signal.SIGINT, before)


@pytest.mark.parametrize(
    ("quota", "cores"),
    [(None, 6), ("max 100000", 6), ("250000 100000", 2), ("50000 100000", 1), ("900000 100000", 6)],
)
def test_cores_are_limited_by_affinity_and_by_a_containers_quota(
    monkeypatch, tmp_path, quota, cores
):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: set(range(6)), raising=False)
    monkeypatch.setattr(threads, "_CPU_QUOTA", tmp_path / "cpu.max")
    if quota:
        (tmp_path / "cpu.max").write_text(f"{quota}\n")
    assert usable_cores() == cores
