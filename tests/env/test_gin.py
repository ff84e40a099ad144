"""Gin's rulings, one at a time."""

import random

import numpy as np
import pytest

from rummy_env import (
    BatchEnv,
    Event,
    Game,
    IllegalMoveError,
    Knock,
    MalformedMoveError,
    Rules,
    RummyError,
    best_melds,
    env,
)
from tests.env import plain_rummy as plain
from tests.env.playing import deal, deck_of, offered, play, throw_away_a_stock_card

GIN = Rules.load("gin")
THREE_MELDS = "2C 3C 4C 7D 7H 7S 9S TS JS"
RUBBISH = "AD 3D 5D 9D JD KD 2H 4H 8H QH"


def drawn(hand, other=RUBBISH, card="KH", **changes):
    """A game in which seat 0 has just drawn `card` from the stock."""
    game = deal(hand, other, up="KC", stock=card, rules=GIN.replace(**changes))
    return play(game, "pass; pass; draw stock")


def refused(game, move):
    before = game.view(0), game.actions.copy()
    with pytest.raises(IllegalMoveError) as error:
        game.step(move)
    assert (game.view(0), game.actions) == before
    return str(error.value).partition(": ")[2]


def test_a_knock_scores_the_difference_after_lay_offs():
    game = play(drawn(f"{THREE_MELDS} 5H", "5C 6C 7C QS KS 8D 9D TD AH 2H"), "knock KH")
    (result,) = game.rounds
    assert (result.ending, result.went_out, result.hand_values) == ("out", 0, (5, 3))
    melds = ("5C", "6C", "7C"), ("8D", "9D", "TD")
    assert result.knock == Knock("undercut", 1, 25, melds, ("QS", "KS"), ("AH", "2H"))
    assert result.points == game.scores == (0, 27)

    game = play(drawn(f"{THREE_MELDS} 5H"), "knock KH")
    assert (game.rounds[0].knock.kind, game.scores) == ("knock", (62 - 5, 0))


def test_a_tie_is_an_undercut_and_wins_a_single_round():
    game = drawn(f"{THREE_MELDS} 3H", "5C 6C 7C QS KS 8D 9D TD AH 2H", target_score=0)
    assert (play(game, "knock KH").scores, game.winner) == ((0, 25), 1)


def test_gin_has_its_bonus_and_no_lay_offs():
    game = play(drawn(f"{THREE_MELDS} 8S", "5C 6C 7C QS KS 8D 9D TD AH 2H"), "gin KH")
    assert (game.rounds[0].knock.kind, game.rounds[0].knock.layoffs) == ("gin", ())
    assert game.scores == (25 + 23, 0)


def test_melding_all_eleven_brings_no_more():
    game = drawn(f"{THREE_MELDS} 8S", card="QS")
    assert game.view(0).knocks.items() >= {("gin QS", 0), ("gin 8S", 0)}
    assert play(game, "gin QS").scores == (25 + 62, 0)


def test_a_meld_held_back_is_deadwood():
    game = play(drawn("AC 2C 3C 7D 7H 7S 9S TS JS QS"), "meld 7D 7H 7S; meld 9S TS JS QS")
    assert play(game, "discard KH").rounds[0].hand_values[0] == 6


def test_nobody_has_to_knock_until_a_meld_is_down():
    game = drawn(f"{THREE_MELDS} 5H")
    assert not play(game.copy(), "discard KH").rounds
    play(game, "meld 2C 3C 4C")
    assert offered(game, "discard") == set()
    assert refused(game, "discard KH") == "that leaves 55 deadwood, and a knock needs 10 or less"


def test_refusals_are_in_a_players_words():
    game = drawn("2C 3C 4C 7D 7H 7S AS 3S 4S 6S")
    assert game.view(0).knocks == {}
    assert offered(game, "meld") == set()
    for move in ("meld 2C 3C 4C", "knock KH"):
        assert refused(game, move) == "that leaves 14 deadwood, and a knock needs 10 or less"
    assert refused(drawn(f"{THREE_MELDS} 5H"), "gin KH") == (
        "that leaves 5 deadwood, and gin needs none"
    )
    assert refused(game, "knock KD") == "KD is not in the hand"
    assert refused(game, "pass") == "only the first upcard may be declined, and only once"
    assert refused(drawn("AC 2D 4H", "KD QD JD", hand_size=3), "knock KH") == (
        "a knock shows at least one meld"
    )
    taken = play(deal(f"{THREE_MELDS} 5H", RUBBISH, up="KC", rules="gin"), "draw discard")
    assert refused(taken, "knock KC") == "it was just taken from the discard pile"
    assert refused(Game(seed=1), "pass") == "these rules have no first offer to decline"
    assert refused(Game(seed=1), "knock KC").startswith("these rules have no knocking")


@pytest.mark.parametrize("text", ["knock", "gin 5C 6C", "pass 5C", "knock twice"])
def test_an_incomplete_call_is_no_move(text):
    with pytest.raises(MalformedMoveError, match="is not a move"):
        drawn(f"{THREE_MELDS} 5H").step(text)


def test_the_first_offer():
    game = deal(THREE_MELDS, RUBBISH, up="KC", rules="gin")
    hands = game.hands
    game.step(0)
    assert (game.to_move, game.hands, game.view(0).turn) == (1, hands, 1)
    assert game.history == (Event(0, "pass", passed="KC"),)
    assert game.view(1).is_offered
    assert play(game.copy(), "draw discard; discard KD").view(0).turn == 2

    game.step("pass")
    assert (game.to_move, game.legal_moves()) == (0, ["draw stock"])
    assert not game.view(0).is_offered
    assert "declined" in refused(game, "draw discard")
    assert [event.action for event in game.history] == game.actions == [0, 0]


def test_the_round_is_void_at_the_wall():
    game = play(Game(GIN.replace(target_score=0), seed=3), "pass; pass")
    while not game.is_over:
        throw_away_a_stock_card(game)
    assert (game.view(0).stock_size, game.rounds[0].ending) == (2, "stalemate")
    assert (game.winner, game.scores, game.rounds[0].knock) == (None, (0, 0), None)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"knock_limit": 5}, 'knock_limit needs going_out = "knock"'),
        ({"undercut_bonus": 5}, 'undercut_bonus needs going_out = "knock"'),
        ({"wall": 2}, 'wall needs restock = "end"'),
        ({"preset": "gin", "rummy_multiplier": 2}, "rummy_multiplier has no meaning"),
        ({"preset": "gin", "meld_first": True}, "meld_first has no meaning"),
        ({"preset": "gin", "knock_limit": 11}, "knock_limit must be from 0 to 10"),
    ],
)
def test_rules_with_no_meaning_are_refused(changes, cause):
    with pytest.raises(RummyError, match=cause):
        Rules.load(changes)


@pytest.mark.parametrize("make", [Game, env, lambda *setting: BatchEnv(2, *setting)])
def test_knocking_is_for_two(make):
    with pytest.raises(RummyError, match="for two players, not 3"):
        make(rules="gin", num_players=3) if make is env else make("gin", 3)


def test_an_undercut_pays_the_defender_in_both_environments():
    deck = deck_of(f"{THREE_MELDS} 5H", "5C 6C 7C QS KS 8D 9D TD AH 2H", up="KC", stock="KH")
    table = env(rules="gin", reward="points")
    table.reset(1, {"deck": deck, "first_player": 0})
    batch = BatchEnv(1, "gin", reward="points")
    batch.reset(1)
    batch.restore(table.game._records)
    for action in play(table.game.copy(), "pass; pass; draw stock; knock KH").actions:
        table.step(action)
        _, rewards, *_ = batch.step(np.array([action]))
    assert list(table.rewards.values()) == rewards[0].tolist() == [-27, 27]
    assert [info["score"] for info in table.infos.values()] == [0, 27]


@pytest.mark.parametrize("ace_high", [False, True])
def test_best_melds_finds_what_trying_every_way_does(ace_high):
    chance, rules = random.Random(1), GIN.replace(ace_high=ace_high, ace_points=1 + 14 * ace_high)
    for _ in range(300):
        ranks = chance.choice(["A2345", "QKA23", plain.RANKS])
        hand = chance.sample([card for card in plain.DECK if card[0] in ranks], 11)
        best = best_melds(hand, rules)
        assert best.deadwood == plain.deadwood(hand, rules) == plain.count(best.unmelded, rules)
        assert sorted(sum(best.melds, best.unmelded)) == sorted(hand)
        assert all(plain.is_set(meld) or plain.is_run(meld, ace_high) for meld in best.melds)


@pytest.mark.parametrize(
    ("hand", "cause"), [("2C 2C", "2C twice"), (plain.DECK[:12], "at most 11")]
)
def test_best_melds_refuses_what_is_no_hand(hand, cause):
    with pytest.raises(RummyError, match=cause):
        best_melds(hand)
