"""Views: to JSON and back, and the games dealt from them."""

import collections
import itertools
import json
import random

import pytest

from rummy_env import Game, Rules, View, observation_from_view
from tests.env.playing import (
    HOUSE,
    SETTINGS,
    STUCK_HANDS,
    STUCK_MOVES,
    STUCK_STOCK,
    deal,
    play,
    positions,
    same_observation,
    throw_away_a_stock_card,
)

ON_THE_TABLE = "rules", "seat", "to_move", "phase", "hand", "hand_sizes", "melds", "discard_pile"


def check_round_trip(game, seat):
    view = game.view(seat)
    sent = json.loads(json.dumps(view.to_dict()))
    assert View.from_dict(sent) == view
    assert same_observation(observation_from_view(view), game.observe(seat))
    dealt = Game.from_view(view, seed=len(game.actions))
    assert dealt.view(seat) == view
    assert same_observation(dealt.observe(seat), game.observe(seat))
    depths = dealt.state()[-52:]
    assert sorted(depths[depths > 0]) == list(range(1, view.stock_size + 1))
    placed = {*itertools.chain(*dealt.hands, *view.melds, view.discard_pile)}
    assert len(placed) + view.stock_size == 52


def test_a_view_as_json():
    game = deal("4H 5H 6H KS 2C 3D 9S", "9C 9D", "", up="7H", stock="QD")
    play(game, "draw discard; meld 4H 5H 6H; layoff 7H high; discard KS; draw stock")
    assert game.view(0).to_dict() == {
        "format": 1,
        "rules": Rules().to_dict(),
        "seat": 0,
        "to_move": 1,
        "phase": "play",
        "round": 1,
        "turn": 2,
        "hand": ["2C", "3D", "9S"],
        "taken": None,
        "legal_moves": [],
        "hand_sizes": [3, 8, 7],
        "scores": [9, 0, 0],
        "melds": [["4H", "5H", "6H", "7H"]],
        "discard_pile": ["KS"],
        "stock_size": 29,
        "history": [
            {"seat": 0, "move": "draw discard", "cards": ["7H"], "passed": None},
            {"seat": 0, "move": "meld 4H 5H 6H", "cards": ["4H", "5H", "6H"], "passed": None},
            {"seat": 0, "move": "layoff 7H high", "cards": ["7H"], "passed": None},
            {"seat": 0, "move": "discard KS", "cards": ["KS"], "passed": None},
            {"seat": 1, "move": "draw stock", "cards": [], "passed": "KS"},
        ],
        "winner": None,
        "last_round": None,
    }


@pytest.mark.parametrize(("rules", "players"), [*SETTINGS, (HOUSE, 3)])
@pytest.mark.parametrize(
    ("seeds", "every"), [([4], 23), pytest.param(range(5, 9), 7, marks=pytest.mark.slow)]
)
def test_a_view_gives_back_the_observation_and_a_game_that_agrees(rules, players, seeds, every):
    rules = Rules.load(rules).replace(max_turns=90, max_rounds=2)
    for seed in seeds:
        for index, game in enumerate(positions(rules, players, seed)):
            if index % every == 0 or game.is_over or not game.history:
                check_round_trip(game, (index // every) % players)


@pytest.mark.parametrize(("rules", "players"), [*SETTINGS, (HOUSE, 3)])
def test_any_real_position_may_be_given_short_or_with_only_its_latest_events(rules, players):
    rules = Rules.load(rules).replace(max_turns=90, max_rounds=2)
    for index, game in enumerate(positions(rules, players, seed=9)):
        if index % 5 or game.is_over:
            continue
        view = game.view(game.to_move if index % 2 else 0)
        full = view.to_dict()
        short = View.from_dict({key: full[key] for key in (*ON_THE_TABLE, "taken")})
        assert (short.legal_moves, short.stock_size) == (view.legal_moves, view.stock_size)
        latest = full["history"][-(index % 11 + 1) :]
        if latest and latest[0]["move"] != "reshuffle":
            cut = View.from_dict(full | {"history": latest})
            assert (cut.legal_moves, cut.scores, cut.turn) == (
                view.legal_moves,
                view.scores,
                view.turn,
            )


@pytest.mark.parametrize("players", [2, 4])
def test_a_view_after_several_reshuffles(players):
    game, chance = Game("match", players, seed=1), random.Random(1)
    while (view := game.view(0)).turn < 150:
        legal = game.legal_actions()
        game.step(
            0 if view.phase == "draw" else chance.choice(legal[: view.hand_sizes[game.to_move]])
        )
        if len(game.actions) % 37 == 0:
            check_round_trip(game, chance.randrange(players))
    assert sum(event.move == "reshuffle" for event in view.history) >= 4


@pytest.mark.parametrize("rules", ["basic", "match"])
def test_the_rarer_endings_read_back(rules):
    stuck = play(deal(*STUCK_HANDS, stock=STUCK_STOCK, rules=rules), STUCK_MOVES)
    games = [deal("", "", rules=rules), play(deal("", "", rules=rules), "draw discard")]
    for game in games:
        game.forfeit()
    for game, seat in itertools.product([stuck, *games], range(2)):
        check_round_trip(game, seat)


def test_a_dealt_game_keeps_known_cards_in_place_and_spreads_the_rest_evenly():
    game = play(deal("KS", "KD", stock="2H"), "draw stock; discard KS; draw discard; discard KD")
    view = game.view(0)
    held = collections.Counter(
        card for seed in range(800) for card in Game.from_view(view, seed).hands[1]
    )
    assert held.pop("KS") == 800
    assert not held.keys() & {*view.hand, *view.discard_pile}
    assert len(held) == 39
    assert all(abs(count - 800 * 9 / 39) < 50 for count in held.values())


def test_after_a_reshuffle_a_dealt_game_respects_what_can_be_deduced():
    game = deal("", "")
    for _ in range(31):
        throw_away_a_stock_card(game)
    kept = set(game.hands[1])
    game.step("draw stock")
    view = game.view(0)
    assert view.history[-2].move == "reshuffle"
    drawn = set()
    for seed in range(30):
        (card,) = set(Game.from_view(view, seed).hands[1]) - kept
        drawn.add(card)
    assert len(drawn) > 10
    assert drawn <= set(view.history[-2].cards)


def test_a_dealt_game_follows_from_the_view_and_the_seed_alone():
    views = [
        deal("KS QS JS TS 9S 8S 7S", other, "", up="2D", rules="match").view(0)
        for other in ("KH", "QH")
    ]
    one, other = (Game.from_view(view, seed=3) for view in views)
    assert one.hands != Game.from_view(views[0], seed=4).hands
    while not one.rounds:
        action = one.legal_actions()[-1] if one.phase == "play" else 0
        one.step(action)
        other.step(action)
    assert (one.state() == other.state()).all()
