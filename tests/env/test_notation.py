"""Moves as people write them."""

import pytest

from rummy_env import (
    ACTION_NAMES,
    NUM_ACTIONS,
    MalformedMoveError,
    action_id,
    action_name,
)


def test_every_action_has_one_name_that_reads_back():
    for spell in (str, str.upper, str.lower):
        assert [action_id(spell(name)) for name in ACTION_NAMES] == list(range(NUM_ACTIONS))


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("  Draw   STOCK ", "draw stock"),
        ("meld 6h, 4h, 5h", "meld 4H 5H 6H"),
        ("meld A♠ K♠ Q♠ J♠", "meld JS QS KS AS"),
        ("meld 9s 9c 9d", "meld 9C 9D 9S"),
        ("layoff 10h High", "layoff TH high"),
        ("discard 10 ♦", "discard TD"),
        ("discard the queen of spades", "discard QS"),
        ("discard, S4", "discard 4S"),
        ("meld [4H 5H 6H]", "meld 4H 5H 6H"),
        ("meld 4♥5♥6♥", "meld 4H 5H 6H"),
        ("meld 4h-7h", "meld 4H 5H 6H 7H"),
        ("meld 4 to 6 of hearts", "meld 4H 5H 6H"),
        ("meld qs-as", "meld QS KS AS"),
        ("meld as-3s", "meld AS 2S 3S"),
        ("meld 9cds", "meld 9C 9D 9S"),
        ("lay off seven of hearts, low", "layoff 7H low"),
        ("lay-off H7 set", "layoff 7H set"),
        ("draw from the discard pile", "draw discard"),
        ("take", "draw discard"),
        ("draw discard (7H)", "draw discard"),
        ("took KD.", "draw discard"),
        ("drew a card from the stock.", "draw stock"),
        ("drew 7S from the stock.", "draw stock"),
        ("melded 4H 5H 6H.", "meld 4H 5H 6H"),
        ("discarded KS.", "discard KS"),
    ],
)
def test_a_move_in_any_spelling(typed, name):
    assert action_name(action_id(typed)) == name


@pytest.mark.parametrize(
    ("typed", "advice"),
    [
        ("", "write one like"),
        (None, "write one like"),
        ("dicsard KS", "did you mean 'discard'"),
        ("draw", "'draw stock' or 'draw discard'"),
        ("draw stok", "did you mean 'stock'"),
        ("discard KS KD", "name one card"),
        ("discard XS", "'XS' is not a card"),
        ("layoff 7H", "set, high or low"),
        ("layoff seven of hearts", "set, high or low"),
        ("draw stock discard", "'draw stock' or 'draw discard'"),
        ("layoff 7H hihg", "did you mean 'high'"),
        ("meld 4H 5H", "a meld is 3 or 4"),
        ("meld 9C 9C 9D", "a meld is 3 or 4"),
        ("meld KS AS 2S", "a meld is 3 or 4"),
    ],
)
def test_what_is_no_move(typed, advice):
    with pytest.raises(MalformedMoveError, match=advice):
        action_id(typed)


@pytest.mark.parametrize("number", [-1, NUM_ACTIONS, pytest.param(10**5000, id="huge"), 1.0])
def test_what_is_no_action(number):
    with pytest.raises(MalformedMoveError):
        action_name(number)
