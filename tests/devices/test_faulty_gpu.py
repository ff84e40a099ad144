"""A GPU that computes wrongly, or cannot run a kernel, is an error and never a result."""

import collections
import ctypes

import pytest

from rummy_agents import analyse, load
from rummy_env import BatchEnv, RummyError
from rummy_env.boundary.rehearsal import rehearse
from rummy_env.engine import many
from rummy_env.engine.jit import per_game


@pytest.fixture
def spoil(gpu, monkeypatch):
    """Make a function's launches skip their last game, from that many launches on."""
    monkeypatch.setattr(gpu, "_launches", collections.Counter())
    launch, find = gpu._gpu.launch, gpu._kernel

    def spoil(name, after=0):
        launches = []

        def found(function, types):
            launches.append(function.__name__)
            return find(function, types)

        def faulty(kernel, count, values, stream):
            is_spoiled = launches[-1] == name and launches.count(name) > after
            launch(kernel, count, [ctypes.c_int64(count - is_spoiled), *values[1:]], stream)

        monkeypatch.setattr(gpu, "_kernel", found)
        monkeypatch.setattr(gpu._gpu, "launch", faulty)

    rehearse.cache_clear()
    return spoil


def test_a_batch_is_not_made_if_any_move_of_its_trial_differs(device, spoil):
    spoil("step", after=280)
    with pytest.raises(RummyError, match=r"disagree about the \w+ after move 281 of a trial"):
        BatchEnv(4, device=device)


def test_a_large_batch_is_checked_at_its_own_size(device, spoil):
    batch = BatchEnv(5000, device=device)
    batch.reset(1)
    spoil("step")
    for _ in range(2):  # trying again does not get past the check
        with pytest.raises(RummyError, match="disagree about the `game` of step"):
            batch.step(batch.random_actions())


def test_a_fault_that_comes_later_is_found_too(device, spoil):
    batch = BatchEnv(5000, device=device)
    seen = batch.reset(1)
    spoil("write_analysis", after=2)
    for _ in range(3):
        analyse(seen)
    with pytest.raises(RummyError, match=r"disagree about the `\w+` of write_analysis"):
        analyse(seen)


def test_a_wrong_move_of_a_rule_bot(device, gpu, spoil, monkeypatch):
    seen = BatchEnv(5000, device=device).reset(1)
    spoil("choose")
    monkeypatch.setattr(gpu, "empty", lambda count, dtype: gpu.full((count,), 7, dtype))
    with pytest.raises(RummyError, match="disagree about the result of choose"):
        load("guide").act_batch(seen)


def test_a_transposed_view_never_reaches_a_kernel(device, gpu):
    records, games = gpu.states(BatchEnv(3).records), gpu.arange(3)
    rows = gpu.zeros((1078, 3), "int8").T, gpu.zeros((3, 563), "int8")
    with pytest.raises(ValueError, match="observe needs contiguous tensors"):
        gpu.run(many.observe, records, games, *rows, out=[games.clone()], games=games)


@per_game
def _needs_python(number: int) -> int:
    return len(dir(number))


def test_a_kernel_that_cannot_be_compiled_is_one_line(gpu):
    with pytest.raises(RummyError, match=r"^cannot compile _needs_python for this GPU .*$"):
        gpu.run(_needs_python, gpu.arange(2), out=[gpu.arange(2)])
