import pytest

from rummy_agents import load
from tests.export.bots import random_bot


@pytest.fixture(scope="session")
def bot_path(tmp_path_factory):
    path = tmp_path_factory.mktemp("bot") / "untrained.safetensors"
    random_bot().save(path)
    return path


@pytest.fixture
def bot(bot_path):
    return load(bot_path)


@pytest.fixture
def position():
    """Only what is on the table."""
    return {
        "rules": "basic",
        "phase": "play",
        "hand": ["4H", "5H", "6H", "9C", "9D", "TD", "QS", "KS", "2C", "7S", "JC"],
        "hand_sizes": [11, 7],
        "melds": [["3S", "4S", "5S"]],
        "discard_pile": ["KD", "8C"],
    }
