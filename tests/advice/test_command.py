"""`rummy advise`."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from typer.testing import CliRunner

from rummy_agents import BotFile, advise
from rummy_app.cli import app
from rummy_env import View


@pytest.fixture
def rummy_advise(bot_path):
    return lambda *arguments, input=None: CliRunner().invoke(
        app, ["advise", "--bot", str(bot_path), *map(str, arguments)], input=input
    )


def test_a_file_and_standard_input_give_what_python_does(rummy_advise, bot, position, tmp_path):
    path = tmp_path / "position.json"
    path.write_text(json.dumps(position), "utf-16")
    expected = advise(position, bot).to_dict()
    assert list(expected) == ["format", "bot", "moves", "value", "goal", "assumed"]
    assert list(expected["moves"][0]) == ["move", "probability"]
    assert json.loads(rummy_advise(path, "--json").stdout) == expected
    assert json.loads(rummy_advise("-", "--json", input=path.read_bytes()).stdout) == expected


def test_the_table_shows_every_move_and_the_estimate(rummy_advise, bot, position):
    shown, advice = rummy_advise("-", input=json.dumps(position)).stdout, advise(position, bot)
    assert shown.startswith(f"untrained plays: {advice.moves[0].move}")
    rows = [line.split() for line in shown.splitlines()]
    assert all([*each.move.split(), f"{each.probability:.1%}"] in rows for each in advice.moves)
    assert f"Chance of winning the round: {advice.value:.0%}" in shown


@pytest.mark.parametrize(
    ("file", "text", "cause"),
    [
        ("missing.json", "", "cannot read missing.json"),
        ("-", "{", "standard input is not valid JSON"),
        ("-", '"position.json"', "expected the view's keys"),
        pytest.param("-", " " * 2_000_000, "limit of 1 MB", id="huge"),
    ],
)
def test_bad_input_gets_one_line(rummy_advise, file, text, cause):
    result = rummy_advise(file, input=text)
    assert (result.exit_code, result.stdout) == (1, "")
    assert cause in result.stderr
    assert result.stderr.count("\n") == 1


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_a_stream_answers_every_line_and_outlives_bad_ones(rummy_advise, bot, position, encoding):
    bad = {
        "nonsense": "line 2 is not valid JSON",
        "": "line 3 is empty",
        "x" * 2_500_000: "line 4 is larger than the limit",
        '{"上": 1}': "unknown view key '上'",  # in UTF-16 it holds the byte that ends a line
        "[" * 9000: "nested too deeply",
        json.dumps(position | {"discard_pile": ["4H"]}): "4H is in two places",
        json.dumps(position | {"rules": "configs/rules/match.toml"}): "unknown rules",
    }
    good = json.dumps(position).replace("TD", "10♦")
    result = rummy_advise("--stream", input="\r\n".join([good, *bad, good]).encode(encoding))
    first, *errors, last = map(json.loads, result.stdout.splitlines())
    assert first == last == advise(position, bot).to_dict()
    for answer, cause in zip(errors, bad.values(), strict=True):
        assert cause in answer["error"]
    assert result.exit_code == 0


@pytest.mark.parametrize("name", ["tests.advice.bots:Locked", "tests.advice.bots:Resettable"])
def test_a_bot_that_cannot_be_copied_meets_each_position_afresh(rummy_advise, position, name):
    line = json.dumps(position) + "\n"
    answer = json.loads(rummy_advise("--bot", name, "--json", input=line).stdout)
    assert answer["bot"] == name
    assert answer["moves"][0] == {"move": View.from_dict(position).legal_moves[0], "probability": 1}
    streamed = rummy_advise("--bot", name, "--stream", input=line * 3).stdout
    assert list(map(json.loads, streamed.splitlines())) == [answer] * 3


def test_a_stream_does_not_load_its_bot_for_each_line(rummy_advise, position, monkeypatch):
    reads, read, line = [], BotFile.assemble, json.dumps(position) + "\n"
    monkeypatch.setattr(BotFile, "assemble", lambda *parts: reads.append(parts) or read(*parts))
    assert rummy_advise("--stream", input=line * 3).stdout.count('"moves"') == 3
    assert len(reads) == 1
    own = ("--bot", "tests.advice.bots:Resettable", "--stream")
    one, many = (rummy_advise(*own, input=line * n).stderr.count("loading") for n in (1, 5))
    assert one == many > 0


def test_a_stream_answers_before_the_next_line_is_sent(bot_path, bot, position):
    command = [sys.executable, "-m", "rummy_app", "advise", "-", "--stream", "--bot", bot_path]
    process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
    with process, ThreadPoolExecutor(1) as reader:
        try:
            for view in (position, position | {"rules": "match"}):
                print(json.dumps(view), file=process.stdin, flush=True)
                answer = reader.submit(process.stdout.readline).result(timeout=300)
                assert json.loads(answer) == advise(view, bot).to_dict()
        finally:
            process.stdin.close()
    assert process.returncode == 0
