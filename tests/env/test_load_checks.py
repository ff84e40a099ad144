"""The load benchmark's checks can fail."""

import types

import pytest

from benchmarks.invariants import FAULTS, first_fault
from rummy_env import BatchEnv


@pytest.mark.slow
def test_each_kind_of_fault_is_found():
    batch = BatchEnv(1)
    batch.reset(seed=1)
    observation, rewards, *_ = batch.step([0])
    assert first_fault(batch, observation, rewards) is None

    def fault_after(change):
        seen = {key: array.copy() for key, array in observation.items()}
        records, paid = batch.records.copy(), rewards.copy()
        change({**seen, "rewards": paid, **{name: records[name] for name in records.dtype.names}})
        return first_fault(types.SimpleNamespace(records=records), seen, paid)

    def give_away_a_hand(arrays):
        arrays["hands"][0, :2] = 0, arrays["hands"].sum()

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
    assert [fault_after(change) for change in changes] == [f"game 0: {each}" for each in FAULTS]
