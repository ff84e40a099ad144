"""`rummy export`: what it takes, what it refuses, and that a refusal leaves nothing behind."""

import dataclasses
import json
import shutil
import subprocess
import sys

import numpy as np
import pytest
from typer.testing import CliRunner

import rummy_training
from rummy_agents import DIFFICULTIES, BotFile
from rummy_agents.export import check
from rummy_agents.export import model as policy
from rummy_app.cli import app
from rummy_env import RummyError


@pytest.fixture
def quick_check(monkeypatch):
    monkeypatch.setattr(check, "POSITIONS", 60)
    monkeypatch.setattr("rummy_agents.bots.positions._MOVES", 20)


def rummy_without(modules, *arguments):
    """Run the command as if these packages were not installed."""
    hide = f"import sys; sys.modules.update(dict.fromkeys({modules!r}))"
    command = [sys.executable, "-c", f"{hide}; from rummy_app.cli import main; main()"]
    return subprocess.run([*command, *map(str, arguments)], capture_output=True, text=True)


def test_a_run_folder_gives_its_bot_file_with_no_extra_installed(bot_path, tmp_path):
    (tmp_path / "run").mkdir()
    shutil.copy(bot_path, tmp_path / "run" / "bot.safetensors")
    out = tmp_path / "new folder" / "mine.safetensors"
    result = rummy_without(
        ["torch", "onnx", "onnxruntime"], "export", tmp_path / "run", "--out", out
    )
    assert result.returncode == 0, result.stderr
    assert list(out.parent.iterdir()) == [out]
    exported, original = BotFile.read(out), BotFile.read(bot_path)
    assert exported.description() == original.description()
    np.testing.assert_equal(exported.tensors(), original.tensors())


def test_onnx_without_its_extra_names_the_line_to_install(bot_path, tmp_path):
    result = rummy_without(["onnx"], "export", bot_path, "--out", tmp_path / "bot.onnx")
    assert result.returncode == 1
    assert 'pip install "rummy-env[export]"' in result.stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.usefixtures("quick_check")
def test_the_command_replaces_an_earlier_export_with_the_same_model(bot_path, model_path, tmp_path):
    out = tmp_path / "again.onnx"
    out.write_bytes(b"older")
    shutil.copy(model_path.with_suffix(".json"), out.with_suffix(".json"))
    result = CliRunner().invoke(app, ["export", str(bot_path), "--out", str(out)])
    assert result.exit_code == 0, result.output
    assert "again.onnx" in result.stdout
    assert "again.json" in result.stdout
    assert out.read_bytes() == model_path.read_bytes()


@pytest.mark.slow
@pytest.mark.parametrize("name", DIFFICULTIES)
def test_each_difficulty_passes_its_check_with_room_to_spare(name, tmp_path):
    _, description = rummy_training.export(name, tmp_path / "bot.onnx")
    assert json.loads(description.read_bytes())["largest_difference"] < check.TOLERANCE / 5


def with_other_patience(bot):
    return dataclasses.replace(bot, patience=None)


def with_a_network_missing(bot):
    return dataclasses.replace(bot, networks=bot.networks[:2])


def with_value(bias):
    def change(bot):
        first, *others = bot.networks
        weights = {**first.weights, "value.bias": np.array([bias], np.float32)}
        return BotFile((dataclasses.replace(first, weights=weights), *others), bot.patience)

    return change


@pytest.mark.usefixtures("quick_check")
@pytest.mark.parametrize(
    "fault", [with_other_patience, with_a_network_missing, with_value(1), with_value(np.nan)]
)
def test_a_model_that_differs_is_not_written(bot_path, tmp_path, monkeypatch, fault):
    build_model = policy.build_model
    monkeypatch.setattr(policy, "build_model", lambda bot, _: build_model(fault(bot)))
    out = tmp_path / "bot.onnx"
    out.write_bytes(b"older")
    with pytest.raises(RummyError, match=r"differs from untrained .* nothing was written"):
        rummy_training.export(bot_path, out)
    assert list(tmp_path.iterdir()) == [out]
    assert out.read_bytes() == b"older"


@pytest.mark.usefixtures("quick_check")
def test_any_model_file_can_be_checked(bot_path, model_path, tmp_path):
    from onnxruntime.quantization import quantize_dynamic

    def checked(model):
        return CliRunner().invoke(app, ["export", str(bot_path), "--check", str(model)])

    small = tmp_path / "small.onnx"
    quantize_dynamic(model_path, small, ["MatMul"], extra_options={"MatMulConstBOnly": False})
    same, changed = (rummy_training.check_export(bot_path, path) for path in (model_path, small))
    assert (same.passed, same.positions, same.differing, same.other_moves) == (True, 60, 0, 0)
    assert not changed.passed
    assert changed.largest_difference > check.TOLERANCE
    assert rummy_training.check_export("easy", model_path).other_moves > 10

    good, bad = checked(model_path), checked(small)
    assert (good.exit_code, bad.exit_code) == (0, 1)
    assert "matches untrained in all 60 positions" in good.stdout
    assert f"differs from untrained in {changed.differing} of 60" in bad.stderr
    assert list(tmp_path.iterdir()) == [small]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ([], "give --out FILE"),
        (["--check", "a.onnx", "--out", "b.onnx"], "takes neither --out nor --environment"),
        (["--check", "missing.onnx"], "cannot read missing.onnx"),
        (["--check", __file__], "not an ONNX model"),
    ],
)
def test_a_check_that_cannot_run_says_why(flags, cause):
    result = CliRunner().invoke(app, ["export", "easy", *flags])
    assert result.exit_code == 1
    assert cause in result.stderr


def test_another_json_file_is_not_overwritten(bot_path, tmp_path):
    theirs = tmp_path / "package.json"
    theirs.write_text("{}")
    with pytest.raises(RummyError, match=r"would overwrite .*package\.json"):
        rummy_training.export(bot_path, tmp_path / "package.onnx")
    assert list(tmp_path.iterdir()) == [theirs]
    assert theirs.read_text() == "{}"


@pytest.mark.parametrize(
    ("bot", "out", "cause"),
    [
        ("guide", "bot.onnx", "guide is not a learned bot"),
        ("exprt", "bot.onnx", "did you mean 'expert'"),
        ("missing.safetensors", "bot.onnx", "there is no bot file"),
        ("expert", "bot.pt", "must end in .onnx or .safetensors"),
    ],
)
def test_bad_arguments_get_one_line(tmp_path, bot, out, cause):
    result = CliRunner().invoke(app, ["export", bot, "--out", str(tmp_path / out)])
    assert result.exit_code == 1
    assert cause in result.stderr
    assert not list(tmp_path.iterdir())
