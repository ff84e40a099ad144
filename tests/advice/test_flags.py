"""`rummy advise --hand ...`: a position with no JSON."""

import json
import shlex

import pytest
from typer.testing import CliRunner

from rummy_agents import advise
from rummy_app.cli import app

ELEVEN = "--hand '456h 9c9d 10♦ QS KS 2C 7S JC' --pile 'KD 8C' --melds 3s-5s"
SEVEN = "--hand '2S 3S 4S TC TH KD AC' --pile 8H"


@pytest.fixture
def run(bot_path):
    return lambda flags: CliRunner().invoke(
        app, ["advise", "--bot", str(bot_path), *shlex.split(flags)]
    )


@pytest.mark.parametrize(
    ("flags", "change"),
    [
        ("", {}),
        ("--sizes 11,7", {}),
        ("--stock 12", {"stock_size": 12}),
        ("--they-took 'queen of diamonds'", {"shown": [[], ["QD"]]}),
        ("--they-took 'a Q of diamonds'", {"shown": [[], ["QD"]]}),
        ("--they-took 'QD 3S' --they-took 1:KD,AH", {"shown": [[], ["QD", "AH"]]}),
        (
            "--rules match --taken jc --scores 9,80",
            {"rules": "match", "taken": "JC", "scores": [9, 80]},
        ),
    ],
)
def test_flags_give_what_the_json_does(run, bot, position, flags, change):
    answer = json.loads(run(f"{ELEVEN} {flags} --json").stdout)
    assert answer == advise(position | change, bot).to_dict()
    assert (answer["value"] == advise(position, bot).value) == (not change)


def test_what_is_assumed_is_said(run):
    shown = " ".join(run(f"{SEVEN} --players 3 --they-took QD").stdout.split())
    assert "Assumed: The discard pile holds just 8H, which leaves 30 cards in the stock" in shown
    assert "Assumed: The next player is the one who took QD" in shown
    told = run(f"{SEVEN} --sizes 7,7,7 --stock 20 --they-took 2:QD --json")
    assert json.loads(told.stdout)["assumed"] == []


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--pile KD", "--hand is missing"),
        ("--hand 4H", "--pile is missing"),
        ("--hand 4X --pile KD", "--hand: '4X' is not a card"),
        (SEVEN, "--hand has 7 cards, but with 2 players"),
        (f"{SEVEN} --melds 5d-7d", "give every hand's size, yours first: --sizes 7,N"),
        (f"{SEVEN} --sizes 10,7", "beginning with your own 7 cards"),
        (f"{SEVEN} --sizes seven", "--sizes takes whole numbers"),
        (f"{ELEVEN} --they-took 2:QD", "the seat must be from 1 to 1"),
        (f"{ELEVEN} --they-took 4H", "4H is in two places"),
        (f"{ELEVEN} --they-took 'a diamond'", "could be an ace or the word 'a'"),
        (f"{SEVEN} --players 3 --they-took '1: Q of clubs 2: K of clubs'", "once for each seat"),
        (f"{ELEVEN} position.json", "not both"),
        (f"{ELEVEN} --stream", "not both"),
    ],
)
def test_bad_flags_get_one_line(run, flags, cause):
    result = run(flags)
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert cause in result.stderr
