"""Where the rules settle a result, the coach gives that and not the network's estimate."""

import statistics

import pytest

from rummy_agents import Coach, advise, review
from rummy_agents.coach.going_out import standing
from rummy_env import Game, Rules
from tests.env.playing import (
    STUCK_HANDS,
    STUCK_MOVES,
    STUCK_STOCK,
    any_setting,
    deal,
    play,
    positions,
    throw_away_a_stock_card,
)

COACH = Coach()
EMPTY_STOCK = {
    "rules": {"preset": "basic", "restock": "end"},
    "phase": "play",
    "hand": "7H 7C 7D 2C 9D KS 5S JC",
    "hand_sizes": [8, 7, 7],
    "melds": [],
    "discard_pile": "KD",
    "stock_size": 0,
}
AT_THE_WALL = EMPTY_STOCK | {"rules": {"restock": "end", "wall": 2}, "stock_size": 2}
# Only 3H or 7S goes out: 8H would need the 7H, which the set holds.
WAITING = EMPTY_STOCK | {"phase": "draw", "hand": "7H 7C 7D 2C 4H 5H 6H", "hand_sizes": [7, 7, 7]}


def costs(position):
    return {each.move: each.cost for each in COACH.judge(position).moves}


def at_turn(turn, position=EMPTY_STOCK, **rules):
    return position | {"rules": {"max_turns": 30, **rules}, "turn": turn, "stock_size": 10}


@pytest.mark.parametrize("position", [EMPTY_STOCK, AT_THE_WALL, at_turn(30), at_turn(28)])
def test_no_move_matters_in_a_last_turn_that_cannot_go_out(position):
    judged = COACH.judge(position)
    assert judged.chance == 0
    assert {(each.cost, each.grade, each.reason) for each in judged.moves} == {
        (0, "best", "The round is about to end, and no move here does better than another.")
    }
    assert advise(position).value == advise(position, "hard").value == 0
    assert {each.cost for each in advise(position).moves} == {0}


@pytest.mark.parametrize("position", [EMPTY_STOCK | {"stock_size": 1}, at_turn(27)])
def test_a_seat_that_may_have_another_turn_still_has_a_chance(position):
    assert 0 < COACH.judge(position).chance < 1
    assert max(costs(position).values()) > 0


def test_not_going_out_in_the_last_turn_costs_the_whole_game():
    position = EMPTY_STOCK | {"hand": "7H 7C 7D 7S 2C 4H 5H 6H"}
    assert advise(position, "hard").value == COACH.judge(position).chance == 1
    assert (costs(position)["meld 4H 5H 6H"], costs(position)["discard 2C"]) == (0, 1)


@pytest.mark.parametrize("position", [WAITING | {"stock_size": 1}, at_turn(30, WAITING)])
def test_a_last_draw_is_worth_the_share_of_unseen_cards_that_go_out(position):
    outs, unseen = len(["3H", "7S"]), 52 - 7 - 1
    assert COACH.judge(position).chance == round(outs / unseen, 4)
    assert advise(position, "hard").value == pytest.approx(outs / unseen)
    assert costs(position | {"discard_pile": "3H"}) == {
        "draw discard": 0,
        "draw stock": round(1 - 1 / unseen, 4),
    }


def test_a_useless_discard_is_charged_only_if_it_cannot_put_the_end_off():
    assert costs(at_turn(30, WAITING))["draw discard"] == round(2 / 44, 4)
    assert costs(WAITING | {"stock_size": 1}) == {"draw discard": 0, "draw stock": 0}


def test_in_a_match_only_the_points_laid_down_count():
    rules = {"preset": "match", "restock": "end", "meld_points": 2}
    position = EMPTY_STOCK | {"rules": rules, "scores": [40, 50, 10]}
    laid, kept = standing([46, 50, 10], 100), standing([40, 50, 10], 100)
    assert COACH.judge(position).chance == round(laid, 4)
    assert set(costs(position).values()) == {0, round(laid - kept, 4)}
    assert COACH.judge(position | {"scores": [96, 50, 10]}).chance == 1


def test_going_out_short_of_the_target_in_the_last_round_wins_nothing():
    position = EMPTY_STOCK | {"hand": "7H 7C 7D 7S 2C 4H 5H 6H"}
    for rounds, winnable in ((1, False), (2, True)):
        rules = {"restock": "end", "target_score": 1000, "max_rounds": rounds}
        assert (COACH.judge(position | {"rules": rules}).chance > 0) == winnable


def test_a_last_turn_with_nothing_to_lay_down_has_no_margin():
    assert advise(EMPTY_STOCK | {"hand": "7H 8C 7D 2C 9D KS 5S JC"}, "scorer").value == 0


def test_a_lay_off_that_brings_a_stalemate_gives_up_the_whole_chance():
    *before, lay_off, _ = STUCK_MOVES.split(";")
    game = play(deal(*STUCK_HANDS, up="KS", stock=STUCK_STOCK), ";".join(before))
    judged = COACH.judge(game.view(1))
    # While 9S is held, the set of nines has room for it, and the round goes on.
    assert judged.of(lay_off).cost == judged.chance > 0
    assert judged.of(lay_off).reason == "After this the round can only end with nobody out."
    assert COACH.judge(play(game, lay_off).view(1)).chance == 0


def test_a_review_charges_nothing_for_the_last_turn():
    game = Game(Rules(restock="end"), seed=1, first_player=0)
    while not game.is_over:
        throw_away_a_stock_card(game)
    *_, draw, discard = review(game, 0).moves
    assert [(move.chance, move.cost) for move in (draw, discard)] == [(0, 0), (0, 0)]


def can_win_this_turn(game, seat):
    if game.is_over or game.to_move != seat:
        return game.winner == seat
    twins = ((game.copy(), action) for action in game.legal_actions())
    return any(twin.step(action) or can_win_this_turn(twin, seat) for twin, action in twins)


@pytest.mark.parametrize("seed", range(12))
def test_the_last_turns_chance_is_that_of_a_plain_search_under_any_rules(seed):
    rules, players = any_setting(seed)
    rules = rules.replace(target_score=0, hand_size=3, max_turns=1 + seed % 4)
    for game in positions(rules, players, seed):
        if game.is_over or (view := game.view(game.to_move)).turn < rules.max_turns:
            continue
        wins = {}  # by move, and by the hand that it leads to
        for twin in (
            Game.from_view(view, each) for each in range(500 * (view.phase == "draw") + 1)
        ):
            for move in view.legal_moves:
                after = play(twin.copy(), move)
                if (hand := after.hands[view.seat]) not in wins.setdefault(move, {}):
                    wins[move][hand] = can_win_this_turn(after, view.seat)
        judged = COACH.judge(view)
        worth = {each.move: judged.chance - each.cost for each in judged.moves}
        plain = {move: statistics.fmean(won.values()) for move, won in wins.items()}
        assert worth == pytest.approx(plain, abs=2e-4)
