"""Copies, pickles and saved records share nothing with their original, and are checked."""

import copy
import pickle

import numpy as np
import pytest

import rummy_env
from rummy_env import BatchEnv, Game, RummyError
from tests.env.playing import SETTINGS, same_observation


def out_of_band(freeze):
    def clone(original):
        buffers = []
        data = pickle.dumps(original, 5, buffer_callback=buffers.append)
        sent = [freeze(buffer) for buffer in buffers]
        before = [bytes(buffer) for buffer in sent]
        return pickle.loads(data, buffers=sent), lambda: [bytes(each) for each in sent] == before

    return clone


CLONES = {
    "copy": lambda original: (copy.copy(original), lambda: True),
    "deepcopy": lambda original: (copy.deepcopy(original), lambda: True),
    "read-only buffers": out_of_band(bytes),
    "live buffers": out_of_band(memoryview),
}


def dealt(env):
    env.reset(seed=1)
    return env


@pytest.mark.parametrize("clone", CLONES.values(), ids=CLONES)
@pytest.mark.parametrize(
    ("make", "action", "look"),
    [
        (lambda: Game(seed=1), 0, Game.state),
        (lambda: dealt(rummy_env.env()), 0, lambda env: env.state()),
        (lambda: dealt(BatchEnv(3)), [0] * 3, lambda batch: batch.records),
    ],
    ids=["game", "aec", "batch"],
)
def test_playing_a_copy_changes_nothing_else(clone, make, action, look):
    original = make()
    twin, buffers_untouched = clone(original)
    twin.step(action)
    assert (look(original) == look(make())).all()
    assert (look(twin) != look(original)).any()
    assert buffers_untouched()


def test_a_pickle_from_a_later_release_is_refused():
    saved = Game(seed=1).__getstate__() | {"_format": 99}
    with pytest.raises(RummyError, match=r"pickled Game has format 99.*upgrade"):
        object.__new__(Game).__setstate__(saved)


def test_saved_records_stay_as_they_were():
    batch = dealt(BatchEnv(4))
    before, saved = batch.observe(), batch.records
    for _ in range(2):
        for _ in range(10):
            batch.step(batch.random_actions())
        assert same_observation(batch.restore(saved), before)


@pytest.mark.parametrize(("rules", "players"), SETTINGS)
def test_every_real_position_is_restored(rules, players):
    batch, twin = dealt(BatchEnv(64, rules, players)), BatchEnv(64, rules, players)
    for step in range(300):
        observation, *_ = batch.step(batch.random_actions())
        if step % 15 == 0:
            assert same_observation(twin.restore(batch.records), observation)


@pytest.mark.parametrize(
    ("field", "change", "message"),
    [
        (
            "hands",
            lambda old: old * 0 - 1,
            "game 0 is impossible: hands holds something that is no",
        ),
        ("hands", lambda old: old.astype(float), "hands must be integers, not float64"),
        ("hands", lambda old: old[:, [0, 0, 2, 3]], "a card is in two places"),
        ("hands", lambda old: old[:, [0, 2, 1, 3]], "too many cards, or too few"),
        ("hands", lambda old: [[1], [1, 2]], "rows of different lengths"),
        ("to_move", lambda old: [0, 2], "game 1 is impossible: to_move must be from 0 to 1"),
        ("to_move", lambda old: [0, 256], "too large for int8"),
        ("stock", lambda old: old + 52, "stock must be from 0 to 51"),
        ("pile_size", lambda old: old - 2, "pile_size must be from 0 to 52"),
        ("phase", lambda old: old + 1, "have not kept their total"),
        ("phase", lambda old: old + 2, "phase must be from 0 to 1"),
        ("run_lows", lambda old: old + 1, "not sets and runs"),
        ("run_highs", lambda old: old - 1, "not sets and runs"),
        ("taken", lambda old: old + 1, "not this turn's card"),
    ],
)
def test_impossible_records_are_refused_and_change_nothing(field, change, message):
    batch = dealt(BatchEnv(2))
    saved = batch.records
    fields = {name: saved[name] for name in saved.dtype.names}
    with pytest.raises(RummyError, match=message):
        batch.restore(fields | {field: change(saved[field])})
    assert (batch.records == saved).all()


@pytest.mark.parametrize("given", [[1, 2], None, np.zeros(2), "saved.npy"])
def test_what_is_no_records_is_refused(given):
    with pytest.raises(RummyError, match="expected a batch's records"):
        BatchEnv(2).restore(given)


def deal_of(env):
    env.reset()
    seen = env.observe() if isinstance(env, BatchEnv) else env.observe("player_0")
    return seen["observation"].tobytes()


@pytest.mark.parametrize("make", [rummy_env.env, lambda: BatchEnv(1)], ids=["aec", "batch"])
class TestSeeding:
    def test_copies_deal_alike_only_once_seeded(self, make):
        env = make()
        for prepare, deals in ((lambda _: None, 8), (deal_of, 8), (dealt, 1)):
            prepare(env)
            assert len({deal_of(copy.deepcopy(env)) for _ in range(8)}) == deals

    def test_np_random_decides_the_deal(self, make):
        def deal(env, seed):
            env.np_random = np.random.default_rng(seed)
            return deal_of(env)

        assert deal(make(), 1) == deal(dealt(make()), 1) != deal(make(), 2)
        with pytest.raises(RummyError, match="must be a numpy Generator"):
            make().np_random = 1
