"""Gin in the AEC and batch environments, in pickles and in saved batches."""

import functools
import pickle
import random

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

import rummy_env
from rummy_env import BatchEnv, Game, RummyError
from tests.env.playing import (
    any_gin_setting,
    deck_of,
    play,
    same_observation,
    throw_away_a_stock_card,
    tidy_action,
)
from tests.env.test_batch import SHARED, check_ending, row, started, trace
from tests.env.test_gin import GIN, RUBBISH, THREE_MELDS

VARIANTS = {
    "gin": GIN,
    "one round": GIN.replace(target_score=0),
    "gin only": GIN.replace(knock_limit=0, hand_size=4),
    "a limit of 5": GIN.replace(knock_limit=5, first_offer=False, wall=10),
    **{f"drawn {seed}": any_gin_setting(seed)[0] for seed in (1, 2, 3, 5)},
}
every_variant = pytest.mark.parametrize("rules", VARIANTS.values(), ids=VARIANTS)


@every_variant
@pytest.mark.parametrize("reward", ["win", "points"])
def test_each_row_is_the_game_that_the_aec_environment_plays(rules, reward):
    rules, chance = rules.replace(max_rounds=2), random.Random(1)
    envs = [rummy_env.env(rules, 2, reward) for _ in range(8)]
    for seed, env in enumerate(envs):
        env.reset(seed)
    batch = BatchEnv(len(envs), rules, reward=reward)
    batch.reset(range(len(envs)))
    for number, env in enumerate(envs):
        game, returns = env.game, np.zeros(2)
        while not game.is_over:
            action, rounds = tidy_action(game, chance), len(game.rounds)
            env.step(action)
            observation, rewards, terminated, truncated = batch.step([action], [number])
            returns += rewards[0]
            assert rewards[0].tolist() == list(env.rewards.values())
            assert (terminated[0], truncated[0]) == env.last(observe=False)[2:4]
            assert batch.round_ended[0] == (len(game.rounds) > rounds)
            if batch.round_ended[0]:
                check_ending(batch, number, game)
            if not game.is_over:
                assert observation["player"][0] == game.to_move
                assert same_observation(row(observation, 0), game.observe(game.to_move))
        margin = game.scores[0] - game.scores[1]
        won = {0: 1, 1: -1, None: 0}[game.winner]
        assert returns[0] == -returns[1] == (margin if reward == "points" else won)
    assert any(result.went_out is not None for env in envs for result in env.game.rounds)


def test_a_seed_gives_the_same_games_whatever_the_thread_count(monkeypatch):
    monkeypatch.setattr("rummy_env.engine.backends.cpu.ROWS_PER_THREAD", 100)
    monkeypatch.setattr("rummy_env.engine.backends.cpu.usable_cores", lambda: 8)
    rules = GIN.replace(hand_size=4)  # so that random moves knock
    batches = [started(SHARED, rules, 2, threads, reward="points") for threads in (1, 2, 5)]
    one, *more = (trace(batch, 60) for batch in batches)
    assert more == [one, one]
    assert (batches[0].results().went_out >= 0).sum() > 100


@pytest.mark.filterwarnings("ignore::UserWarning:pettingzoo.test", "ignore:unknown reset option")
@pytest.mark.parametrize("reward", ["win", "points"])
@pytest.mark.parametrize("changes", [{}, {"hand_size": 4, "target_score": 0}])
def test_pettingzoos_own_tests(changes, reward):
    make = functools.partial(rummy_env.env, GIN.replace(max_rounds=2, **changes), 2, reward)
    api_test(make(), num_cycles=300)
    seed_test(make, num_cycles=100)


def test_a_pickle_from_any_step_of_a_round_goes_on_alike():
    deck = deck_of(f"{THREE_MELDS} 5H", RUBBISH, up="KC", stock="KH")
    env = rummy_env.env("gin", reward="points")
    env.reset(1, {"deck": deck, "first_player": 0})
    batch = BatchEnv.from_games([env.game], reward="points")
    ending = play(env.game.copy(), "pass; pass; draw stock; knock KH; pass")
    for step, action in enumerate(ending.actions):
        game, table, rows = pickle.loads(pickle.dumps((env.game.copy(), env, batch)))
        assert game.view(0) == table.game.view(0) == env.game.view(0)
        for later in ending.actions[step:]:
            game.step(later)
            table.step(later)
            observation, *_ = rows.step([later])
        assert game.view(1) == table.game.view(1) == ending.view(1)
        assert same_observation(row(observation, 0), ending.observe(ending.to_move))
        env.step(action)
        batch.step([action])
    assert pickle.loads(pickle.dumps(ending)).rounds[0].knock.kind == "knock"


@every_variant
def test_every_real_position_is_restored(rules):
    positions, chance, endings = [], random.Random(1), set()
    for seed in range(6):
        game = Game(rules.replace(target_score=0), seed=seed)
        while not game.is_over:
            positions.append(game.copy())
            game.step(tidy_action(game, chance))
        endings.add(game.rounds[0].ending)
    restored = BatchEnv.from_games(positions).observe()
    for index, game in enumerate(positions):
        assert same_observation(row(restored, index), game.observe(game.to_move))
    assert "out" in endings


def with_stock_of(size, rules):
    game = play(Game(rules, seed=3), "pass; pass")
    while game.view(0).stock_size > size:
        throw_away_a_stock_card(game)
    return game


@pytest.mark.parametrize("draw", [None, "draw stock", "draw discard"])
def test_a_saved_turn_may_not_begin_at_the_wall(draw):
    def saved(stock_size):
        game = with_stock_of(stock_size, GIN.replace(wall=0))
        records = BatchEnv.from_games([play(game, draw) if draw else game]).records.copy()
        records["wall"] = GIN.wall
        return records

    batch = BatchEnv(1, "gin")
    assert batch.restore(saved(GIN.wall + 1))["action_mask"].any()
    with pytest.raises(RummyError, match="game 0 is impossible: the stock has gone past the wall"):
        batch.restore(saved(GIN.wall))


def test_a_saved_first_offer_is_of_one_card():
    batch = BatchEnv.from_games([with_stock_of(20, GIN)])
    records = batch.records.copy()
    records["turn"] = 1
    with pytest.raises(RummyError, match="the first upcard is not alone in the pile"):
        batch.restore(records)
