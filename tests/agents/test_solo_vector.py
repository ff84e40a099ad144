"""The native vector environment."""

import itertools

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.vector import AutoresetMode

from rummy_agents import SoloVectorEnv, load
from rummy_env import IllegalMoveError, Rules, RummyError, action_id, split_observation
from tests.agents.helpers import Diarist, is_one_seat_of_one_round, recording

ID = "rummy_agents:Rummy-v0"
MODES = [AutoresetMode.SAME_STEP, AutoresetMode.NEXT_STEP]


def guide_moves(observations):
    """Guide's move in each game that has one."""
    live = observations["action_mask"].any(axis=1)
    actions = np.zeros(len(live), np.int64)
    seen = {key: rows[live] for key, rows in observations.items()}
    actions[live] = load("guide", deterministic=True).act_batch(seen)
    return actions


def run(envs, seed, count):
    steps = [envs.reset(seed=seed)]
    for _ in range(count):
        steps.append(envs.step(guide_moves(steps[-1][0])))
    return steps


def game_in(step, game):
    """One game's part of a step, in the form that the single environment gives."""
    observations, *outcome, info = step
    observation = {key: rows[game] for key, rows in observations.items()}
    if info.get("_final_obs", {game: False})[game]:
        observation, info = info["final_obs"][game], info["final_info"]
    return (
        observation,
        *(each[game].item() for each in outcome),
        {"score": int(info["score"][game])},
    )


@pytest.mark.filterwarnings("error")
def test_make_vec_gives_it_with_its_autoreset_mode_declared():
    envs = gymnasium.make_vec(ID, 3)
    assert isinstance(envs, SoloVectorEnv)
    assert envs.metadata["autoreset_mode"] is AutoresetMode.SAME_STEP
    other = gymnasium.make_vec(ID, 3, autoreset_mode="NextStep")
    assert other.metadata["autoreset_mode"] is AutoresetMode.NEXT_STEP
    assert envs.metadata["autoreset_mode"] is AutoresetMode.SAME_STEP


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize(
    ("rules", "names", "reward"),
    [
        ("basic", ["guide"], "win"),
        ("basic", ["holder", "guide", "counter"], "points"),
        (Rules.load("match").replace(target_score=40), ["counter", "guide"], "points"),
        (Rules(max_turns=9), ["guide"], "points"),
    ],
)
def test_each_row_plays_the_single_environments_game(rules, names, reward, mode):
    bots = [load(name, deterministic=True) for name in names]
    settings = {"opponents": bots, "rules": rules, "reward": reward}
    steps = run(gymnasium.make_vec(ID, 6, autoreset_mode=mode, **settings), 10, 200)
    solo = gymnasium.make(ID, **settings)
    for game in range(6):
        assert data_equivalence(solo.reset(seed=10 + game), game_in(steps[0], game))
        for before, step in itertools.pairwise(steps):
            expected = solo.step(guide_moves(before[0])[game])
            observation, earned, *rest = game_in(step, game)
            assert earned == pytest.approx(expected[1], abs=1e-5)
            assert data_equivalence((observation, *rest), (expected[0], *expected[2:]), exact=True)
            if any(expected[2:4]):
                break
        else:
            pytest.fail("the game never ended")


@pytest.mark.parametrize("mode", MODES)
def test_steps_have_the_form_of_gymnasiums_own(mode):
    def form(value):
        if isinstance(value, np.ndarray):
            return value.dtype, value.shape
        parts = value.items() if isinstance(value, dict) else enumerate(value)
        return {key: form(part) for key, part in parts}

    native = gymnasium.make_vec(ID, 3, autoreset_mode=mode)
    synced = gymnasium.make_vec(ID, 3, "sync", {"autoreset_mode": mode})
    assert native.observation_space == synced.observation_space
    assert native.action_space == synced.action_space
    assert form(native.reset(seed=0)) == form(synced.reset(seed=0))
    for actions in ([0, 0, 0], [0, -1, 0]):
        assert form(native.step(actions)) == form(synced.step(actions))


def test_same_step_resets_leave_a_move_in_every_row():
    envs = gymnasium.make_vec(ID, 16, num_players=3)
    steps = run(envs, 0, 60)
    assert sum(step[2].sum() for step in steps[1:]) > 16
    assert all(step[0] in envs.observation_space for step in steps)
    assert all(step[0]["action_mask"].any(axis=1).all() for step in steps)
    assert (envs.action_masks() == steps[-1][0]["action_mask"]).all()


def test_a_next_step_reset_ignores_its_action_and_pays_nothing():
    envs = gymnasium.make_vec(ID, 2, autoreset_mode=AutoresetMode.NEXT_STEP, reward="points")
    envs.reset(seed=0)
    observations, _, terminated, _, _ = envs.step([0, -1])
    assert terminated.tolist() == [False, True]
    assert envs.action_masks().any(axis=1).tolist() == [True, False]
    observations, rewards, terminated, _, _ = envs.step([guide_moves(observations)[0], -1])
    assert (rewards[1], terminated[1]) == (0, False)
    assert np.flatnonzero(observations["action_mask"][1]).tolist() == [0, 1]


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("max_turns", [1, 200])
def test_every_games_return_is_its_margin_of_points(mode, max_turns):
    # With one turn to a round, half the deals end before the learner's move and are passed over.
    rules = Rules(max_turns=max_turns)
    envs = gymnasium.make_vec(ID, 16, rules=rules, reward="points", autoreset_mode=mode)
    returns, margins = np.zeros(16), []
    for step in run(envs, 0, 150)[1:]:
        returns += step[1]
        for game in np.flatnonzero(step[2] | step[3]):
            scores = split_observation(game_in(step, game)[0]["observation"])["scores"] @ [100, 1]
            assert returns[game] == scores[0] - scores[1]
            margins.append(returns[game])
            returns[game] = 0
    assert np.count_nonzero(margins) > 32


def test_a_seed_gives_the_same_games_whatever_the_threads():
    one, two = (gymnasium.make_vec(ID, 8, opponents="random", threads=count) for count in (1, 2))
    other, expected = (tuple(step[:4] for step in run(one, seed, 60)) for seed in (100, 4))
    np.testing.assert_equal([step[:4] for step in run(two, [*range(4, 12)], 60)], [*expected])
    assert not np.array_equal(other[-1][0]["observation"], expected[-1][0]["observation"])
    two.close()


def test_an_opponents_memory_holds_one_seat_of_one_game():
    factory, made = recording(Diarist)
    run(gymnasium.make_vec(ID, 4, opponents=factory, num_players=3), 0, 50)
    diaries = [bot.seen for bot in made if bot.seen]
    assert len(diaries) > 8
    assert all(map(is_one_seat_of_one_round, diaries))


def test_a_refused_step_changes_nothing():
    envs, twin = (gymnasium.make_vec(ID, 16, on_illegal="raise", reward="points") for _ in "ab")
    for each in envs, twin:
        each.reset(seed=0)
    with pytest.raises(IllegalMoveError, match="game 15: cannot discard KS"):
        envs.step([0] * 15 + [action_id("discard KS")])
    for actions, message in ([0], "expected 16 actions"), ([0.0] * 16, "must be integers"):
        with pytest.raises(RummyError, match=message):
            envs.step(actions)
    step = envs.step([0] * 16)
    assert step[1].any()
    np.testing.assert_equal(step, twin.step([0] * 16))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"num_envs": 0}, "num_envs must be from 1"),
        ({"autoreset_mode": AutoresetMode.DISABLED}, "must be 'SameStep' or 'NextStep'"),
        ({"render_mode": "ansi"}, "vectorization_mode='sync'"),
    ],
)
def test_bad_settings_are_refused_by_name(settings, message):
    with pytest.raises(RummyError, match=message):
        gymnasium.make_vec(ID, **settings)
