"""The PettingZoo environment."""

import copy
import functools
import pickle
import random

import numpy as np
import pettingzoo
import pytest
from pettingzoo.test import api_test, render_test, seed_test

import rummy_env
from rummy_env import IllegalMoveError, MalformedMoveError, Rules, RummyError, action_id
from tests.env.playing import (
    HOUSE,
    SETTINGS,
    STUCK_HANDS,
    STUCK_MOVES,
    STUCK_STOCK,
    deck_of,
    eager_action,
    same_observation,
)

# PettingZoo's tests excuse dict observations only in its own games, by name.
pytestmark = pytest.mark.filterwarnings(
    "ignore::UserWarning:pettingzoo.test", "ignore:unknown reset option"
)


def dealt(*hands, stock="", **arguments):
    env = rummy_env.env(num_players=len(hands), **arguments)
    env.reset(seed=1, options={"deck": deck_of(*hands, stock=stock), "first_player": 0})
    return env


def play(env, moves):
    for move in moves.split(";"):
        env.step(action_id(move))
    return env


def play_out(env, seed=1):
    """Each agent's return, as the usual loop collects it."""
    chance, returns = random.Random(seed), dict.fromkeys(env.agents, 0.0)
    for agent in env.agent_iter():
        observation, reward, terminated, truncated, _ = env.last()
        returns[agent] += reward
        legal = np.flatnonzero(observation["action_mask"])
        env.step(None if terminated or truncated else eager_action(legal, chance))
        assert sum(env.rewards.values()) == pytest.approx(0) or terminated or truncated
    return list(returns.values())


@pytest.mark.parametrize(("rules", "players"), SETTINGS)
@pytest.mark.parametrize("reward", ["win", "points"])
def test_pettingzoo_api(rules, players, reward):
    short = Rules.load(rules).replace(max_turns=30, max_rounds=2)
    api_test(rummy_env.env(short, players, reward), num_cycles=150)


@pytest.mark.parametrize(("rules", "players"), [("basic", 2), ("match", 4)])
def test_pettingzoo_seeds(rules, players):
    seed_test(functools.partial(rummy_env.env, rules, players), num_cycles=100)


def test_pettingzoo_rendering():
    render_test(rummy_env.env)


def test_the_registry():
    env = pettingzoo.make("aec", "rummy-v0", num_players=4, max_cycles=5)
    assert env.possible_agents == ["player_0", "player_1", "player_2", "player_3"]
    assert env.unwrapped.rules == Rules(max_turns=20)


@pytest.mark.parametrize(("rules", "players"), [("basic", 2), (HOUSE, 3), ("basic", 4)])
def test_win_pays_the_winner_one_at_the_end(rules, players):
    env = rummy_env.env(rules, players)
    env.reset(seed=3)
    returns, winner = play_out(env), env.game.winner
    assert winner is not None
    assert returns == [1 if seat == winner else -1 / (players - 1) for seat in range(players)]


@pytest.mark.parametrize(("rules", "players"), [*SETTINGS[:4], (HOUSE, 4)])
def test_points_pays_each_score_less_the_mean_of_the_others(rules, players):
    env = rummy_env.env(rules, players, "points")
    env.reset(seed=3)
    returns, scores = play_out(env), env.game.scores
    assert any(scores)
    assert returns == pytest.approx([own - (sum(scores) - own) / (players - 1) for own in scores])


def test_points_are_paid_as_they_are_scored():
    env = play(dealt("4H 5H 6H 7H KS", "", "", reward="points"), "draw stock; meld 4H 5H 6H")
    assert env.rewards == {"player_0": 6, "player_1": -3, "player_2": -3}
    assert env.last()[1:] == (6, False, False, {"score": 6})
    assert play(env, "layoff 7H high").last()[1] == 3
    assert play(env, "discard KS").last()[1] == -4.5
    assert not any(env.rewards.values())


def test_a_stalemate_terminates_and_the_turn_limit_truncates():
    stuck = play(dealt(*STUCK_HANDS, stock=STUCK_STOCK), STUCK_MOVES)
    cut = play(dealt("KS", "KD", max_cycles=1), "draw stock; discard KS; draw stock; discard KD")
    for env, ending in ((stuck, (True, False)), (cut, (False, True))):
        for _ in range(2):
            observation, *rest, _ = env.last()
            assert rest == [0, *ending]
            assert not observation["action_mask"].any()
            env.step(None)
        assert env.agents == []


@pytest.mark.parametrize(
    ("action", "error", "message"),
    [
        (action_id("discard KS"), IllegalMoveError, "cannot discard KS: a turn begins with a draw"),
        (-1, MalformedMoveError, "out of range"),
        (563, MalformedMoveError, "from 0 to 562"),
        (2**70, MalformedMoveError, "out of range"),
        *[
            (bad, MalformedMoveError, "an integer")
            for bad in (0.0, True, None, "0", [0], np.zeros(1, int), np.True_)
        ],
    ],
)
def test_a_bad_action_is_refused_or_forfeits(action, error, message):
    env = dealt("KS", "", "")
    before = env.state()
    with pytest.raises(error, match=message):
        env.step(action)
    assert issubclass(error, ValueError)
    assert (env.state() == before).all()
    assert (env.agent_selection, env.game.actions) == ("player_0", [])

    env = dealt("KS", "", "", on_illegal="forfeit")
    env.step(action)
    assert all(env.terminations.values())
    assert play_out(env) == [-1, 0.5, 0.5]


def test_a_forfeit_costs_more_points_than_the_worst_loss():
    run, court = "AH 2H 3H 4H 5H 6H 7H 8H 9H TH", "TC JC QC KC TD JD QD KD TS JS"
    routed = play(dealt(run, court, stock="JH", reward="points"), f"draw stock; meld {run} JH")
    env = dealt(run, court, reward="points", on_illegal="forfeit")
    env.step(action_id("discard AH"))
    assert env.rewards == {"player_0": -158, "player_1": 158}
    assert routed.rewards["player_1"] == -147


@pytest.mark.parametrize("action", [np.int8(1), np.uint64(1), np.array(1)])
def test_numpy_integers_are_actions(action):
    env = dealt("", "")
    env.step(action)
    assert env.game.actions == [1]


def test_the_loop_may_go_on_after_a_refused_action():
    env = dealt("", "")
    for _ in env.agent_iter(3):
        with pytest.raises(IllegalMoveError):
            env.step(action_id("discard KS"))


def test_calls_out_of_order_say_what_to_do():
    env = rummy_env.env(max_cycles=1)
    for call in (env.last, env.state, lambda: env.step(0), lambda: next(env.agent_iter())):
        with pytest.raises(RuntimeError, match=r"call reset\(\)"):
            call()
    env.reset(seed=1)
    with pytest.raises(RuntimeError, match=r"call step\(\)"):
        list(env.agent_iter())
    while not env.game.is_over:
        env.step(env.game.legal_actions()[0])
    with pytest.raises(IllegalMoveError, match="step each agent with None"):
        env.step(0)
    play_out(env)
    with pytest.raises(RuntimeError, match="every agent has left"):
        env.step(None)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (
            {"num_players": 5},
            "num_players must be from 2 to 4, not 5: five or more seats are not supported",
        ),
        ({"num_players": "2"}, "num_players must be a whole number"),
        ({"rules": "mtach"}, "did you mean 'match'"),
        ({"reward": "point"}, "did you mean 'points'"),
        ({"render_mode": "rgb"}, "did you mean 'rgb_array'"),
        ({"on_illegal": "forfit"}, "did you mean 'forfeit'"),
        ({"max_cycles": 0}, "max_cycles must be from 1"),
    ],
)
def test_a_bad_argument_is_refused_by_name(arguments, message):
    with pytest.raises(RummyError, match=message):
        rummy_env.env(**arguments)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"options": {"deck": ["AS"] * 2 + deck_of("", "")[:-13]}}, "repeats AS and lacks 2S 3S"),
        ({"options": {"deck": ["1X"]}}, "deck: '1X' is not a card"),
        ({"options": {"deck": 52}}, "deck: expected cards, in a list"),
        ({"options": {"first_player": 2}}, "first_player must be from 0 to 1"),
        ({"options": ["deck"]}, "options must be a dict"),
        ({"seed": -1}, "seed must be from 0"),
        ({"seed": 1.5}, "seed must be a whole number"),
    ],
)
def test_a_bad_reset_keeps_the_game(arguments, message):
    env = play(dealt("", ""), "draw stock")
    with pytest.raises(RummyError, match=message):
        env.reset(**arguments)
    assert env.game.actions == [0]


def test_an_unknown_reset_option_only_warns():
    with pytest.warns(UserWarning, match="did you mean 'deck'"):
        rummy_env.env().reset(options={"dek": []})


def test_an_unknown_agent_is_refused():
    with pytest.raises(RummyError, match="unknown agent 'player_2'"):
        dealt("", "").observe("player_2")


def test_one_seed_fixes_the_games_after_it_too():
    def deals(seed):
        env, hands = rummy_env.env(), []
        for each in (seed, None, None):
            env.reset(each)
            hands.append(env.game.hands)
        return hands

    assert deals(1) == deals(1)
    assert len({*deals(1), *deals(2)}) == 6


def test_the_state_holds_every_hand_and_the_stock_in_order():
    env = dealt("KS", "KD", "KH", stock="7H 2S")
    state = env.state()
    assert env.state_space.contains(state)
    observation, hands, stock = np.split(state, [-5 * 52, -52])
    assert (observation == env.observe("player_0")["observation"]).all()
    assert hands.reshape(4, 52).sum(axis=1).tolist() == [7, 7, 7, 0]
    assert hands.reshape(4, 52)[:, rummy_env.card_id("KD")].tolist() == [0, 1, 0, 0]
    assert [stock[rummy_env.card_id(card)] for card in ("7H", "2S", "KS")] == [1, 2, 0]


def test_the_largest_rules_and_scores_stay_within_the_spaces():
    rules = Rules(True, True, 10_000, 10_000, 10_000, 10_000, 10**9, 10**9)
    env = play(dealt("4H 5H 6H", "", rules=rules), "draw stock; meld 4H 5H 6H")
    assert env.observation_space("player_0").contains(env.observe("player_0"))
    assert env.infos["player_0"] == {"score": 30_000}


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copied_environment_goes_on_alike_and_apart(clone):
    env = play(dealt("4H 5H 6H", "", rules=HOUSE, reward="points"), "draw stock; meld 4H 5H 6H")
    twin = clone(env)
    assert play_out(env) == play_out(twin)
    env.reset()
    twin.reset()
    assert same_observation(env.observe("player_0"), twin.observe("player_0"))
