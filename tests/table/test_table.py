"""Undo, auto-meld and the pause between rounds."""

import random

import pytest

from rummy_app.table.auto_meld import best_lay_down
from rummy_app.table.table import Table
from rummy_env import MOVES, Game, IllegalMoveError, action_id, action_name
from tests.table.deals import DEAD_HAND, crowded, deal, one_turn_win, two_turn_win


def play(table, *moves):
    for move in moves:
        table.play(table.mover, move)


def test_undo_takes_back_the_taken_discard_melds_and_layoffs():
    table = Table(two_turn_win())
    before = table.view(0)
    play(table, "draw discard", "meld 4H 5H 6H", "layoff 7H high")
    table.undo(0)
    assert table.view(0) == before


def test_undo_stops_at_a_stock_draw():
    table = Table(two_turn_win())
    play(table, "draw stock")
    drawn = table.view(0)
    play(table, "meld 4H 5H 6H")
    table.undo(0)
    assert table.view(0) == drawn
    with pytest.raises(IllegalMoveError, match="a draw from the stock stands"):
        table.undo(0)


def test_a_finished_turn_cannot_be_undone_by_anyone():
    table = Table(two_turn_win())
    play(table, "draw discard", "discard 2S")
    with pytest.raises(IllegalMoveError, match="not your turn"):
        table.undo(0)
    with pytest.raises(IllegalMoveError, match="nothing to undo"):
        table.undo(1)


def test_auto_meld_prefers_more_cards_to_the_obvious_set():
    game = deal(["4H 5H 6H 7H 7D 7S 8S 9S 2H QH", DEAD_HAND], "TD", moves=["draw discard"])
    table = Table(game)
    table.auto_meld(0)
    assert set(table.view(0).hand) == {"7D", "2H", "QH", "TD"}
    assert table.view(0).scores[0] == 6 * 2 + 3  # two melds of three, and a lay-off


def test_auto_meld_lays_one_long_meld_where_layoffs_earn_nothing():
    game = one_turn_win("match")
    game.step("draw discard")
    assert "meld 4H 5H 6H 7H" in map(action_name, best_lay_down(game))


def best_by_trying_everything(game, seat):
    """The cards laid and the points for laying them."""
    best = (0, 0)
    each = {"meld": game.rules.meld_points, "layoff": game.rules.layoff_points}
    for action in game.legal_actions():
        if (move := MOVES[action]).verb in each:
            after = game.copy()
            after.step(action)
            cards, points = (0, 0) if after.rounds else best_by_trying_everything(after, seat)
            best = max(best, (cards + len(move.cards), points + each[move.verb] * len(move.cards)))
    return best


@pytest.mark.parametrize(
    "rules", ["basic", {"ace_high": True}, {"must_discard": True, "meld_first": True}]
)
def test_auto_meld_agrees_with_trying_everything(rules):
    chance, with_choices = random.Random(1), 0
    for seed in range(25):
        game = Game(rules, 2 + seed % 3, seed)
        while not game.is_over and len(game.actions) < 80:
            if game.phase == "play":
                plan = [MOVES[action] for action in best_lay_down(game)]
                cards = sum(len(move.cards) for move in plan)
                points = sum(3 if move.verb == "layoff" else 2 * len(move.cards) for move in plan)
                assert (cards, points) == best_by_trying_everything(game, game.to_move)
                with_choices += len(plan) > 1
            game.step(chance.choice(game.legal_actions()))
    assert with_choices > 20


def test_a_layoff_is_placed_on_the_meld_that_it_names():
    table = Table(crowded())
    melds = table.view(0).melds
    for place, meld in {"high": "4H 5H 6H", "low": "8H 9H TH", "set": "7C 7D 7S"}.items():
        assert " ".join(melds[table.meld_reached(0, action_id(f"layoff 7H {place}"))]) == meld


def test_a_match_waits_between_rounds_with_the_hands_shown():
    table = Table(one_turn_win("match"))
    play(table, "draw discard")
    table.auto_meld(0)
    view = table.view(1)
    assert (view.phase, view.round, view.scores, table.turns) == ("over", 1, (58, 0), [1, 0])
    assert set(view.hand) == set(DEAD_HAND.split())
    with pytest.raises(IllegalMoveError, match="the round is over"):
        table.play(1, "draw stock")
    table.next_round()
    assert (table.view(1).round, table.mover) == (2, 1)
