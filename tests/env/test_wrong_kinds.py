"""A public function that is given the wrong kind of object says so."""

import inspect

import numpy as np
import pytest

import rummy_env
from rummy_env import Game, Rules, RummyError, View, render_picture, render_text

FUNCTIONS = [
    *filter(inspect.isfunction, map(vars(rummy_env).get, rummy_env.__all__)),
    *(View.from_dict, Game.from_view, Rules.from_dict, Rules.load, Game, rummy_env.env),
]


@pytest.mark.parametrize("function", FUNCTIONS, ids=lambda function: function.__qualname__)
def test_every_function_refuses_what_is_not_for_it(function):
    game = Game(seed=1)
    more = [["draw stock"]] if function is rummy_env.find_move else []
    for wrong in (game, Game, View, rummy_env.env(), game.observe(0), np.zeros(3), [[]], None, 1.5):
        with pytest.raises(RummyError):
            function(wrong, *more)


@pytest.mark.parametrize("render", [render_text, render_picture])
def test_a_renderer_says_how_to_get_a_view_and_checks_the_hands(render):
    game = Game(seed=1)
    with pytest.raises(RummyError, match=r"expected a View, not a Game: .* game\.view\(seat\)"):
        render(game)
    for hands in (True, game, game.hands[:1], [["XX"], []], [1, 2]):
        with pytest.raises(RummyError, match="hands"):
            render(game.view(0), hands=hands)


def test_the_names_are_checked():
    with pytest.raises(RummyError, match="names must list one for each of 2 seats"):
        render_text(Game(seed=1).view(0), names="Ann")
