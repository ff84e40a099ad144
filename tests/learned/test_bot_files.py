import json
import pickle
import subprocess
import sys

import numpy as np
import pytest
import safetensors.numpy
from typer.testing import CliRunner

import rummy_agents
from rummy_agents import BotFile, LearnedBot
from rummy_app.cli import app
from rummy_env import RummyError
from tests.learned.positions import positions, untrained


def write(path, description, tensors):
    safetensors.numpy.save_file(tensors, path, {"rummy_bot": json.dumps(description)})


def test_a_bot_survives_being_saved(tmp_path):
    bot, seen = untrained(patience=3), positions("basic", 2)
    bot.save(tmp_path / "mine.safetensors")
    loaded = rummy_agents.load(tmp_path / "mine.safetensors")
    assert loaded.file.description() == bot.description()
    np.testing.assert_allclose(loaded.predict(seen)[0], LearnedBot(bot).predict(seen)[0], atol=2e-3)


def test_a_bot_plays_without_torch(tmp_path):
    untrained().save(tmp_path / "mine.safetensors")
    program = (
        "import sys, rummy_agents; sys.modules['torch'] = None\n"
        "print(rummy_agents.evaluate([sys.argv[1], 'guide'], deals=2).bots[0].games)"
    )
    command = [sys.executable, "-c", program, tmp_path / "mine.safetensors"]
    assert subprocess.run(command, capture_output=True, text=True, check=True).stdout == "4\n"


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format": 3}, "upgrade rummy-env"),
        ({"environment": "rummy-v99"}, "needs environment 'rummy-v99'"),
        ({"features": 99}, "needs features 99"),
        ({"networks": []}, "networks .*at least 1"),
        ({"networks": 3}, "networks must be a valid list"),
        ({"patience": -1}, "patience must be greater than or equal to 0"),
    ],
)
def test_a_newer_or_damaged_description_is_refused(tmp_path, change, cause):
    write(tmp_path / "bot.safetensors", untrained().description() | change, untrained().tensors())
    with pytest.raises(RummyError, match=cause):
        rummy_agents.load(tmp_path)


@pytest.mark.parametrize("temperature", [0, float("nan"), 10**400, "hot"])
def test_an_impossible_temperature_is_refused(tmp_path, temperature):
    description = untrained().description()
    description["networks"][0]["temperature"] = temperature
    write(tmp_path / "bot.safetensors", description, untrained().tensors())
    with pytest.raises(RummyError, match="temperature must be"):
        rummy_agents.load(tmp_path)


def test_a_name_too_long_for_a_file_is_refused():
    with pytest.raises(RummyError, match="no bot file"):
        rummy_agents.load("x" * 5000 + ".safetensors")


@pytest.mark.parametrize("weight", [np.zeros(3, np.float32), np.full(8, np.nan, np.float32)])
def test_misshapen_or_infinite_weights_are_refused(tmp_path, weight):
    tensors = untrained().tensors() | {"0.card.bias": weight}
    write(tmp_path / "bot.safetensors", untrained().description(), tensors)
    with pytest.raises(RummyError, match=r"0\.card\.bias"):
        rummy_agents.load(tmp_path)


@pytest.mark.parametrize("kept", [0, 5, 100, -1])
def test_a_truncated_file_is_refused(tmp_path, kept):
    path = tmp_path / "bot.safetensors"
    untrained().save(path)
    path.write_bytes(path.read_bytes()[:kept])
    with pytest.raises(RummyError, match="cut short"):
        rummy_agents.load(path)


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[: len(data) // 2].ljust(len(data), b"\0"),
        lambda data: data[:-1] + bytes([data[-1] ^ 1]),
        lambda data: data.replace(b'patience\\": 3', b'patience\\": 4'),
    ],
    ids=["half is zeros", "one bit", "the description"],
)
def test_a_damaged_file_is_refused(tmp_path, damage):
    path = tmp_path / "bot.safetensors"
    untrained(patience=3).save(path)
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(RummyError, match="checksum does not match"):
        rummy_agents.load(path)


def test_another_programs_weights_are_refused(tmp_path):
    safetensors.numpy.save_file({"weight": np.zeros(2)}, tmp_path / "bot.safetensors")
    with pytest.raises(RummyError, match="not a Rummy bot"):
        rummy_agents.load(tmp_path)


def test_a_pickle_is_never_run(tmp_path):
    class Marker:
        def __reduce__(self):
            return (tmp_path / "ran").touch, ()

    (tmp_path / "bot.safetensors").write_bytes(pickle.dumps(Marker()))
    with pytest.raises(RummyError, match="not a safetensors file"):
        rummy_agents.load(tmp_path)
    assert not (tmp_path / "ran").exists()


def test_a_combined_bot_plays_each_setting_with_the_nearest_network(tmp_path):
    parts = [
        untrained(0, (("round", 2),)),
        untrained(1, (("round", 4),)),
        untrained(2, (("match", 2),)),
    ]
    paths = [str(tmp_path / f"{index}.safetensors") for index in range(3)]
    for part, path in zip(parts, paths, strict=True):
        part.save(path)
    result = CliRunner().invoke(
        app, ["combine", *paths, "--out", str(tmp_path / "all.safetensors")]
    )
    assert result.exit_code == 0

    combined = rummy_agents.load(tmp_path / "all.safetensors")
    for rules, players, part in [
        ("basic", 2, 0),
        ("basic", 4, 1),
        ("match", 2, 2),
        ("match", 4, 2),
    ]:
        seen = positions(rules, players)
        expected = rummy_agents.load(paths[part]).predict(seen)[0]
        np.testing.assert_allclose(combined.predict(seen)[0], expected, atol=1e-6)


def test_bots_with_different_habits_cannot_be_combined():
    with pytest.raises(RummyError, match="same patience"):
        BotFile.combine([untrained(), untrained(patience=0)])
