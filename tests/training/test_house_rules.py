"""Adapting a bot to house rules."""

import numpy as np
import pytest

import rummy_agents
from rummy_training import train
from tests.learned.positions import positions
from tests.training.runs import TINY


@pytest.mark.parametrize(("init_goal", "network"), [(None, 2), ("round", 0)])
def test_it_starts_as_the_bot_it_was_and_gains_sight_of_the_new_facts(tmp_path, init_goal, network):
    recipe = TINY | {
        "rules": "printed",
        "init": "expert",
        "init_goal": init_goal,
        "temperature": 0.3,
    }
    report = train(recipe | {"learning_rate": 1e-7}, steps=1, out=tmp_path)
    (tuned,), seen = report.bot().file.networks, positions("printed", 2)
    assert (tuned.features, tuned.house_rules) == (2, ("restock", "rummy_multiplier"))
    assert tuned.weights["context.weight"][:, 48:].any()

    start = rummy_agents.BotFile((rummy_agents.read_bot_file("expert").networks[network],))
    expected = rummy_agents.LearnedBot(start).predict(seen)[0]
    np.testing.assert_allclose(report.bot().predict(seen)[0], expected, atol=0.01)
    assert train(out=tmp_path, resume=True, steps=report.steps + 1).steps > report.steps
