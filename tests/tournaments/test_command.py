"""`rummy tournament`, its page and its picture."""

import inspect
import io
import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from PIL import Image
from rich.console import Console
from typer.testing import CliRunner

from rummy_agents import tournament
from rummy_agents.arena.tournaments.wording import HEADINGS
from rummy_app.cli import app
from rummy_app.commands.tournament import tournament as command
from rummy_app.reports import standings_tables
from tests.agents.helpers import untrained_bot_file
from tests.tournaments.entries import EXAMPLES, SHORT, program


def rummy_tournament(*arguments):
    words = ["tournament", *arguments, "--out", "t"]
    return CliRunner().invoke(app, words, env={"COLUMNS": "80"}, catch_exceptions=False)


def test_json_is_the_standings_in_the_order_given():
    untrained_bot_file().save("lr=0.1/bot.safetensors")
    bots = "random", f"Ann={program('crash')} --x=1", "lr=0.1", f"{program('exit')} --x=1"
    printed = json.loads(rummy_tournament(*bots, "--deals", "1", "--json").stdout)
    assert printed == json.loads(Path("t/standings.json").read_text())
    assert [bot["name"] for bot in printed["bots"]][:3] == ["random", "Ann", "lr=0.1"]
    assert {"name", "games", "rating", "rating_ci", "forfeits"} < printed["bots"][0].keys()
    assert printed["bots"][1]["forfeits"].keys() == {"crash"}


def test_the_commands_defaults_are_the_functions():
    ours, theirs = (inspect.signature(each).parameters for each in (command, tournament))
    assert all(ours[name].default == theirs[name].default for name in ours.keys() & theirs.keys())


def test_the_terminal_shows_the_ranking_the_cross_table_and_the_forfeits():
    printed = rummy_tournament(f"[red]Ann={program('crash')}", "guide", "--deals", "6").stdout
    rows = [re.split(r"\s{2,}", line.strip()) for line in printed.splitlines()]
    guide = json.loads(Path("t/standings.json").read_text())["bots"][1]
    assert rows[3][:2] + rows[3][3:4] == ["1 guide", f"{guide['rating']:+.0f}", "100.0%"]
    assert ["1 guide", "100"] in rows
    assert ["2 [red]Ann", "0"] in rows
    assert ["[red]Ann: 10 crash, 2 retired"] in rows
    assert ["It printed: out of ideas"] in rows


def test_a_wide_cross_table_is_split_and_loses_no_cell():
    Path("quick.toml").write_text("hand_size = 3\nmax_turns = 1\n")
    bots = [f"entrant-number-{n}=random" for n in range(13)]
    printed = rummy_tournament(*bots, "--deals", "1", "--rules", "quick.toml").stdout
    headings = [line.split() for line in printed.splitlines() if re.fullmatch(r"[\d ]+", line)]
    assert len(headings) == 2
    assert headings[0] + headings[1] == [str(n) for n in range(1, 14)]


def test_bad_input_gets_one_line():
    done = rummy_tournament("guide", "holdr")
    assert (done.exit_code, done.stdout, done.stderr.count("\n")) == (1, "", 1)


def test_names_and_output_stay_text_on_the_page():
    names = ["<script>alert(1)</script>", '"><img src=x onerror=alert(1)>', "a&amp;b"]
    printer = "cmd:" + shlex.join([sys.executable, "-c", "print('</pre><b>')"])
    tournament(dict(zip(names, [printer, "guide", "random"], strict=True)), SHORT, deals=1, out="t")
    page = BeautifulSoup(Path("t/standings.html").read_text("utf-8"), "html.parser")
    assert {each.text for each in page.select("bdi")} == set(names)
    assert page.pre.text == "</pre><b>"
    assert page.select("script, img, b") == []


def test_a_runs_checkpoints_are_plotted_against_their_steps():
    for steps in (2000, 1000):
        untrained_bot_file().save(f"$^$/checkpoints/step-{steps:012}.safetensors")
    standings = tournament(["$^$/checkpoints", ("$^$", "guide")], SHORT, deals=1, out="t")
    assert [bot.steps for bot in standings.bots] == [1000, 2000, None]
    files = [*map(str, sorted(Path("$^$/checkpoints").iterdir())), ("$^$", "guide")]
    assert tournament(files, SHORT, deals=1, out="t") == standings
    with Image.open("t/ratings.png") as picture:
        colours = [colour for _, colour in picture.convert("RGB").getcolors(10**6)]
    assert any(blue > red + 60 for red, _, blue in colours)
    assert 'src="data:image/png' in Path("t/standings.html").read_text("utf-8")


@pytest.mark.slow
def test_the_page_on_running_a_competition_can_be_followed():
    page = (EXAMPLES.parent / "docs" / "competition.md").read_text("utf-8")
    blocks = re.findall(r"^```(\w+)\n(.*?)^```", page, re.DOTALL | re.MULTILINE)
    assert blocks[0] == ("sh", "pip install .\n")  # which test_install.py does
    assert blocks[1][0] == "python"
    Path("ann.py").write_text(blocks[1][1])
    Path("examples").symlink_to(EXAMPLES)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    commands = [re.sub(r"--deals \d+", "--deals 1", t) for kind, t in blocks[1:] if kind == "sh"]
    for program_name, *arguments in map(shlex.split, commands):
        assert program_name == "rummy"
        words = [sys.executable, "-P", "-m", "rummy_app", *arguments]
        done = subprocess.run(words, env=os.environ | {"PATH": path}, capture_output=True)
        assert done.returncode == 0, done.stderr.decode()
    for week in ("week1", "week2"):
        bots = json.loads(Path(week, "standings.json").read_text())["bots"]
        assert [bot["forfeits"] for bot in bots] == [{}] * len(bots)
        assert "Ann" in Path(week, "standings.html").read_text("utf-8")


def test_long_names_give_way_to_the_figures(tmp_path):
    entrants = {"a" * 50: "guide", "b" * 50: "random"}
    standings = tournament(entrants, deals=2, out=tmp_path / "out")
    console = Console(file=io.StringIO(), width=80)
    console.print(standings_tables(standings, console.width))
    assert all(heading in console.file.getvalue() for heading in HEADINGS)


@pytest.mark.parametrize("encoding", ["ascii", "cp1252"])
def test_an_output_that_lacks_letters_gets_stand_ins(encoding):
    def printed(*arguments):
        result = CliRunner(charset=encoding).invoke(app, arguments, catch_exceptions=False)
        assert result.exit_code == 0
        return result.stdout

    assert "?ukasz" in printed("tournament", "Łukasz=guide", "random", "--deals=1", "--out=t")
    assert "Łukasz" in Path("t/standings.html").read_text("utf-8")
    assert "10D" in printed("review", str(EXAMPLES / "kitchen.rummy"))
