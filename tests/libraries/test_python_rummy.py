"""Our engine as an OpenSpiel game."""

import copy
import pickle
import random
from collections import Counter

import numpy as np
import pyspiel
import pytest
from open_spiel.python import observation, rl_environment
from open_spiel.python.algorithms import ismcts, mcts

from rummy_agents import load, openspiel
from rummy_env import CARD_NAMES, Game, IllegalMoveError, Rules, RummyError, action_id, card_id

# Between them: reshuffles, a stock that is turned over, later rounds, passes and knocks.
SETTINGS = {
    "basic": ("basic", 2, "random"),
    "three": ({"preset": "match", "max_rounds": 2, "max_turns": 70}, 3, "random"),
    "turned": ({"preset": "printed", "max_rounds": 1, "max_turns": 70}, 4, "random"),
    "gin": ({"preset": "gin", "max_rounds": 3}, 2, "guide"),
}


def states_of(setting, seed):
    """Each state of one game, as the same object."""
    rules, players, name = SETTINGS[setting]
    state = openspiel.load_game(rules, players).new_initial_state()
    bot, chance = load(name, seed), random.Random(seed)
    while not state.is_terminal():
        yield state
        if state.is_chance_node():
            state.apply_action(chance.choice(state.legal_actions()))
        else:
            seen = state.observation_tensor(), state.legal_actions_mask()
            state.apply_action(bot.act({"observation": seen[0], "action_mask": seen[1]}))
    yield state


def dealt(deck, rules="basic", players=2):
    state = openspiel.load_game(rules, players).new_initial_state()
    state.apply_action(state.legal_actions()[0])
    for card in deck:
        if state.is_chance_node():
            state.apply_action(card_id(card))
    return state


def play(state, *steps):
    for step in steps:
        state.apply_action(card_id(step) if state.is_chance_node() else action_id(step))
    return state


@pytest.mark.parametrize(
    ("parameters", "games"),
    [
        ({"rules": "basic", "changes": "max_turns:40"}, 1),
        ({"rules": "gin", "changes": "target_score:0"}, 1),
        pytest.param({"rules": "basic"}, 1, marks=pytest.mark.slow),
        pytest.param({"rules": "basic", "players": 3}, 1, marks=pytest.mark.slow),
        pytest.param({"rules": "printed", "players": 4}, 1, marks=pytest.mark.slow),
        pytest.param({"rules": "gin", "changes": "max_rounds:5"}, 1, marks=pytest.mark.slow),
    ],
    ids=str,
)
def test_it_passes_open_spiels_random_simulation(parameters, games):
    openspiel.register()
    game = pyspiel.load_game("python_rummy", parameters)
    pyspiel.random_sim_test(game, num_sims=games, serialize=True, verbose=False)


@pytest.mark.parametrize(("rules", "players"), [("basic", 2), ("basic", 4), ("gin", 2)])
def test_given_a_games_cards_it_plays_that_game(rules, players):
    rules, bot = Rules.load(rules).replace(target_score=0), load("guide", 0)
    deck = random.Random(players).sample(CARD_NAMES, 52)
    game, state = Game(rules, players, deck=deck, first_player=0), dealt(deck, rules, players)
    while not game.is_over:
        seen, stock_size = game.observe(game.to_move), game.view(0).stock_size
        assert (state.current_player(), state.returns()) == (game.to_move, [0] * players)
        assert state.legal_actions() == game.legal_actions()
        assert state.observation_tensor() == seen["observation"].tolist()
        game.step(action := bot.act(seen))
        state.apply_action(action)
        if state.is_chance_node():
            stock = deck[-stock_size:]
            assert state.chance_outcomes() == sorted((card_id(c), 1 / stock_size) for c in stock)
            state.apply_action(card_id(stock[0]))
    assert state.view(0) == game.view(0)
    assert state.returns()[game.winner] == 1
    assert sum(state.returns()) == pytest.approx(0)


def test_an_information_state_recalls_all_that_the_seat_saw_and_no_more():
    state = play(dealt(CARD_NAMES, "gin"), "draw stock", "draw stock", "draw stock", "KS")
    play(state, "discard AC", "draw stock", "QS", "discard JC")
    assert state.information_state_string(0) == (
        "seat 0\nround 1, seat 0 starts, hand AC 2C 3C 4C 5C 6C 7C 8C 9C TC, upcard 8D; "
        "0 pass; 1 pass; 0 draw stock KS; 0 discard AC; 1 draw stock; 1 discard JC"
    )


@pytest.mark.parametrize("setting", SETTINGS)
def test_a_resampled_state_looks_the_same_to_its_player_alone(setting):
    sampler, redealt = pyspiel.UniformProbabilitySampler(1, 0.0, 1.0), 0
    for step, state in enumerate(states_of(setting, seed=1)):
        if step % 7 and not state.is_terminal():
            continue
        player = step % state.num_players()
        twin, other = state.resample_from_infostate(player, sampler), player - 1
        for look in "information_state_string", "observation_string", "observation_tensor":
            assert getattr(twin, look)(player) == getattr(state, look)(player)
        assert (twin.current_player(), twin.returns()) == (state.current_player(), state.returns())
        other %= state.num_players()
        redealt += twin.information_state_string(other) != state.information_state_string(other)
    assert redealt > step / 14


def test_resampling_keeps_a_knock_possible():
    knocks = 0
    for state in states_of("gin", seed=2):
        if state.current_player() >= 0 and state.view(0).melds:
            defender = 1 - state.current_player()
            twin = state.resample_from_infostate(defender, random.Random(knocks).random)
            assert twin.view(defender) == state.view(defender)
            assert twin.view(1 - defender).knocks
            knocks += 1
    assert knocks >= 3


def test_resampling_does_not_depend_on_the_hidden_cards():
    decks = CARD_NAMES, [*CARD_NAMES[:10], *CARD_NAMES[30:40], CARD_NAMES[20]]
    twins = [
        play(dealt(deck), "draw stock", "KS", "discard AC", "draw stock", hidden)
        .resample_from_infostate(0, random.Random(1).random)
        .history()
        for deck, hidden in zip(decks, ["QS", "JS"], strict=True)
    ]
    assert twins[0] == twins[1]


def test_every_history_that_the_player_cannot_rule_out_is_as_likely():
    state = play(dealt(CARD_NAMES), "draw stock", "KS", "discard AC")
    sampler, samples = random.Random(0).random, 1100
    twins = [state.resample_from_infostate(1, sampler) for _ in range(samples)]
    # The discard was one of eleven cards, and one of those was drawn.
    drawn = sum(twin.history()[-2] == card_id("AC") for twin in twins)
    assert drawn == pytest.approx(samples / 11, abs=30)
    held = Counter(card for twin in twins for card in twin.view(0).hand)
    assert len(held) == 40
    assert list(held.values()) == pytest.approx([samples / 4] * 40, abs=55)


@pytest.mark.parametrize(("rules", "players"), [("basic", 3), ("gin", 2)])
def test_open_spiels_ismcts_plays_it(rules, players):
    game = openspiel.load_game({"preset": rules, "target_score": 0, "max_turns": 6}, players)
    chance = np.random.RandomState(0)
    rollouts = mcts.RandomRolloutEvaluator(random_state=chance)
    bots = [ismcts.ISMCTSBot(game, rollouts, 2, 20, random_state=chance) for _ in range(players)]
    state = game.new_initial_state()
    pyspiel.evaluate_bots(state, bots, 0)
    assert state.view(0).turn == 6


def test_open_spiels_learning_environment_and_observers_take_it():
    game = openspiel.load_game("gin")
    first = rl_environment.Environment(game).reset()
    assert len(first.observations["info_state"][0]) == game.observation_tensor_size()
    seen = observation.make_observation(game)
    seen.set_from(dealt(CARD_NAMES, "gin"), 1)
    assert np.flatnonzero(seen.dict["hand"]).tolist() == list(range(10, 20))


def test_a_game_and_a_state_are_copied_whole():
    rules = Rules.load("match").replace(restock="turn_over", ace_high=False)
    game = openspiel.load_game(rules, 3, round=4, scores=[10, 0, 95])
    for twin in pickle.loads(pickle.dumps(game)), pyspiel.load_game(str(game)):
        state = twin.new_initial_state()
        while state.is_chance_node():
            state.apply_action(state.legal_actions()[0])
        view = state.view(0)
        assert (view.rules, view.round, view.scores) == (rules, 4, (10, 0, 95))
    for twin in state.clone(), copy.deepcopy(state):
        assert play(twin, "draw discard").view(0) != state.view(0) == view


def test_a_refused_action_changes_nothing():
    state = dealt(CARD_NAMES)
    for action, following in (action_id("discard AC"), "draw stock"), (card_id("AC"), "KS"):
        before = str(state), state.history(), state.information_state_string(0)
        with pytest.raises(IllegalMoveError):
            state.apply_action(action)
        assert (str(state), state.history(), state.information_state_string(0)) == before
        play(state, following)


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"rules": "gim"}, "unknown rules 'gim'"),
        ({"rules": "gin", "players": 3}, "for two players"),
        ({"players": 5}, "from 2 to 4"),
        ({"changes": "wall"}, "changes must be like"),
        ({"changes": "ace_high:2"}, "ace_high must be true or false"),
        ({"round": 2}, "round must be from 1 to 1"),
        ({"scores": "1 2 3"}, "scores must be 2 numbers"),
        ({"scores": "1 x"}, "a score must be a whole number"),
    ],
)
def test_bad_parameters_are_refused(parameters, message):
    openspiel.register()
    with pytest.raises(RummyError, match=message):
        pyspiel.load_game("python_rummy", parameters)
