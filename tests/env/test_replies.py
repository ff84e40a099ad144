"""`find_move` gives the move that a reply settles on, or the cause, and never another move."""

import random
import subprocess
import sys

import pytest

from rummy_env import IllegalMoveError, MalformedMoveError, RummyError, find_move
from rummy_env.notation.replies import MAX_CHARACTERS
from tests.env.replies import choosing, not_choosing

PLAY = ["discard KS", "discard AD", "discard 7S", "discard 2C", "meld 9C 9D 9S"]
WIDE = [*PLAY, "discard AS", "discard 7H", "layoff 7H high", "layoff 7H set", "meld AH 2H 3H"]
DRAW = ["draw stock", "draw discard"]
OFFER = ["pass", "draw discard"]
GIN = ["discard 5C", "discard KD", "discard TH", "knock KD", "gin 5C"]


def found(reply, legal):
    try:
        return find_move(reply, legal)
    except RummyError:
        return None


@pytest.mark.parametrize(
    ("reply", "legal", "move"),
    [
        ("`discard KS`", PLAY, "discard KS"),
        ("**Discard K♠**", PLAY, "discard KS"),
        ('{"thoughts": "2C may be useful", "move": "discard KS"}', PLAY, "discard KS"),
        (
            "I could discard 2C, but the king counts more.\n\nFinal answer: discard KS",
            PLAY,
            PLAY[0],
        ),
        ("I'll discard a 7 of spades.", PLAY, "discard 7S"),
        ("<think>discard 2C? No.</think>\nAction: meld the three nines (9C 9D 9S)", PLAY, PLAY[4]),
        ("discard 2C, I think.\n</think>\nMeld the nines.", PLAY, "meld 9C 9D 9S"),
        ('{"action": "discard", "card": "KS"}', PLAY, "discard KS"),
        ('{"action": {"type": "meld", "cards": ["9C", "9D", "9S"]}}', PLAY, "meld 9C 9D 9S"),
        ('{"name": "play", "arguments": {"move": "discard KS"}}', PLAY, "discard KS"),
        ("{'move': 'discard KS', 'why': 'it is high'}", PLAY, "discard KS"),
        ("Move: KS", PLAY, "discard KS"),
        ("**Move:** - discard KS", PLAY, "discard KS"),
        ("Move: discard KS \u2705", PLAY, "discard KS"),
        ("Discarded the king of spades", PLAY, "discard KS"),
        ("I\u2019m throwing away my king (KS).", PLAY, "discard KS"),
        ("Discard KS, not 2C.", PLAY, "discard KS"),
        ("Rather than discard 2C, I'll discard KS (10 points).", PLAY, "discard KS"),
        ("I'll discard KS. Discarding 2C would break my run.", PLAY, "discard KS"),
        ("I should discard a high card. I'll discard KS.", PLAY, "discard KS"),
        ("Move: discard KS\nReason: to discard 2C keeps ten points.", PLAY, "discard KS"),
        ("Discard KS. No melds are worth making.", PLAY, "discard KS"),
        ("Discard KS. No, wait: discard 2C.", PLAY, "discard 2C"),
        ("Discarding KS is the best move.", PLAY, "discard KS"),
        ("Discard AS as it is alone.", WIDE, "discard AS"),
        ("Lay off the 7 of hearts on 4H 5H 6H.", WIDE, "layoff 7H high"),
        ("I'll draw a card from the deck.", DRAW, "draw stock"),
        ("I'll take the 7H from the discard pile to complete my run.", DRAW, "draw discard"),
        ('{"action": "draw", "source": "discard"}', DRAW, "draw discard"),
        ("I don't want to take the upcard, so I pass.", OFFER, "pass"),
        ("Discard KD and knock.", GIN, "knock KD"),
        ("knock 5C", GIN, "gin 5C"),
        ("Gin!", GIN, "gin 5C"),
        ("I won't knock yet. I'll discard KD.", GIN, "discard KD"),
        ("I can knock, but gin is near.\nMove: discard KD", GIN, "discard KD"),
        ("discard ks", ["Discard K♠", "discard 2C"], "Discard K♠"),
    ],
)
def test_a_reply_gives_its_move(reply, legal, move):
    assert find_move(reply, legal) == move


@pytest.mark.parametrize(
    ("reply", "legal", "cause"),
    [
        ("", PLAY, "names no move"),
        ("2", PLAY, "names no move"),
        ("Ah", WIDE, "names no move"),
        (None, PLAY, "must be text"),
        ("Either discard KS or discard 2C would do.", PLAY, "'discard KS' or 'discard 2C'"),
        ("discard QH", PLAY, "'discard QH' is not among the legal moves"),
        ("I'll discard KS.\nFinal answer: discard QH", PLAY, "'discard QH' is not among"),
        ("discard KS, 2C", PLAY, "not among the legal"),
        ("Discard the queen (KS).", PLAY, "not among the legal"),
        ("Discard KS or 2C.", PLAY, "does not settle"),
        ("Discard KS (or 2C).", PLAY, "does not settle"),
        ("Don't discard KS.", PLAY, "does not settle"),
        ("Discard KS? No.", PLAY, "does not settle"),
        ("Move: discard KS \u274c", PLAY, "names no move"),
        ("- discard KS \u2705\n- discard 2C \u2705", PLAY, "does not settle"),
        ("Options: - discard KS - discard 2C", PLAY, "does not settle"),
        ("Move: - discard KS - discard 2C", PLAY, "does not settle"),
        ("Discard KS - bad idea", PLAY, "does not settle"),
        ("Discarding KS to reduce deadwood is unwise.", PLAY, "does not settle"),
        ("Move: discard KS\nBut I can't discard KS.", PLAY, "does not settle"),
        ("I'll discard KS.\nFinal answer: the other one", PLAY, "does not settle"),
        ("I'll discard KS. I'll discard the other one instead.", PLAY, "does not settle"),
        ("I won't play <move>discard KS</move>", PLAY, "does not settle"),
        ("Write it like this, e.g. discard KS", PLAY, "does not settle"),
        ("Opponent: discard KS", PLAY, "does not settle"),
        ("Meld the nines, then discard KS.", PLAY, "does not settle"),
        ('{"move": "meld 9C 9D 9S', PLAY, "names no move"),
        ("lay off 7H", WIDE, "could be layoff 7H high or layoff 7H set"),
        ("Move: 7H", WIDE, "could be discard 7H or"),
        ("I'll discard an ace.", WIDE, "could be discard AD or discard AS"),
        ("I'll draw a card.", DRAW, "could be draw stock or draw discard"),
        ("Take the top card.", DRAW, "names no move"),
        ("Knock!", GIN, "could be knock KD or gin 5C"),
        ("gin KD", GIN, "not among the legal"),
        ("I can knock now. I'll discard KD.", GIN, "could mean discard KD or knock KD"),
        ('{"action": "discard", "card": "KD", "knock": true}', GIN, "does not settle"),
    ],
)
def test_a_reply_that_leaves_doubt_is_refused_with_its_cause(reply, legal, cause):
    with pytest.raises((MalformedMoveError, IllegalMoveError), match=cause):
        find_move(reply, legal)


@pytest.mark.parametrize("seed", range(5))
def test_generated_replies(seed):
    chance = random.Random(seed)
    for _ in range(200):
        legal = chance.choice([WIDE, WIDE, DRAW, OFFER, ["discard TH", "knock KD", "gin 5C"]])
        move, other = chance.sample(legal, 2)
        reply = choosing(move, other, chance)
        assert found(reply, legal) == move, reply
        assert found(reply, [each for each in legal if each != move]) is None, reply
        reply = not_choosing(move, other, chance)
        assert found(reply, legal) is None, reply


@pytest.mark.parametrize("legal", [[], "discard KS", None, [2], ["fold"]])
def test_legal_moves_must_be_moves(legal):
    with pytest.raises(RummyError, match=r"legal.moves"):
        find_move("discard KS", legal)


def test_the_limits():
    thinking = "<think>" + "Discard 2C? " * 40_000 + "</think>"
    assert find_move(thinking + "discard KS", PLAY) == "discard KS"
    with pytest.raises(MalformedMoveError, match="limit of 500,000 characters"):
        find_move("discard KS" + " " * MAX_CHARACTERS, PLAY)
    with pytest.raises(MalformedMoveError, match="over 2,000 moves"):
        find_move("discard KS. " * 2001, PLAY)


HUGE = """
import contextlib, rummy_env
from rummy_env.notation.replies import MAX_CHARACTERS
pieces = '{ {} {"a":1} {" " \\\\" ~~ < <think> </think> <move> a. ( , - : move: no, discard 9 if'
spaced = [" ", "\\n", "a\\n", "a. ", "so ", "meld KS ", "move: a ", "I'll ", "discard " + "9 " * 99]
for piece in [*pieces.split(), *spaced]:
    with contextlib.suppress(rummy_env.RummyError):
        rummy_env.find_move(piece * (MAX_CHARACTERS // len(piece)), ["discard KS"])
"""


@pytest.mark.slow
def test_no_reply_within_the_limit_takes_time_that_grows_with_its_square():
    """Any of these would then take hours, so the allowance can be wide."""
    subprocess.run([sys.executable, "-c", HUGE], check=True, timeout=600)


def test_a_declared_knock_is_never_played_as_a_plain_discard():
    legal = ["discard 7S", "discard 2C", "knock 7S"]
    assert find_move("Move: discard 7S (knock)", legal) == "knock 7S"
    assert find_move("I could knock, but gin is near.\nMove: discard 7S", legal) == "discard 7S"
    for declared in ("I knock!", "I'll knock, discarding 7S."):
        with pytest.raises(RummyError, match="discard 7S or knock 7S"):
            find_move(f"{declared}\nMove: discard 7S", legal)
