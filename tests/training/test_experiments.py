"""Overrides, seeds, a run's evaluations of itself, and pictures of several runs."""

import shutil
import signal
import time

import numpy as np
import pytest
from PIL import Image
from typer.testing import CliRunner

import rummy_agents
from rummy_app.cli import app
from rummy_env import BatchEnv, Rules, RummyError
from rummy_training import Recipe, plot, train, train_seeds
from rummy_training.overrides import parse_overrides
from rummy_training.runs import self_evaluation
from rummy_training.runs.comparison import band, experiments
from rummy_training.runs.folder import read_state
from tests.training.runs import TINY, assert_same_run, assert_whole_logs, log_rows, recipe_file

QUICK = {"steps": 700, "eval_every": 400, "eval_deals": 4, "rules": {"max_turns": 30}}


def rummy(*arguments):
    return CliRunner().invoke(app, [*map(str, arguments)])


@pytest.fixture(scope="module")
def sweep(tmp_path_factory):
    home = tmp_path_factory.mktemp("experiments") / "sw"
    train_seeds([0, 1], TINY | QUICK, out=home / "a")
    flags = "--set", "clip=0.1", "--set", "rules.max_turns=30", "--seeds", "0", "--out", home / "b"
    recipe = recipe_file(home, **QUICK | {"rules": "basic"})
    assert rummy("train", "--config", recipe, *flags).exit_code == 0
    return home


@pytest.mark.parametrize(
    ("typed", "keys"),
    [
        (["learning_rate=1e-3", " Width = 64 "], {"learning_rate": 0.001, "width": 64}),
        (["steps=2_000", "entropy=.5"], {"steps": 2000, "entropy": 0.5}),
        (["critic_sees_hands=False"], {"critic_sees_hands": False}),
        (
            ["optimizer=adam", "init='a,b.safetensors'"],
            {"optimizer": "adam", "init": "a,b.safetensors"},
        ),
        (["players=2,3", "rules=[basic, match]"], {"players": [2, 3], "rules": ["basic", "match"]}),
        (["opponents={hard = 1}"], {"opponents": {"hard": 1}}),
        (["opponents.Guide=0", "opponents.hard=0.2"], {"opponents": {"past": 0.1, "hard": 0.2}}),
        (["rules.out_bonus=5", "rules=match"], {"rules": Rules.load("match").replace(out_bonus=5)}),
        (["patience=none"], {"patience": None}),
    ],
)
def test_any_key_may_be_set_as_it_is_typed(typed, keys):
    assert Recipe(patience=3).override(parse_overrides(typed)) == Recipe(**{"patience": 3} | keys)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--set", "width"], "--set takes KEY=VALUE"),
        (["--set", "widht=3"], "did you mean 'width'?"),
        (["--set", "width=wide"], "width must be a whole number, not 'wide'"),
        (["--set", "width.x=3"], "unknown table 'width'"),
        (["--set", "clip=1", "--set", "CLIP=2"], "clip is given twice"),
        (["--set", "seed=1", "--seed", "2"], "seed is given twice"),
        (["--set", "eval_against=gide"], "did you mean 'guide'?"),
        (["--set", "eval_against=past"], "bots that stay the same"),
        (["--reward", "pionts"], "did you mean 'points'?"),
        (["--seeds", "0-2"], "--seeds takes whole numbers"),
        (["--seeds", "1,1"], "none twice"),
        (["--seeds", "0,-1"], "a seed must be from 0"),
        (["--seeds", "0,1", "--seed", "2"], "not both"),
        (["--seeds", "0,1", "--resume"], "no run of these seeds"),
    ],
)
def test_bad_input_gets_one_line_and_writes_nothing(tmp_path, arguments, cause):
    result = rummy("train", "--out", tmp_path / "run", *arguments)
    assert result.exit_code == 1
    assert cause in result.stderr.splitlines()[-1]
    assert not (tmp_path / "run").exists()


def test_interrupted_seeds_resume_to_the_same_ends(sweep, tmp_path):
    def stop(report):
        signal.raise_signal(signal.SIGINT)

    assert len(train_seeds([0, 1], TINY | QUICK, out=tmp_path, on_update=stop)) == 1
    with pytest.raises(RummyError, match="seed0 already holds a run"):
        train_seeds([1, 0], TINY | QUICK, out=tmp_path)
    assert not (tmp_path / "seed1").exists()

    assert rummy("train", "--resume", "--seeds", "1, 0", "--out", tmp_path).exit_code == 0
    for name in ("seed0", "seed1"):
        assert_same_run(sweep / "a" / name, tmp_path / name)
        margins = [
            read_state(home / name).history.column("eval_margin/guide")
            for home in (sweep / "a", tmp_path)
        ]
        np.testing.assert_array_equal(*margins)


def test_a_run_evaluates_itself_first_last_and_at_intervals(sweep):
    rows = log_rows(sweep / "a" / "seed0")
    due = [rows[0], next(row for row in rows if int(row["steps"]) >= 400), rows[-1]]
    assert [row for row in rows if row["eval_win_rate/guide"]] == due
    assert rows[-1]["eval_games/guide"] == "8"
    assert_whole_logs(sweep / "a" / "seed0")


def test_evaluating_is_off_the_clock_and_on_fixed_deals_of_its_own(sweep, tmp_path, monkeypatch):
    lost, dealt, clock, reset = [], [], time.monotonic, BatchEnv.reset

    def slowly(*arguments):
        lost.append(1e6)
        with monkeypatch.context() as patch:
            patch.setattr(BatchEnv, "reset", lambda *given: dealt.append(given[1]) or reset(*given))
            return rummy_agents.evaluate(*arguments)

    monkeypatch.setattr(time, "monotonic", lambda: clock() + sum(lost))
    monkeypatch.setattr(self_evaluation, "evaluate", slowly)
    assert train(TINY | QUICK | {"eval_every": 1}, out=tmp_path).seconds < 1e6
    assert len(dealt) > 2
    assert all(np.array_equal(seeds, dealt[0]) for seeds in dealt)
    assert not np.intersect1d(dealt[0], read_state(tmp_path).arrays["games/0/0/seed"]).size
    assert_same_run(tmp_path, sweep / "a" / "seed0")  # so evaluating more often changed nothing


def test_bots_and_runs_of_one_name_get_distinct_labels(sweep, tmp_path):
    runs = [sweep / "a" / "seed0", sweep / "b" / "seed0", sweep / "a" / "seed1"]
    labels = ["a/seed0", "b/seed0", "seed1"]
    scores = rummy_agents.evaluate([*runs, runs[2]], Rules(max_turns=2), deals=1).bots
    assert [score.name for score in scores] == [*labels, "seed1"]
    assert list(experiments(runs[:2])) == labels[:2]
    assert {label: len(group) for label, group in experiments([sweep]).items()} == {
        "a": 2,
        "seed0": 1,
    }
    for name in ("before", "after"):
        shutil.copytree(runs[0], tmp_path / name)
    assert list(experiments([tmp_path])) == ["after", "before"]


def test_a_band_spans_the_seeds_as_far_as_all_go():
    curves = [([1, 2], [0.0, 0.2]), ([1, 3], [0.1, 0.5]), ([1, 2, 3], [0.5, 0.7, 0.9])]
    across, mean, lowest, highest = band([np.array(each) for each in curves])
    assert across.tolist() == [1, 2]
    assert np.array([lowest, mean, highest]) == pytest.approx(
        np.array([[0, 0.2], [0.2, 0.4], [0.5, 0.7]])
    )


def test_a_picture_compares_runs(sweep, tmp_path):
    assert rummy("plot", sweep, "--out", tmp_path / "a.png").exit_code == 0
    assert Image.open(tmp_path / "a.png").width > 500
    drawn = plot(sweep, tmp_path / "a.svg").read_text(encoding="utf-8")
    assert "a (2 seeds)" in drawn
    assert "Games won against guide" in drawn


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"measure": "entorpy"}, "did you mean 'entropy'"),
        ({"along": "hours"}, "Choose from steps, minutes"),
        ({"out": "a.gif"}, "unknown kind of picture"),
        ({"runs": "nowhere"}, "there is no folder nowhere"),
        ({"runs": "."}, "there is no run in"),
    ],
)
def test_a_picture_that_cannot_be_drawn_is_refused(sweep, tmp_path, monkeypatch, options, cause):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(RummyError, match=cause):
        plot(**{"runs": sweep, "out": "a.png"} | options)
    assert not list(tmp_path.iterdir())
