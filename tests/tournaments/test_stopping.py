"""Stopping and carrying on."""

import signal
import subprocess
import sys
from pathlib import Path

import pytest

from rummy_agents import tournament
from rummy_env import RummyError
from tests.tournaments.entries import SHORT, is_running, notes, program, untimed, wait_until

BOTS = [program("flaky"), program("crash"), "guide"]


def play(out="t", bots=("guide", "random"), **options):
    return tournament(bots, **{"rules": SHORT, "deals": 2} | options, out=out)


def test_a_tournament_that_is_cut_short_carries_on_to_the_same_standings():
    def interrupt(played, total):
        if played == 8:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        play("t", BOTS, deals=4, on_progress=interrupt)
    log = Path("t/results.jsonl")
    kept = log.read_bytes()
    log.write_bytes(kept + b'{"format": 1, "deal": 5, "ga')
    resumed = play("t", BOTS, deals=4)
    assert resumed.bots[1].retired
    assert untimed(resumed) == untimed(play("unbroken", BOTS, deals=4))
    assert log.read_bytes().startswith(kept)
    assert play("t", BOTS, deals=4) == resumed


@pytest.mark.slow
def test_a_killed_command_carries_on_to_the_same_standings():
    Path("short.toml").write_text("hand_size = 4\nmax_turns = 12\n")
    arguments = [*BOTS, "--rules", "short.toml", "--deals", "20", "--out", "t"]
    log = Path("t/results.jsonl")
    with subprocess.Popen([sys.executable, "-m", "rummy_app", "tournament", *arguments]) as running:
        try:
            wait_until(lambda: log.exists() and log.stat().st_size)
        finally:
            running.kill()
    assert not Path("t/standings.json").exists()
    assert untimed(play("t", BOTS, deals=20)) == untimed(play("unbroken", BOTS, deals=20))


def test_results_that_an_editor_saved_carry_on():
    play(deals=3)
    log = Path("t/results.jsonl")
    first, second, _ = log.read_text().splitlines()
    log.write_bytes(f"\ufeff{first}\r\n\r\n{second}\r\n\r\n".encode())
    expected = untimed(play("at once", deals=3))
    assert untimed(play(deals=3)) == expected
    assert untimed(play(deals=3)) == expected


def test_more_deals_add_to_a_tournament():
    play(deals=2)
    assert untimed(play(deals=5)) == untimed(play("at once", deals=5))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"bots": ["random", "guide"]}, "with other entrants"),
        ({"rules": "gin"}, "with other rules"),
        ({"clock": 2}, "with a clock of 10 s"),
        ({"seed": 1}, "with another seed or key"),
        ({"key": "new.key"}, "with another seed or key"),
        ({"deals": 1}, "holds more deals"),
    ],
)
def test_another_tournament_is_refused_and_nothing_is_lost(options, message):
    first = play()
    with pytest.raises(RummyError, match=message):
        play(**options)
    assert play() == first


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("tournament.json", '"format": 1', '"format": 2', "has format 2.*upgrade"),
        ("tournament.json", "{", "", "is not valid JSON"),
        ("results.jsonl", '"format": 1', '"format": 2', "line 1: it has format 2"),
        ("results.jsonl", "{", "", "line 1: it is damaged"),
        ("results.jsonl", '"deal": 2', '"deal": 1', "line 2: it is not deal 2"),
        ("results.jsonl", '"moves": ', '"moves": "many", "x": ', "line 1: 0.0.moves must be"),
    ],
)
def test_a_damaged_or_later_file_is_refused_and_left_alone(file, old, new, message):
    play()
    path = Path("t", file)
    path.write_text(changed := path.read_text().replace(old, new, 1))
    with pytest.raises(RummyError, match=message):
        play()
    assert path.read_text() == changed


def test_other_files_are_not_written_over():
    Path("t/records").mkdir(parents=True)
    with pytest.raises(RummyError, match="choose another folder"):
        play()


def test_two_tournaments_cannot_share_a_folder():
    with pytest.raises(RummyError, match="another tournament is using t"):
        play(on_progress=lambda *_: play())


@pytest.mark.parametrize(
    "ending", [signal.SIGKILL, pytest.param(signal.SIGINT, marks=pytest.mark.slow)]
)
def test_no_process_outlives_the_command(ending):
    arguments = [program("parent"), "random", "--deals", "1", "--clock", "500", "--out", "t"]
    command = [sys.executable, "-m", "rummy_app", "tournament", *arguments]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as running:
        try:
            wait_until(lambda: any(notes("parent").values()))
            ((entrant, [note]),) = notes("parent").items()
            assert is_running(entrant)
            assert is_running(note["child"])
            running.send_signal(ending)
            said = running.communicate(timeout=60)[1]
        finally:
            running.kill()
    wait_until(lambda: not is_running(entrant) and not is_running(note["child"]))
    assert ("The same command carries on" in said) == (ending == signal.SIGINT)
    assert not Path("t/results.jsonl").exists()
