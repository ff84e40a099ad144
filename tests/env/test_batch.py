"""BatchEnv, held against single games."""

import copy
import gc
import multiprocessing
import pickle
import random
import threading

import numpy as np
import pytest

import rummy_env
from rummy_env import (
    BatchEnv,
    Game,
    IllegalMoveError,
    MalformedMoveError,
    Rules,
    RummyError,
    action_id,
    split_observation,
)
from tests.env.playing import HOUSE, SETTINGS, eager_action, same_observation

SHARED = 1029  # enough games for threads to be used, in unequal shares


@pytest.fixture(autouse=True)
def every_thread_is_used(monkeypatch):
    monkeypatch.setattr("rummy_env.engine.backends.cpu.ROWS_PER_THREAD", 100)
    monkeypatch.setattr("rummy_env.engine.backends.cpu.usable_cores", lambda: 8)


def row(observation, index):
    return {key: observation[key][index] for key in ("observation", "action_mask")}


def started(*arguments, **options):
    batch = BatchEnv(*arguments, **options)
    batch.reset(seed=1)
    return batch


def trace(batch, steps):
    """Everything that some random steps give, as bytes."""
    outputs = []
    for _ in range(steps):
        observation, *rest = batch.step(batch.random_actions())
        outputs += [*observation.values(), *rest, batch.round_ended]
    outputs += [*batch.final_observation().values(), *batch.results(), *batch.observe(1).values()]
    return [array.tobytes() for array in outputs]


@pytest.mark.parametrize(("rules", "players"), [*SETTINGS, (HOUSE, 3)])
@pytest.mark.parametrize("reward", ["win", "points"])
def test_each_row_is_the_game_that_the_aec_environment_plays(rules, players, reward):
    rules = Rules.load(rules).replace(max_turns=50, max_rounds=3)
    seeds, chance = list(range(6)), random.Random(1)
    envs = [rummy_env.env(rules, players, reward) for _ in seeds]
    for env, seed in zip(envs, seeds, strict=True):
        env.reset(seed)
    batch = BatchEnv(len(seeds), rules, players, reward=reward)
    observation, games = batch.reset(seeds), seeds
    while games:
        for index, game in enumerate(games):
            assert observation["player"][index] == envs[game].game.to_move
            assert same_observation(row(observation, index), envs[game].last()[0])
        actions = [eager_action(envs[game].game.legal_actions(), chance) for game in games]
        observation, rewards, terminated, truncated = batch.step(actions, games)
        for index, game in enumerate(games):
            env = envs[game]
            rounds = len(env.game.rounds)
            env.step(actions[index])
            assert np.allclose(rewards[index], list(env.rewards.values()))
            assert terminated[index] == env.terminations["player_0"]
            assert truncated[index] == env.truncations["player_0"]
            assert batch.round_ended[index] == (len(env.game.rounds) > rounds)
            if batch.round_ended[index]:
                check_ending(batch, game, env.game)
        going = ~(terminated | truncated)
        games = np.array(games)[going].tolist()
        observation = {key: array[going] for key, array in observation.items()}


def check_ending(batch, number, game):
    results, last = batch.results([number]), game.rounds[-1]
    assert tuple(batch.final_scores[number]) == last.scores
    assert results.went_out == (-1 if last.went_out is None else last.went_out)
    assert results.winner == (-1 if game.winner is None else game.winner)
    assert results.round == last.round
    if game.is_over:
        assert results.turns == game.view(0).turn
        for seat in range(game.num_players):
            final = batch.final_observation(seat, [number])
            assert same_observation(row(final, 0), game.observe(seat))


def test_a_game_that_ends_is_observed_in_a_new_deal_and_its_end_is_kept():
    batch = started(4, Rules(max_turns=1))
    first = batch.observe(0)["observation"]
    batch.step([0] * 4)
    discards = batch.observe()["action_mask"].argmax(axis=1)
    observation, _, terminated, truncated = batch.step(discards)
    assert (truncated.all(), terminated.any()) == (True, False)
    assert (split_observation(observation["observation"])["stock_size"] == 31).all()
    assert (batch.observe(0)["observation"] != first).any(axis=1).all()
    batch.step([1] * 4)
    final = split_observation(batch.final_observation()["observation"])
    assert (final["stock_size"] == 30).all()
    assert (final["pile"][np.arange(4), discards - action_id("discard AC")] == 1).all()
    assert not final["phase"].any()


def test_a_seed_gives_the_same_games_whatever_the_thread_count():
    rules = HOUSE.replace(max_turns=8, max_rounds=2)
    one, *more = (trace(started(SHARED, rules, 3, n, reward="points"), 50) for n in (1, 2, 5))
    assert more == [one, one]


def test_a_seed_deals_the_same_whatever_the_batch_size_or_earlier_play():
    large = started(9, Rules(max_turns=4))
    trace(large, 30)
    small = BatchEnv(3, Rules(max_turns=4))
    first_three = {key: array[:3] for key, array in large.reset(seed=2).items()}
    assert same_observation(small.reset(seed=2), first_three)
    assert not large.results().round.any()
    for _ in range(30):
        actions = small.random_actions()
        assert same_observation(small.step(actions)[0], large.step(actions, [0, 1, 2])[0])


def test_other_seeds_and_other_rows_are_other_games():
    batch = BatchEnv(50)
    rows = [each.tobytes() for seed in (1, 2, None) for each in batch.reset(seed)["observation"]]
    assert len(set(rows)) == 150


def test_random_actions_are_uniform_over_the_legal_moves():
    game = Game("match", deck=rummy_env.CARD_NAMES, first_player=0)
    for move in ("draw stock", "meld 4C 5C 6C"):
        game.step(move)
    batch = BatchEnv(20_000, "match")
    batch.reset(seed=1)
    batch.restore(np.repeat(game._records, 20_000))
    actions, counts = np.unique(batch.random_actions(), return_counts=True)
    assert actions.tolist() == game.legal_actions()
    assert np.abs(counts - counts.mean()).max() < 4 * counts.mean() ** 0.5


def test_every_array_returned_is_new():
    batch = started(4)
    observation, *rest = batch.step([0] * 4)
    kept = [*observation.values(), *rest]
    before = [array.copy() for array in kept]
    trace(batch, 5)
    assert all(map(np.array_equal, kept, before))
    with pytest.raises(ValueError, match="read-only"):
        batch.records["turn"] = 0


@pytest.mark.parametrize(
    "hold",
    [np.asarray, lambda array: array[::2, :99], lambda array: array.T.view("u1"), memoryview],
)
def test_memory_is_used_again_only_when_nothing_holds_any_of_it(hold):
    batch = started(2000)
    held = hold(batch.observe()["observation"])
    before, places = np.array(held), set()
    for _ in range(6):
        observation, *_ = batch.step(batch.random_actions())
        places.add(observation["observation"].ctypes.data)
    assert np.array_equal(held, before)
    assert len(places) == 2


def test_only_the_chosen_games_are_touched():
    batch = started(5)
    before = batch.records.copy()
    batch.step([0, 1], games=[3, 1])
    batch.reset(games=[4])
    assert (batch.records != before).tolist() == [False, True, False, True, True]
    assert (batch.records["taken"] != 0).tolist() == [False, True, False, False, False]
    assert batch.step([], games=[])[1].shape == (0, 2)


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize(
    ("last", "error", "message"),
    [
        (
            action_id("discard KS"),
            IllegalMoveError,
            f"game {SHARED - 1}: cannot discard KS: a turn",
        ),
        (563, MalformedMoveError, f"game {SHARED - 1}: action 563 is out of range"),
        (-1, MalformedMoveError, "action -1 is out of range"),
        (2**70, MalformedMoveError, "must be integers"),
        (0.0, MalformedMoveError, "must be integers"),
        (None, MalformedMoveError, "must be integers"),
        ([0], MalformedMoveError, "a flat list"),
    ],
)
def test_one_bad_action_leaves_the_whole_batch_unchanged(threads, last, error, message):
    batch = started(SHARED, threads=threads)
    before = batch.records.copy()
    with pytest.raises(error, match=message):
        batch.step([0] * (SHARED - 1) + [last])
    assert (batch.records == before).all()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda batch: batch.step([0, 0]), "expected 3 actions"),
        (lambda batch: batch.step(np.zeros((3, 1), int)), r"got shape \(3, 1\)"),
        (lambda batch: batch.step([True] * 3), "must be integers"),
        (lambda batch: batch.step(np.full(3, 2**64 - 1, np.uint64)), "out of range"),
        (lambda batch: batch.step([0, 0], games=[1, 1]), "each at most once"),
        (lambda batch: batch.step([0], games=[3]), "from 0 to 2"),
        (lambda batch: batch.step([0], games=[-1]), "from 0 to 2"),
        (lambda batch: batch.observe(games=[True, False, True]), "whole numbers"),
        (lambda batch: batch.observe(games=1), "a list of game numbers"),
        (lambda batch: batch.observe(games=[0, [1]]), "a flat list"),
        (lambda batch: batch.observe(2), "seats must be whole numbers from 0 to 1"),
        (lambda batch: batch.observe([0, 1]), "expected one seat, or 3"),
        (lambda batch: batch.reset([1, 2]), "expected one seed, or 3"),
        (lambda batch: batch.reset([1, 2, -3]), "seed must be from 0"),
        (lambda batch: batch.reset("1"), "seed must be a whole number"),
        (lambda batch: batch.restore({}), "lack the field hands"),
        (lambda batch: batch.restore(started(4).records), "hands has shape"),
        (lambda batch: batch.restore(started(3, num_players=3).records), "in num_players"),
    ],
)
def test_bad_input_is_refused_by_name(call, message):
    batch = started(3)
    with pytest.raises(RummyError, match=message):
        call(batch)
    assert trace(batch, 2) == trace(started(3), 2)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"num_games": 0}, "num_games must be from 1"),
        ({"num_games": 10**12}, "num_games of 1,000,000,000,000 needs [0-9,]+ GB"),
        ({"num_games": 1, "threads": 0}, "threads must be from 1"),
        ({"num_games": 1, "num_players": 1}, "num_players must be from 2"),
    ],
)
def test_sizes_that_cannot_be_are_refused(arguments, message):
    with pytest.raises(RummyError, match=message):
        BatchEnv(**arguments)


def test_nothing_works_before_the_first_reset():
    with pytest.raises(RuntimeError, match=r"call reset\(\)"):
        BatchEnv(2).step([0, 0])


@pytest.mark.parametrize("dtype", [np.uint8, np.int32, np.int64])
def test_actions_may_be_any_integer_array(dtype):
    actions = np.array([1, 9, 0, 9], dtype)[::2]
    actions.flags.writeable = False
    assert same_observation(started(2).step(actions)[0], started(2).step([1, 0])[0])


@pytest.mark.parametrize("reward", ["win", "points"])
@pytest.mark.parametrize("action", [action_id("discard KS"), -1, 10**6])
def test_a_forfeit_ends_that_game_alone_and_pays_as_the_aec_environment_does(reward, action):
    batch = BatchEnv(2, "match", 3, reward=reward, on_illegal="forfeit")
    batch.reset([1, 2])
    env = rummy_env.env("match", 3, reward, on_illegal="forfeit")
    env.reset(2)
    env.step(action)
    _, rewards, terminated, truncated = batch.step([0, action])
    assert rewards.tolist() == [[0, 0, 0], list(env.rewards.values())]
    assert (terminated.tolist(), truncated.any()) == ([False, True], False)
    assert batch.results().winner[1] == -1


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda batch: pickle.loads(pickle.dumps(batch))])
def test_a_copy_goes_on_alike(clone):
    batch = started(SHARED, Rules(max_turns=3), threads=2)
    trace(batch, 4)
    twin = clone(batch)
    assert trace(twin, 8) == trace(batch, 8)


def test_saved_records_go_on_alike():
    batch, twin = started(8, Rules(max_turns=3)), BatchEnv(8, Rules(max_turns=3))
    trace(batch, 3)
    twin.restore({name: batch.records[name].copy() for name in batch.records.dtype.names})
    for _ in range(20):
        actions = batch.random_actions()
        assert same_observation(twin.step(actions)[0], batch.step(actions)[0])


@pytest.mark.parametrize("closed", [True, False])
@pytest.mark.parametrize(("threads", "used"), [(3, 3), (64, 8)])
def test_threads_are_no_more_than_the_cores_and_end_with_their_batch(closed, threads, used):
    before = set(threading.enumerate())
    batch = started(SHARED, threads=threads)
    trace(batch, 2)
    workers = set(threading.enumerate()) - before
    assert len(workers) == used - 1
    if closed:
        batch.close()
        assert len(batch.random_actions()) == SHARED
    else:
        del batch
        gc.collect()
    for worker in workers:
        worker.join(10)
        assert not worker.is_alive()


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="no fork here")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_starts_threads_of_its_own():
    batch = started(SHARED, threads=2)
    trace(batch, 2)

    def go_on():
        trace(batch, 2)
        assert threading.active_count() == 2

    child = multiprocessing.get_context("fork").Process(target=go_on, daemon=True)
    child.start()
    child.join(30)
    assert child.exitcode == 0
