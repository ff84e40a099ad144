"""`observe=` on each environment, and `PolicyBot`."""

import copy

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from gymnasium.wrappers import NormalizeObservation
from pettingzoo.test import api_test

import rummy_env
from rummy_agents import PolicyBot, analyse, evaluate, load, observed
from rummy_env import RummyError

ID = "rummy_agents:Rummy-v0"
HIGH = rummy_env.env().observation_space("player_0")["observation"].high
pytestmark = pytest.mark.parametrize("form", ["flat", "analysis"])


def expected(form, raw):
    """The Box and its mask."""
    if form == "flat":
        return np.divide(raw["observation"], HIGH, dtype=np.float32), raw["action_mask"]
    seen = analyse(raw)
    cards = seen.cards.reshape(*seen.summary.shape[:-1], -1)
    return np.concatenate([cards, seen.summary], axis=-1), seen.action_mask


@pytest.mark.filterwarnings("error", "ignore:.*out of date")
def test_gymnasiums_checker_passes_and_its_wrappers_apply(form):
    check_env(gymnasium.make(ID, observe=form), skip_render_check=True)
    env = NormalizeObservation(gymnasium.make(ID, observe=form))
    assert env.reset(seed=0)[0].shape == env.observation_space.shape


def test_the_single_environment_shows_the_same_game(form):
    plain, env = (gymnasium.make(ID, observe=each) for each in ("dict", form))
    raw, (seen, info), over = plain.reset(seed=1)[0], env.reset(seed=1), False
    while not over:
        action = np.flatnonzero(env.action_masks())[-1]
        (raw, *outcome, _), (seen, *same, info) = plain.step(action), env.step(action)
        np.testing.assert_equal((seen, info["action_mask"]), expected(form, raw))
        np.testing.assert_equal(env.action_masks(), info["action_mask"])
        assert same == outcome
        assert seen in env.observation_space
        over = any(outcome[1:])


@pytest.mark.parametrize("mode", ["SameStep", "NextStep"])
def test_the_vector_environment_shows_the_same_games(form, mode):
    settings = {"autoreset_mode": mode, "max_episode_steps": 15, "num_players": 3}
    plain, envs = (gymnasium.make_vec(ID, 8, observe=each, **settings) for each in ("dict", form))
    plain.reset(seed=0)
    envs.reset(seed=0)
    finals = 0
    for _ in range(40):
        actions = envs.action_masks().argmax(axis=1)
        (raw, *outcome, raw_info), (seen, *same, info) = plain.step(actions), envs.step(actions)
        np.testing.assert_equal((seen, info["action_mask"], same), (*expected(form, raw), outcome))
        np.testing.assert_equal(envs.action_masks(), info["action_mask"])
        assert seen in envs.observation_space
        for game in np.flatnonzero(info.get("_final_obs", [])):
            last = info["final_obs"][game], info["final_info"]["action_mask"][game]
            np.testing.assert_equal(last, expected(form, raw_info["final_obs"][game]))
            finals += 1
    assert (finals > 0) == (mode == "SameStep")


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("with_mask", [False, True])
def test_the_aec_environment_shows_the_same_game(form, with_mask, capsys):
    api_test(observed(rummy_env.env(num_players=3), form, with_mask=with_mask), 60)
    env, bot = observed(rummy_env.env(), form, with_mask=with_mask), load("guide", 0)
    env.reset(seed=0)
    env = copy.deepcopy(env)
    for agent in env.agent_iter():
        (seen, _, terminated, _, info), raw = env.last(), env.unwrapped.observe(agent)
        assert seen in env.observation_space(agent)
        pair = (
            (seen["observation"], seen["action_mask"]) if with_mask else (seen, info["action_mask"])
        )
        np.testing.assert_equal(pair, expected(form, raw))
        assert info["score"] == env.unwrapped.infos[agent]["score"]
        env.step(None if terminated else bot.act(raw))


def test_np_random_reaches_through_the_aec_wrapper(form):
    envs = [observed(rummy_env.env(), form) for _ in range(2)]
    for env in envs:
        env.np_random = np.random.default_rng(3)
        env.reset()
    assert envs[0].game.hands == envs[1].game.hands


def test_a_policy_gets_what_it_was_trained_on(form):
    def policy(observations, masks):
        calls.append((observations, masks))
        return masks.argmax(axis=1)

    calls, bot = [], PolicyBot(policy, form, "mine")
    raw = rummy_env.Game(seed=0, first_player=0).observe(0)
    assert bot.act(raw) == 0
    np.testing.assert_equal([part[0] for part in calls[0]], [*expected(form, raw)])
    assert evaluate([bot, "guide"], deals=2).bots[0].name == "mine"


def test_mistakes_are_refused_by_name(form):
    for make in gymnasium.make, gymnasium.make_vec:
        with pytest.raises(RummyError, match=f"did you mean '{form}'"):
            make(ID, observe=form[:-1])
    for env in gymnasium.make(ID), observed(rummy_env.env(), form), rummy_env.env:
        with pytest.raises(RummyError, match=r"needs rummy_env.env\(\) with its own"):
            observed(env, form)
