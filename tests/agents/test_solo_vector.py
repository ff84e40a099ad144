"""The native vector environment."""

import copy
import itertools
import warnings
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.vector import AutoresetMode
from gymnasium.wrappers.vector import RecordEpisodeStatistics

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


@pytest.mark.filterwarnings("error", "ignore:.*out of date")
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
@pytest.mark.parametrize("limit", [None, 14])
def test_each_row_plays_the_single_environments_game(rules, names, reward, mode, limit):
    bots = [load(name, deterministic=True) for name in names]
    settings = {"opponents": bots, "rules": rules, "reward": reward, "max_episode_steps": limit}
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


def test_a_pool_seats_each_bot_by_its_weight_for_a_whole_game():
    (often, made_often), (seldom, made_seldom), (never, unused) = map(recording, [Diarist] * 3)
    pool = {often: 3, seldom: 1, never: 0}
    run(gymnasium.make_vec(ID, 40, opponents=pool, num_players=3), 0, 30)
    diaries = [[bot.seen for bot in made if bot.seen] for made in (made_often, made_seldom, unused)]
    shares = np.divide([*map(len, diaries)], sum(map(len, diaries)))
    assert shares == pytest.approx([0.75, 0.25, 0], abs=0.08)
    assert not diaries[2]
    assert all(map(is_one_seat_of_one_round, itertools.chain(*diaries)))


@pytest.mark.parametrize("mode", MODES)
def test_the_step_limit_counts_each_games_own_steps(mode):
    envs = gymnasium.make_vec(ID, 2, opponents="random", max_episode_steps=3, autoreset_mode=mode)
    observations, flags = envs.reset(seed=0)[0], []
    for step in range(9):
        actions = guide_moves(observations) - [0, 999 * (step == 0)]  # a forfeit
        observations, _, _, truncated, _ = envs.step(actions)
        assert (envs.action_masks() == observations["action_mask"]).all()
        flags.append(truncated)
    steps = [np.flatnonzero(game).tolist() for game in np.transpose(flags)]
    assert steps == ([[2, 5, 8], [3, 6]] if mode is MODES[0] else [[2, 6], [4, 8]])


@pytest.mark.parametrize("mode", AutoresetMode)
def test_a_reset_mask_deals_those_games_and_leaves_the_rest(mode):
    settings = {"opponents": load("guide", deterministic=True), "reward": "points"}
    native = gymnasium.make_vec(ID, 4, autoreset_mode=mode, **settings)
    synced = gymnasium.make_vec(ID, 4, "sync", {"autoreset_mode": mode}, **settings)
    ending = -1 if mode is not AutoresetMode.SAME_STEP else 0
    results = []
    for envs in native, synced:
        envs.reset(seed=0)
        envs.step([0, -1, 0, ending])
        mask = np.array([True, True, False, False])
        observations = envs.reset(seed=50, options={"reset_mask": mask})[0]
        later = envs.reset(seed=60, options={"reset_mask": np.arange(4) == 3})[0]
        results.append((observations, later, envs.step(guide_moves(later))[:4]))
    np.testing.assert_equal(*results)


def test_without_autoreset_a_finished_game_must_be_reset():
    factory, made = recording(Diarist)
    envs = gymnasium.make_vec(ID, 4, opponents=factory, autoreset_mode="Disabled")
    observations, games = envs.reset(seed=0)[0], 0
    for _ in range(60):
        _, _, terminated, truncated, _ = envs.step(guide_moves(observations))
        if (ended := terminated | truncated).any():
            games += ended.sum()
            with pytest.raises(gymnasium.error.ResetNeeded, match=f"game {ended.argmax()} is"):
                envs.step([0] * 4)
        observations = envs.reset(options={"reset_mask": ended})[0]
    assert games > 4
    assert all(is_one_seat_of_one_round(bot.seen) for bot in made if bot.seen)


@pytest.mark.parametrize("mask", [[0, 1], [True], None, [[True, False]]])
def test_a_bad_reset_mask_is_refused(mask):
    with pytest.raises(RummyError, match="reset_mask must be 2 booleans"):
        gymnasium.make_vec(ID, 2).reset(options={"reset_mask": mask})


@pytest.mark.parametrize("mode", MODES)
def test_recorded_statistics_are_right_or_come_with_a_warning(mode):
    envs = gymnasium.make_vec(ID, 16, reward="points", autoreset_mode=mode)
    with warnings.catch_warnings(record=True, action="always") as warned:
        envs.reset()
        assert not warned
        steps = run(RecordEpisodeStatistics(envs), 0, 80)
    returns, errors = np.zeros(16), []
    for _, rewards, terminated, truncated, info in steps[1:]:
        returns += rewards
        for game in np.flatnonzero(terminated | truncated):
            errors.append(info["episode"]["r"][game] - returns[game])
            returns[game] = 0
    assert len(errors) > 32
    assert ["RecordEpisodeStatistics drops" in str(each.message) for each in warned] == (
        [True] if any(errors) else []
    )


@pytest.mark.parametrize("vectorization", ["", "sync", "async"])
def test_the_manuals_loop_runs_however_the_games_are_vectorized(vectorization):
    page = (Path(__file__).parents[2] / "docs" / "libraries.md").read_text("utf-8")
    (code,) = [block for block in page.split("```") if "num_envs=256" in block]
    settings = f"num_envs=2, vectorization_mode={vectorization or None!r}"
    scope = {"gymnasium": gymnasium}
    exec(code.removeprefix("python").replace("num_envs=256", settings), scope)
    scope["envs"].close()
    assert scope["games"] > 4


def test_copies_that_were_never_seeded_deal_their_own_games():
    envs = gymnasium.make_vec(ID, 2)
    envs.reset()
    deals = {copy.deepcopy(envs).reset()[0]["observation"].tobytes() for _ in range(4)}
    assert len(deals) == 4


def test_setting_np_random_decides_the_deals_and_the_opponents_choices():
    def last_sight(seed):
        envs = gymnasium.make_vec(ID, 4, opponents={"random": 1, "guide": 1}, max_episode_steps=9)
        envs.reset()
        envs.np_random = np.random.default_rng(seed)
        return run(envs, None, 30)[-1][0]["observation"].tobytes()

    assert last_sight(1) == last_sight(1) != last_sight(2)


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
        ({"autoreset_mode": "never"}, "must be one of 'NextStep', 'SameStep', 'Disabled'"),
        ({"max_episode_steps": 0}, "max_episode_steps must be from 1"),
        ({"render_mode": "ansi"}, "vectorization_mode='sync'"),
    ],
)
def test_bad_settings_are_refused_by_name(settings, message):
    with pytest.raises(RummyError, match=message):
        gymnasium.make_vec(ID, **settings)
