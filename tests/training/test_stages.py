"""Runs whose first parts are played differently."""

import signal

import pytest

import rummy_agents
from rummy_env import RummyError
from rummy_env.engine.actions import is_discard, is_lay_down
from rummy_training import Recipe, train
from rummy_training.ppo import rollout
from rummy_training.runs.folder import read_state
from tests.training.runs import TINY, after, assert_same_run

GIN = TINY | {"rules": "gin", "stages": [{"share": 0.4, "rules": {"knock_limit": 0}}]}


def limits(folder):
    return set(read_state(folder).arrays["games/0/0/knock_limit"].tolist())


@pytest.mark.parametrize(("updates", "limit"), [(2, 0), (7, 10)])
def test_a_run_stopped_in_either_stage_goes_on_as_if_unbroken(tmp_path, updates, limit):
    whole, broken = tmp_path / "whole", tmp_path / "broken"
    stages = []
    train(GIN, out=whole, on_update=lambda report: stages.append(report.measures["stage"]))
    assert (stages[0], stages[-1]) == (1, 2)
    stop = after(updates, lambda: signal.raise_signal(signal.SIGINT))
    assert train(GIN, out=broken, on_update=stop).progress < 1
    assert limits(broken) == {limit}
    train(out=broken, resume=True)
    assert_same_run(whole, broken)

    # A larger budget puts the run back in the first stage's share, but not in that stage.
    train(out=broken, resume=True, steps=10**6, on_update=lambda _: stop_now())
    assert limits(broken) == {10}


def stop_now():
    signal.raise_signal(signal.SIGINT)


def test_a_gin_bot_plays_gin_beside_a_classic_one(tmp_path):
    gin = train(GIN, steps=1, out=tmp_path).bot().file
    classic = rummy_agents.read_bot_file("scorer").networks[0]
    assert (gin.networks[0].features, gin.networks[0].knocks) == (3, True)
    both = rummy_agents.BotFile((classic, *gin.networks))
    for goal in ("round", "match"):
        assert both.network_index(goal, 2, ["going_out"]) == 1
        assert both.network_index(goal, 2, ["must_discard", "wall"]) == 0


@pytest.mark.parametrize(
    ("lay_down", "kept", "dropped"),
    [("at_once", is_lay_down, is_discard), ("to_go_out", is_discard, is_lay_down)],
)
def test_a_stage_can_decide_when_to_lay_down(tmp_path, monkeypatch, lay_down, kept, dropped):
    offered, sample = [], rollout.sample_slots
    monkeypatch.setattr(
        rollout, "sample_slots", lambda *given: offered.append(given[1].clone()) or sample(*given)
    )

    def positions_with_both(stages, name):
        offered.clear()
        train(TINY | {"stages": stages}, out=tmp_path / name)
        assert any(kept(options).any() for options in offered)
        return sum(int((kept(each).any(1) & dropped(each).any(1)).sum()) for each in offered)

    assert positions_with_both([], "free") > 0
    assert positions_with_both([{"share": 1, "lay_down": lay_down}], "staged") == 0


def test_the_default_recipe_for_gin_has_a_stage_and_never_meets_guide():
    recipe = Recipe.load("default", {"rules": "gin"})
    assert recipe.stages[0].rules == {"knock_limit": 0}
    assert ("guide" in recipe.opponents, recipe.rivals) == (False, ["guide"])
    assert Recipe.load(recipe.to_dict()) == recipe
    assert Recipe.load("default", {"rules": "gin", "stages": None}).stages == ()


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"stages": {"share": 0.4}}, "stages must be a list"),
        ({"stages": [{"rules": {}}]}, "needs a share"),
        ({"stages": [{"share": 0.6}, {"share": 0.6}]}, "add up to more than 1"),
        ({"stages": [{"share": 0.4, "rule": {}}]}, "unknown key 'rule'"),
        ({"stages": [{"share": 0.4, "rules": "gin"}]}, "a table of changes"),
        ({"stages": [{"share": 0.4, "lay_down": "never"}]}, "unknown lay_down"),
        ({"stages": [{"share": 0.1}, {"share": 0.4, "rules": {"knock_limit": 5}}]}, "going_out"),
        ({"rules": "gin", "players": 3}, "for two players"),
    ],
)
def test_bad_stages_are_refused_before_anything_is_written(tmp_path, changes, cause):
    with pytest.raises(RummyError, match=cause):
        train(TINY | changes, out=tmp_path / "run")
    assert not (tmp_path / "run").exists()
