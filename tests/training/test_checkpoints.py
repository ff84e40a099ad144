"""The bots that a run keeps on its way."""

import signal

import numpy as np
import pytest

from rummy_agents import BotFile, read_bot_file
from rummy_env import RummyError
from rummy_training import Recipe, train
from rummy_training.runs.resuming import resumed_recipe
from tests.training.runs import TINY, after, assert_same_run, log_rows

EVERY = 400
PLAIN = TINY | {"steps": 1100}
KEEPING = PLAIN | {"checkpoint_every": EVERY}


class KilledError(Exception):
    pass


def kill():
    raise KilledError


def checkpoints(folder):
    """Each one's weights, by its file's name."""
    paths = sorted((folder / "checkpoints").iterdir())
    return {path.name: read_bot_file(path).tensors() for path in paths}


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    return train(KEEPING, out=tmp_path_factory.mktemp("whole")).folder


def test_there_is_one_after_each_interval_and_one_at_the_end(whole):
    steps = [int(row["steps"]) for row in log_rows(whole)]
    due = [next(each for each in steps if each >= mark) for mark in (EVERY, 2 * EVERY, 1100)]
    kept = checkpoints(whole)
    assert list(kept) == [f"step-{each:012}.safetensors" for each in due]
    first, _, last = kept.values()
    np.testing.assert_equal(last, read_bot_file(whole).tensors())
    assert (first["0.moves.weight"] != last["0.moves.weight"]).any()


def test_keeping_them_changes_nothing_that_is_learned(whole, tmp_path):
    assert_same_run(whole, train(PLAIN, out=tmp_path).folder)
    assert not (tmp_path / "checkpoints").exists()


@pytest.mark.parametrize("stop", [lambda: signal.raise_signal(signal.SIGINT), kill])
def test_a_run_that_stops_again_and_again_keeps_the_same_ones(whole, tmp_path, stop):
    for update in (1, 3, 4):
        try:
            train(KEEPING, out=tmp_path, resume=update > 1, on_update=after(update, stop))
        except KilledError:
            continue
    train(out=tmp_path, resume=True)
    np.testing.assert_equal(checkpoints(tmp_path), checkpoints(whole))


def test_one_that_was_being_written_is_made_on_resuming(whole, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        save = BotFile.save
        patch.setattr(
            BotFile, "save", lambda bot, to: kill() if "step-" in to.name else save(bot, to)
        )
        with pytest.raises(KilledError):
            train(KEEPING, out=tmp_path)
    train(out=tmp_path, resume=True)
    np.testing.assert_equal(checkpoints(tmp_path), checkpoints(whole))


def test_a_run_can_begin_to_keep_them_when_it_is_resumed(tmp_path):
    train(PLAIN, steps=1, out=tmp_path)
    report = train(out=tmp_path, resume=True, steps=500, overrides={"checkpoint_every": EVERY})
    assert list(checkpoints(tmp_path))[-1] == f"step-{report.steps:012}.safetensors"
    assert resumed_recipe(report.recipe, PLAIN, {}).checkpoint_every == EVERY


def test_another_runs_checkpoints_are_not_mixed_in(tmp_path):
    (tmp_path / "checkpoints").mkdir()
    (tmp_path / "checkpoints" / "step-000000000400.safetensors").touch()
    with pytest.raises(RummyError, match="already holds a run's checkpoints"):
        train(KEEPING, out=tmp_path)


@pytest.mark.parametrize("every", [0, -1, 0.5, "often", True])
def test_a_bad_interval_is_refused(every):
    with pytest.raises(RummyError, match="checkpoint_every must be"):
        Recipe(checkpoint_every=every)
