"""Bots obey any mask, and refuse an observation that is not the environment's own."""

import copy

import numpy as np
import pytest

import rummy_agents
import rummy_env
from rummy_env import RummyError
from tests.learned.positions import positions

BOTS = [*rummy_agents.RULE_BOTS, "medium", "expert"]
HIGH = rummy_env.env().observation_space("player_0")["observation"].high


@pytest.mark.parametrize("name", BOTS)
@pytest.mark.parametrize("deterministic", [False, True])
def test_a_bot_plays_within_any_narrower_mask(name, deterministic):
    bot, seen = rummy_agents.load(name, 0, deterministic), positions("match", 3)
    legal, rows = seen["action_mask"], np.arange(len(seen["action_mask"]))
    lots = np.random.default_rng(0).random(legal.shape) * legal
    without_its_move = legal.copy()
    without_its_move[rows, bot.act_batch(seen)] = legal.sum(axis=1) == 1
    only_one = lots == lots.max(axis=1, keepdims=True)
    for mask in (without_its_move, only_one, only_one | (lots > 0.6)):
        narrowed = seen | {"action_mask": mask}
        assert mask[rows, bot.act_batch(narrowed)].all()
        if name in rummy_agents.DIFFICULTIES:
            probabilities, _ = bot.predict(narrowed)
            assert not probabilities[mask == 0].any()
            np.testing.assert_allclose(probabilities.sum(axis=1), 1, atol=1e-5)


@pytest.mark.parametrize("name", ["guide", "expert"])
@pytest.mark.parametrize(
    "change",
    [
        lambda rows: rows / HIGH,
        lambda rows: (rows / HIGH).astype(np.int8),
        lambda rows: rows.astype(bool),
        lambda rows: rows.astype(np.int64) + 256,
        lambda rows: np.where(rows == 0, np.nan, rows),
    ],
    ids=["scaled", "scaled and cast", "booleans", "too large", "NaN"],
)
def test_a_changed_observation_is_refused(name, change):
    seen = positions("basic", 2)
    with pytest.raises(RummyError, match="has been scaled or changed"):
        rummy_agents.load(name).act_batch(seen | {"observation": change(seen["observation"])})


@pytest.mark.parametrize("dtype", [np.float32, np.int64, np.uint8])
def test_the_same_numbers_in_another_type_get_the_same_moves(dtype):
    bot, seen = rummy_agents.load("expert", deterministic=True), positions("basic", 2)
    cast = {key: rows.astype(dtype) for key, rows in seen.items()}
    assert (bot.act_batch(cast) == bot.act_batch(seen)).all()


def test_a_mask_of_logits_is_refused():
    seen = positions("basic", 2)
    with pytest.raises(RummyError, match="must hold 1 for a legal action"):
        rummy_agents.load("guide").act_batch(seen | {"action_mask": seen["action_mask"] - 1.0})


def test_copies_of_a_bot_play_alike_only_if_it_was_seeded():
    def plays(bot):
        return {copy.deepcopy(bot).act_batch(positions("basic", 2)).tobytes() for _ in range(4)}

    assert len(plays(rummy_agents.load("random"))) == 4
    assert len(plays(rummy_agents.load("random", seed=1))) == 1
