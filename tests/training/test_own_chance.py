"""Modules of one's own that draw random numbers, or that keep state."""

import random

import numpy as np
import pytest
import torch

import rummy_agents
from rummy_agents.bots.learned.network_bot import as_options
from rummy_agents.bots.sampling import sample_slots
from rummy_env._support.seeding import next_seed
from rummy_training import train
from tests.learned.positions import positions
from tests.training.runs import TINY, assert_same_run

OWN = {key: value for key, value in TINY.items() if "width" not in key} | {"steps": 1}


def trained(folder, name, **arguments):
    network = f"tests.training.networks:{name}"
    train(OWN | {"network_arguments": arguments}, network=network, out=folder)
    return f"{network}@{folder}"


def global_draws(seed=None):
    if seed is not None:
        torch.manual_seed(seed), np.random.seed(seed), random.seed(seed)  # noqa: NPY002
    return torch.rand(1).item(), np.random.random(), random.random()  # noqa: NPY002


@pytest.mark.parametrize("source", ["torch", "numpy", "python"])
def test_a_module_s_random_numbers_follow_the_seed(tmp_path, source):
    named, seen = trained(tmp_path / "one", "Noisy", source=source), positions("basic", 2)
    global_draws()
    trained(tmp_path / "other", "Noisy", source=source)
    assert_same_run(tmp_path / "one", tmp_path / "other")

    def played(**options):
        global_draws()
        bot = rummy_agents.load(named, **options)
        return [(bot.predict(seen)[1].tolist(), bot.act_batch(seen).tolist()) for _ in range(2)]

    first, second = played(seed=1)
    assert [first, second] == played(seed=1)
    assert second[0] != first[0] != played(seed=2)[0][0]
    assert played(deterministic=True) == played(deterministic=True)

    global_draws(seed=5)
    undisturbed, _ = global_draws(), global_draws(seed=5)
    rummy_agents.load(named, seed=1).act_batch(seen)
    assert global_draws() == undisturbed


def test_seeding_the_module_takes_nothing_from_the_seeds_that_sample_its_moves(tmp_path):
    bot = rummy_agents.load(trained(tmp_path, "Noisy", source="none"), seed=3)
    seen, seeds = positions("basic", 2), np.random.default_rng(3)
    probabilities = bot.predict(seen)[0]
    logits = np.log(np.where(probabilities > 0, probabilities, 1))
    for _ in range(2):
        expected, _ = sample_slots(logits, as_options(probabilities > 0), next_seed(seeds))
        np.testing.assert_array_equal(bot.act_batch(seen), expected)


@pytest.mark.parametrize(
    ("name", "arguments", "warns"),
    [
        ("Remembering", {"kept": "a running sum"}, True),
        ("Remembering", {"kept": "the last input"}, True),
        ("Remembering", {"kept": "behind a blank head"}, True),
        ("Noisy", {"source": "unseeded"}, True),
        ("Remembering", {"kept": "only to look at"}, False),
        ("Noisy", {"source": "torch"}, False),
        ("Small", {}, False),  # with a batch norm and dropout
    ],
)
def test_training_warns_of_a_module_that_keeps_state(tmp_path, caplog, name, arguments, warns):
    trained(tmp_path, name, **arguments)
    assert caplog.text.count("keeps state between calls") == warns
