"""An entrant's failure costs only that entrant."""

import errno
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from rummy_agents import tournament
from rummy_env import Record, RummyError
from tests.tournaments.entries import SHORT, Faulty, Forgetful, Wrapper, program, results


@pytest.mark.parametrize(
    ("bot", "cause", "detail", "printed"),
    [
        (program("crash"), "crash", "exited with status 1", "out of ideas"),
        (program("signal"), "crash", "signal 9", ""),
        (program("exit"), "exit", "exited with status 0", ""),
        (program("hang"), "timeout", "in 0.5 s, or did not flush it", ""),
        (program("misspelt"), "timeout", 'no line of JSON with "move"', "mvoe"),
        (program("illegal"), "illegal", "cannot discard AC", ""),
        (program("deaf"), "illegal", "cannot", ""),
        (program("words"), "unreadable", "resign", ""),
        (program("null"), "unreadable", "not None", ""),
        (program("unready"), "load", "False", ""),
        (Faulty("exit"), "exit", "SystemExit: 0", "sys.exit(0)"),
        (lambda view: view.legal_moves[0], "load", "<lambda>(seed) failed", "AttributeError"),
        pytest.param(Forgetful(), "unreadable", "returned None", "draw", marks=pytest.mark.slow),
        *(
            pytest.param(Faulty(habit), *expected, marks=pytest.mark.slow)
            for habit, *expected in [
                ("other", "crash", "KeyError: 'other'", "entries.py"),
                ("hang", "timeout", "in 0.5 s", ""),
                ("float", "unreadable", "not 0.5", ""),
                ("resign", "resigned", "no luck", ""),
            ]
        ),
    ],
)
def test_a_failure_forfeits_the_game_with_its_cause(bot, cause, detail, printed):
    before = psutil.Process().children(recursive=True)
    clock = 0.5 if cause == "timeout" else 10
    failing, other = tournament([bot, "random"], deals=1, out="t", clock=clock).bots
    assert (failing.forfeits, failing.win_rate) == ({cause: 2}, 0)
    assert (other.forfeits, other.win_rate) == ({}, 1)
    assert detail in failing.last_forfeit.detail
    assert printed in failing.last_forfeit.output
    assert psutil.Process().children(recursive=True) == before
    for game in results()[0]["games"]:
        assert (game["record"] is None) == (cause == "load")
        if game["record"]:
            assert Record.load(Path("t", game["record"])).game_at().rounds[-1].ending == "forfeit"


def test_one_that_fails_now_and_then_is_restarted_and_plays_on():
    flaky = tournament([program("flaky"), "random"], SHORT, deals=25, out="t").bots[0]
    assert not flaky.retired
    assert flaky.forfeits.keys() == {"crash"}
    assert 10 <= flaky.forfeits["crash"] < 25


def test_one_that_keeps_failing_is_retired_and_the_rest_are_rated_without_it():
    standings = tournament([program("crash"), "guide", "random"], deals=8, out="t")
    failing, guide, random = standings.bots
    assert (failing.retired, failing.forfeits) == (True, {"crash": 10, "retired": 22})
    assert failing.played_out == 0
    assert failing.last_forfeit.cause == "crash"
    assert guide.games == random.games == failing.games == 32
    assert guide.rating == pytest.approx(-random.rating)
    assert standings.ranking == [1, 2, 0]


def test_two_that_are_retired_beat_nobody():
    standings = tournament([program("unready")] * 2, deals=3, out="t")
    for bot in standings.bots:
        assert (bot.forfeits, bot.win_rate, bot.rating) == ({"load": 2, "retired": 4}, 0, 0)


def test_at_a_larger_table_the_others_share_the_win_and_neither_beats_the_other():
    standings = tournament([program("crash"), "random", "random"], "basic", 3, deals=1, out="t")
    assert [bot.win_rate for bot in standings.bots] == [0, 0.5, 0.5]
    against_failing, _, against_other = standings.cross_table[1]
    assert (against_failing.wins, against_other.wins, against_other.losses) == (3, 0, 0)


def test_running_out_of_files_stops_the_tournament_and_blames_nobody(monkeypatch):
    def exhausted(*arguments, **options):
        raise OSError(errno.EMFILE, "Too many open files")

    monkeypatch.setattr(subprocess, "Popen", exhausted)
    with pytest.raises(RummyError, match="Too many open files"):
        tournament([program("plain"), "random"], deals=1, out="t")
    assert not Path("t/results.jsonl").exists()


def test_printing_does_no_harm():
    chatty, plain = (
        tournament([program(habit), "random"], SHORT, deals=2, out=habit).bots[0]
        for habit in ("chatty", "plain")
    )
    assert (chatty.forfeits, chatty.rating) == ({}, plain.rating)


@pytest.mark.parametrize(("loading", "forfeits"), [(30, {}), (0.2, {"load": 2})])
def test_loading_has_its_own_allowance(loading, forfeits):
    bots = [program("slow-start"), "random"]
    slow = tournament(bots, SHORT, deals=1, out="t", clock=1, loading=loading).bots[0]
    assert slow.forfeits == forfeits


@pytest.mark.slow
def test_a_module_that_exits_on_import_is_retired_and_never_run_here():
    Path("quitter.py").write_text("import sys\nprint('bye')\nsys.exit(0)\n")
    quitter = tournament(["quitter:Bot", "guide"], deals=2, out="t", workers=1).bots[0]
    assert quitter.forfeits == {"load": 2, "retired": 2}
    assert "bye" in quitter.last_forfeit.output
    assert "quitter" not in sys.modules


@pytest.mark.slow
def test_entries_in_a_folder_may_have_any_name_and_several_files():
    Path("entries/bob").mkdir(parents=True)
    for name in ("random", "bob/helper"):
        Path(f"entries/{name}.py").write_text(f"from {Wrapper.__module__} import Wrapper as Bot\n")
    Path("entries/bob/bot.py").write_text("from . import helper\nBot = helper.Bot\n")
    standings = tournament(["entries.random:Bot", "entries.bob.bot:Bot"], SHORT, deals=1, out="t")
    assert [bot.played_out for bot in standings.bots] == [2, 2]


@pytest.mark.slow
def test_numbas_work_is_not_on_the_clock():
    class Compiling(Wrapper):
        def reset(self):
            from numba.core.compiler_lock import global_compiler_lock

            waits, act = [1.5], self.act

            def slow_at_first(observation):
                with global_compiler_lock:
                    time.sleep(waits.pop() if waits else 0)
                return act(observation)

            self.act = slow_at_first

    bot = tournament([Compiling, "random"], SHORT, deals=1, out="t", clock=1).bots[0]
    assert bot.forfeits == {}
    assert bot.slowest_move > 1.5


@pytest.mark.parametrize("entry", ["ann.py", "ann.py:Bot", "subs/ann.py:Bot"])
def test_a_python_file_is_refused_with_the_right_spelling(entry, tmp_path):
    with pytest.raises(RummyError, match="write module:factory, such as ann:Bot"):
        tournament([entry, "guide"], out=tmp_path / "out")
