"""Training, playing and exporting a torch module of one's own."""

import dataclasses
import json
import pickle
import signal
import sys
from pathlib import Path

import numpy as np
import pytest
import torch
from typer.testing import CliRunner

import rummy_agents
from rummy_agents.bots.own.file import OwnFile
from rummy_app.cli import app
from rummy_env import BatchEnv, Game, RummyError
from rummy_training import export, train
from rummy_training.runs.folder import read_state
from tests.learned.positions import positions
from tests.training.runs import TINY, after, assert_same_run, assert_whole_logs, log_rows

SMALL = "tests.training.networks:Small"
OWN = {key: value for key, value in TINY.items() if "width" not in key} | {
    "network_arguments": {"width": 20},
    "steps": 1000,
}
EXAMPLES = "examples.mlp_network:MLP", "examples.transformer_network:Transformer"


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return train(OWN, network=SMALL, out=tmp_path_factory.mktemp("own") / "mine")


@pytest.fixture(scope="module")
def named(run):
    return f"{SMALL}@{run.folder}"


def rummy(*arguments):
    return CliRunner().invoke(app, [*map(str, arguments)])


def test_a_run_has_its_league_logs_and_heads(run):
    assert_whole_logs(run.folder)
    state = read_state(run.folder)
    assert state.arrays["snapshots/1/policy.weight"].shape == (563, 20)
    assert float(log_rows(run.folder)[0]["reading_loss"]) > 0
    first, last = state.section("snapshots/0"), state.section("weights")
    moved = {name for name in first if not np.array_equal(first[name], last[f"module.{name}"])}
    assert first.keys() - moved == {"fixed.weight", "fixed.bias"}


def test_a_stopped_run_resumes_to_the_same_end(run, tmp_path):
    before = torch.get_rng_state()
    stop = after(3, lambda: signal.raise_signal(signal.SIGINT))
    assert train(OWN, network=SMALL, out=tmp_path, on_update=stop).progress < 1
    assert torch.equal(torch.get_rng_state(), before)
    torch.rand(1)
    assert rummy("train", "--resume", "--out", tmp_path, "--network", SMALL).exit_code == 0
    assert_same_run(run.folder, tmp_path)


def test_a_changed_network_is_not_resumed(run, monkeypatch):
    from tests.training import networks

    monkeypatch.setattr(networks, "Small", lambda width, small=networks.Small: small(width + 1))
    with pytest.raises(RummyError, match=r"not the one that the run saved: body\.0\.bias"):
        train(out=run.folder, resume=True, network=SMALL)
    with pytest.raises(RummyError, match=r"do not fit network .*size mismatch"):
        rummy_agents.load(f"{SMALL}@{run.folder}")


def test_it_plays_wherever_a_bot_is_wanted(run, named, tmp_path):
    bot, seen = rummy_agents.load(named, seed=0), positions("match", 3)
    chances, values = bot.predict(seen)
    np.testing.assert_array_equal(chances > 0, rummy_agents.analyse(seen).action_mask)
    np.testing.assert_array_equal(chances, run.bot().predict(seen)[0])
    np.testing.assert_array_equal(chances, pickle.loads(pickle.dumps(bot)).predict(seen)[0])
    likeliest = rummy_agents.load(named, deterministic=True).act_batch(seen)
    np.testing.assert_array_equal(likeliest, chances.argmax(axis=1))
    assert ((values > 0) & (values < 1)).all()

    assert rummy_agents.evaluate([named, "guide"], "printed", deals=1).bots[0].name == "mine"
    assert 0 < rummy_agents.advise(Game(seed=0, first_player=0).view(0), named).value < 1
    train(TINY, against=named, steps=1, out=tmp_path)
    assert "games/mine" in log_rows(tmp_path)[0]


def test_a_file_alone_never_runs_code(run, named, tmp_path, monkeypatch):
    train(TINY, against=named, steps=1, out=tmp_path / "rival")
    monkeypatch.setitem(sys.modules, "tests.training.networks", None)  # importing it now fails
    for attempt in (
        lambda: rummy_agents.load(run.folder),
        lambda: export(run.folder, tmp_path / "a.onnx"),
        lambda: train(TINY, init=run.folder, out=tmp_path / "new"),
        lambda: train(out=run.folder, resume=True),
        lambda: train(out=tmp_path / "rival", resume=True),
    ):
        with pytest.raises(RummyError, match=r"a file alone never runs"):
            attempt()


def test_the_network_that_is_named_is_the_one_that_runs(run, tmp_path):
    file = dataclasses.replace(OwnFile.read(run.bot_path), network="no_such_module:Net")
    file.save(tmp_path / "renamed.safetensors")
    assert rummy_agents.load(f"{SMALL}@{tmp_path / 'renamed.safetensors'}").name == "renamed"
    with pytest.raises(RummyError, match="holds the built-in network"):
        rummy_agents.load(f"{SMALL}@easy")


def test_fine_tuning_starts_from_its_weights_and_arguments(run, named, tmp_path):
    recipe = OWN | {"network_arguments": {}, "learning_rate": 0, "steps": 1, "init": named}
    tuned = OwnFile.read(train(recipe, out=tmp_path).bot_path)
    earlier = OwnFile.read(run.bot_path)
    np.testing.assert_array_equal(tuned.weights["policy.weight"], earlier.weights["policy.weight"])
    assert len(tuned.runs) == 2
    assert str(run.folder.parent) not in json.dumps(tuned.description())
    assert train(recipe, out=tmp_path, resume=True).progress == 1


def test_it_may_choose_among_all_legal_moves_under_house_rules(tmp_path):
    recipe = OWN | {"moves": "legal", "rules": ["basic", "printed"], "steps": 1}
    bot = train(recipe, network=SMALL, reward="points", out=tmp_path).bot()
    for seen in (positions("basic", 2), BatchEnv(5, "printed").reset(0)):
        np.testing.assert_array_equal(bot.predict(seen)[0] > 0, seen["action_mask"])
    assert train(out=tmp_path, resume=True, network=SMALL, steps=600).steps >= 600


@pytest.mark.parametrize(
    ("network", "setting", "cause"),
    [
        ("no_such_module:Net", "seed=0", "No module named 'no_such_module'"),
        ("networks.py", "seed=0", "network must be MODULE:FACTORY"),
        (":Smal", "seed=0", "has no attribute 'Smal'"),
        (":not_a_module", "seed=0", "must make a torch.nn.Module, not 3"),
        (":Small", "network_arguments.depth=2", "unexpected keyword argument 'depth'"),
        (":Small", "width=64", "width is for the built-in network"),
        (
            ":Faulty",
            "narrow",
            "[batch, 563], but for a batch of 7 gave torch.float32 of shape [7, 52]",
        ),
        (":Faulty", "column", "value as float32 of shape [batch]"),
        (":Faulty", "squeezed", "for a batch of 1"),
        (":Faulty", "alone", "must return (logits, value), not one tensor"),
        (":Faulty", "nan logits", "NaN or infinity in its logits"),
        (":Faulty", "nan value", "NaN or infinity in its value"),
        (":Faulty", "nan gradient", "NaN in the gradient of layer.weight"),
        (":Faulty", "detached", "no parameter behind its logits"),
        (":Faulty", "raises", "(networks.py, line"),
    ],
)
def test_a_bad_network_gets_one_line_and_no_folder(tmp_path, network, setting, cause):
    network = "tests.training.networks" * network.startswith(":") + network
    setting = setting if "=" in setting else f"network_arguments.fault={setting}"
    result = rummy("train", "--network", network, "--set", setting, "--out", tmp_path / "run")
    assert result.exit_code == 1
    assert result.stderr.splitlines()[-1].startswith("error: ")
    assert cause in result.stderr.splitlines()[-1]
    assert not (tmp_path / "run").exists()


def test_its_keys_are_refused_for_the_built_in_network(tmp_path):
    with pytest.raises(RummyError, match="moves is for a network of your own"):
        train(TINY | {"moves": "legal"}, out=tmp_path)


def assert_exports(bot, folder, **options):
    """`export` itself holds the model against the bot. This checks what `load` makes of it."""
    model, description = export(bot, folder / "mine.onnx", **options)
    loaded = pickle.loads(pickle.dumps(rummy_agents.load(model, deterministic=True)))
    seen = positions("basic", 2)
    for found, wanted in zip(loaded.predict(seen), bot.predict(seen), strict=True):
        np.testing.assert_allclose(found, wanted, atol=1e-3)
    assert loaded.reward == json.loads(description.read_bytes())["reward"] == bot.reward
    assert rummy_agents.evaluate([model, "guide"], deals=1).bots[0].games == 2


def test_it_exports_as_a_bot_file(run, named, tmp_path):
    (copy,) = export(named, tmp_path / "copy.safetensors")
    assert OwnFile.read(copy).description() == OwnFile.read(run.bot_path).description()


@pytest.mark.slow
def test_it_exports_for_another_environment_than_its_own(tmp_path):
    recipe = OWN | {"rules": "printed", "moves": "legal", "reward": "points", "steps": 1}
    bot = train(recipe, network=SMALL, out=tmp_path).bot()
    assert_exports(bot, tmp_path, environment="rummy-v0")


@pytest.mark.parametrize("damage", [b"", b"not a model"])
def test_a_damaged_onnx_model_is_refused(tmp_path, damage):
    (tmp_path / "mine.onnx").write_bytes(damage)
    with pytest.raises(RummyError, match=r"mine\.onnx: it is cut short, or not an ONNX model"):
        rummy_agents.load(tmp_path / "mine.onnx")


@pytest.mark.parametrize("network", EXAMPLES)
def test_an_example_is_short_and_trains(tmp_path, network):
    source = Path(__file__).parents[2] / (network.partition(":")[0].replace(".", "/") + ".py")
    assert len(source.read_text(encoding="utf-8").splitlines()) < 40
    recipe = OWN | {"network_arguments": {}, "steps": 1}
    assert train(recipe, network=network, out=tmp_path).progress == 1


@pytest.mark.slow
def test_the_transformer_learns_and_exports(tmp_path):
    recipe = {"games": 128, "minibatches": 8, "threads": 1, "eval_every": 10**9, "eval_deals": 300}
    report = train(recipe, network=EXAMPLES[1], steps=200_000, out=tmp_path)
    assert report.measures["eval_win_rate/guide"] > 0.5
    assert_exports(report.bot(), tmp_path)
