"""What published rules leave open."""

import pytest

from rummy_env import Game, IllegalMoveError, Rules
from tests.env.playing import (
    STUCK_HANDS,
    STUCK_MOVES,
    STUCK_STOCK,
    deal,
    play,
    throw_away_a_stock_card,
)


def test_an_empty_stock_is_made_anew_from_all_but_the_top_discard():
    game = deal("", "", up="KS")
    thrown = ["KS"] + [throw_away_a_stock_card(game) for _ in range(31)]
    view = game.view(0)
    assert (view.discard_pile, view.stock_size) == ((thrown[-1],), 31)
    assert (view.history[-1].move, set(view.history[-1].cards)) == ("reshuffle", set(thrown[:-1]))
    again = [throw_away_a_stock_card(game) for _ in range(31)]
    assert sorted(again) == sorted(thrown[:-1])
    assert again not in (thrown[:-1], thrown[-2::-1])


def test_the_reshuffle_waits_for_the_turn_to_end():
    game = deal("", "")
    for _ in range(30):
        throw_away_a_stock_card(game)
    view = play(game, "draw stock").view(0)
    assert (view.stock_size, len(view.discard_pile)) == (0, 31)


def test_a_stalemate_ends_the_round_with_no_hand_counted():
    game = play(deal(*STUCK_HANDS, stock=STUCK_STOCK), STUCK_MOVES)
    assert (game.is_over, game.truncated, game.winner) == (True, False, None)
    assert (game.rounds[-1].ending, game.rounds[-1].went_out) == ("stalemate", None)
    assert game.scores == (18, 19)


def test_one_card_each_is_no_stalemate_while_a_card_anywhere_fits():
    game = deal(STUCK_HANDS[0], "4C 4D 4S 5C 5D 5S 6C 6D 6S KD", stock=STUCK_STOCK)
    play(game, "draw stock; meld 2C 2D 2S; meld 3C 3D 3S; meld 9C 9D 9H; discard QC")
    play(game, "draw stock; meld 4C 4D 4S; meld 5C 5D 5S; meld 6C 6D 6S; discard QD")
    assert (game.view(0).hand_sizes, game.is_over) == ((1, 1), False)


@pytest.mark.parametrize(("ace_high", "stuck"), [(False, True), (True, False)])
def test_an_ace_that_fits_above_a_king_prevents_a_stalemate(ace_high, stuck):
    hands = "7C 7D 7S 8C 8D 8S 5C 5D 5H 2C", "6H 7H 8H 9H TH JH QH KH 5S 2D"
    game = deal(*hands, stock="3C 3D", rules=Rules(ace_high=ace_high))
    play(game, "draw stock; meld 7C 7D 7S; meld 8C 8D 8S; meld 5C 5D 5H; discard 3C")
    play(game, "draw stock; meld 6H 7H 8H 9H TH JH QH KH; layoff 5S set; discard 3D")
    assert game.is_over == stuck


def test_the_turn_limit_truncates_a_single_round():
    game = deal("", "", up="KS")
    for _ in range(200):
        assert not game.is_over
        play(game, "draw discard; discard KS")
    assert (game.is_over, game.truncated, game.winner, game.scores) == (True, True, None, (0, 0))
    assert game.rounds[-1].ending == "turn_limit"
    with pytest.raises(IllegalMoveError, match="the game is over"):
        game.step("draw stock")


def test_in_a_match_a_stalemate_leads_to_the_next_deal():
    game = play(deal(*STUCK_HANDS, stock=STUCK_STOCK, rules="match"), STUCK_MOVES)
    view = game.view(0)
    assert (view.round, view.last_round.ending, view.hand_sizes) == (2, "stalemate", (10, 10))


def test_in_a_match_only_the_round_limit_truncates():
    game = Game(Rules(target_score=100, max_turns=1, max_rounds=3), seed=1)
    for _ in range(3):
        assert not game.is_over
        throw_away_a_stock_card(game)
    assert (game.truncated, game.winner) == (True, None)
    assert [result.ending for result in game.rounds] == ["turn_limit"] * 3


def test_going_out_comes_before_the_limits():
    run = "AH 2H 3H 4H 5H 6H 7H 8H 9H TH"
    game = deal(run, "", stock="KS", rules=Rules(target_score=1, max_turns=1, max_rounds=1))
    play(game, f"draw stock; meld {run}; discard KS")
    assert (game.rounds[-1].ending, game.winner, game.truncated) == ("out", 0, False)


def test_going_out_comes_before_a_stalemate():
    hands = "2C 2D 2S 3C 3D 3S 4C 4D 4S KC", "AH 2H 3H 4H 5H 6H 7C 7D 7H 7S"
    game = deal(*hands, stock="QC QD")
    play(game, "draw stock; meld 2C 2D 2S; meld 3C 3D 3S; meld 4C 4D 4S; discard QC")
    play(game, "draw stock; meld AH 2H 3H 4H 5H 6H; meld 7C 7D 7H 7S; discard QD")
    assert (game.rounds[-1].ending, game.winner) == ("out", 1)


def test_a_stalemate_comes_before_the_turn_limit():
    game = play(deal(*STUCK_HANDS, stock=STUCK_STOCK, rules=Rules(max_turns=2)), STUCK_MOVES)
    assert (game.rounds[-1].ending, game.truncated) == ("stalemate", False)


def test_the_taken_card_may_be_discarded_as_the_last_card():
    game = deal("4H 5H 6H 7H 9C 9D 9S QC QD QS", "", up="2S", rules="match")
    play(game, "draw discard; meld 9C 9D 9S; meld QC QD QS; meld 4H 5H 6H")
    assert game.legal_moves() == ["discard 7H", "layoff 7H high"]
    game.step("layoff 7H high")
    assert game.legal_moves() == ["discard 2S"]
    game.step("discard 2S")
    assert game.rounds[-1].went_out == 0
