"""A run's files while other programs read them, or hold them open."""

import errno
import shutil
import time
from pathlib import Path

import pytest
from tensorboard.backend.event_processing import event_accumulator, plugin_event_accumulator
from tensorboard.backend.event_processing.event_file_loader import LegacyEventFileLoader
from tensorboard.summary.writer.record_writer import RecordWriter

from rummy_agents import read_bot_file
from rummy_env import RummyError
from rummy_training import train, trainer
from tests.training.runs import TINY, after, assert_same_run, assert_whole_logs, log_rows

SHORT = TINY | {"steps": 800}


class Scanner:
    """Denies writes to a file, as Windows does while another program has it open."""

    def __init__(self):
        self.name, self.denials_left, self.denials = "", 0, 0

    def hold(self, name, denials=10**9):
        self.name, self.denials_left = name, denials

    def release(self):
        self.denials_left = 0

    def check(self, path):
        if self.denials_left and path.name.startswith(self.name):
            self.denials_left, self.denials = self.denials_left - 1, self.denials + 1
            raise PermissionError(errno.EACCES, "Permission denied")


@pytest.fixture
def scanner(monkeypatch):
    scanner, real_open, real_replace = Scanner(), Path.open, Path.replace

    def open_(path, mode="r", *arguments, **options):
        if "r" not in mode:
            scanner.check(path)
        return real_open(path, mode, *arguments, **options)

    def replace(path, target):
        scanner.check(target)
        return real_replace(path, target)

    monkeypatch.setattr(Path, "open", open_)
    monkeypatch.setattr(Path, "replace", replace)
    monkeypatch.setattr(time, "sleep", lambda seconds: None)
    monkeypatch.setattr(trainer, "SAVE_SECONDS", 0)
    return scanner


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    return train(SHORT, out=tmp_path_factory.mktemp("whole")).folder


def assert_nothing_lost(folder, whole):
    assert_same_run(whole, folder)
    assert_whole_logs(folder)
    assert (folder / "curve.png").exists()
    assert read_bot_file(folder).networks[0].runs[0]["steps"] == int(log_rows(whole)[-1]["steps"])


@pytest.mark.parametrize("name", ["log.csv", "events", "curve", "state", "bot"])
def test_a_file_that_is_blocked_for_a_moment_loses_nothing(whole, tmp_path, scanner, name):
    scanner.hold(name, denials=1)
    train(SHORT, out=tmp_path, on_update=after(2, lambda: scanner.hold(name, denials=2)))
    assert scanner.denials >= 2
    assert_nothing_lost(tmp_path, whole)


@pytest.mark.parametrize("name", ["log.csv", "events", "curve"])
def test_a_log_that_stays_blocked_is_reported_and_made_up(whole, tmp_path, scanner, caplog, name):
    assert train(SHORT, out=tmp_path, on_update=after(1, lambda: scanner.hold(name))).progress == 1
    first, last = caplog.messages
    assert name in first
    assert "--resume brings it up to date" in last

    scanner.release()
    train(out=tmp_path, resume=True)
    assert_nothing_lost(tmp_path, whole)


@pytest.mark.parametrize("name", ["state.safetensors", "bot.safetensors"])
def test_a_result_that_stays_blocked_is_an_error_that_resuming_mends(
    whole, tmp_path, scanner, name
):
    with pytest.raises(RummyError, match=name):
        train(SHORT, out=tmp_path, on_update=after(1, lambda: scanner.hold(name)))
    scanner.release()
    train(out=tmp_path, resume=True)
    assert_nothing_lost(tmp_path, whole)


def test_logs_that_are_changed_or_deleted_in_mid_run_come_back_whole(whole, tmp_path):
    def meddle():
        (tmp_path / "log.csv").write_text("saved;by;a;spreadsheet")
        shutil.rmtree(tmp_path / "tensorboard")

    train(SHORT, out=tmp_path, on_update=after(2, meddle))
    assert_nothing_lost(tmp_path, whole)


@pytest.fixture(params=["server", "library"])
def watch(request):
    """Opens one of TensorBoard's loaders, and gives a function for the steps that it has by now."""

    def watch(folder):
        if request.param == "server":
            board = plugin_event_accumulator.EventAccumulator(str(folder / "tensorboard"))
            return lambda: [event.step for event in board.Reload().Tensors("update")]
        board = event_accumulator.EventAccumulator(str(folder / "tensorboard"))
        return lambda: [event.step for event in board.Reload().Scalars("update")]

    return watch


def logged_steps(folder):
    return [int(row["steps"]) for row in log_rows(folder)]


def test_a_running_tensorboard_follows_a_run_through_a_crash_and_resumes(tmp_path, watch):
    with pytest.raises(ZeroDivisionError):
        train(TINY, out=tmp_path, on_update=after(3, lambda: 1 / 0))
    shown = watch(tmp_path)
    assert len(shown()) == 3

    def check(report):
        assert shown() == logged_steps(tmp_path)

    for steps in (800, 1200):
        train(out=tmp_path, resume=True, steps=steps, on_update=check)
    assert shown()[-1] >= 1200


def test_a_running_tensorboard_follows_a_run_of_the_first_release(whole, tmp_path, watch):
    folder = shutil.copytree(whole, tmp_path / "run")
    (events,) = (folder / "tensorboard").iterdir()
    # That release's file had no number in its name, and no restart events.
    with events.with_name("events.out.tfevents.rummy").open("wb") as file:
        for event in LegacyEventFileLoader(str(events)).Load():
            if not event.HasField("session_log"):
                RecordWriter(file).write(event.SerializeToString())
    events.unlink()
    shown = watch(folder)
    assert shown() == logged_steps(whole)
    train(out=folder, resume=True, steps=1200)
    assert shown() == logged_steps(folder) != logged_steps(whole)
