"""Torch's threads, on a pretend machine whose load the test sets."""

import os
import subprocess
import sys
import types

import pytest
import torch

from rummy_training import Recipe, threads, train
from tests.training.runs import TINY


class Machine:
    """Four cores of eight are ours. We keep one busy, and the other four are always full."""

    def __init__(self):
        self.now = self.others = 0.0

    def run(self, load, seconds=1.0):
        self.now += seconds
        self.others += load * seconds

    def cpu_times(self, percpu):
        ours = types.SimpleNamespace(
            user=self.now / 4, system=self.others / 8, nice=self.others / 8
        )
        return [types.SimpleNamespace(user=self.now, system=0)] * 4 + [ours] * 4


@pytest.fixture
def machine(monkeypatch):
    machine, before = Machine(), torch.get_num_threads()
    clock = types.SimpleNamespace(monotonic=lambda: machine.now, process_time=lambda: machine.now)
    monkeypatch.setattr(threads, "time", clock)
    monkeypatch.setattr(threads, "psutil", machine)
    monkeypatch.setattr(threads, "_own_cores", lambda: {4, 5, 6, 7})
    monkeypatch.setattr(threads, "usable_cores", lambda: 4)
    monkeypatch.delenv("OMP_WAIT_POLICY", raising=False)
    torch.set_num_threads(4)
    yield machine
    torch.set_num_threads(before)


def threads_under(machine, recipe, loads, seconds=1.0):
    counts = []
    with threads.torch_threads(recipe) as adjust:
        for load in loads:
            machine.run(load, seconds)
            adjust()
            counts.append(torch.get_num_threads())
    return counts


def test_a_timed_run_takes_the_cores_that_others_leave(machine, caplog):
    assert threads_under(machine, Recipe(), [0, 0.1, 0.5, 1.1, 3, 0, 4]) == [4, 4, 3, 3, 1, 4, 1]
    assert torch.get_num_threads() == 4
    assert not caplog.text


def test_it_keeps_to_one_thread_until_a_reading_is_long_enough(machine):
    assert threads_under(machine, Recipe(), [2, 2, 2], seconds=0.2) == [1, 1, 2]


def test_it_takes_no_more_than_torch_or_a_container_allows(machine, monkeypatch):
    torch.set_num_threads(3)
    assert threads_under(machine, Recipe(), [0]) == [3]
    monkeypatch.setattr(threads, "usable_cores", lambda: 2)
    assert threads_under(machine, Recipe(), [0]) == [2]


@pytest.mark.parametrize("recipe", [Recipe(threads=4), Recipe(steps=1)])
def test_fixed_threads_stay_and_lasting_load_gets_one_warning(machine, caplog, recipe):
    assert set(threads_under(machine, recipe, [3, 3, 3, 3, 0] * 2)) == {4}
    assert not caplog.text
    assert set(threads_under(machine, recipe, [3] * 12)) == {4}
    assert caplog.text.count("--threads 1 would be faster") == 1


def test_a_run_follows_the_load_from_update_to_update(machine, tmp_path):
    counts = []

    def on_update(report):
        counts.append(torch.get_num_threads())
        machine.run(load=0 if len(counts) == 1 else 3)
        if len(counts) == 3:
            raise StopIteration

    with pytest.raises(StopIteration):
        train(TINY | {"steps": None, "threads": None}, out=tmp_path, on_update=on_update)
    assert counts == [1, 4, 1]


@pytest.mark.parametrize(
    "arguments", [["train", "--steps", "1"], ["learn-costs", "expert", "--steps", "1"]]
)
def test_the_command_asks_for_sleeping_threads_before_it_imports_torch(arguments, tmp_path):
    program = (
        "import os, sys; from rummy_app.cli import main\n"
        "def watch(event, arguments):\n"
        "    if event == 'import' and arguments[0] == 'torch':\n"
        "        print(os.environ.get('OMP_WAIT_POLICY'), flush=True); os._exit(0)\n"
        "sys.addaudithook(watch); main()"
    )
    command = [sys.executable, "-c", program, *arguments, "--out", tmp_path]
    environment = {name: value for name, value in os.environ.items() if name != "OMP_WAIT_POLICY"}
    assert subprocess.check_output(command, env=environment, text=True).strip() == "passive"
