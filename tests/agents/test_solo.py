"""The single-agent Gymnasium environment."""

import copy
import pickle
import subprocess
import sys

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence

import rummy_env
from rummy_agents import SoloEnv, load
from rummy_env import IllegalMoveError, Rules, RummyError, action_id
from tests.agents.helpers import (
    FINISHED_HAND,
    HOPELESS_HAND,
    Diarist,
    ForgetfulDiarist,
    deck_of,
    is_one_seat_of_one_round,
    recording,
)


def make(**settings):
    return gymnasium.make("rummy_agents:Rummy-v0", **settings)


def steady(name):
    return load(name, deterministic=True)


def play_out(env, observation, bot):
    """Each step's (observation, reward, terminated, truncated, info), to the end of the game."""
    steps = [env.step(bot.act(observation))]
    while not any(steps[-1][2:4]):
        steps.append(env.step(bot.act(steps[-1][0])))
    return steps


@pytest.mark.filterwarnings(
    "error", "ignore:.*out of date", "ignore:.*maximum and minimum values are equal"
)
@pytest.mark.parametrize("settings", [{}, {"rules": "match", "num_players": 4, "reward": "points"}])
def test_gymnasiums_checker_passes(settings):
    check_env(make(**settings))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("maker", [gymnasium.make, gymnasium.make_vec])
def test_the_first_version_can_be_made_with_no_warning(maker):
    with pytest.warns(DeprecationWarning, match="out of date"):
        warned, _ = maker("Rummy-v0").reset(seed=1)
    quiet, _ = maker("Rummy-v1", version=0).reset(seed=1)
    np.testing.assert_equal(quiet, warned)


def test_the_id_works_without_an_import():
    code = "import gymnasium; print(type(gymnasium.make('rummy_agents:Rummy-v0')).__name__)"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert done.stdout.strip() == "SoloEnv"


@pytest.mark.parametrize("reward", ["win", "points"])
@pytest.mark.parametrize(
    ("rules", "names"),
    [
        ("basic", ["guide"]),
        ("basic", ["holder", "guide", "counter"]),
        ("match", ["counter", "guide"]),
        (Rules(max_turns=9), ["guide"]),
    ],
)
def test_the_return_is_the_seats_return_in_the_aec_environment(rules, names, reward):
    bots = [steady(name) for name in ["counter", *names]]
    solo = make(opponents=bots[1:], rules=rules, reward=reward)
    table = rummy_env.env(rules, len(bots), reward)
    for seed in range(8):
        steps = play_out(solo, solo.reset(seed=seed)[0], bots[0])
        table.reset(seed=seed)
        total = 0.0
        for agent in table.agent_iter():
            observation, earned, terminated, truncated, info = table.last()
            if agent == "player_0":
                total += earned
                last = observation, terminated, truncated, info
            over = terminated or truncated
            table.step(None if over else bots[int(agent[-1])].act(observation))
        assert sum(step[1] for step in steps) == pytest.approx(total)
        assert data_equivalence((steps[-1][0], *steps[-1][2:]), last, exact=True)


def test_points_lost_before_the_first_move_come_with_the_first_step():
    env = make(reward="points")
    deck = deck_of(HOPELESS_HAND, "AC 2C 3C 5D 7D 9H JH KC 6H TD", "QS", "KS")
    env.reset(options={"deck": deck, "first_player": 1})
    assert env.view().melds == (("AC", "2C", "3C"),)
    assert env.step(action_id("draw stock"))[1] == -6


def test_an_opponent_going_out_first_brings_a_new_deal_and_no_debt():
    env = make(reward="points")
    deck = deck_of(HOPELESS_HAND, FINISHED_HAND)
    env.reset(seed=0, options={"deck": deck, "first_player": 1})
    view = env.view()
    assert (view.to_move, view.phase) == (0, "draw")
    assert set(view.hand) != set(HOPELESS_HAND.split())
    assert env.step(action_id("draw stock"))[1] == -view.scores[1]


def test_a_round_lost_before_the_first_move_of_a_match_still_counts():
    env = make(rules="match", reward="points")
    env.reset(options={"deck": deck_of(HOPELESS_HAND, FINISHED_HAND), "first_player": 1})
    assert env.view().round == 2
    assert env.step(action_id("draw stock"))[1] == -59


def test_action_masks_are_the_legal_moves():
    env, bot = make(), load("random", seed=0)
    observation, _ = env.reset(seed=1)
    for _ in range(20):
        masks = env.action_masks()
        assert masks.dtype == bool
        assert [*np.flatnonzero(masks)] == [action_id(move) for move in env.view().legal_moves]
        observation = env.step(bot.act(observation))[0]


@pytest.mark.parametrize("action", [action_id("discard KS"), -1, 10**6, 0.5, None])
def test_an_illegal_move_forfeits(action):
    env = make(num_players=3)
    env.reset(seed=0)
    assert env.step(action)[1:4] == (-1, True, False)
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(0)


def test_an_illegal_move_can_raise_and_change_nothing():
    env = make(on_illegal="raise", reward="points")
    env.reset(seed=3)
    twin = copy.deepcopy(env)
    with pytest.raises(IllegalMoveError, match="a turn begins with a draw"):
        env.step(action_id("discard KS"))
    assert data_equivalence(env.step(0), twin.step(0), exact=True)


def test_a_seed_fixes_the_deals_and_the_opponents_choices():
    def games(env, seed):
        first = play_out(env, env.reset(seed=seed)[0], steady("guide"))
        return tuple(first + play_out(env, env.reset()[0], steady("guide")))

    env = make(opponents="random")
    expected = games(env, 5)
    assert not data_equivalence(games(env, 6), expected, exact=True)
    assert data_equivalence(games(env, np.int64(5)), expected, exact=True)


class Recorder(Diarist):
    """Tells the test which seed it played with."""

    last_seed = None

    def act(self, observation):
        Recorder.last_seed = self.seed
        return super().act(observation)


@pytest.mark.parametrize("played", [False, True])
def test_copies_of_an_environment_that_was_never_seeded_part_ways(played):
    env = make(opponents=Recorder)
    if played:
        env.reset()
    hands, seeds = set(), set()
    for twin in [copy.deepcopy(env) for _ in range(4)] + [pickle.loads(pickle.dumps(env))]:
        twin.reset(options={"first_player": 1})
        hands.add(twin.view().hand)
        seeds.add(Recorder.last_seed)
    assert len(hands) == len(seeds) == 5


@pytest.mark.parametrize("earlier_seed", [None, 9])
def test_setting_np_random_decides_the_deals_and_the_opponents_choices(earlier_seed):
    def games(seed):
        env = make(opponents={"random": 1, "guide": 1})
        env.reset(seed=earlier_seed)
        env.np_random = np.random.default_rng(seed)
        return tuple(tuple(play_out(env, env.reset()[0], steady("guide"))) for _ in range(2))

    first, second = games(1)
    assert data_equivalence(games(1), (first, second), exact=True)
    assert not data_equivalence(first[0], second[0], exact=True)
    assert not data_equivalence(games(2)[0][0], first[0], exact=True)


def test_a_pickled_environment_plays_on_the_same():
    env = make(opponents=["random", Diarist])
    observation, _ = env.reset(seed=2)
    twin = pickle.loads(pickle.dumps(env))
    ours, theirs = (tuple(play_out(each, observation, steady("guide"))) for each in (env, twin))
    assert data_equivalence(ours, theirs, exact=True)


@pytest.mark.parametrize("kind", [Diarist, ForgetfulDiarist])
def test_an_opponents_memory_holds_one_seat_of_one_game(kind):
    factory, made = recording(kind)
    env = make(opponents=factory, num_players=3)
    env.reset(seed=0)
    env.step(0)  # and this game is abandoned
    for _ in range(3):
        play_out(env, env.reset()[0], steady("guide"))
    diaries = [diary for bot in made for diary in getattr(bot, "diaries", [bot.seen]) if diary]
    assert len(diaries) >= 6
    assert all(map(is_one_seat_of_one_round, diaries))


def test_it_renders_as_the_aec_environment_does(capsys):
    for mode in SoloEnv.metadata["render_modes"]:
        shown = []
        for env in make(render_mode=mode), rummy_env.env(render_mode=mode):
            env.reset(seed=0, options={"first_player": 0})
            shown.append((env.render(), capsys.readouterr().out))
        assert data_equivalence(*shown, exact=True)
        assert shown[0][0] is not None or shown[0][1]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"opponents": "guid"}, "did you mean 'guide'"),
        ({"opponents": []}, "must list 1 to 3 bots, not 0"),
        ({"opponents": ["guide"] * 4}, "must list 1 to 3 bots, not 4"),
        ({"opponents": ["guide"] * 2, "num_players": 4}, "2 opponents do not fit a table of 4"),
        ({"opponents": {}}, "needs a bot with a weight above zero"),
        ({"opponents": {"guide": 0}}, "needs a bot with a weight above zero"),
        ({"opponents": {"guide": -1}}, "the weight of guide must be from 0"),
        ({"opponents": {"guide": float("nan")}}, "the weight of guide must be from 0"),
        ({"opponents": {"guide": "half"}}, "the weight of guide must be a number"),
        ({"opponents": {"guide": 1, "guid": 0}}, "did you mean 'guide'"),
        ({"opponents": None}, "None is not a bot"),
        ({"num_players": 5}, "num_players must be from 2 to 4"),
        ({"reward": "point"}, "did you mean 'points'"),
    ],
)
def test_bad_settings_are_refused_by_name(settings, message):
    with pytest.raises(RummyError, match=message):
        make(**settings)


def test_stepping_before_reset_says_so():
    with pytest.raises(RuntimeError, match=r"call reset\(\)"):
        make().step(0)
