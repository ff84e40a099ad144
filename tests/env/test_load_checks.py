"""The load benchmark's checks hold in Gin, and can fail."""

import types

import pytest

from benchmarks.invariants import FAULTS, first_fault
from rummy_agents import load
from rummy_env import BatchEnv, action_id
from tests.env.test_gin import GIN, THREE_MELDS, drawn

pytestmark = pytest.mark.slow


def fault_after(change, batch, observation, rewards):
    seen = {key: array.copy() for key, array in observation.items()}
    records, paid = batch.records.copy(), rewards.copy()
    change({**seen, "rewards": paid, **{name: records[name] for name in records.dtype.names}})
    return first_fault(types.SimpleNamespace(records=records, version=batch.version), seen, paid)


def faults_after(changes, batch, action):
    observation, rewards, *_ = batch.step([action])
    assert first_fault(batch, observation, rewards) is None
    return [fault_after(change, batch, observation, rewards) for change in changes]


def test_each_kind_of_fault_is_found():
    def give_away_a_hand(arrays):
        arrays["hands"][0, :2] = 0, arrays["hands"].sum()

    def take_a_card_from_the_defender(arrays):
        card = arrays["hands"][0, 1] & -arrays["hands"][0, 1]
        arrays["hands"][0, 1] ^= card
        arrays["sets"] |= card

    changes = [
        lambda arrays: arrays["stock"].fill(0),
        lambda arrays: arrays["phase"].fill(0),
        give_away_a_hand,
        lambda arrays: arrays["turn"].fill(201),
        lambda arrays: arrays["action_mask"].fill(0),
        lambda arrays: arrays["observation"].fill(0),
        lambda arrays: arrays["observation"][:, -1].fill(-1),
        lambda arrays: arrays["rewards"].fill(1),
    ]
    classic, gin = BatchEnv(1), BatchEnv(1, "gin")
    classic.reset(seed=1)
    gin.reset(seed=1)
    knocking = BatchEnv.from_games([drawn(f"{THREE_MELDS} 5H")])
    found = faults_after(changes, classic, 0)
    found += faults_after([lambda arrays: arrays["wall"].fill(31)], gin, 0)
    changes = [
        take_a_card_from_the_defender,
        lambda arrays: arrays["action_mask"][:, action_id("discard KH")].fill(1),
    ]
    found += faults_after(changes, knocking, action_id("meld 2C 3C 4C"))
    assert found == [f"game 0: {each}" for each in FAULTS]


@pytest.mark.parametrize("changes", [{}, {"knock_limit": 0}, {"hand_size": 4, "ace_points": 11}])
def test_none_is_found_in_gin_that_is_played_to_knocks(changes):
    batch, bot = BatchEnv(64, GIN.replace(**changes), reward="points"), load("guide", seed=1)
    observation, knocks = batch.reset(seed=1), 0
    for step in range(2000):
        actions = bot.act_batch(observation) if step % 5 else batch.random_actions()
        observation, rewards, *_ = batch.step(actions)
        assert first_fault(batch, observation, rewards) is None
        knocks += rewards.any(axis=1).sum()
    assert knocks > 500
