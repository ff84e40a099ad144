"""How a call is shared among threads, by a clock that the tests set."""

import os
import threading
from types import SimpleNamespace

import pytest

from rummy_env._support import threads
from rummy_env._support.threads import SECONDS_TO_WAKE, WorkerThreads, usable_cores


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=0.0, perf_counter=lambda: clock.now)
    monkeypatch.setattr(threads, "time", clock)
    return clock


class Loop:
    """The caller's own share takes time, and the others are done alongside it."""

    def __init__(self, clock, row_seconds):
        self.clock, self.row_seconds, self.stretches = clock, row_seconds, []
        self.slowing = 1  # of a call that is shared

    def __call__(self, start, stop, count):
        self.stretches.append((start, stop))
        if start == 0:
            self.clock.now += stop * self.row_seconds * (self.slowing if stop < count else 1)

    def shares(self, workers, count):
        self.stretches.clear()
        workers.run(self, count, (count,))
        assert sorted(row for each in self.stretches for row in range(*each)) == list(range(count))
        return len(self.stretches)


@pytest.mark.parametrize(
    ("count", "used"), [(1, 1), (390, 1), (410, 2), (1001, 3), (2600, 5), (50_000, 6)]
)
def test_the_threads_used_follow_the_work(clock, count, used):
    workers, loop = WorkerThreads(6), Loop(clock, SECONDS_TO_WAKE / 100)
    assert [loop.shares(workers, count) for _ in range(3)] == [1, used, used]


def test_a_cheap_loop_stays_on_one_thread_beside_a_costly_one(clock):
    workers = WorkerThreads(4)
    loops = Loop(clock, SECONDS_TO_WAKE / 1000), Loop(clock, SECONDS_TO_WAKE)
    assert [loop.shares(workers, 1000) for loop in loops * 2] == [1, 1, 1, 4]


def test_a_first_call_that_compiled_misleads_only_the_next(clock):
    workers, loop = WorkerThreads(4), Loop(clock, 1.0)
    loop.shares(workers, 1000)
    loop.row_seconds = SECONDS_TO_WAKE / 1000
    assert [loop.shares(workers, 1000) for _ in range(3)] == [4, 1, 1]


def test_a_machine_that_slows_down_costs_one_call_on_one_thread(clock):
    workers, loop = WorkerThreads(2), Loop(clock, 1.0)
    loop.shares(workers, 10)
    loop.row_seconds = 4.0
    assert [loop.shares(workers, 10) for _ in range(5)] == [2, 1, 2, 2, 2]


def test_sharing_that_gains_nothing_is_tried_ever_less_often_until_it_gains(clock):
    workers, loop = WorkerThreads(2), Loop(clock, 1.0)
    loop.slowing = 3  # as if the other core were taken
    assert "".join(str(loop.shares(workers, 10)) for _ in range(12)) == "121211211112"
    loop.slowing = 1
    assert [loop.shares(workers, 10) for _ in range(11)] == [1] * 8 + [2] * 3


def test_the_caller_does_the_shares_of_threads_that_do_not_start(clock, monkeypatch):
    monkeypatch.setattr(threads, "_serve", lambda inbox: None)
    workers, loop = WorkerThreads(3), Loop(clock, 1.0)
    assert [loop.shares(workers, 10) for _ in range(2)] == [1, 3]


@pytest.mark.parametrize("failing", [0, 1])
def test_an_error_in_one_thread_reaches_the_caller_once_all_have_stopped(monkeypatch, failing):
    monkeypatch.setattr(threads, "SECONDS_TO_WAKE", 1e-15)
    workers, together, done = WorkerThreads(3), threading.Barrier(3, timeout=30), []

    def loop(start, stop, pole):
        if stop - start == 1:
            together.wait()  # so the three shares are on three threads
            done.append(start + 0 / (start - pole))

    workers.run(loop, 3, (failing,))
    with pytest.raises(ZeroDivisionError):
        workers.run(loop, 3, (failing,))
    assert sorted(done) == sorted({0, 1, 2} - {failing})
    workers.run(loop, 3, (-1,))
    assert len(done) == 5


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
