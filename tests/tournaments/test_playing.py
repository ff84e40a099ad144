"""Who meets whom, and what is made of the results."""

import itertools
import json
from collections import Counter
from pathlib import Path

import pytest

from rummy_agents import tournament
from rummy_agents.arena.tournaments import hall, referee
from rummy_agents.arena.tournaments.schedule import Schedule
from rummy_agents.arena.tournaments.secret import secret_numbers
from rummy_env import Record, RummyError
from tests.tournaments.entries import SHORT, program, results, untimed


@pytest.mark.parametrize(("count", "seats"), [(5, 2), (3, 3), (4, 3), (6, 3), (7, 4), (10, 4)])
def test_all_play_equally_often_in_every_seat_and_each_pair_about_as_often(count, seats):
    deals = list(schedule := Schedule(count, seats, 120, secret_numbers(None, 0)))
    assert len(deals) == len(schedule) == len({deal.games[0].deal_seed for deal in deals})
    for deal in deals:
        assert len({game.deal_seed for game in deal.games}) == 1
        for in_one_seat in zip(*(game.entrants for game in deal.games), strict=True):
            assert sorted(in_one_seat) == sorted(set(deal.entrants))
    assert len(set(Counter(each for deal in deals for each in deal.entrants).values())) == 1
    pairs = Counter(p for deal in deals for p in itertools.combinations(sorted(deal.entrants), 2))
    assert len(pairs) == count * (count - 1) // 2
    assert all(met == pytest.approx(120, rel=0.25 * (seats > 2)) for met in pairs.values())


@pytest.mark.parametrize(("rules", "seats"), [("basic", 2), ("basic", 3), ("gin", 2)])
def test_the_standings_are_those_of_the_records(rules, seats):
    names = ["random", "guide", "holder"]
    standings = tournament(names, rules, seats, deals=2, out="t")
    games = [Record.load(path) for path in sorted(Path("t/records").iterdir())]
    winners = [(game.names, game.game_at().winner) for game in games]
    beaten = Counter((at[won], other) for at, won in winners if won is not None for other in at)
    for bot, row in zip(standings.bots, standings.cross_table, strict=True):
        assert bot.games == sum(bot.name in game.names for game in games)
        assert bot.win_rate == pytest.approx(beaten[bot.name, bot.name] / bot.games)
        assert bot.rating_ci[0] < bot.rating < bot.rating_ci[1]
        for name, met in zip(names, row, strict=True):
            expected = beaten[bot.name, name], beaten[name, bot.name]
            assert met is None if name == bot.name else (met.wins, met.losses) == expected
    assert games[0].game_at(0).hands == games[1].game_at(0).hands
    assert standings.bots[standings.ranking[-1]].name == "random"
    stored = json.loads(Path("t/standings.json").read_text())
    assert stored == json.loads(json.dumps(standings.to_dict()))
    assert stored["format"] == results()[0]["format"] == 1


def test_the_number_of_workers_changes_no_result():
    bots = [program("flaky"), program("plain"), program("crash"), "guide"]
    one, many = (tournament(bots, SHORT, deals=3, out=f"t{n}", workers=n) for n in (1, 4))
    assert untimed(one) == untimed(many)


def test_games_run_side_by_side():
    # It moves only once another of its processes has a move to make too.
    standings = tournament([program("company"), "guide"], SHORT, deals=2, out="t", workers=2)
    assert standings.bots[0].forfeits == {}


@pytest.mark.slow
def test_deputies_play_our_bots_to_the_same_results(monkeypatch):
    bots = ["easy", "guide", "random"]
    alone = tournament(bots, SHORT, deals=3, out="alone", workers=1)
    monkeypatch.setattr(hall, "_SECONDS_BEFORE_DEPUTIES", -1)
    monkeypatch.setattr(referee, "Game", None)  # so that no game can be played in this process
    assert untimed(tournament(bots, SHORT, deals=3, out="t", workers=2)) == untimed(alone)


def test_an_endless_game_is_abandoned(monkeypatch):
    monkeypatch.setattr(referee, "MAX_ROUND_MOVES", 3)
    for bot in tournament(["random", "guide"], deals=1, out="t").bots:
        assert (bot.games, bot.win_rate, bot.forfeits, bot.rating) == (2, 0, {}, 0)


def test_progress_counts_every_game():
    calls = []
    tournament(["guide"] * 3, SHORT, deals=1, out="t", on_progress=lambda *n: calls.append(n))
    assert calls == [(0, 6), (2, 6), (4, 6), (6, 6)]


def test_names_are_distinct_and_fit_to_print():
    bots = ["guide", "guide", ("guide-2", "guide"), ("a\n\x1b[2J" + "b" * 200, "random")]
    names = [bot.name for bot in tournament(bots, SHORT, deals=1, out="t").bots]
    assert names[:3] == ["guide-1", "guide-2-2", "guide-2-3"]
    assert names[3] == "a \ufffd[2J" + "b" * 23 + "…" + "b" * 30


@pytest.mark.parametrize(
    ("bots", "options", "message"),
    [
        ("guide", {}, "needs a list of bots"),
        (["guide"], {}, "needs 2 to 200 bots, not 1"),
        (["guide", "holdr"], {}, "did you mean 'holder'"),
        (["guide", "runs/none"], {}, "no bot file or run folder"),
        (["guide", "nobody:Bot"], {}, "there is no module nobody"),
        (["guide", "json.nobody:Bot"], {}, "there is no module json.nobody"),
        (["guide", "cmd:no-such-program"], {}, "there is no program 'no-such-program'"),
        (["guide", "cmd:python 'bot.py"], {}, "No closing quotation"),
        (["guide", "cmd: "], {}, "is not a command"),
        (["guide", 7], {}, "7 is not a bot"),
        (["guide", ("", "guide")], {}, "expected a name and a bot"),
        (["guide", lambda seed, held=(n for n in ()): held], {}, "cannot be sent to a process"),
        (["guide"] * 2, {"num_players": 3}, "a table of 3 needs as many entrants"),
        (["guide"] * 3, {"num_players": 3, "rules": "gin"}, "is for two players"),
        (["guide"] * 2, {"clock": 0}, "clock must be from"),
        (["guide"] * 2, {"loading": float("nan")}, "loading must be from"),
        (["guide"] * 2, {"workers": 0}, "workers must be from 1"),
        (["guide"] * 2, {"out": None}, "out must name a folder"),
        (["guide"] * 2, {"out": __file__}, "that is a file"),
        (["guide"] * 2, {"key": f"{__file__}/key"}, "cannot keep the key"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(bots, options, message):
    with pytest.raises(RummyError, match=message):
        tournament(bots, **{"out": "t"} | options)
    assert not Path("t").exists()
