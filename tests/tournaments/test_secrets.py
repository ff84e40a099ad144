"""An entrant is told what its seat knows, and nothing from which the other cards follow."""

import os
import stat
from pathlib import Path

import pytest

from rummy_agents import tournament
from rummy_agents.arena.tournaments.schedule import Schedule
from rummy_agents.arena.tournaments.secret import secret_numbers
from rummy_env import Game, Record
from tests.tournaments.entries import SHORT, Reader, notes, program


def views_of(name):
    """From the records, the view at each of this entrant's moves. A whole knock is several."""
    records = [Record.load(path) for path in Path("t/records").iterdir()]
    return [
        game.view(game.to_move).to_dict()
        for record in records
        for game in record.games()
        if game.to_move == record.names.index(name)
    ]


def test_a_program_is_sent_its_views_and_can_join_their_histories():
    rules = SHORT.replace(target_score=1000, max_rounds=3)
    tournament({"diary": program("diary"), "rival": "random"}, rules, deals=2, out="t")
    seen = []
    for message in (message for diary in notes("diary").values() for message in diary):
        if message["type"] == "start":
            assert message.keys() == {"type", "protocol", "seat", "players", "rules", "seed"}
            histories = {}
        else:
            assert message.keys() == {"type", "events", "view", "knocks", "clock"}
            history = histories.setdefault(message["view"]["round"], [])
            history += message["events"]
            seen.append(message["view"] | {"history": list(history)})
    expected = views_of("diary")
    assert len(seen) == len(expected) > 50
    assert all(view in expected for view in seen)


def test_a_python_bot_gets_whole_views_in_a_process_that_holds_no_game():
    rules = {"preset": "gin", "max_rounds": 2}
    reader = tournament({"reader": Reader, "rival": "guide"}, rules, deals=1, out="t").bots[0]
    assert reader.forfeits == {}
    assert os.getpid() not in notes("reader")
    seen, expected = (
        [note for each in notes("reader").values() for note in each],
        views_of("reader"),
    )
    assert {note["view"]["round"] for note in seen} == {1, 2}
    assert all(note["view"] in expected and note["games"] == 0 for note in seen)


@pytest.mark.parametrize("seats", [2, 3])
def test_no_process_sees_a_deal_twice(seats):
    tournament([program("diary"), "random", "guide"], SHORT, seats, deals=3, out="t", workers=2)
    deal_of = {
        seed: deal.number
        for deal in Schedule(3, seats, 3, secret_numbers(None, 0))
        for game in deal.games
        for seed in game.bot_seeds
    }
    diaries = notes("diary").values()
    by_process = [[deal_of[each["seed"]] for each in diary if "seed" in each] for diary in diaries]
    assert max(map(len, by_process)) > 1
    assert all(len(deals) == len(set(deals)) for deals in by_process)


def test_the_folder_holds_nothing_of_a_deal_that_is_still_to_be_played():
    deals = list(Schedule(2, 2, 4, secret_numbers(None, 987654321)))

    def look(played, total):
        files = [path.read_text() for path in Path("t").rglob("*.*") if path.is_file()]
        written = [deal for deal in deals if str(deal.games[0].deal_seed) in "".join(files)]
        assert written == deals[: played // 2]
        assert not any(secret in "".join(files) for secret in ("987654321", "the tests' key"))

    tournament(["guide", "random"], SHORT, deals=4, seed=987654321, out="t", on_progress=look)


def test_the_deals_follow_from_the_key_and_the_seed_together(monkeypatch, tmp_path):
    def hands(seed=0, key=None):
        (deal,) = Schedule(2, 2, 1, secret_numbers(key, seed))
        return Game(seed=deal.games[0].deal_seed).hands

    first = hands()
    assert hands() == first != hands(seed=1)
    Path("copy").write_text("the tests' key\r\n", encoding="utf-16")
    assert hands(key="copy") == first
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "new"))
    assert hands() == hands() != first
    assert stat.S_IMODE((tmp_path / "new/rummy-env/tournament.key").stat().st_mode) == 0o600
