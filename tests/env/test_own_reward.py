"""A reward that is a function of the step, in all four environments."""

import copy
import pickle
import re

import numpy as np
import pytest

import rummy_env
from rummy_agents import load
from rummy_agents.gym.solo import SoloEnv
from rummy_agents.gym.solo_vector import SoloVectorEnv
from rummy_env import BatchEnv, Game, IllegalMoveError, RummyError, split_observation

TAKE = rummy_env.action_id("draw discard")
NO_ACTION = 9999


def win(step):
    return step.win


def points(step):
    return step.points


def cards_shed(step):
    before, after = (split_observation(each["observation"]) for each in (step.before, step.after))
    return step.to_mover(before["hand"].sum(1) - after["hand"].sum(1))


def taking(step):
    return step.to_mover(step.action == TAKE)


@pytest.mark.parametrize("function", [win, points])
@pytest.mark.parametrize(("rules", "players"), [("basic", 2), ("match", 3), ("gin", 2)])
def test_a_step_holds_the_built_in_rewards(function, rules, players):
    own, plain = (
        BatchEnv(16, rules, players, reward=reward, on_illegal="forfeit")
        for reward in (function, function.__name__)
    )
    bot, seen, _ = load("guide", seed=1), own.reset(1), plain.reset(1)
    wins = 0
    for move in range(500):
        actions = bot.act_batch(seen)
        if move == 450:
            actions[:4] = NO_ACTION
        (seen, rewards, *ends), (expected_seen, expected, *expected_ends) = (
            batch.step(actions) for batch in (own, plain)
        )
        assert rewards.dtype == np.float32
        np.testing.assert_array_equal(rewards, expected)
        np.testing.assert_array_equal(ends, expected_ends)
        np.testing.assert_array_equal(seen["observation"], expected_seen["observation"])
        wins += ends[0].sum() * (move != 450)
    assert wins > 3


@pytest.mark.parametrize("rules", ["basic", "match", "gin"])
def test_a_step_tells_of_the_move_as_the_mover_saw_it(rules):
    steps, game, bot = [], Game(rules, seed=2), load("guide", seed=1)
    batch = BatchEnv(3, rules, reward=lambda step: steps.append(step) or step.win)
    batch.reset([0, 1, 2])
    while not game.is_over:
        seat, rounds = game.to_move, len(game.rounds)
        before = game.observe(seat)
        game.step(action := bot.act(before))
        batch.step([action], games=[2])
        step, ended = steps[-1], len(game.rounds) > rounds
        assert (step.seat, step.action, step.rules) == ([seat], [action], game.rules)
        assert (step.round_ended, step.game_ended) == ([ended], [game.is_over])
        assert step.winner == [-1 if game.winner is None else game.winner]
        after = batch.final_observation(seat, [2]) if ended else game.observe(seat)
        for key in before:
            np.testing.assert_array_equal(step.before[key][0], before[key])
            np.testing.assert_array_equal(step.after[key][0], after[key].reshape(-1))
    # The last hand is the one that the round ended with, and not the next deal's.
    assert split_observation(step.after["observation"])["hand"].sum() == len(game.hands[seat])


@pytest.mark.parametrize("rules", ["match", "gin"])
def test_the_aec_environment_pays_what_the_function_returns(rules):
    def shaped(step):
        return step.points + 0.25 * cards_shed(step)

    own, plain, bot = (
        rummy_env.env(rules, 2, shaped),
        rummy_env.env(rules, 2, "points"),
        load("guide", 1),
    )
    own.reset(seed=3), plain.reset(seed=3)
    owed = dict.fromkeys(own.agents, 0.0)
    for agent in own.agent_iter():
        seen, reward, terminated, truncated, info = own.last()
        assert (reward, info) == (owed[agent], plain.infos[agent])
        if terminated or truncated:
            own.step(None)
            continue
        action = bot.act(seen)
        own.step(action), plain.step(action)
        is_pass = plain.game.history and plain.game.history[-1].move == "pass"
        shed = len(rummy_env.MOVES[action].cards) if action > TAKE else 0 if is_pass else -1
        assert own.rewards == plain.rewards | {agent: plain.rewards[agent] + 0.25 * shed}
        owed = {name: owed[name] * (name != agent) + own.rewards[name] for name in owed}
    assert len(own.game.rounds) > 1


def test_an_illegal_move_reaches_the_function_only_as_a_forfeit():
    actions = []

    def noting(step):
        actions.extend(step.action)
        return 2 * step.win

    strict, lenient = (rummy_env.env(reward=noting, on_illegal=way) for way in ("raise", "forfeit"))
    strict.reset(seed=1), lenient.reset(seed=1)
    with pytest.raises(IllegalMoveError):
        strict.step(2)
    assert actions == []
    offender = lenient.agent_selection
    lenient.step("no move")
    assert (actions, lenient.rewards[offender]) == ([-1], -2)


def test_gymnasium_pays_the_learner_and_not_for_its_opponents_moves():
    solo, many = SoloEnv(reward=taking), SoloVectorEnv(3, reward=taking)
    solo.reset(seed=1), many.reset(seed=1)
    for _ in range(20):
        action, actions = (np.argmax(env.action_masks()[..., 1:], -1) + 1 for env in (solo, many))
        _, reward, ended, *_ = solo.step(action)
        assert reward == (action == TAKE)
        np.testing.assert_array_equal(many.step(actions)[1], actions == TAKE)
        if ended:
            solo.reset()


@pytest.mark.parametrize("copied", [copy.copy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_keeps_its_reward(copied):
    env, batch = rummy_env.env(reward=taking), BatchEnv(1, reward=taking)
    env.reset(seed=1), batch.reset(1)
    env = copied(env)
    env.step(TAKE)
    assert env.rewards[env.agent_selection] == copied(batch).step([TAKE])[1].sum() == 1


@pytest.mark.parametrize(
    ("function", "cause"),
    [
        (lambda step: 1 / 0, "failed: ZeroDivisionError('division by zero') (test_own_reward.py"),
        (lambda: 0, "takes 0 positional arguments"),
        (lambda step: None, "must return an array of numbers, not None"),
        (lambda step: [[1, 2], [3]], "must return an array of numbers"),
        (lambda step: step.win.astype(str), "must return an array of numbers"),
        (lambda step: 1.0, "[row, seat], not (): step.to_mover(amounts) pays the mover"),
        (lambda step: step.action, "step.to_mover"),
        (lambda step: step.win.T, "which is [row, seat], not (2, "),
        (lambda step: step.to_mover(np.nan), "returned nan for seat"),
        (lambda step: step.to_mover(-np.inf), "returned -inf for seat"),
        (lambda step: step.to_mover(1e39), "within ±1,000,000,000"),
    ],
)
def test_a_faulty_function_is_named_with_the_cause_and_its_move_stands(function, cause):
    env, batch = rummy_env.env(reward=function), BatchEnv(3, reward=function)
    env.reset(seed=1), batch.reset(1)
    for step in (lambda: env.step(TAKE), lambda: batch.step([TAKE] * 3)):
        with pytest.raises(RummyError, match="^reward <lambda> .*" + re.escape(cause)):
            step()
    for seen in (env.last()[0], batch.observe()):
        assert split_observation(seen["observation"])["taken"].any(-1).all()


def test_rewards_are_new_arrays_even_if_the_function_reuses_one():
    kept = np.zeros((2, 2), np.float32)
    batch = BatchEnv(2, reward=lambda step: kept)
    batch.reset(1)
    assert not np.shares_memory(batch.step([TAKE] * 2)[1], kept)


@pytest.mark.parametrize("make", [rummy_env.env, lambda reward: BatchEnv(1, reward=reward)])
def test_what_is_no_reward_is_refused_with_the_choices(make):
    with pytest.raises(RummyError, match="Choose from win, points, or give a function of a Step"):
        make(reward="my_rewards:eager")
