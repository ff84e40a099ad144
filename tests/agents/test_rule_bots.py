"""The rule bots, against their definitions."""

from collections import Counter

import numpy as np
import pytest

from rummy_agents import RULE_BOTS, evaluate, load
from rummy_env import Game, Rules, RummyError, action_name
from tests.agents import plain
from tests.agents.helpers import HOPELESS_HAND, deck_of

THINKERS = ["guide", "counter", "holder"]
ONE_MELD = "4H 5H 6H 2C 2D 8S 9S QD KC TH"
RIVAL = "AS 3S 5S 7S JS KD 3D 7D 8C 6C"


def position(hand, top, stock, *moves, rules="basic"):
    game = Game(rules, deck=deck_of(hand, RIVAL, top, stock), first_player=0)
    for move in moves:
        game.step(move)
    return game


def turn(name, game):
    """The moves of one whole turn."""
    bot, seat, moves = load(name, seed=0), game.to_move, []
    while game.to_move == seat:
        moves.append(action_name(bot.act(game.observe(seat))))
        game.step(moves[-1])
    return moves


def choices(bot, game, count=1000):
    observation = game.observe(game.to_move)
    copies = {key: np.tile(row, (count, 1)) for key, row in observation.items()}
    return Counter(map(action_name, bot.act_batch(copies)))


@pytest.mark.parametrize("name", THINKERS)
@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize("rules", [Rules(), Rules.load("match").replace(target_score=0)])
@pytest.mark.parametrize("rounds", [5, pytest.param(50, marks=pytest.mark.slow)])
def test_each_move_is_one_that_the_definition_allows(name, players, rules, rounds):
    bot, stray, rng = load(name, seed=0), load("random", seed=0), np.random.default_rng(0)
    for seed in range(rounds):
        game = Game(rules.replace(max_turns=60), players, seed)
        while not game.is_over:
            view, observation = game.view(game.to_move), game.observe(game.to_move)
            move = action_name(bot.act(observation))
            assert move in plain.allowed_moves(name, view), view
            # Stray moves lead to positions that the bot would not have made for itself.
            game.step(stray.act(observation) if rng.random() < 0.15 else move)


def test_guide_and_counter_lay_down_at_once_and_holder_waits():
    for name, laid in ("guide", ["meld 4H 5H 6H"]), ("counter", ["meld 4H 5H 6H"]), ("holder", []):
        assert turn(name, position(ONE_MELD, "AH", "4C"))[1:-1] == laid


@pytest.mark.parametrize("name", THINKERS)
def test_the_discard_is_taken_only_if_it_adds_no_loose_card(name):
    assert turn(name, position(ONE_MELD, "7H", "4C"))[0] == "draw discard"
    assert turn(name, position(ONE_MELD, "2S", "4C"))[0] == "draw discard"
    assert turn(name, position(ONE_MELD, "JH", "4C"))[0] == "draw stock"


@pytest.mark.parametrize("name", THINKERS)
def test_a_hand_with_no_loose_card_leaves_a_useless_discard(name):
    game = position("AC 2C 3C 4C 9D TD JD 9H TH JH", "KS", "5C")
    assert turn(name, game)[0] == "draw stock"


@pytest.mark.parametrize("name", THINKERS)
@pytest.mark.parametrize("rules", [Rules(), Rules(rediscard=False)])
def test_they_go_out_whenever_they_can(name, rules):
    game = position("4H 5H 6H 9C 9H 9S 2C 2D 2S KC", "QD", "7H", rules=rules)
    turn(name, game)
    assert game.winner == 0


def test_ties_are_broken_evenly_unless_the_bot_is_deterministic():
    game = position("2C 2D 4H 5H 8S 9S 4C 5C KC QD", "AH", "2H", "draw stock", "meld 2C 2D 2H")
    picked = choices(load("guide", seed=0), game)
    assert picked.keys() == {"discard KC", "discard QD"}
    assert 440 < picked["discard KC"] < 560
    assert len(choices(load("guide", deterministic=True), game)) == 1


def test_random_is_uniform_over_the_legal_moves():
    game = position(ONE_MELD, "AH", "7H", "draw stock")
    picked = choices(load("random", seed=0), game, 14_000)
    assert picked.keys() == set(game.legal_moves())
    assert len(picked) == 14
    assert all(880 < count < 1120 for count in picked.values())


@pytest.mark.parametrize(("name", "low", "high"), [("counter", 0.54, 0.58), ("holder", 0.74, 0.78)])
def test_the_known_strengths_against_guide(name, low, high):
    assert low < evaluate([name, "guide"], deals=10_000).bots[0].win_rate < high


@pytest.mark.parametrize("name", RULE_BOTS)
def test_what_is_no_position_to_move_in_is_refused(name):
    game, bot = Game(deck=deck_of(HOPELESS_HAND), first_player=0), load(name)
    own = game.observe(0)
    for observation, message in [
        (game.observe(1), "has no move to make"),
        (own | {"observation": np.full_like(own["observation"], 2)}, "has no move to make"),
        (own | {"observation": own["observation"][:-1]}, "'observation' must be numbers of shape"),
        (own["observation"], "needs a dict"),
    ]:
        with pytest.raises(RummyError, match=message):
            bot.act(observation)
