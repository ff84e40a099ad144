"""Asking for a device that is not there, and tensors where none was asked for."""

import importlib.util

import numpy as np
import pytest
import torch

from rummy_agents import analyse, load
from rummy_env import BatchEnv, RummyError
from rummy_env.engine.backends import devices


def with_gpus(monkeypatch, count, cuda="13.0"):
    monkeypatch.setattr(torch.version, "cuda", cuda)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: count > 0)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: count)
    monkeypatch.setattr(torch.cuda, "current_device", lambda: 0)
    monkeypatch.setattr(devices, "_on_gpu", devices._on_gpu.__wrapped__)


@pytest.mark.parametrize(
    ("name", "gpus", "cuda", "message"),
    [
        ("cuda", 0, None, "cannot use device 'cuda': this torch was built without CUDA"),
        ("cuda", 0, "13.0", "cannot use device 'cuda': torch finds no GPU"),
        ("cuda:2", 2, "13.0", "cannot use device 'cuda:2': the last GPU here is cuda:1"),
    ],
)
def test_a_missing_gpu(monkeypatch, name, gpus, cuda, message):
    with_gpus(monkeypatch, gpus, cuda)
    with pytest.raises(RummyError) as refusal:
        BatchEnv(4, device=name)
    assert str(refusal.value) == message


@pytest.mark.parametrize("missing", ["torch", "numba_cuda"])
def test_a_missing_extra(monkeypatch, missing):
    with_gpus(monkeypatch, 1)
    find = importlib.util.find_spec
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: name != missing and find(name))
    with pytest.raises(RummyError, match=r'^.*pip install "rummy-env\[cuda\]".*$'):
        BatchEnv(4, device="cuda")


@pytest.mark.parametrize("name", ["gpu", "", "cuda:x", "cuda:-1", "meta", 0, True, ["cuda"]])
def test_what_is_no_device(name):
    with pytest.raises(RummyError, match="device must be 'cpu', 'cuda' or one such as 'cuda:1'"):
        BatchEnv(4, device=name)


def test_tensors_on_the_processor_still_give_numpys_arrays():
    batch = BatchEnv(3)
    seen = {key: torch.tensor(rows) for key, rows in batch.reset(1).items()}
    actions = load("guide").act_batch(seen)
    assert type(actions) is type(analyse(seen).cards) is np.ndarray
    assert type(batch.step(torch.tensor(actions))[1]) is np.ndarray
