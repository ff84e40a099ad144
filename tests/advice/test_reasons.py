"""Each sentence is checked against a position whose facts are easy to count."""

import pytest

from rummy_agents.coach.reasons import Reasons
from rummy_env import Rules, action_id
from rummy_env.notation.cards import bitboard
from tests.env.playing import deal, play

HAND = "4H 5H 6H 8H 8S 2C KS QD 3D JC"
BOB = "AC AD AS 5S 6S TC 7D 2S KH KC"


def reasons(game):
    return Reasons(game.observe(0)["observation"], game.rules, "Bob")


def against(game, worse, better):
    return reasons(game).against(action_id(worse), action_id(better))


@pytest.mark.parametrize(
    ("up", "better", "reason"),
    [
        ("8D", "discard", "8♦ completes a meld."),
        ("3H", "discard", "3♥ adds to a meld."),
        (
            "KD",
            "discard",
            "With K♦ you can wait on 5 cards that complete a meld; without it, on 2.",
        ),
        ("KD", "stock", "K♦ adds nothing to your melds; 4 of the 41 unseen cards would."),
        ("8D", "stock", None),
    ],
)
def test_draws(up, better, reason):
    worse = "stock" if better == "discard" else "discard"
    assert against(deal(HAND, BOB, up=up), f"draw {worse}", f"draw {better}") == reason


@pytest.mark.parametrize(
    ("rules", "worse", "better", "reason"),
    [
        (
            "basic",
            "discard 8S",
            "discard KS",
            "Keeping 8♠ leaves 2 cards that complete a meld; keeping K♠ leaves none.",
        ),
        (
            "basic",
            "discard 5H",
            "discard KS",
            "Discarding 5♥ leaves 10 cards outside melds; discarding K♠ leaves 7.",
        ),
        ("basic", "discard KS", "discard 8S", None),
        ("basic", "discard 2C", "discard KS", None),
        (
            "match",
            "discard 2C",
            "discard KS",
            "Keeping K♠ and not 2♣ gives 8 more points to anyone who goes out first.",
        ),
        ("basic", "meld 4H 5H 6H", "discard KS", "Melding 4♥ 5♥ 6♥ lets others lay off 3♥ or 7♥."),
        ("basic", "discard KS", "meld 4H 5H 6H", None),
        (
            "match",
            "discard KS",
            "meld 4H 5H 6H",
            "Melding 4♥ 5♥ 6♥ takes 15 points out of your hand, "
            "which would count for whoever goes out.",
        ),
    ],
)
def test_after_the_draw(rules, worse, better, reason):
    game = play(deal(HAND, BOB, up="9D", stock="AH", rules=rules), "draw stock")
    assert against(game, worse, better) == reason


def test_what_the_next_seat_took():
    game = deal(
        "9C 8C TC 9D 2H 4S 6D KS QH AD", "2C 3D 5C 5H 7S JS JD KH AS 3S", up="7H", stock="4D 7D KC"
    )
    play(game, "draw stock; discard 9C; draw discard; discard AS; draw stock")
    assert against(game, "discard 9D", "discard 2H") == "Bob holds 9♣, and 9♦ could go with that."
    play(game, "discard 8C; draw discard; discard KH; draw stock")
    assert (
        against(game, "discard TC", "discard 2H") == "Bob holds 8♣ and 9♣, so 10♣ gives them a run."
    )


@pytest.mark.parametrize("meld_first", [False, True])
def test_a_lay_off_is_a_gift_only_to_a_seat_that_may_make_it(meld_first):
    game = deal(HAND, BOB, up="9D", stock="3H", rules=Rules(meld_first=meld_first))
    play(game, "draw stock; meld 4H 5H 6H")
    gift = reasons(game)._gift(bitboard(["3H"]))
    assert gift == (None if meld_first else "Bob can take 3♥ and lay it off.")
