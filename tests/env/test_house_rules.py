"""The house rules' rulings, in card notation, and rummy-v1."""

import random

import numpy as np
import pettingzoo
import pytest
from pettingzoo.test import api_test

import rummy_env
from rummy_env import (
    CARD_NAMES,
    LAYOUTS,
    BatchEnv,
    Game,
    IllegalMoveError,
    Rules,
    RummyError,
    View,
    observation_from_view,
    split_observation,
)
from tests.env.playing import (
    any_setting,
    deal,
    eager_action,
    offered,
    play,
    positions,
    same_observation,
    throw_away_a_stock_card,
)
from tests.env.test_hidden_cards import mix_hidden_cards

NO_EXTRAS = {"meld_points": 0, "layoff_points": 0, "out_bonus": 0}


def test_hand_size_is_dealt_at_any_table():
    for players, size in ((2, 3), (2, 7), (4, 10)):
        view = Game({"hand_size": size}, players).view(0)
        assert (view.hand_sizes, view.stock_size) == ((size,) * players, 51 - size * players)


def test_an_ace_left_in_a_hand_counts_ace_points():
    game = deal("4H 5H 6H", "AS AD 9C", rules=NO_EXTRAS | {"hand_size": 3, "ace_points": 15})
    play(game, "draw discard; meld 4H 5H 6H; discard AC")
    assert (game.scores, game.rounds[0].hand_values) == ((39, 0), (0, 39))


def test_going_rummy_multiplies_the_hands_but_not_the_bonus():
    rules = NO_EXTRAS | {"hand_size": 6, "rummy_multiplier": 3, "out_bonus": 25}
    hands = "4H 5H 6H 9C 9D 9S", "2S 2D 3C 3D 5S 5D"
    at_once = play(deal(*hands, stock="KC", rules=rules), "draw stock; meld 4H 5H 6H")
    slowly = at_once.copy()
    play(at_once, "meld 9C 9D 9S; discard KC")
    assert (at_once.scores, at_once.rounds[0].multiplier) == ((25 + 3 * 20, 0), 3)

    play(slowly, "discard KC; draw discard; discard KC; draw discard; meld 9C 9D 9S; discard KC")
    assert (slowly.scores, slowly.rounds[0].multiplier) == ((25 + 20, 0), 1)


def test_a_lay_off_in_an_earlier_turn_spoils_a_rummy():
    rules = NO_EXTRAS | {"hand_size": 4, "rummy_multiplier": 2}
    game = deal("4H 5H 6H KD", "7H 9C 9D 9S", up="QC", rules=rules)
    play(game, "draw discard; meld 4H 5H 6H; discard QC; draw discard; layoff 7H high; discard QC")
    play(game, "draw discard; discard QC; draw discard; meld 9C 9D 9S; discard QC")
    assert game.scores == (0, 10)


def test_under_must_discard_four_in_a_row_go_out_as_three_and_a_discard():
    rules = {"hand_size": 3, "must_discard": True, "rediscard": False}
    game = play(deal("4H 5H 6H", "", up="7H", rules=rules), "draw discard")
    assert offered(game, "meld") == {"meld 4H 5H 6H", "meld 5H 6H 7H"}
    with pytest.raises(IllegalMoveError, match="last card must be discarded"):
        game.step("meld 4H 5H 6H 7H")
    game.step("meld 4H 5H 6H")
    assert game.legal_moves() == ["discard 7H"]  # though it fits, and was just taken
    assert play(game, "discard 7H").winner == 0


def test_under_must_discard_a_meld_alone_cannot_be_laid_down():
    rules = {"hand_size": 5, "must_discard": True}
    game = play(deal("4H 5H 9C 9D 9S", "", up="6H", rules=rules), "draw discard; meld 9C 9D 9S")
    assert game.legal_moves() == ["discard 4H", "discard 5H", "discard 6H"]


@pytest.mark.parametrize(("must_discard", "endings"), [(True, ["stalemate"]), (False, [])])
def test_under_must_discard_two_cards_each_can_be_a_stalemate(must_discard, endings):
    rules = {"hand_size": 6, "must_discard": must_discard}
    game = deal("9C 9D 9H 9S KC 2D", "4C 4D 4H 4S KD 2H", up="QC", rules=rules)
    play(game, "draw discard; meld 9C 9D 9H 9S; discard QC")
    play(game, "draw discard; meld 4C 4D 4H 4S; discard QC")
    assert [result.ending for result in game.rounds] == endings


def test_under_meld_first_a_meld_of_this_turn_opens_the_table():
    game = deal("4H 5H 6H", "7H 9C 9D 9S", up="QC", rules={"meld_first": True})
    play(game, "draw discard; meld 4H 5H 6H; discard QC; draw discard")
    with pytest.raises(IllegalMoveError, match="must make a meld before laying off"):
        game.step("layoff 7H high")
    assert "layoff 7H high" in play(game, "meld 9C 9D 9S").legal_moves()


def out_of_stock(restock):
    game = Game({"restock": restock}, 3, seed=1, first_player=0)
    pile = [*game.view(0).discard_pile]
    return game, pile + [throw_away_a_stock_card(game) for _ in range(30)]


def test_a_pile_that_is_turned_over_is_drawn_from_its_bottom_in_the_open():
    game, pile = out_of_stock("turn_over")
    assert game.view(1).stock == game.history[-1].cards == tuple(pile[:-1])
    game.step("draw stock")
    assert game.history[-1].cards == (pile[0],)
    parts = split_observation(game.observe(2)["observation"])
    assert [CARD_NAMES[card] for card in parts["shown"][1].nonzero()[0]] == [pile[0]]
    assert parts["stock"][rummy_env.card_id(pile[1])] == 1
    for seed in range(3):
        sampled = Game.from_view(game.view(2), seed)
        assert pile[0] in sampled.hands[0]
        assert sampled.view(2).stock == tuple(pile[1:-1])


def test_under_end_an_empty_stock_is_a_stalemate():
    game, _ = out_of_stock("end")
    assert (game.rounds[0].ending, game.winner, game.truncated) == ("stalemate", None, False)


@pytest.mark.parametrize("seed", range(24))
def test_views_and_hidden_cards_under_any_rules(seed):
    chance = random.Random(seed)
    for game in positions(*any_setting(seed), seed):
        seat = chance.randrange(game.num_players)
        view, twin = game.view(seat), game.copy()
        if not game.is_over:
            mix_hidden_cards(twin._state, seat, chance, stock_too=not view.stock)
        assert same_observation(twin.observe(seat), game.observe(seat))
        assert twin.view(seat) == view
        if game.is_over or chance.random() < 0.06:
            assert View.from_dict(view.to_dict()) == view
            assert same_observation(observation_from_view(view), game.observe(seat))
            assert Game.from_view(view, seed).view(seat) == view
        if view.stock and not game.is_over and chance.random() < 0.2:
            short = View.from_dict(view.to_dict() | {"history": []})
            assert (short.stock, short.legal_moves) == (view.stock, view.legal_moves)


@pytest.mark.parametrize("seed", range(12))
def test_a_batch_plays_and_pays_as_the_aec_environment_does(seed):
    rules, players = any_setting(seed)
    env, batch = (
        rummy_env.env(rules, players, "points"),
        BatchEnv(1, rules, players, reward="points"),
    )
    env.reset(seed)
    seen, chance = batch.reset([seed]), random.Random(seed)
    while not env.game.is_over:
        assert (seen["observation"][0] == env.last()[0]["observation"]).all()
        env.step(action := eager_action(env.game.legal_actions(), chance))
        seen, rewards, *_ = batch.step([action])
        assert np.allclose(rewards[0], list(env.rewards.values()))
    assert same_observation(batch.restore(batch.records), seen)


def test_the_version_follows_the_rules_unless_it_is_asked_for():
    def size(env):
        env.reset(seed=1)
        assert env.observation_space("player_0").contains(env.observe("player_0"))
        return len(env.observe("player_0")["observation"]), env.metadata["name"]

    assert size(rummy_env.env({"restock": "shuffle"})) == (1078, "rummy-v0")
    assert size(pettingzoo.make("aec", "rummy")) == (1078, "rummy-v0")
    assert size(rummy_env.env("printed")) == (1184, "rummy-v1")
    assert size(pettingzoo.make("aec", "rummy-v1")) == (1184, "rummy-v1")
    with pytest.raises(
        RummyError, match="no place for rummy_multiplier, restock: ask for rummy-v1"
    ):
        pettingzoo.make("aec", "rummy-v0", rules="printed")


def test_rummy_v1_begins_with_rummy_v0():
    old, new = (Game(seed=3, version=version).observe(0)["observation"] for version in (0, 1))
    assert (new[: len(old)] == old).all()
    assert {name: part.offset for name, part in LAYOUTS[1].items()}.items() >= {
        ("has_melded", 1078),
        ("laid_earlier", 1082),
        ("stock", 1086),
        ("hand_size", 1138),
        ("ace_points", 1139),
        ("rummy_multiplier", 1140),
        ("must_discard", 1141),
        ("meld_first", 1142),
        ("restock", 1143),
    }


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_rummy_v1_passes_pettingzoos_own_test():
    api_test(rummy_env.env(Rules.load("printed").replace(max_rounds=1), 3), num_cycles=200)


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ({"hand_size": 2}, "hand_size must be from 3 to 10, not 2"),
        ({"hand_size": False}, "hand_size must be a whole number"),
        ({"ace_points": 0}, "ace_points must be from 1 to 50"),
        ({"rummy_multiplier": 11}, "rummy_multiplier must be from 1 to 10"),
        ({"must_discard": "yes"}, "must_discard must be true or false"),
        ({"restock": "turnover"}, "unknown restock 'turnover': did you mean 'turn_over'"),
        ({"jokers": 2}, "^the rule 'jokers' is not supported: jokers and wild cards make another"),
        ({"num_decks": 2}, "^the rule 'num_decks' is not supported: several decks"),
        ({"take_whole_pile": True}, "is not supported: taking several cards from the pile"),
    ],
)
def test_a_bad_value_or_an_unsupported_rule_is_refused_by_name(rules, message):
    with pytest.raises(RummyError, match=message):
        Rules.load(rules)


def test_five_seats_are_not_supported():
    with pytest.raises(RummyError, match="five or more seats are not supported"):
        Game(num_players=5)


def test_a_choice_may_be_typed_with_a_space():
    assert Rules(restock=" Turn Over").restock == "turn_over"
