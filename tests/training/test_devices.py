"""Training with `--device cuda`, on a stand-in that is as strict as a GPU."""

import functools
import signal

import numpy as np
import pytest
import torch
from torch import distributed
from typer.testing import CliRunner

from rummy_app.cli import app
from rummy_env import RummyError
from rummy_env.engine.backends.cpu import CpuBackend
from rummy_training import Recipe, train
from rummy_training.ppo import update
from rummy_training.ppo.learner import Learner
from rummy_training.ranks import joined
from tests.training.pretend_gpu import pretend_gpus
from tests.training.runs import TINY, after, assert_same_run, assert_whole_logs

SHORT = TINY | {"steps": 400}
OWN = {key: value for key, value in SHORT.items() if "width" not in key}
RECIPES = {
    "league": SHORT
    | {
        "rules": ["match", "printed"],
        "players": 3,
        "opponents": {"past": 0.25, "holder": 0.25, "easy": 0.25},
    },
    "points": SHORT | {"reward": "points", "init": "easy", "train_share": 1, "optimizer": "adam"},
    "own network": OWN | {"network": "tests.training.networks:Small"},
    "own opponent": SHORT | {"opponents": {f"{__name__}:FirstMove": 0.5}},
}


class FirstMove:
    def __init__(self, seed):
        pass

    def act(self, observation):
        return int(np.flatnonzero(observation["action_mask"])[0])


@pytest.fixture
def gpus(monkeypatch):
    return functools.partial(pretend_gpus, monkeypatch)


@pytest.fixture
def as_rank(monkeypatch):
    """Stand in for `torchrun`, with this many ranks on this machine."""

    def as_rank(rank, ranks):
        told = {"RANK": rank, "LOCAL_RANK": rank, "LOCAL_WORLD_SIZE": ranks, "WORLD_SIZE": 8}
        for name, number in told.items():
            monkeypatch.setenv(name, str(number))
        for name, answer in {"is_initialized": True, "get_rank": rank, "get_world_size": 8}.items():
            monkeypatch.setattr(distributed, name, lambda answer=answer: answer)

    return as_rank


@pytest.mark.parametrize(
    "mistake",
    [
        lambda there: there + torch.ones(3),
        lambda there: there[np.arange(2)],
        lambda there: there.numpy(),
        lambda there: there.long() @ there.long(),
        lambda there: torch.rand(3, generator=torch.Generator(), device=there.device),
    ],
)
def test_the_stand_in_refuses_what_a_gpu_would(gpus, mistake):
    with gpus(), pytest.raises(AssertionError):
        mistake(torch.ones(3, device="cuda") * 2)


@pytest.mark.parametrize("name", RECIPES)
def test_a_run_that_moves_between_devices_ends_like_one_that_did_not(gpus, tmp_path, name, caplog):
    recipe, folder = RECIPES[name], tmp_path / "moved"

    def go_on(device, until):
        stop = after(until, lambda: signal.raise_signal(signal.SIGINT))
        return train(recipe, out=folder, resume=folder.exists(), device=device, on_update=stop)

    with gpus():
        go_on("cuda", until=1)
    assert go_on("cpu", until=2).progress < 1
    with gpus():
        assert go_on("cuda", until=None).progress == 1
    assert_same_run(folder, train(recipe, out=tmp_path / "unbroken").folder)
    assert_whole_logs(folder)
    assert not caplog.messages


@pytest.mark.parametrize("name", ["league", "own network"])
def test_without_the_extra_only_the_network_is_on_the_gpu(gpus, tmp_path, name, caplog):
    """Any device but the CPU and CUDA takes this path too."""
    with gpus(extra=False):
        split = train(RECIPES[name], steps=1, device="cuda", out=tmp_path / "split")
    (warning,) = caplog.messages
    assert "need the cuda extra" in warning
    assert "\n" not in warning
    plain = train(RECIPES[name], steps=1, out=tmp_path / "plain")
    for column in ("steps", "policy_loss", "value_loss", "entropy"):
        assert split.measures[column] == pytest.approx(plain.measures[column], rel=1e-3)


def waits_in_an_update(gpus, recipe):
    with gpus() as gpu, joined("cuda") as ranks:
        learner = Learner.start(Recipe.load(recipe), ranks)
        learner.update()
        gpu.waits.clear()
        learner.update()
        return gpu.waits


@pytest.mark.parametrize(("name", "in_a_step"), [("league", 2 * 5), ("own network", 6)])
def test_an_update_seldom_waits_and_only_for_a_few_numbers(gpus, name, in_a_step):
    recipe = RECIPES[name] | {"games": 64, "snapshot_every": 1, "rollout": 16}
    waits = waits_in_an_update(gpus, recipe | {"minibatches": 16})
    assert 16 < len(waits) <= 16 * in_a_step + 8
    assert max(waits) <= 20


@pytest.mark.parametrize("name", ["league", "points", "own network"])
def test_warming_up_meets_every_kernel_that_an_update_runs(monkeypatch, name):
    calls, run = set(), CpuBackend.run

    def noted(self, function, *arguments, out=(), games=None):
        kinds = [(getattr(each, "dtype", type(each)), np.ndim(each)) for each in (*arguments, *out)]
        calls.add((function, *kinds))
        run(self, function, *arguments, out=out, games=games)

    monkeypatch.setattr(CpuBackend, "run", noted)
    with joined("cpu") as ranks:
        learner = Learner.start(Recipe.load(RECIPES[name]), ranks)
    learner.warm_up()
    warmed = set(calls)
    learner.update()
    assert calls == warmed


def test_the_gpu_recipe_has_a_million_weights_and_trains_when_scaled_down(gpus, tmp_path):
    smaller = {"games": 16, "rollout": 16, "minibatches": 1, "eval_deals": 0}
    with gpus():
        bot = train("gpu", steps=1, overrides=smaller, device="cuda", out=tmp_path).bot()
    assert 0.9e6 < sum(each.size for each in bot.file.networks[0].weights.values()) < 1.2e6


def test_memory_is_the_gpus_own(gpus, tmp_path):
    refusal = r"need about \d+ GB; cuda:0 has 1 GB"
    with gpus(memory=1e9), pytest.raises(RummyError, match=refusal):
        train("gpu", device="cuda", out=tmp_path)


def test_running_out_of_memory_is_one_line_and_tf32_is_put_back(gpus, tmp_path, monkeypatch):
    def precisions():
        return torch.backends.cuda.matmul.fp32_precision, torch.get_float32_matmul_precision()

    def exhaust(*_):
        assert torch.backends.cuda.matmul.fp32_precision == "tf32"
        raise torch.OutOfMemoryError("CUDA out of memory.\nTried to allocate 9 GiB")

    monkeypatch.setattr(update, "sample_decisions", exhaust)
    before = precisions()
    with gpus(), pytest.raises(RummyError, match=r"^cuda:0 ran out of memory: lower games[^\n]*$"):
        train(SHORT, device="cuda", out=tmp_path)
    assert precisions() == before


def test_a_missing_gpu_is_one_plain_line(gpus, tmp_path, monkeypatch):
    monkeypatch.setattr(torch.version, "cuda", "13.0")
    with gpus(count=0):
        result = CliRunner().invoke(app, ["train", "--device", "cuda", "--out", str(tmp_path)])
    assert result.output == "error: cannot train on device 'cuda': torch finds no GPU\n"
    with gpus(count=2), pytest.raises(RummyError, match=r"the last GPU here is cuda:1$"):
        train(device="cuda:2", out=tmp_path)


@pytest.mark.parametrize(
    ("name", "rank", "ranks", "number"),
    [("cuda", 2, 4, 2), ("cuda:2", 2, 4, 2), ("cuda:0", 2, 4, 2), ("cuda:3", 0, 1, 3)],
)
def test_a_rank_touches_only_its_own_gpu(gpus, as_rank, caplog, name, rank, ranks, number):
    as_rank(rank, ranks)
    with gpus(count=4) as gpu, joined(name) as joint:
        assert joint.device == torch.device("cuda", number)
        assert gpu.used == {gpu.current} == {number}
    assert bool(caplog.messages) == (name == "cuda:0")


@pytest.mark.parametrize(
    ("name", "ranks", "refusal"),
    [("cuda:1", 2, "CUDA_VISIBLE_DEVICES"), ("cuda", 3, "3 ranks need a GPU each, and this .* 2")],
)
def test_ranks_that_cannot_have_the_gpus_asked_for_say_so(gpus, as_rank, name, ranks, refusal):
    as_rank(0, ranks)
    with gpus(count=2) as gpu, pytest.raises(RummyError, match=refusal), joined(name):
        pass
    assert not gpu.used
