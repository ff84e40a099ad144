"""Users' bots that read views."""

import sys

from rummy_agents import load
from rummy_agents.bots.protocol import Forfeit
from rummy_env import ACTION_NAMES, observation_from_view


class Reader:
    """Plays as a steady `guide` does, from views alone, and in words."""

    def __init__(self, seed=None):
        self.guide = load("guide", deterministic=True)

    def choose(self, view):
        move = ACTION_NAMES[self.guide.act(observation_from_view(view))]
        if view.is_offered and move == "draw stock":
            return "pass"
        return next(iter(view.knocks), move)


class Witness(Reader):
    """It keeps every view that it is given."""

    views = []  # noqa: RUF012

    def choose(self, view):
        self.views.append(view)
        return super().choose(view)


class Quitter(Reader):
    def choose(self, view):
        if view.turn > 2:
            raise Forfeit("too hard\nfor me")
        return super().choose(view)


class Leaver(Reader):
    def choose(self, view):
        sys.exit(0)


def assert_true_history(view):
    """It has the draw of every turn so far, and leads to the very position that is shown."""
    draws = [event for event in view.history if event.kind == "draw"]
    assert len(draws) == view.turn - (view.phase == "draw")
    assert type(view).from_dict(view.to_dict()) == view
    assert not view.shown
