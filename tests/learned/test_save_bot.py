"""A torch module that was trained elsewhere, as a bot file."""

import dataclasses
import json
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import onnx
import pytest
import torch
from torch import nn

import rummy_training
from rummy_agents import PolicyBot, advise, evaluate, load, read_bot_file, save_bot
from rummy_agents.bots.learned.stored import read_bot, write_bot
from rummy_agents.bots.own import saving
from rummy_agents.bots.positions import real_positions
from rummy_env import NUM_ACTIONS, OBSERVATION_SIZES, BatchEnv, Game, Rules, RummyError

CLASSIC, GIN = 473, 1116  # the lengths of an analysed observation


def mlp(inputs):
    torch.manual_seed(0)
    return nn.Sequential(nn.Linear(inputs, 8), nn.Tanh(), nn.Dropout(), nn.Linear(8, NUM_ACTIONS))


class Around(nn.Module):
    """`function(net, observations)` as a module."""

    def __init__(self, function, inputs=CLASSIC):
        super().__init__()
        self.function, self.net = function, mlp(inputs)

    def forward(self, observations):
        return self.function(self.net, observations)


class Masking(nn.Module):
    def __init__(self):
        super().__init__()
        self.net = mlp(CLASSIC)

    def forward(self, observations, masks):
        logits = self.net(observations).masked_fill(~masks, -torch.inf)
        return logits, logits.max(1).values


def positions_of(rules):
    version = int(bool((rules := Rules.load(rules)).house_rules))
    return real_positions(load("guide", 0), [(rules, 2)], 100, seed=5, version=version)


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.setattr(saving, "POSITIONS", 200)
    return tmp_path / "mine.safetensors"


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    return save_bot(mlp(CLASSIC), tmp_path_factory.mktemp("saved") / "mine.safetensors")


def assert_plays_as(bot, policy, observe, rules):
    """The module is given what the environments would give it, by way of `PolicyBot`."""

    @torch.no_grad()
    def best(seen, masks):
        logits = policy(torch.as_tensor(seen, dtype=torch.float32), torch.as_tensor(masks))
        return np.where(masks, logits, -np.inf).argmax(1)

    positions = positions_of(rules)
    expected = PolicyBot(best, observe).act_batch(positions)
    assert load(bot, deterministic=True).act_batch(positions).tolist() == expected.tolist()


@pytest.mark.parametrize(
    ("observe", "rules", "length"),
    [
        ("analysis", "basic", CLASSIC),
        ("analysis", "gin", GIN),
        ("flat", "basic", OBSERVATION_SIZES[0]),
        ("dict", "gin", OBSERVATION_SIZES[1]),
    ],
)
def test_the_bot_plays_as_the_module_does(path, observe, rules, length):
    module = mlp(length)
    module[0].eval()
    assert save_bot(module, path, observe) == path
    assert [part.training for part in module] == [False, True, True, True]
    assert_plays_as(path, lambda seen, masks: module.eval()(seen), observe, rules)


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("scripted", [False, True])
def test_a_module_may_take_masks_and_give_more_than_logits(path, scripted):
    module = Masking().eval()
    save_bot(torch.jit.script(module) if scripted else module, path, rules="basic")
    assert_plays_as(path, lambda *given: module(*given)[0], "analysis", "basic")


def test_a_module_may_take_the_dict_itself_and_be_in_double_precision(path):
    module = Around(lambda net, seen: net(seen["observation"]), OBSERVATION_SIZES[0]).eval()
    save_bot(module.double(), path, "dict", rules="basic")
    assert_plays_as(path, lambda seen, masks: module.net(seen.double()), "dict", "basic")


def test_rules_decide_for_a_module_that_takes_any_length(path):
    module = Around(lambda net, seen: net(seen[:, -CLASSIC:])).eval()
    save_bot(module, path, rules="gin")
    assert_plays_as(path, lambda seen, masks: module(seen), "analysis", "gin")


def test_temperature_divides_the_logits(saved, path):
    save_bot(mlp(CLASSIC), path, rules="basic", temperature=0.5)
    plain, sharp = (load(bot).predict(positions_of("basic"))[0] for bot in (saved, path))
    assert np.allclose(sharp, plain**2 / (plain**2).sum(1, keepdims=True), atol=1e-5)


def test_it_is_a_bot_like_any_other(saved, tmp_path):
    for rules in "basic", {"preset": "gin", "max_rounds": 1}:
        assert evaluate([saved, "random"], rules, deals=2).bots[0].name == "mine"
    view = Game(seed=0, first_player=0).view(0)
    assert sum(move.probability for move in advise(view, saved).moves) == pytest.approx(1)
    (again,) = rummy_training.export(saved, tmp_path / "again.safetensors")
    positions, copy = positions_of("basic"), pickle.loads(pickle.dumps(load(again)))
    assert np.array_equal(copy.predict(positions)[0], load(saved).predict(positions)[0])
    with pytest.raises(RummyError, match="from save_bot, and this needs the built-in network"):
        read_bot_file(saved)


def test_a_file_as_it_was_first_written_still_plays():
    # Its module gave each action a logit of a hundredth of its number, whatever the position.
    stored = Path(__file__).parents[1] / "project" / "stored" / "saved-module.safetensors"
    seen = BatchEnv(1).reset(0)
    probabilities = load(stored).predict(seen)[0][0]
    assert probabilities[:2] == pytest.approx([0.4975, 0.5025], abs=1e-4)


def test_advice_claims_no_value_for_it(saved):
    assert advise(Game(seed=0, first_player=0).view(0), saved).value is None


@pytest.mark.slow
@pytest.mark.parametrize(
    ("observe", "length", "environment"),
    [("analysis", CLASSIC, None), ("flat", OBSERVATION_SIZES[1], "rummy-v0")],
)
def test_it_is_exported_to_onnx(path, observe, length, environment):
    module = mlp(length).eval()
    save_bot(module, path, observe)
    model, beside = rummy_training.export(path, path.with_suffix(".onnx"), environment=environment)
    positions = positions_of("match")
    assert np.allclose(*(load(bot).predict(positions)[0] for bot in (model, path)), atol=1e-4)
    assert not load(model).estimates_value
    assert "has no value" in json.loads(beside.read_text())["value_meaning"]


def test_one_for_gin_has_no_onnx_model(path):
    with pytest.raises(RummyError, match="an ONNX model cannot play Gin"):
        rummy_training.export(save_bot(mlp(GIN), path, rules="gin"), path.with_suffix(".onnx"))


@pytest.mark.slow
def test_it_plays_without_torch(saved):
    code = "import sys; sys.modules['torch'] = None; from rummy_app.cli import main; main()"
    command = [sys.executable, "-c", code, "eval", saved, "guide", "--deals=2", "--json"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert json.loads(done.stdout)["bots"][0]["games"] == 4


@pytest.mark.slow
def test_it_is_an_opponent_in_training(saved, tmp_path):
    flags = "--config=recipe.toml", "--steps=5000", f"--out={tmp_path / 'run'}"
    (tmp_path / "recipe.toml").write_text(f"opponents = {{ {json.dumps(str(saved))} = 1.0 }}\n")
    command = [sys.executable, "-m", "rummy_app", "train", *flags]
    subprocess.run(command, cwd=tmp_path, capture_output=True, check=True)
    (run,) = read_bot_file(tmp_path / "run").networks[0].runs
    assert (run["recipe"]["opponents"], run["steps"] >= 5000) == ({"mine": 1.0}, True)


@pytest.mark.parametrize(
    ("module", "message"),
    [
        (lambda seen: seen, "takes a torch.nn.Module"),
        (mlp(100), r"does not take observe='analysis'.*\[batch, 473\]: RuntimeError"),
        (nn.Linear(CLASSIC, 5), r"shape \[batch, 563\], but for a batch of 7 gave \[7, 5\]"),
        (Around(lambda net, seen: {"logits": net(seen)}), "or a tuple that begins with them"),
        (Around(lambda net, seen: net(seen).softmax(1)), "gave probabilities"),
        (Around(lambda net, seen: net(seen) * torch.nan), "NaN or infinity"),
        (Around(lambda net, seen: net(seen) * (1 if len(seen) < 9 else 3)), "differs from"),
        (Around(lambda net, seen: net(seen) + torch.randn_like(net(seen))), "differs from"),
        (Around(lambda net, seen: net(seen - seen.mean(0))), "differs from"),
        (Around(lambda net, seen: torch.special.zeta(net(seen) + 9, 2)), "cannot trace"),
    ],
)
def test_a_module_that_cannot_be_saved_leaves_the_old_file(path, module, message):
    path.write_bytes(b"old")
    with pytest.raises(RummyError, match=message):
        save_bot(module, path, rules="basic")
    assert path.read_bytes() == b"old"


@pytest.mark.parametrize(
    ("name", "settings", "message"),
    [
        ("mine.pt", {}, "must end in .safetensors"),
        ("bot.safetensors", {}, "belongs to a training run"),
        ("mine.safetensors", {"observe": "flt"}, "did you mean 'flat'"),
        ("mine.safetensors", {"temperature": 0}, "temperature must be from 0.01"),
    ],
)
def test_bad_arguments_are_refused(tmp_path, name, settings, message):
    (tmp_path / "state.safetensors").touch()
    with pytest.raises(RummyError, match=message):
        save_bot(mlp(CLASSIC), tmp_path / name, **settings)


def test_a_graph_may_do_nothing_but_arithmetic_on_its_own_weights(saved, path):
    file = load(saved).file
    outside, custom = onnx.load_from_string(file.graph), onnx.load_from_string(file.graph)
    onnx.external_data_helper.set_external_data(outside.graph.initializer[0], "weights.bin")
    custom.graph.node[0].domain = "ai.onnx.contrib"
    for graph, message in [
        (outside.SerializeToString(), "takes weights from another file"),
        (custom.SerializeToString(), "no standard ONNX operator"),
        (file.graph[:999], "its graph is damaged"),
    ]:
        dataclasses.replace(file, graph=graph).save(path)
        with pytest.raises(RummyError, match=f"mine.safetensors: .*{message}"):
            load(path)


@pytest.mark.parametrize(
    "change",
    [
        {"format": 4},
        {"saved_module": {"observe": "pixels", "version": 1}},
        {"saved_module": {"observe": "analysis", "version": 3}},
    ],
)
def test_a_file_from_a_later_release_is_refused(saved, path, change):
    description, tensors = read_bot(saved, lambda *parts: parts)
    write_bot(path, description | change, tensors)
    with pytest.raises(RummyError, match="upgrade rummy-env"):
        load(path)
