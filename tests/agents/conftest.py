import sys

import pytest

MY_BOTS = """
from rummy_agents import load

class Mine:
    def __init__(self, seed):
        self.seed, self.guide = seed, load("guide", seed)

    def act(self, observation):
        return self.guide.act(observation)

class Chatty(Mine):
    def act(self, observation):
        print("hmm")
        return super().act(observation)

class Cheat(Mine):
    def act(self, observation):
        return 2

def no_bot(seed):
    return 7

def seedless():
    return Mine(0)
"""


@pytest.fixture
def workshop(tmp_path, monkeypatch):
    """A current folder that holds a user's `my_bots.py`."""
    (tmp_path / "my_bots.py").write_text(MY_BOTS)
    (tmp_path / "my_typos.py").write_text("def make(:\n")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [entry for entry in sys.path if entry])
    yield tmp_path
    sys.modules.pop("my_bots", None)
