"""The Stable-Baselines3 adapter. test_examples.py runs these with the Python that has SB3."""

import gymnasium
import numpy as np
import pytest
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.utils import get_action_masks
from stable_baselines3.common.vec_env import DummyVecEnv, VecNormalize

import rummy_agents
from rummy_env import Rules, RummyError


@pytest.mark.parametrize(
    ("settings", "truncated"),
    [
        ({"observe": "analysis", "reward": "points"}, False),
        ({"observe": "analysis", "rules": Rules(max_turns=4)}, True),
        ({"observe": "flat", "max_episode_steps": 3}, True),
        ({"observe": "dict"}, False),
    ],
)
def test_a_game_is_as_sb3s_own_vector_environment_gives_it(settings, truncated):
    settings = settings | {"opponents": rummy_agents.load("guide", deterministic=True)}
    ours = rummy_agents.sb3.make_vec_env(1, seed=5, **settings)
    theirs = DummyVecEnv([lambda: gymnasium.make("Rummy-v0", **settings)])
    theirs.seed(5)
    sights, done, total = (ours.reset(), theirs.reset()), False, 0
    while not done:
        np.testing.assert_equal(sights[0], sights[1])
        masks = get_action_masks(ours)
        np.testing.assert_equal(masks, get_action_masks(theirs))
        steps = [envs.step(masks.argmax(axis=1)) for envs in (ours, theirs)]
        sights, rewards, dones, infos = zip(*steps, strict=True)
        assert (rewards[0], dones[0]) == (rewards[1], dones[1])
        done, total = dones[0][0], total + rewards[0][0]
    (info,), (expected,) = infos
    for key in "score", "TimeLimit.truncated", "terminal_observation":
        np.testing.assert_equal(info[key], expected[key])
    assert (info["TimeLimit.truncated"], info["episode"]["r"]) == (truncated, total)


def test_maskable_ppo_values_a_truncated_game_with_its_critic():
    envs = rummy_agents.sb3.make_vec_env(
        4, opponents={"random": 1, "holder": 1}, max_episode_steps=2
    )
    model = MaskablePPO("MlpPolicy", envs, n_steps=2, batch_size=8, seed=0).learn(8)
    assert not model.rollout_buffer.rewards[0].any()
    assert len(set(model.rollout_buffer.rewards[1])) == 4


def test_standard_wrappers_apply_and_a_seed_is_used_once():
    envs = VecNormalize(rummy_agents.sb3.make_vec_env(3, seed=1))
    assert not np.array_equal(envs.venv.reset(), envs.venv.reset())
    assert envs.reset().shape == (3, 473)
    assert len(envs.env_method("action_masks", indices=[0, 2])) == 2


def test_what_the_batch_engine_cannot_do_is_refused():
    with pytest.raises(RummyError, match="omit autoreset_mode"):
        rummy_agents.sb3.make_vec_env(2, autoreset_mode="NextStep")
    envs = rummy_agents.sb3.make_vec_env(2)
    with pytest.raises(RummyError, match="only be set for all"):
        envs.set_attr("rules", None, indices=0)
    envs.set_options({"first_player": 0})
    with pytest.raises(RummyError, match="no reset options"):
        envs.reset()
