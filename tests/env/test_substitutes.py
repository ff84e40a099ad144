"""Records in which someone made moves in another's seat."""

import random
from pathlib import Path

import pytest

from rummy_env import Game, Record, RummyError

STORED = Path(__file__).parents[1] / "project" / "stored" / "substitutes.rummy"
ODD_NAMES = ["Guide", "a for b", "Bob #2", "x: y", '"q"', "two  spaces", "1. é", "Bo for", "round"]


def two_turns():
    game = Game(seed=3, first_player=0)
    for seat in (0, 1):
        game.step("draw stock")
        game.step(f"discard {game.hands[seat][0]}")
    return game


def test_a_line_says_who_made_its_moves():
    played_by = [None, "Guide", None, None]
    text = Record(two_turns(), ["Ann", "Bob"], played_by=played_by).to_text()
    labels = [line.partition(":")[0] for line in text.splitlines()[-3:]]
    assert (text.splitlines()[0], labels) == ("format: 2", ["Ann", "Guide for Ann", "Bob"])


def test_a_record_with_no_substitute_stays_in_the_first_format():
    record = Record(two_turns(), played_by=[None] * 4)
    assert record.to_text() == Record(two_turns()).to_text()
    assert record.to_text().startswith("format: 1\n")
    assert Record.from_text(record.to_text()).played_by == (None,) * 4


@pytest.mark.parametrize(
    "names", [["Ann", "Bob"], ["Ann", "Guide for Ann"], ["Ann #1", "Ann #1"], ["for", "for Bo"]]
)
@pytest.mark.parametrize("rules", ["match", "gin"])
def test_any_names_come_back_with_their_moves(rules, names):
    chance, game, played_by = random.Random(1), Game(rules, seed=2), []
    while len(game.actions) < 150 and not game.is_over:
        game.step(chance.choice(game.legal_actions()))
        played_by.append(chance.choice([None, None, *ODD_NAMES]))
    read = Record.from_text(Record(game, names, played_by=played_by).to_text())
    assert (read.actions, read.played_by) == (tuple(game.actions), tuple(played_by))


@pytest.mark.parametrize(
    ("played_by", "reason"),
    [
        (["Guide"], "for each of the game's 4 moves"),
        ("Anna", "must be a list"),
        ([None, 1, None, None], "must be a list of strings"),
        ([None, " ", None, None], "1 to 100 characters"),
    ],
)
def test_bad_substitutes_are_refused(played_by, reason):
    with pytest.raises(RummyError, match=reason):
        Record(two_turns(), played_by=played_by)


def test_a_substitute_needs_a_seat_and_the_second_format():
    text = Record(two_turns(), ["Ann", "Bob"], played_by=[None, "Guide", None, None]).to_text()
    with pytest.raises(RummyError, match="line 12: unknown player 'anne'"):
        Record.from_text(text.replace("for Ann", "for Anne"))
    with pytest.raises(RummyError, match="line 12: unknown player or heading"):
        Record.from_text(text.replace("format: 2", "format: 1"))


def test_the_first_record_with_substitutes_still_opens():
    record = Record.load(STORED)
    assert (record.names, record.played_by) == (("Ann", "Bob"), (None, "Guide", "Bob #2", "Bob #2"))
