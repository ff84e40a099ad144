"""Asking for a device that is not there, and tensors where none was asked for."""

import copy
import importlib.metadata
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


def test_missing_torch(monkeypatch):
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)
    with pytest.raises(RummyError, match=r'^.*needs torch: pip install "rummy-env\[cuda\]".*$'):
        BatchEnv(4, device="cuda")


@pytest.mark.parametrize(
    "installed", [{}, {"numba-cuda": "0.30.4"}, {"numba-cuda": "0.20.1", "cuda-core": "1.0.0"}]
)
def test_a_missing_extra_or_another_packages_version_of_it(monkeypatch, installed):
    def version(name):
        if name not in installed:
            raise importlib.metadata.PackageNotFoundError(name)
        return installed[name]

    with_gpus(monkeypatch, 1)
    monkeypatch.setattr(importlib.metadata, "version", version)
    with pytest.raises(RummyError, match=r'^.*cuda extra: pip install "rummy-env\[cuda\]".*$'):
        BatchEnv(4, device="cuda")


def test_a_torch_built_for_an_older_cuda_is_refused_with_the_cure(monkeypatch):
    with_gpus(monkeypatch, 1, cuda="12.8")
    with pytest.raises(RummyError, match=r'CUDA 13, not 12\.8: .*pip install "torch>=2\.11"'):
        BatchEnv(4, device="cuda")


def test_a_gpu_or_a_driver_that_is_too_old(device, gpu, monkeypatch):
    from cuda.bindings import driver

    monkeypatch.setattr(driver, "cuDriverGetVersion", lambda: (driver.CUresult(0), 12_080))
    with pytest.raises(RummyError, match="need a driver for CUDA 13, not 12"):
        type(gpu)(gpu.device)
    monkeypatch.setattr(torch.cuda, "get_device_capability", lambda device: (7, 0))
    with pytest.raises(RummyError, match=r"of capability 7\.5 or more"):
        type(gpu)(gpu.device)


class ForMyNetwork(BatchEnv):
    def __init__(self):
        self.device = "cuda:5"
        super().__init__(2)


def test_a_subclass_keeps_a_device_of_its_own():
    batch = copy.copy(ForMyNetwork())
    assert (batch.device, type(batch.reset(1)["player"])) == ("cuda:5", np.ndarray)
    assert (BatchEnv(1).device, BatchEnv(1, device="cpu").device) == (None, torch.device("cpu"))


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
