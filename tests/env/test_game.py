"""Copying, pickling and replaying a game, and its luck."""

import copy
import pickle
import random

import numpy as np
import pytest

from rummy_env import CARD_NAMES, BatchEnv, Game, IllegalMoveError, Rules, RummyError
from tests.env.playing import HOUSE, SETTINGS, eager_action, finished, positions


def play_out(game):
    chance = random.Random(1)
    while not game.is_over:
        game.step(eager_action(game.legal_actions(), chance))
    return game.actions, game.rounds, game.view(0), game.state().tolist()


@pytest.mark.parametrize(
    "clone", [Game.copy, copy.copy, copy.deepcopy, lambda game: pickle.loads(pickle.dumps(game))]
)
def test_a_copy_goes_on_alike_and_apart(clone):
    game = next(game for game in positions(HOUSE, 3, seed=1) if len(game.actions) == 60)
    twin, before = clone(game), game.state()
    ending = play_out(twin)
    assert (len(game.actions), game.rounds) == (60, [])
    assert (game.state() == before).all()
    assert play_out(game) == ending


@pytest.mark.parametrize(("rules", "players"), SETTINGS)
def test_a_game_replays_from_its_seed_and_moves(rules, players):
    game = Game(rules, players)
    ending = play_out(game)
    again = Game(rules, players, game.seed)
    for action in game.actions:
        again.step(action)
    assert play_out(again) == ending, f"seed {game.seed}"


def test_a_deal_depends_only_on_the_seed_and_the_round():
    def deals(game, chance):
        dealt = {}
        while not game.is_over:
            view = game.view(0)
            dealt.setdefault(view.round, (game.hands, view.discard_pile, game.to_move))
            game.step(chance.choice(game.legal_actions()))
        return list(dealt.values())

    rules = Rules(target_score=10_000, max_rounds=3, max_turns=90)
    one = deals(Game(rules, 4, seed=5), random.Random(1))
    assert len(set(one)) == 3
    assert one == deals(Game(rules.replace(max_turns=2), 4, seed=5), random.Random(2))
    assert one[1:] == deals(Game(rules, 4, seed=5, deck=CARD_NAMES), random.Random(3))[1:]


def test_every_card_is_as_likely_at_every_depth_of_the_stock():
    batch = BatchEnv(20_000)
    batch.reset(range(20_000))  # neighbouring seeds, as people choose them
    counts = np.array([np.bincount(cards, minlength=52) for cards in batch.records["stock"].T])
    chi_squared, freedom = ((counts - counts.mean()) ** 2 / counts.mean()).sum(), 51 * 51
    assert abs(chi_squared * 51 / 52 - freedom) < 4 * (2 * freedom) ** 0.5


def test_a_forfeit_ends_even_a_match_with_no_winner():
    game = Game("match", seed=1)
    game.forfeit()
    assert (game.is_over, game.winner, game.truncated) == (True, None, False)
    assert game.view(0).last_round.ending == "forfeit"
    with pytest.raises(IllegalMoveError, match="the game is over"):
        game.forfeit()


@pytest.mark.parametrize("seat", [-1, 2, "0", 0.0, None, True])
def test_only_a_seat_at_the_table_can_look(seat):
    for look in (Game(seed=1).observe, Game(seed=1).view):
        with pytest.raises(RummyError, match="seat must be"):
            look(seat)


def test_the_repr_shows_no_card():
    assert (
        repr(Game("match", 3, first_player=2)) == "<Game match, round 1, seat 2 to draw, (0, 0, 0)>"
    )
    assert ", over, " in repr(finished("basic", 2, seed=1))
