from pathlib import Path

import pytest

from benchmarks.bots.common import read
from benchmarks.coach.__main__ import GAMES, RESULTS
from benchmarks.coach.measures import PUPILS, fingerprint
from benchmarks.coach.tables import tables
from rummy_agents import read_bot_file
from rummy_agents.bots.loading import bot_path
from rummy_agents.coach.grades import THRESHOLDS


def test_every_network_of_expert_has_costs_in_a_small_file():
    assert all(network.costs for network in read_bot_file("expert").networks)
    assert bot_path("expert").stat().st_size < 2_000_000


def test_the_published_figures_are_of_the_costs_that_ship():
    results, page = read(RESULTS), Path(__file__).parents[2] / "docs" / "coach.md"
    assert results.keys() == {*GAMES, "time"}
    for stage, result in results.items():
        assert result["costs"] == fingerprint("expert", knocking=stage == "gin-2"), stage
    assert all(table in page.read_text("utf-8") for table in tables(results))


@pytest.mark.parametrize(
    ("stage", "goal"), [("basic-2", "round"), ("match-2", "match"), ("gin-2", "match")]
)
def test_costs_add_up_to_the_true_gaps_and_noise_is_no_error(stage, goal):
    result = read(RESULTS)[stage]
    for pupil in PUPILS:
        (cost, _), (gap, _) = result["gaps"][pupil].values()
        assert abs(cost - gap) <= max(gap / 3, 0.04), pupil
    assert THRESHOLDS[goal][0] >= 4 * result["noise"]
