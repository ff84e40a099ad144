"""The rules of a round, in card notation."""

import collections

import pytest

from rummy_env import CARD_NAMES, Game, IllegalMoveError, Rules
from tests.env.playing import deal, offered, play, throw_away_a_stock_card


@pytest.mark.parametrize(("players", "cards", "stock"), [(2, 10, 31), (3, 7, 30), (4, 7, 23)])
def test_the_deal(players, cards, stock):
    view = Game("basic", players, seed=1).view(0)
    assert view.hand_sizes == (cards,) * players
    assert (len(view.discard_pile), view.stock_size, view.melds) == (1, stock, ())


def test_a_deck_is_whole_hands_then_the_turned_up_card_then_the_stock():
    game = Game("basic", 3, deck=CARD_NAMES, first_player=2)
    assert game.hands == (CARD_NAMES[:7], CARD_NAMES[7:14], CARD_NAMES[14:21])
    assert (game.view(0).discard_pile, game.to_move) == ((CARD_NAMES[21],), 2)
    assert [throw_away_a_stock_card(game) for _ in range(30)] == list(CARD_NAMES[22:])


def test_the_first_player_is_random():
    starters = collections.Counter(Game("basic", 4, seed).to_move for seed in range(800))
    assert all(150 < starters[seat] < 250 for seat in range(4))


def test_a_turn_is_one_draw_and_ends_with_one_discard():
    game = deal("7H", "", "", up="KS", stock="QS")
    assert game.legal_moves() == ["draw stock", "draw discard"]
    game.step("draw stock")
    assert "QS" in game.hands[0]
    assert not offered(game, "draw")
    game.step("discard 7H")
    assert (game.to_move, game.phase, game.view(0).discard_pile) == (1, "draw", ("KS", "7H"))


def test_play_passes_to_the_next_seat_number():
    game, movers = deal("", "", "", ""), []
    for _ in range(6):
        movers.append(game.to_move)
        throw_away_a_stock_card(game)
    assert movers == [0, 1, 2, 3, 0, 1]


def test_a_taken_discard_need_not_be_used_and_may_empty_the_pile():
    game = play(deal("7H", "", up="KS"), "draw discard")
    assert (game.view(1).discard_pile, game.view(1).taken) == ((), "KS")
    game.step("discard 7H")
    assert "KS" in game.hands[0]
    assert game.view(1).taken is None


@pytest.mark.parametrize(("rules", "allowed"), [("basic", True), ("match", False)])
def test_rediscard(rules, allowed):
    game = play(deal("7H", "", up="KS", rules=rules), "draw discard")
    assert ("discard KS" in game.legal_moves()) == allowed
    play(game, "discard 7H; draw discard; discard JC; draw stock")
    assert "discard KS" in game.legal_moves()


def test_every_set_and_run_in_a_hand_is_one_move():
    game = play(deal("9C 9D 9H 9S 4H 5H 6H 7H KC 2D", "", stock="QS"), "draw stock")
    assert offered(game, "meld") == {
        "meld 9C 9D 9H",
        "meld 9C 9D 9S",
        "meld 9C 9H 9S",
        "meld 9D 9H 9S",
        "meld 9C 9D 9H 9S",
        "meld 4H 5H 6H",
        "meld 5H 6H 7H",
        "meld 4H 5H 6H 7H",
    }


def test_a_run_never_crosses_suits():
    game = play(deal("QC KC AD 2D 5H 6S 7H 9S JH 4C", "", stock="8D", rules="match"), "draw stock")
    assert not offered(game, "meld")


@pytest.mark.parametrize(
    ("rules", "melds"),
    [("basic", {"meld AS 2S 3S"}), ("match", {"meld AS 2S 3S", "meld QS KS AS"})],
)
def test_the_ace_is_always_low_sometimes_high_and_never_wraps(rules, melds):
    game = play(deal("QS KS AS 2S 3S 5H 7D 9C JH 4C", "", stock="8H", rules=rules), "draw stock")
    assert offered(game, "meld") == melds


@pytest.mark.parametrize("meld", ["meld QS KS AS", "meld AS 2S 3S"])
def test_a_lay_off_never_wraps(meld):
    game = deal("QS KS AS 2S 3S 5H 7D 9C JH 4C", "", stock="8H", rules="match")
    assert not offered(play(game, f"draw stock; {meld}"), "layoff")


@pytest.mark.parametrize(
    ("rules", "layoffs"),
    [("basic", {"layoff AS low"}), ("match", {"layoff AS low", "layoff AS high"})],
)
def test_an_ace_that_fits_both_ends_of_one_run(rules, layoffs):
    game = deal("2S 3S 4S 5S 6S 7S 8S 9S TS KD", "JS QS KS AS", stock="8H 8D", rules=rules)
    play(game, "draw stock; meld 2S 3S 4S 5S 6S 7S 8S 9S TS; discard 8H; draw stock")
    play(game, "layoff JS high; layoff QS high; layoff KS high")
    assert offered(game, "layoff") == layoffs
    for move in layoffs:
        (run,) = play(game.copy(), move).view(0).melds
        assert run.index("AS") == (12 if move.endswith("high") else 0)


def test_lay_offs_chain_at_both_ends():
    game = play(deal("2H 3H 4H 5H 6H 7H 8H", "", stock="KS"), "draw stock; meld 4H 5H 6H")
    assert offered(game, "layoff") == {"layoff 3H low", "layoff 7H high"}
    game.step("layoff 7H high")
    assert offered(game, "layoff") == {"layoff 3H low", "layoff 8H high"}
    play(game, "layoff 3H low; layoff 2H low; layoff 8H high")
    assert game.view(0).melds == (("2H", "3H", "4H", "5H", "6H", "7H", "8H"),)


@pytest.mark.parametrize(
    ("place", "melds"),
    [
        ("set", ["4H 5H 6H", "8H 9H TH", "7C 7D 7H 7S"]),
        ("high", ["4H 5H 6H 7H", "8H 9H TH", "7C 7D 7S"]),
        ("low", ["4H 5H 6H", "7H 8H 9H TH", "7C 7D 7S"]),
    ],
)
def test_a_card_that_fits_a_set_and_two_runs_goes_where_the_player_chooses(place, melds):
    game = deal("4H 5H 6H 8H 9H TH 7C 7D 7S KS", "7H 3H JH", stock="QS JS")
    play(game, "draw stock; meld 4H 5H 6H; meld 8H 9H TH; meld 7C 7D 7S; discard QS; draw stock")
    assert offered(game, "layoff 7H") == {"layoff 7H set", "layoff 7H high", "layoff 7H low"}
    game.step(f"layoff 7H {place}")
    assert [" ".join(meld) for meld in game.view(0).melds] == melds, "touching runs do not merge"
    assert offered(game, "layoff") == {"layoff 3H low", "layoff JH high"}


def test_a_player_lays_off_on_any_meld_without_having_melded():
    game = deal("9C 9D 9S KS", "9H", stock="QS JS")
    play(game, "draw stock; meld 9C 9D 9S; discard KS; draw stock; layoff 9H set")
    assert game.scores == (6, 3)


def test_melding_and_laying_off_are_optional():
    game = play(deal("4H 5H 6H 7H 9C 9D 9S", "", stock="KS"), "draw stock; meld 4H 5H 6H")
    assert len(offered(game, "discard")) == 8
    game.step("discard 7H")
    assert {"9C", "9D", "9S"} <= set(game.hands[0])


@pytest.mark.parametrize(
    ("rules", "moves", "points"),
    [
        ("basic", "meld 9C 9D 9H; layoff 9S set", 9),
        ("basic", "meld 9C 9D 9H 9S", 8),
        ("match", "meld 9C 9D 9H; layoff 9S set", 0),
    ],
)
def test_points_for_laying_down_come_at_once(rules, moves, points):
    assert play(deal("9C 9D 9H 9S", "", rules=rules), f"draw stock; {moves}").scores == (points, 0)


TEN_HEARTS = "AH 2H 3H 4H 5H 6H 7H 8H 9H TH"
WORTH_66 = "AS 2S 3S 4S 9C 7D TC JC QD KD"  # its run counts too


@pytest.mark.parametrize(
    ("moves", "laid_down"),
    [
        (f"meld {TEN_HEARTS} JH", 22),
        (f"meld {TEN_HEARTS}; layoff JH high", 23),
        (f"meld {TEN_HEARTS}; discard JH", 20),
    ],
)
def test_going_out_by_meld_lay_off_or_discard(moves, laid_down):
    game = play(deal(TEN_HEARTS, WORTH_66, stock="JH"), f"draw stock; {moves}")
    assert (game.is_over, game.truncated, game.winner) == (True, False, 0)
    assert game.scores == (laid_down + 25 + 66, 0)
    result = game.view(1).last_round
    assert (result.ending, result.went_out, result.hand_values) == ("out", 0, (0, 66))
    assert sorted(result.hands[1]) == sorted(WORTH_66.split())


def test_every_other_hand_counts_and_a_high_ace_is_still_one_point():
    hands = "7H 8H 9H TH JH QH KH", "QS KS AS 2C 3C 4C 5C", "AD 2D 3D 4D 5D 6D 7D"
    game = deal(*hands, stock="AH", rules="match")
    play(game, "draw stock; meld 7H 8H 9H TH JH QH KH AH")
    assert game.scores == (35 + 28, 0, 0)


@pytest.mark.parametrize(("target", "winner"), [(0, 0), (100, 1)])
def test_going_out_wins_one_round_but_only_points_win_a_match(target, winner):
    rules = Rules(meld_points=0, layoff_points=500, target_score=target)
    game = deal("AH 2H 3H 4H 9C 9D 9S QC QD QS", "5H KD", stock="KS 2S QH", rules=rules)
    play(game, "draw stock; meld AH 2H 3H 4H; discard KS; draw stock; layoff 5H high; discard KD")
    play(game, "draw stock; meld 9C 9D 9S; meld QC QD QH QS")
    assert game.rounds[-1].went_out == 0
    assert game.scores[0] < game.scores[1] == 500
    assert game.winner == winner


@pytest.mark.parametrize(("target", "winner"), [(66, 0), (67, None)])
def test_a_match_is_won_at_the_target_or_above(target, winner):
    rules = Rules.load("match").replace(target_score=target)
    game = play(deal(TEN_HEARTS, WORTH_66, stock="JH", rules=rules), "draw stock")
    game.step(f"meld {TEN_HEARTS} JH")
    assert (game.winner, game.is_over, game.scores) == (winner, winner is not None, (66, 0))


def test_the_target_counts_only_at_the_end_of_a_round():
    game = play(deal("4H 5H 6H", "", rules=Rules(target_score=5)), "draw stock; meld 4H 5H 6H")
    assert (game.scores, game.is_over) == ((6, 0), False)


@pytest.mark.parametrize(("meld", "winner"), [("9C 9D 9S", None), ("9C 9D 9H 9S", 1)])
def test_the_highest_total_wins_and_a_tie_plays_on(meld, winner):
    game = deal("4H 5H 6H KS", "9C 9D 9H 9S KD", rules=Rules(target_score=5, max_turns=2))
    play(game, f"draw stock; meld 4H 5H 6H; discard KS; draw stock; meld {meld}; discard KD")
    assert (game.winner, game.is_over) == (winner, winner is not None)


def test_each_round_is_begun_by_the_next_seat_on_a_clear_table():
    game = Game(Rules(target_score=100, max_turns=2), 3, seed=1, first_player=1)
    starters = []
    for number in range(1, 6):
        view = game.view(0)
        assert (view.round, view.turn, view.history, view.stock_size) == (number, 1, (), 30)
        starters.append(game.to_move)
        throw_away_a_stock_card(game)
        throw_away_a_stock_card(game)
    assert starters == [1, 2, 0, 1, 2]


@pytest.mark.parametrize(
    ("rules", "before", "move", "reason"),
    [
        ("basic", "", "discard 7H", "a turn begins with a draw"),
        ("basic", "draw stock", "draw discard", "a card has already been drawn"),
        ("basic", "draw stock", "discard KD", "KD is not in the hand"),
        ("basic", "draw stock", "meld 7H 8H 9H", "8H 9H are not in the hand"),
        ("basic", "draw stock", "meld QS KS AS", "aces are low"),
        ("basic", "draw discard; meld JS QS KS", "layoff AS high", "aces are low"),
        ("basic", "draw stock", "layoff 7H set", "no set of its rank"),
        ("basic", "draw stock", "layoff 7H high", "no run on the table ends just below"),
        ("basic", "draw stock", "layoff 7H low", "no run on the table starts just above"),
        ("match", "draw discard", "discard JS", "it was just taken from the discard pile"),
    ],
)
def test_an_illegal_move_says_why_and_changes_nothing(rules, before, move, reason):
    game = deal("7H QS KS AS", "", up="JS", stock="2H", rules=rules)
    if before:
        play(game, before)
    state, view = game.state(), game.view(0)
    with pytest.raises(IllegalMoveError, match=f"cannot {move}: {reason}"):
        game.step(move)
    assert (game.state() == state).all()
    assert game.view(0) == view
