"""These tests run three ways, by RUMMY_TEST_DEVICE: `cpu`, `cuda`, or `emulated` CUDA."""

import os

import pytest

from rummy_env import RummyError
from rummy_env.engine.backends.devices import backend_on
from tests.devices.emulator import emulated_h100

CHOSEN = os.environ.get("RUMMY_TEST_DEVICE", "cpu")


@pytest.fixture(scope="session")
def device(tmp_path_factory):
    if CHOSEN != "emulated":
        try:
            backend_on(CHOSEN)
        except RummyError as error:
            pytest.exit(str(error), 1)
        yield CHOSEN
        return
    with emulated_h100(tmp_path_factory.mktemp("emulator")):
        yield "cuda"


@pytest.fixture
def backend(device):
    return backend_on(device)


@pytest.fixture
def gpu(backend):
    if not backend.is_gpu:
        pytest.skip("runs on a GPU, or its emulator")
    return backend
