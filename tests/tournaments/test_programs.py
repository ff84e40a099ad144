"""`cmd:COMMAND` outside a tournament, and the starter bots."""

import copy
import gc
import shlex
import shutil
import sys
from pathlib import Path

import pytest

from rummy_agents import evaluate, load, tournament
from rummy_env import Game, RummyError
from tests.table.browsing import go_without
from tests.tournaments.entries import EXAMPLES, SHORT, is_running, notes, program

STARTERS = {"py": sys.executable, "mjs": "node"}


def starter(suffix):
    return f"cmd:{shlex.join([STARTERS[suffix], str(EXAMPLES / f'starter_bot.{suffix}')])}"


@pytest.mark.parametrize("rules", ["basic", "printed", "gin"])
def test_the_starters_are_short_and_both_beat_random_in_the_same_games(rules):
    if not shutil.which("node"):
        go_without("the starter in JavaScript needs Node")
    records = []
    for suffix in STARTERS:
        assert len((EXAMPLES / f"starter_bot.{suffix}").read_text().splitlines()) < 40
        bots = {"starter": starter(suffix), "rival": "random"}
        bot = tournament(bots, rules, deals=2, out=suffix, workers=1).bots[0]
        assert (bot.forfeits, bot.win_rate > 0.5) == ({}, True)
        records.append({path.name: path.read_text() for path in Path(suffix).glob("records/*")})
    assert records[0] == records[1]


def test_a_program_can_be_evaluated_and_its_failure_is_an_error_that_names_it():
    assert evaluate([program("plain"), "random"], SHORT, deals=2).bots[0].games == 4
    with pytest.raises(RummyError, match=r"program.py crash.*status 1.*out of ideas"):
        evaluate([program("crash"), "random"], SHORT, deals=1)


def test_a_view_that_does_not_follow_begins_a_new_game():
    bot, game = load(program("diary"), seed=1), Game(seed=1, first_player=0)
    first = game.view(0)
    game.step(bot.choose(first))
    bot.choose(game.view(0))
    bot.choose(first)
    bot.reset()
    bot.choose(game.view(0))
    (diary,) = notes("diary").values()
    assert " ".join(each["type"] for each in diary) == "start move move start move start move"


def test_a_copy_has_its_own_process_and_each_ends_with_its_bot():
    bot, view = load(program("diary")), Game(seed=1, first_player=0).view(0)
    bot.choose(view)
    twin = copy.deepcopy(bot)
    twin.choose(view)
    assert [is_running(pid) for pid in notes("diary")] == [True, True]
    del bot, twin
    gc.collect()
    assert [is_running(pid) for pid in notes("diary")] == [False, False]
