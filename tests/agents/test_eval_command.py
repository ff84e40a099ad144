"""`rummy eval`."""

import json
import re
import shlex
import sys

import numpy as np
import pytest
from PIL import Image
from typer.testing import CliRunner

from rummy_agents import evaluate
from rummy_agents.arena import games as arena
from rummy_app.cli import app
from tests.agents.helpers import untrained_bot_file

pytestmark = pytest.mark.usefixtures("workshop")


def rummy_eval(arguments):
    command = ["eval", *shlex.split(arguments)]
    return CliRunner().invoke(app, command, env={"COLUMNS": "80"}, catch_exceptions=False)


def rows_of(text):
    return [re.split(r"\s{2,}", line.strip()) for line in text.splitlines()]


def test_json_is_the_evaluation():
    printed = rummy_eval("holder guide --rules match --players 3 --deals 9 --seed 4 --json").stdout
    result = json.loads(printed)
    expected = evaluate(["holder", "guide"], "match", 3, 9, 4)
    assert result == json.loads(json.dumps(expected.to_dict()))
    assert [*result] == ["format", "rules", "num_players", "deals", "seed", "bots", "cross_table"]
    assert [bot["name"] for bot in result["bots"]] == ["holder", "guide"]
    assert {"win_rate", "win_rate_ci", "points_per_round", "margin"} < result["bots"][0].keys()


def test_each_bot_has_one_line_at_80_columns():
    untrained_bot_file().save("sixteen-letters!/bot.safetensors")
    bots = ["holder", "sixteen-letters!"]
    rows = rows_of(rummy_eval(f"{' '.join(bots)} --deals 500").stdout)
    for row, score in zip(rows[3:-1], evaluate(bots, deals=500).bots, strict=True):
        low, high = score.win_rate_ci
        assert row == [
            score.name,
            f"{score.win_rate:.1%}",
            f"{100 * low:.1f} to {high:.1%}",
            f"{score.points_per_round:.1f}",
            f"{score.margin:+.1f} ±{np.diff(score.margin_ci)[0] / 2:.1f}",
            f"{score.stalemate_rate:.1%}",
            f"{score.rating:+.0f} ±{np.diff(score.rating_ci)[0] / 2:.0f}",
        ]
    assert rows[-1][0].startswith("1,000 games a row")


@pytest.mark.parametrize("flag", ["", "--each"])
def test_abandoned_games_are_reported(monkeypatch, flag):
    assert "abandoned" not in rummy_eval(f"random random --deals 1 {flag}").stdout
    monkeypatch.setattr(arena, "MAX_ROUND_MOVES", 3)
    printed = " ".join(rummy_eval(f"random random --deals 1 {flag}").stdout.split())
    assert re.search("Games abandoned with no winner, after .* in all: 2 of random's", printed)


def test_three_bots_give_a_cross_table_and_a_picture():
    rows = rows_of(rummy_eval("random guide holder --deals 50 --plot cross.PNG").stdout)
    table = evaluate(["random", "guide", "holder"], deals=50).cross_table
    assert rows[-5] == ["random", "guide", "holder"]
    for row, scores in zip(rows[-3:], table, strict=True):
        rates = [f"{100 * score.win_rate:.1f}" for score in scores if score]
        assert [cell.split(" ±")[0] for cell in row[1:]] == rates
    with Image.open("cross.PNG") as picture:
        colours = [colour for _, colour in picture.convert("RGB").getcolors(10**6)]
    assert any(red > blue + 60 for red, _, blue in colours)
    assert any(blue > red + 60 for red, _, blue in colours)


def test_each_plays_the_first_bot_against_the_others():
    results = json.loads(rummy_eval("holder guide random --each --deals 20 --json").stdout)
    names = [[bot["name"] for bot in result["bots"]] for result in results]
    assert names == [["holder", "guide"], ["holder", "random"]]
    rows = rows_of(rummy_eval("holder guide random --each --deals 20").stdout)
    rates = [f"{result['bots'][0]['win_rate']:.1%}" for result in results]
    assert [row[:2] for row in rows[3:-1]] == [["guide", rates[0]], ["random", rates[1]]]


def test_what_a_users_bot_prints_stays_out_of_the_json():
    done = rummy_eval("my_bots:Chatty guide --deals 2 --json")
    assert json.loads(done.stdout)["bots"][0]["name"] == "my_bots:Chatty"
    assert "hmm" in done.stderr


@pytest.mark.parametrize(
    "source",
    [
        "sys.exit(0)",
        "def Bot(seed): sys.exit(0)",
        "class Bot(int):\n    def act(self, observation): sys.exit(0)",
        "class Bot(int):\n    def choose(self, view): sys.exit(0)",
    ],
    ids=["importing", "making", "acting", "choosing"],
)
def test_a_bots_exit_is_an_error_that_names_it(source, workshop, monkeypatch):
    (workshop / "quitter.py").write_text(f"import sys\n{source}\n")
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    done = rummy_eval("quitter:Bot guide --deals 1")
    sys.modules.pop("quitter", None)
    assert (done.exit_code, done.stdout) == (1, "")
    assert re.search(r"error: .*quitter:Bot.*(?i:exit)", done.stderr)


def test_forfeits_are_reported(workshop):
    (workshop / "resigner.py").write_text(
        "from rummy_agents.bots.protocol import Forfeit\n"
        "class Bot(int):\n    def act(self, observation): raise Forfeit('no luck')\n"
    )
    printed = rummy_eval("guide resigner:Bot --deals 2").stdout
    assert printed.splitlines()[-1] == "resigner:Bot forfeited 4 of 4 games."


def test_names_stay_text():
    untrained_bot_file().save("[red]$^$.safetensors")
    done = rummy_eval("[red]$^$.safetensors guide holder --deals 2 --plot cross.svg")
    assert done.stdout.count("[red]$^$") == 3


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("guide", "at least two bots"),
        ("guide --each", "at least two bots"),
        ("guide holdr", "did you mean 'holder'"),
        ("my_bots:Chatty guide holdr --each", "did you mean 'holder'"),
        ("guide runs/none", "no bot file or run folder"),
        ("guide my_bots:Cheat", "bot my_bots:Cheat played an illegal move: discard AC"),
        ("guide my_typos:make", "SyntaxError"),
        ("guide guide --players 5", "must be from 2 to 4"),
        ("guide guide --deals 0", "deals must be from 1"),
        ("guide guide --seed -1", "seed must be from 0"),
        ("guide guide --rules canasta", "unknown rules 'canasta'"),
        ("guide guide --rules none.toml", "cannot read none.toml"),
        ("guide guide --plot cross.txt", "Choose from .png, .svg, .pdf"),
        ("guide guide --plot nowhere/cross.png", "there is no folder nowhere"),
        ("guide guide --plot cross.png --each", "cannot go with --each"),
    ],
)
def test_bad_input_gets_one_line_and_no_results(arguments, message):
    done = rummy_eval(arguments)
    assert (done.exit_code, done.stdout) == (1, "")
    (line,) = [line for line in done.stderr.splitlines() if not line.startswith("Compiling")]
    assert line.startswith("error: ")
    assert message in line
