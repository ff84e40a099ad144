"""Each sentence is checked against a position whose facts are easy to count."""

import pytest

from rummy_agents import Coach, load
from rummy_agents.coach.reasons import Reasons
from rummy_agents.coach.slight_reasons import SlightReasons
from rummy_env import Game, Rules, action_id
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


@pytest.mark.parametrize(
    ("rules", "reason"),
    [
        ("basic", "cards in your hand stay free to join other melds, and only going out wins"),
        ("match", "cards in your hand stay free to join other melds."),
        (Rules(rummy_multiplier=2), "going out all in one turn multiplies what the other hands"),
    ],
)
def test_a_meld_that_gives_nothing_away_can_wait_and_is_not_called_final(rules, reason):
    game = deal("8C 8D 8H 8S 2C KS QD 3D JC 5H", BOB, up="9D", stock="AH", rules=rules)
    play(game, "draw stock")
    four = "meld 8C 8D 8H 8S"
    assert against(game, four, "discard KS").startswith(f"Melding 8♣ 8♦ 8♥ 8♠ can wait: {reason}")
    assert reasons(game).for_holding([action_id(four)]).startswith(f"Hold back for now: {reason}")


def slight(game):
    return SlightReasons(game.observe(0)["observation"], game.rules, "Bob")


@pytest.mark.parametrize(
    ("move", "reason"),
    [
        ("discard 8S", "8♠ is in no meld, and 2 unseen cards would put it in one."),
        ("discard 8H", "8♥ is in no meld, and 3 unseen cards would put it in one."),
        ("discard KS", "K♠ is in no meld, and no single draw would put it in one."),
        ("discard 3H", "Your melds can spare 3♥, which lets you keep the other cards."),
        ("discard 5H", "Without 5♥ you have 10 cards in no meld."),
        ("meld 4H 5H 6H", "Melding 4♥ 5♥ 6♥ leaves you 8 cards, with 7 outside melds."),
    ],
)
def test_what_a_move_does_by_itself(move, reason):
    game = play(deal(HAND, BOB, up="9D", stock="3H"), "draw stock")
    assert slight(game).in_favour(action_id(move)) == reason


@pytest.mark.parametrize(
    ("worse", "better", "reason"),
    [
        ("8S", "KS", "8♠ goes with 8♥, and K♠ has no such partner."),
        (
            "JC",
            "KS",
            "K♠ is safer to throw: Bob could hold 6 pairs to meld with J♣, and 4 with K♠.",
        ),
    ],
)
def test_slight_differences_between_discards(worse, better, reason):
    game = play(deal(HAND, BOB, up="9D", stock="3H"), "draw stock")
    assert slight(game).against(*(action_id(f"discard {c}") for c in (worse, better))) == reason


@pytest.mark.parametrize("rules", ["basic", "match", "gin"])
def test_every_reason_gives_a_fact_and_not_just_the_bots_choice(rules):
    game, bot, coach = Game(rules, seed=3), load("medium", seed=3), Coach()
    while not game.rounds:
        for verdict in coach.judge(game.view(game.to_move)).moves:
            facts = [each for each in verdict.reason.split(". ") if "bot" not in each]
            assert any(facts), verdict
        game.step(bot.act(game.observe(game.to_move)))
