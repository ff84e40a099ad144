"""Features, analysis and bots give on a device what they give on numpy's arrays."""

import functools

import numpy as np
import pytest
import torch

from rummy_agents import RULE_BOTS, PolicyBot, analyse, load
from rummy_agents.bots.own.inputs import OwnFeatures
from rummy_agents.bots.rules.bot import rule_moves
from rummy_agents.bots.sampling import NO_SEED, decide
from rummy_agents.coach import turn_graph
from rummy_agents.features import FEATURE_SETS
from rummy_env import BatchEnv, RummyError
from rummy_env.engine.backends.cpu import CPU
from rummy_env.engine.redeal import deal_unseen
from rummy_env.engine.state import STATE
from rummy_training.costs import exploring
from tests.devices.comparing import assert_same
from tests.env.playing import any_gin_setting, any_setting

SETTINGS = pytest.mark.parametrize(
    "setting", [("basic", 2), ("printed", 4), any_setting(11), ("gin", 2), any_gin_setting(2)]
)


@functools.cache
def positions(setting):
    """From all through games that `guide` plays, half of them seen by a seat that has to wait."""
    batch, bot = BatchEnv(4, *setting), load("guide", seed=1)
    seen = [batch.reset(1)]
    for _ in range(150):
        batch.step(bot.act_batch(seen[-1]))
        seen += [batch.observe(0), batch.observe()]
    return [np.concatenate([each[key] for each in seen]) for key in ("observation", "action_mask")]


def movers(setting):
    observations, masks = positions(setting)
    return {"observation": observations[masks.any(1)], "action_mask": masks[masks.any(1)]}


def on(device, observation):
    return {key: torch.tensor(rows, device=device) for key, rows in observation.items()}


@SETTINGS
@pytest.mark.parametrize("features", FEATURE_SETS.values(), ids=FEATURE_SETS)
@pytest.mark.parametrize(("patience", "even_if_forced"), [(None, False), (3, True)])
def test_features(device, backend, setting, features, patience, even_if_forced):
    rows = positions(setting)
    ours = features.of(*map(backend.array, rows), patience, even_if_forced)
    assert_same(device, ours, features.of(*rows, patience, even_if_forced))
    assert ours.tokens.any()


@SETTINGS
@pytest.mark.parametrize(("moves", "version"), [("sensible", 0), ("legal", 1)])
def test_the_inputs_of_ones_own_network(device, backend, setting, moves, version):
    rows = positions(setting)
    ours = OwnFeatures.of(*map(backend.array, rows), moves, version)
    ours = ours._replace(observation=ours.observation.contiguous())
    assert_same(device, ours, OwnFeatures.of(*rows, moves, version))


@SETTINGS
@pytest.mark.parametrize("name", RULE_BOTS)
@pytest.mark.parametrize("seed", [NO_SEED, 2**63 - 1])
def test_rule_bots(device, backend, setting, name, seed):
    rows = positions(setting)
    ours = rule_moves(name, *map(backend.array, rows), seed)
    assert_same(device, ours, rule_moves(name, *rows, seed))


@pytest.mark.parametrize("seed", [NO_SEED, 5])
def test_sampling(device, backend, seed):
    def logits(choices):
        return np.random.default_rng(1).normal(0, 3, choices.options.shape).astype(np.float32)

    rows = positions(("basic", 2))
    choices = FEATURE_SETS[1].of(*map(backend.array, rows), None)
    ours = decide(choices, lambda chosen: backend.array(logits(chosen)), lambda: seed)
    assert_same(device, ours, decide(FEATURE_SETS[1].of(*rows, None), logits, lambda: seed))


def test_what_only_the_processor_is_asked_to_run_would_run_here_too(backend):
    def records_after(runner):
        batch = BatchEnv(5)
        batch.reset(1)
        states = batch.records.view(np.uint8).copy().view(STATE)  # with its padding
        stock = sum(1 << 16 * suit + rank for suit in range(4) for rank in range(5))
        moved, games = runner.states(states), runner.arange(5)
        runner.run(turn_graph._play, moved, games % 2, games=games)
        runner.run(exploring._deal_on, moved, games=games[:3])
        dealt = runner.full((5, 4), 1, "int64"), runner.full((4,), 2, "int64")
        runner.run(deal_unseen, moved, games, *dealt, stock, 0b111 << 6, 3, games=games)
        assert runner.host_states(moved).tobytes() != batch.records.tobytes()
        return runner.host_states(moved).tobytes()

    assert records_after(backend) == records_after(CPU)


@pytest.mark.usefixtures("gpu")
class TestOnAGpu:
    @SETTINGS
    def test_analyse_gives_tensors_there(self, device, setting):
        seen = movers(setting)
        ours, plain = analyse(on(device, seen), version=2), analyse(seen, version=2)
        assert_same(device, (*ours, ours.vector()), (*plain, plain.vector()))
        one = {key: rows[9] for key, rows in seen.items()}
        assert_same(device, analyse(on(device, one)), analyse(one))

    @pytest.mark.parametrize("name", ["counter", "expert"])
    def test_bots_give_their_moves_there(self, device, name):
        seen = movers(("basic", 2))
        plain = load(name, seed=1).act_batch(seen)
        assert_same(device, load(name, seed=1).act_batch(on(device, seen)), plain)
        one = {key: rows[9] for key, rows in seen.items()}
        assert load(name, seed=1).act(on(device, one)) == load(name, seed=1).act(one)

    @pytest.mark.parametrize("form", ["flat", "analysis"])
    def test_another_librarys_policy_gets_numpys_arrays(self, device, form):
        def policy(rows, masks):
            assert type(rows) is type(masks) is np.ndarray
            return masks.argmax(1)

        seen, bot = movers(("basic", 2)), PolicyBot(policy, form)
        assert_same(device, bot.act_batch(on(device, seen)), bot.act_batch(seen))

    def test_a_network_gives_its_probabilities_there(self, device):
        seen, bot = movers(("basic", 2)), load("easy")
        assert_same(device, bot.predict(on(device, seen)), bot.predict(seen))

    def test_other_types_and_strides_read_alike(self, device):
        seen = movers(("basic", 2))
        observations, masks = on(device, seen).values()
        other = {"observation": observations.float().T.contiguous().T, "action_mask": masks.bool()}
        assert_same(device, analyse(other), analyse(seen))
        with pytest.raises(RummyError, match="has been scaled"):
            analyse(other | {"observation": observations / 2})
        with pytest.raises(RummyError, match="must be numbers of shape"):
            analyse(other | {"action_mask": masks[:, 1:]})
