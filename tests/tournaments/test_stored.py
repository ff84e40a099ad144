"""A tournament's folder and the programs' protocol, as first released. Never remake them."""

import json
import shlex
import shutil
import sys
from pathlib import Path

import pytest

from rummy_agents import tournament
from rummy_env import Record, Rules
from tests.project.test_stored import holds
from tests.tournaments.entries import SHORT

FOLDER = Path(__file__).with_name("stored")
PROTOCOL = Path(__file__).with_name("stored_protocol")
ENTRANTS = {"Ann": "cmd:false", "guide": "guide", "random": "random"}
TABLES = {
    "match": (Rules.load("match").replace(hand_size=4, max_turns=9, max_rounds=2), 3),
    "gin": (Rules.load("gin").replace(hand_size=4, max_turns=12, max_rounds=3), 2),
}


def json_lines(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def rounded(text):
    return json.loads(text, parse_float=lambda number: round(float(number), 4))


def test_a_folder_opens_whole_and_takes_more_deals():
    shutil.copytree(FOLDER, "t")
    tournament(ENTRANTS, SHORT, deals=2, out="t")
    written, stored = (rounded(Path(each, "standings.json").read_bytes()) for each in ("t", FOLDER))
    assert holds(written, stored)
    assert [bot["forfeits"] for bot in written["bots"]] == [b["forfeits"] for b in stored["bots"]]

    standings = tournament(ENTRANTS, SHORT, deals=3, out="t")
    assert [bot.games for bot in standings.bots] == [12, 12, 12]
    assert json_lines(Path("t/results.jsonl"))[:6] == json_lines(FOLDER / "results.jsonl")


def test_the_same_key_and_seed_still_give_its_games():
    tournament(ENTRANTS, SHORT, deals=2, out="t")
    stored = sorted(FOLDER.glob("records/*"))
    assert len(stored) == 4
    for path in stored:
        assert Record.load(Path("t/records", path.name)).to_text() == Record.load(path).to_text()


@pytest.mark.parametrize("name", TABLES)
def test_a_program_is_told_all_that_it_was_and_its_answers_mean_the_same(name):
    rules, players = TABLES[name]
    program = f"cmd:{shlex.join([sys.executable, '-IS', str(PROTOCOL / 'program.py'), name])}"
    bots = [program, "guide", "counter"][:players]
    assert tournament(bots, rules, players, deals=1, out="t").bots[0].forfeits == {}
    stored = f"{name}-seat-1.jsonl"
    assert holds(json_lines(Path(stored)), json_lines(PROTOCOL / stored))
