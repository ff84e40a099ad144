"""A run's folder: what it holds, resuming it, and keeping it safe."""

import errno
import json
import os
import shutil
import signal
import sys
import time

import numpy as np
import pytest
from PIL import Image
from typer.testing import CliRunner

import rummy_agents
from rummy_app.cli import app
from rummy_env import RummyError
from rummy_training import export, train, trainer
from rummy_training.ppo import update as ppo
from rummy_training.runs.folder import read_state, write_state
from tests.learned.positions import positions
from tests.training.runs import (
    TINY,
    after,
    assert_same_run,
    assert_whole_logs,
    log_rows,
    recipe_file,
)


@pytest.fixture(autouse=True)
def save_after_every_update(monkeypatch):
    monkeypatch.setattr(trainer, "SAVE_SECONDS", 0)


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    return train(TINY, out=tmp_path_factory.mktemp("whole")).folder


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def rummy_train(*arguments):
    return CliRunner().invoke(app, ["train", *map(str, arguments)])


def test_a_run_leaves_a_described_bot_logs_and_a_curve(whole):
    assert_whole_logs(whole)
    measures = {"kl", "clip_fraction", "explained_variance", "entropy", "steps_per_second"}
    assert measures | {"win_rate/guide"} <= log_rows(whole)[0].keys()
    assert Image.open(whole / "curve.png").width > 500
    (run,) = rummy_agents.read_bot_file(whole).networks[0].runs
    assert (run["seed"], run["recipe"]["width"]) == (0, 8)
    assert run["steps"] >= TINY["steps"]
    assert run["seconds"] > 0


def test_a_seed_decides_the_run(whole, tmp_path):
    assert_same_run(whole, train(TINY, out=tmp_path / "again").folder)
    with pytest.raises(AssertionError):
        assert_same_run(whole, train(TINY, seed=1, out=tmp_path / "other").folder)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_stopped_run_resumes_to_the_same_end(whole, tmp_path, monkeypatch, number):
    monkeypatch.setattr(trainer, "SAVE_SECONDS", 1e9)
    handler = signal.getsignal(number)
    stopped = train(TINY, out=tmp_path, on_update=after(3, lambda: signal.raise_signal(number)))
    assert stopped.progress < 1
    assert read_state(tmp_path).description["updates"] == 3
    assert signal.getsignal(number) == handler

    assert rummy_train("--resume", "--out", tmp_path).exit_code == 0
    assert_same_run(whole, tmp_path)
    assert_whole_logs(tmp_path)


def test_logs_that_ran_ahead_of_the_last_save_are_taken_back(whole, tmp_path, monkeypatch):
    monkeypatch.setattr(trainer, "SAVE_SECONDS", 1e9)
    with pytest.raises(ZeroDivisionError):
        train(TINY, out=tmp_path, on_update=after(3, lambda: 1 / 0))
    assert len(log_rows(tmp_path)) == 3
    train(out=tmp_path, resume=True)
    assert_same_run(whole, tmp_path)
    assert_whole_logs(tmp_path)


def test_a_failing_disk_keeps_the_last_good_state(whole, tmp_path, monkeypatch):
    def full(descriptor):
        os.ftruncate(descriptor, 10)
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(RummyError, match="No space left"):
        train(TINY, out=tmp_path, on_update=after(3, lambda: patch.setattr(os, "fsync", full)))
    assert read_state(tmp_path).description["updates"] == 3
    train(out=tmp_path, resume=True)
    assert_same_run(whole, tmp_path)


def test_a_loss_that_is_not_finite_stops_the_run_and_keeps_the_state(whole, tmp_path, monkeypatch):
    def poison():
        patch.setattr(ppo, "cross_entropy", lambda logits, *_, **__: logits * np.nan)

    with monkeypatch.context() as patch, pytest.raises(RummyError, match="no longer finite"):
        train(TINY, out=tmp_path, on_update=after(3, poison))
    assert read_state(tmp_path).description["updates"] == 3
    train(out=tmp_path, resume=True)
    assert_same_run(whole, tmp_path)


def test_weights_too_large_for_a_bot_file_stop_the_run(tmp_path):
    with pytest.raises(RummyError, match="no longer finite"):
        train(TINY | {"learning_rate": 1e7, "minibatches": 1}, steps=1, out=tmp_path)
    assert rummy_agents.evaluate([tmp_path, "guide"], deals=1).bots[0].games == 2


def test_a_second_ctrl_c_does_not_wait(tmp_path):
    def press_twice():
        signal.raise_signal(signal.SIGINT)
        time.sleep(1.1)
        signal.raise_signal(signal.SIGINT)

    with pytest.raises(KeyboardInterrupt):
        train(TINY, out=tmp_path, on_update=after(1, press_twice))
    assert read_state(tmp_path).description["updates"] == 1


@pytest.mark.parametrize("budget", [{"steps": 100}, {"minutes": 0.0001}])
def test_a_budget_below_what_is_spent_is_refused(whole, budget):
    before = contents(whole)
    with pytest.raises(RummyError, match="the budget is the run's total"):
        train(out=whole, resume=True, **budget)
    assert contents(whole) == before


@pytest.mark.parametrize("name", ["state.safetensors", "bot.safetensors"])
def test_an_export_never_overwrites_a_run(whole, name):
    with pytest.raises(RummyError, match="belongs to a training run"):
        export("easy", whole / name)


def test_a_clusters_own_variables_are_told_from_a_launchers(tmp_path, monkeypatch):
    monkeypatch.setenv("WORLD_SIZE", "2")
    assert train(TINY, steps=1, out=tmp_path / "alone").progress == 1
    monkeypatch.setenv("RANK", "0")
    monkeypatch.delenv("MASTER_ADDR", raising=False)
    with pytest.raises(RummyError, match="cannot join the other ranks"):
        train(TINY, out=tmp_path / "lost")


def test_a_finished_run_stays_finished_until_it_is_extended(tmp_path):
    first = train(TINY, out=tmp_path)
    assert train(out=tmp_path, resume=True).steps == first.steps
    longer = train(TINY | {"steps": 3000}, out=tmp_path, resume=True)
    assert longer.steps >= 3000
    assert (
        train(out=tmp_path, resume=True, minutes=(longer.seconds + 0.05) / 60).steps > longer.steps
    )
    assert_whole_logs(tmp_path)


def test_a_resumed_run_may_be_told_its_recipe_again_but_not_another(whole):
    assert train(TINY, out=whole, resume=True, players=2).progress == 1
    with pytest.raises(RummyError, match="keeps its recipe, in which players is"):
        train(out=whole, resume=True, players=3)


def test_a_resumed_run_knows_its_bots_by_any_path(whole, tmp_path, monkeypatch):
    home, other = tmp_path / "home", tmp_path / "other"
    for folder in (home, other):
        shutil.copytree(whole, folder / "rival")
        recipe_file(folder, init="./rival", opponents={"./rival": 0.5, "guide": 0.5}, steps=1)
    monkeypatch.chdir(home)
    run = train("recipe.toml", out=tmp_path / "run").folder

    assert train(home / "recipe.toml", out=run, resume=True).progress == 1
    assert train(init=home / "rival" / "bot.safetensors", out=run, resume=True).progress == 1
    with pytest.raises(RummyError, match="keeps its recipe, in which opponents is"):
        train(other / "recipe.toml", out=run, resume=True)
    with pytest.raises(RummyError, match="keeps its recipe, in which init is"):
        train(init=other / "rival", out=run, resume=True)

    monkeypatch.chdir(tmp_path)
    assert train("home/recipe.toml", out=run, resume=True).progress == 1
    with pytest.raises(RummyError, match="keeps its recipe, in which init is"):
        train(init="easy", out=run, resume=True)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_file_names_need_not_be_utf_8(whole, tmp_path):
    folder = tmp_path / os.fsdecode(b"caf\xe9")
    folder.mkdir()
    rival = shutil.copy(whole / "bot.safetensors", folder / f"{folder.name}.safetensors")
    arguments = "--config", recipe_file(folder), "--against", rival, "--init", rival
    for more in (("--steps", 1), ("--steps", 600, "--resume")):
        result = rummy_train(*arguments, "--out", folder / "run", *more)
        assert result.exit_code == 0, result.exception
        assert os.fsencode(folder) in result.stdout_bytes
    assert "win_rate/caf?" in log_rows(folder / "run")[0]
    assert_whole_logs((folder / "run").rename(tmp_path / "run"))  # TensorBoard needs a UTF-8 path


def test_a_run_is_never_overwritten(whole):
    before = contents(whole)
    with pytest.raises(RummyError, match="already holds a run"):
        train(TINY, out=whole)
    assert contents(whole) == before


def test_a_lone_bot_file_is_never_overwritten(tmp_path):
    (tmp_path / "bot.safetensors").write_text("mine")
    with pytest.raises(RummyError, match=r"already holds bot\.safetensors"):
        train(TINY, out=tmp_path)
    assert (tmp_path / "bot.safetensors").read_text() == "mine"


def test_two_trainers_never_share_a_folder(tmp_path):
    with pytest.raises(RummyError, match="another trainer"):
        train(TINY, out=tmp_path, on_update=lambda _: train(out=tmp_path, resume=True))


def test_runs_without_a_folder_each_get_a_new_one(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    folders = [train(recipe_file(tmp_path, steps=1)).folder.as_posix() for _ in range(2)]
    assert folders == ["runs/recipe", "runs/recipe-2"]


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda data: data[: len(data) // 2], "cut short"),
        (lambda data: data[:-1] + bytes([data[-1] ^ 1]), "checksum"),
    ],
)
def test_a_damaged_state_is_refused(whole, tmp_path, damage, cause):
    (tmp_path / "state.safetensors").write_bytes(damage((whole / "state.safetensors").read_bytes()))
    with pytest.raises(RummyError, match=cause):
        train(out=tmp_path, resume=True)


def test_a_run_from_a_later_release_is_refused(whole, tmp_path):
    state = read_state(whole)
    write_state(tmp_path, state._replace(description=state.description | {"format": 5}))
    with pytest.raises(RummyError, match="upgrade rummy-env"):
        train(out=tmp_path, resume=True)


def test_fine_tuning_starts_from_the_bots_own_play(whole, tmp_path):
    recipe = TINY | {"width": 99, "learning_rate": 0, "rules": {"out_bonus": 3}}
    tuned, seen = train(recipe, init=whole, out=tmp_path), positions("basic", 2)
    np.testing.assert_allclose(
        tuned.bot().predict(seen)[0], rummy_agents.load(whole).predict(seen)[0], atol=1e-4
    )
    description = rummy_agents.read_bot_file(tmp_path).description()
    assert len(description["networks"][0]["runs"]) == 2
    assert str(whole.parent) not in json.dumps(description)


def test_fine_tuning_for_a_new_goal_tries_every_move_again(whole, tmp_path):
    tuned = train(TINY | {"learning_rate": 0}, rules="match", steps=1, init=whole, out=tmp_path)
    chances = tuned.bot().predict(positions("match", 2))[0]
    np.testing.assert_allclose(chances.max(axis=1), 1 / (chances > 0).sum(axis=1), atol=1e-6)


def test_fine_tuning_keeps_a_bots_patience(tmp_path):
    assert train(TINY, init="medium", steps=1, out=tmp_path).bot().file.patience == 0
    assert train(TINY, init="medium", steps=500, out=tmp_path, resume=True).steps >= 500


def test_a_frozen_opponent_is_part_of_the_run(whole, tmp_path):
    rival = tmp_path / "rival.safetensors"
    rival.write_bytes((whole / "bot.safetensors").read_bytes())
    stop = after(2, lambda: signal.raise_signal(signal.SIGINT))
    recipe = TINY | {"rules": {"max_turns": 10}}
    train(recipe, against=rival, out=tmp_path / "unbroken")
    train(recipe, against=rival, out=tmp_path / "broken", on_update=stop)
    rival.unlink()
    train(out=tmp_path / "broken", resume=True)
    assert_same_run(tmp_path / "unbroken", tmp_path / "broken")
    assert sum(int(row["games/rival"]) for row in log_rows(tmp_path / "broken")) > 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--config", "dmeo"], "did you mean 'demo'"),
        (["--players", "5"], "five or more seats are not supported"),
        (["--minutes", "-1"], "minutes must be from"),
        (["--seed", "-1"], "seed must be from"),
        (["--init", "guide"], "not a learned bot"),
        (["--against", "gide"], "did you mean 'guide'"),
        (["--device", "abacus"], "cannot train on device 'abacus'"),
        (["--device", "cuda:99"], "cannot train on device 'cuda:99'"),
        (["--resume"], "no run to resume"),
    ],
)
def test_bad_input_gets_one_line_and_writes_nothing(tmp_path, arguments, cause):
    result = rummy_train("--out", tmp_path / "run", *arguments)
    assert result.exit_code == 1
    assert cause in result.stderr.splitlines()[-1]
    assert not (tmp_path / "run").exists()


def test_a_batch_that_cannot_fit_is_refused_at_once(tmp_path):
    with pytest.raises(RummyError, match="games x rollout"):
        train(TINY | {"games": 10**8, "rollout": 10**5}, out=tmp_path)
