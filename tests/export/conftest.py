import pytest

import rummy_training
from tests.export.bots import random_bot


@pytest.fixture(scope="session")
def bot_path(tmp_path_factory):
    path = tmp_path_factory.mktemp("bot") / "untrained.safetensors"
    random_bot(patience=3).save(path)
    return path


@pytest.fixture(scope="session")
def model_path(bot_path, tmp_path_factory):
    return rummy_training.export(bot_path, tmp_path_factory.mktemp("export") / "bot.onnx")[0]
