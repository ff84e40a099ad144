"""A batch of tensors plays the games that a batch of numpy's arrays does."""

import collections
import copy
import pickle
import random

import numpy as np
import pytest
import torch

from rummy_agents import load
from rummy_env import BatchEnv, Game, IllegalMoveError, MalformedMoveError, Rules, RummyError
from tests.devices.comparing import assert_same
from tests.env.playing import SETTINGS, any_setting, eager_action
from tests.env.test_against_plain import play_both


def pair(device, *arguments, seed=1, **options):
    batches = BatchEnv(*arguments, **options, device=device), BatchEnv(*arguments, **options)
    assert_same(device, *(batch.reset(seed) for batch in batches))
    return batches


@pytest.mark.parametrize("seed", range(8))
def test_whole_games_beside_the_plain_rules(device, seed):
    (rules, players), chance = any_setting(seed), random.Random(seed)
    game, batch = Game(rules, players, seed), BatchEnv(1, rules, players, device=device)
    batch.reset([seed])

    def choose(legal, chance):
        seen = {key: rows[0] for key, rows in batch.observe().items() if key != "player"}
        assert_same(device, seen, game.observe(game.to_move))
        action = eager_action(legal, chance)
        batch.step(torch.tensor([action], device=device))
        return action

    play_both(game, choose, chance)
    assert batch.round_ended.all()
    assert batch.final_scores.tolist() == [list(game.scores)]


@pytest.mark.parametrize("reward", ["win", "points"])
@pytest.mark.parametrize("setting", [*SETTINGS[::5], ("printed", 3), any_setting(11), ("gin", 2)])
def test_every_step_and_result_is_numpys(device, setting, reward):
    rules, players = setting
    ours, plain = pair(device, 70, Rules.load(rules).replace(max_turns=100), players, reward=reward)
    rounds = 0
    for _ in range(300):
        actions = ours.random_actions(), plain.random_actions()
        assert_same(device, *actions)
        assert_same(device, ours.step(actions[0]), plain.step(actions[1]))
        assert_same(device, ours.round_ended, plain.round_ended)
        rounds += plain.round_ended.sum()
    assert rounds >= 70
    assert_same(device, ours.results(), plain.results())
    assert_same(device, ours.scores, plain.scores)
    assert_same(device, ours.final_observation(1), plain.final_observation(1))
    assert ours.records.tobytes() == plain.records.tobytes()


@pytest.mark.parametrize("reward", ["win", "points"])
@pytest.mark.parametrize("rules", ["gin", Rules.load("gin").replace(target_score=0, ace_high=True)])
def test_knocks_are_numpys(device, rules, reward):
    """Random moves alone seldom reach a knock, so `guide` makes most of them."""
    (ours, plain), bot = pair(device, 70, rules, reward=reward), load("guide", seed=1)
    scorers = collections.Counter()
    for step in range(300):
        actions = plain.random_actions()
        assert_same(device, ours.random_actions(), actions)
        actions = bot.act_batch(plain.observe()) if step % 5 else actions
        before = plain.scores
        assert_same(device, ours.step(torch.tensor(actions, device=device)), plain.step(actions))
        results = plain.results()
        for game in np.flatnonzero(plain.round_ended & (results.went_out >= 0)):
            gains = results.scores[game] - before[game]
            scorers["knocker" if gains.argmax() == results.went_out[game] else "defender"] += 1
    assert scorers["knocker"] > scorers["defender"] > 0
    assert_same(device, ours.results(), plain.results())
    assert_same(device, ours.final_observation(1), plain.final_observation(1))
    assert ours.records.tobytes() == plain.records.tobytes()


@pytest.mark.parametrize("games", [[5, 0, 3], []])
def test_some_of_the_games(device, games):
    ours, plain = pair(device, 6, "basic", 3)
    chosen, seats = torch.tensor(games, dtype=torch.int32, device=device), [2, 0, 1][: len(games)]
    actions = plain.random_actions(games)
    assert_same(device, ours.random_actions(chosen), actions)
    assert_same(device, ours.step(actions, chosen), plain.step(actions, games))
    assert_same(device, ours.observe(seats, games), plain.observe(seats, games))
    assert_same(device, ours.reset(chosen + 7, chosen), plain.reset(np.add(games, 7), games))
    assert_same(device, ours.results(chosen), plain.results(games))
    assert_same(device, ours.observe(), plain.observe())


def test_actions_of_any_integer_type_or_stride(device):
    ours, plain = pair(device, 3)
    every_other = torch.tensor([0, 9, 1, 9, 0, 9], device=device)[::2]
    assert_same(device, ours.step(every_other), plain.step([0, 1, 0]))
    actions = plain.random_actions()
    assert_same(device, ours.step(torch.tensor(actions).short()), plain.step(actions))


def test_what_a_step_returned_stays_as_it_was(device):
    batch = BatchEnv(2048, device=device)
    first, scores = batch.reset(1), batch.scores
    kept = copy.deepcopy(first)
    for _ in range(30):
        batch.step(batch.random_actions())
    assert all(first[key].equal(kept[key]) for key in kept)
    assert (scores.any(), batch.scores.any()) == (False, True)


@pytest.mark.parametrize("action", [2, -1, 563, 2**40])
def test_an_illegal_action_is_refused_as_on_numpy_and_changes_nothing(device, action):
    ours, plain = pair(device, 4)
    with pytest.raises((IllegalMoveError, MalformedMoveError)) as expected:
        plain.step([0, action], [3, 2])
    with pytest.raises(expected.type) as refusal:
        ours.step(torch.tensor([0, action], device=device), [3, 2])
    assert str(refusal.value) == str(expected.value)
    assert str(refusal.value).startswith("game 2: ")
    assert ours.records.tobytes() == plain.records.tobytes()


@pytest.mark.parametrize("reward", ["win", "points"])
def test_an_illegal_action_can_be_forfeited(device, reward):
    ours, plain = pair(device, 5, "match", 3, reward=reward, on_illegal="forfeit")
    actions = [0, 2, -1, 563, -(2**62)]
    outcome = ours.step(torch.tensor(actions, device=device))
    assert_same(device, outcome, plain.step(actions))
    assert outcome[2].tolist() == [False, True, True, True, True]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda batch, of: batch.step(of([0.0, 1.0])), "must be integers, not torch.float32"),
        (lambda batch, of: batch.step(of([True, False])), "must be integers, not torch.bool"),
        (lambda batch, of: batch.step(of([[0], [1]])), r"2 actions, .* shape \(2, 1\)"),
        (lambda batch, of: batch.step(["draw", "draw"]), "must be integers"),
        (lambda batch, of: batch.observe(games=of([0, 2])), "from 0 to 1"),
        (lambda batch, of: batch.observe(games=of([-1])), "from 0 to 1"),
        (lambda batch, of: batch.observe(games=of([True, False])), "whole numbers"),
        (lambda batch, of: batch.observe(games=of([1, 1])), "at most once"),
        (lambda batch, of: batch.observe(of([0, 2])), "seats must be whole numbers from 0 to 1"),
        (lambda batch, of: batch.reset(of([1, 2, 3])), "one seed, or 2"),
    ],
)
def test_bad_tensors_are_refused(device, call, message):
    with pytest.raises(RummyError, match=message):
        call(pair(device, 2)[0], lambda values: torch.tensor(values, device=device))


def test_a_batch_that_cannot_fit_is_refused(device):
    with pytest.raises(RummyError, match=r"at most [\d,]+ games fit"):
        BatchEnv(10**10, device=device)


@pytest.mark.parametrize("copied", [copy.copy, lambda batch: pickle.loads(pickle.dumps(batch))])
def test_a_copy_goes_on_alone_on_the_same_device(device, copied):
    ours, plain = pair(device, 3)
    twin, actions = copied(ours), plain.random_actions()
    expected = plain.step(actions)
    assert_same(device, twin.step(twin.random_actions()), expected)
    assert_same(device, ours.step(actions), expected)


def test_games_move_between_devices(device):
    ours, plain = pair(device, 3)
    plain.step(plain.random_actions())
    assert_same(device, ours.restore(plain.records), plain.observe())
    ours.step(ours.random_actions())
    assert_same(device, ours.observe(), plain.restore(ours.records))

    actions, row = ours.random_actions(), ours.observe()["observation"][0]
    assert_same(device, ours.step(actions), plain.step(actions))
    deals = [BatchEnv.from_observation(each, 2, 1).records for each in (row, row.tolist())]
    assert deals[0].tobytes() == deals[1].tobytes()

    game = Game(seed=3)
    seen = game.observe(game.to_move)
    for make in (
        lambda **options: BatchEnv.from_observation(seen, 9, 1, **options),
        lambda **options: BatchEnv.from_games([game] * 9, **options),
    ):
        assert_same(device, make(device=device).step([0] * 9), make().step([0] * 9))


def test_between_its_checks_a_gpu_is_never_waited_for(device, gpu, monkeypatch):
    monkeypatch.setattr(gpu, "_launches", collections.Counter())
    batch = BatchEnv(200, on_illegal="forfeit", device=device)
    batch.reset(1)

    def play(moves):
        for _ in range(moves):
            batch.step(batch.random_actions())
            batch.observe(), batch.final_observation(), batch.results()

    play(17)
    before = batch.records
    torch.cuda.set_sync_debug_mode("error")
    try:
        play(14)
    finally:
        torch.cuda.set_sync_debug_mode("default")
    assert (batch.records["turn"] > before["turn"]).any()
