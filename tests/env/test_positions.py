"""Positions as people write them: short ones, untidy ones and impossible ones."""

import contextlib
import copy
import json
import random

import pytest

from rummy_env import Game, Rules, RummyError, View, observation_from_view, split_observation
from tests.env.playing import HOUSE, deal, finished, play, positions

POSITION = {
    "rules": "basic",
    "phase": "play",
    "hand": ["7H", "TD", "JD", "QD", "2C", "9S", "KS", "AS"],
    "hand_sizes": [8, 7],
    "melds": [["4H", "5H", "6H"], ["9C", "9D", "9H"]],
    "discard_pile": ["3S", "KD"],
}
DRAW = {"seat": 0, "move": "draw stock"}
MELD = POSITION["melds"][0]


def test_what_is_on_the_table_is_enough():
    view = View.from_dict(POSITION)
    assert (view.seat, view.to_move, view.stock_size, view.scores) == (0, 0, 29, (0, 0))
    laying = [move for move in view.legal_moves if not move.startswith("discard")]
    assert laying == ["layoff 9S set", "layoff 7H high", "meld TD JD QD"]
    parts = split_observation(observation_from_view(POSITION)["observation"])
    assert (parts["hand"].sum(), parts["sets"].sum(), parts["runs"].sum()) == (8, 3, 3)
    assert play(Game.from_view(POSITION, seed=1), "meld TD JD QD; discard KS").scores == (6, 0)


def test_taken_is_optional_and_forbids_its_discard():
    match = POSITION | {"rules": "match"}
    assert "discard KS" in View.from_dict(match).legal_moves
    assert "discard KS" not in View.from_dict(match | {"taken": "KS"}).legal_moves


def test_scores_and_the_seat_are_optional():
    given = {"rules": "match", "seat": 1, "hand_sizes": [7, 8], "scores": [80, 35]}
    parts = split_observation(observation_from_view(POSITION | given)["observation"])
    assert parts["scores"].tolist() == [[0, 35], [0, 80], [0, 0], [0, 0]]


def test_an_untidy_position_reads_the_same():
    untidy = {
        " Rules": "BASIC ",
        "PHASE": "Play",
        "Hand": "a♠, k♠ 9s 2c  q♦ j♦ 10♦ 7h",
        "hand_sizes": (8, 7),
        "melds": ["6h 4h 5h", [" 9♥", "9♣", "9 d"]],
        "discard_pile": ["3s ", "k♦\ufe0f"],
        "history": None,
        "scores": None,
    }
    assert View.from_dict(untidy) == View.from_dict(POSITION)


@pytest.mark.parametrize(
    "melds",
    [
        "[4H 5H 6H]  [9C 9D 9H]",
        "4H 5H 6H, 9C 9D 9H",
        "4h, 5h, 6h; 9c, 9d, 9h",
        "4h-6h / 9♣9♦9♥",
        "4, 5, 6 of hearts\n9 of clubs, diamonds and hearts",
    ],
)
def test_all_the_melds_in_one_string(melds):
    assert View.from_dict(POSITION | {"melds": melds}) == View.from_dict(POSITION)


def test_whole_numbers_may_be_written_with_a_point():
    view = finished(HOUSE, 3, seed=1).view(1)
    assert View.from_dict(json.loads(json.dumps(view.to_dict()), parse_int=float)) == view


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"discard_pile": ["7H"]}, "7H is in two places: the hand and the discard pile"),
        ({"discard_pile": ["5H"]}, "5H is in two places: the meld 4H 5H 6H and the discard pile"),
        ({"discard_pile": ["3S", "3S"]}, "3S is twice in the discard pile"),
        ({"discard_pile": ["3X"]}, "discard_pile: '3X' is not a card"),
        ({"melds": [MELD, ["9C", "9D"]]}, "a meld has 3 cards or more"),
        ({"melds": [MELD, ["9C", "9D", "8H"]]}, "neither rank nor suit"),
        ({"melds": [MELD, ["3C", "4C", "6C"]]}, "not in a row"),
        ({"melds": [MELD, ["QC", "KC", "AC"]]}, "aces are low"),
        ({"melds": [MELD, ["KH", "AH", "2H"]], "rules": "match"}, "not in a row"),
        ({"melds": [MELD, ["9C", "9C", "9D"]]}, "repeats a card"),
        ({"melds": [MELD]}, "hold 18 cards in all"),
        ({"phase": "draw"}, "20 before a draw"),
        ({"phase": "over"}, "needs last_round"),
        ({"phase": "meld"}, "unknown phase"),
        ({"hand_sizes": [7, 8]}, "hand has 8 cards, but hand_sizes gives 7"),
        ({"hand_sizes": [8]}, "2 to 4 seats"),
        ({"hand_sizes": [8, 7.5]}, "whole number"),
        ({"seat": 2}, "seat must be from 0 to 1"),
        ({"taken": "KD"}, "KD is still in the discard pile"),
        ({"taken": "2D"}, "2D is neither in the hand nor in a meld"),
        ({"stock_size": 30}, "stock_size is 30, but the rest of the view gives 29"),
        ({"scores": [500, 0]}, "more points than it can have earned"),
        ({"scores": [120, 0], "rules": "match"}, "the game would be over"),
        ({"scores": [0]}, "one for each of 2 seats"),
        ({"turn": 1}, "turn is 1, but this position takes"),
        ({"winner": 0}, "winner is 0"),
        ({"legal_moves": ["draw stock"]}, "legal_moves is wrong"),
        ({"history": [{"seat": 1, "move": "discard 3S"}, DRAW]}, "KD lies there"),
        ({"history": [{"seat": 0, "move": "meld 2S 2D 2H"}]}, "do not show it"),
        ({"history": [{"seat": 0, "move": "draw discard"}]}, "needs the card that was taken"),
        ({"history": [{"seat": 0, "move": "draw discard", "cards": ["2D"]}]}, "cannot hold"),
        ({"history": [{"seat": 1, "move": "take QH"}], "to_move": 0}, "before seat 1's discard"),
        ({"history": [{"seat": 1, "move": "discard KD"}]}, "incomplete: .* before seat 0's draw"),
        ({"history": [{"seat": 1, "move": "take QH"}, DRAW]}, "seat 1's discard is missing"),
        ({"history": [DRAW, DRAW]}, "event 2 .*: seat 0's discard is missing before it"),
        ({"history": [{"move": "draw stock"}]}, "lacks seat"),
        ({"shown": ["", "7H"]}, "7H is in two places: the hand and seat 1's hand"),
        ({"shown": ["QH", ""]}, "QH is not in the hand"),
        ({"shown": ["", "2345678S JS"], "discard_pile": "KD"}, "8 cards are more than seat 1"),
        ({"discard_pile": "## KD", "stock_size": 20}, "stock_size is 20, but .* gives 29"),
        ({"discard_pile": "KD ##"}, "only the buried cards"),
        ({"discard_pile": "(KD) 3S"}, "the top card, which comes last"),
        ({"melds": "4H 5H 6H 9C 9D 9H"}, "put ; between melds"),
        ({"melds": "2H 3H 4H - 8H 9H TH"}, "'4H-8H' could be two cards or a run"),
        ({"hand": None}, "lacks hand"),
        ({"hands": []}, "did you mean 'hand'"),
        ({"format": 2}, "upgrade rummy-env"),
        ({"rules": ""}, "unknown rules"),
        ({"rules": "canasta"}, "unknown rules"),
        ({"rules": {"ace_hi": True}}, "did you mean 'ace_high'"),
    ],
)
def test_an_impossible_position_is_refused_with_the_cause(change, cause):
    for read in (View.from_dict, Game.from_view, observation_from_view):
        with pytest.raises(RummyError, match=cause):
            read(POSITION | change)


def test_a_position_cannot_name_a_file(tmp_path):
    path = tmp_path / "house.toml"
    path.write_text("out_bonus = 10")
    for rules in (path, str(path)):
        with pytest.raises(
            RummyError, match="Choose from basic, match, printed, gin, or give the rules' fields"
        ):
            View.from_dict(POSITION | {"rules": rules})
    assert View.from_dict(POSITION | {"rules": Rules.load(path)}).rules.out_bonus == 10


def test_a_history_in_which_a_seat_moves_out_of_turn_is_refused():
    game = play(deal("KS", "KD", "", stock="2H"), "draw stock; discard KS; draw stock; discard KD")
    view = game.view(0).to_dict()
    for event in view["history"][2:]:
        event["seat"] = 2
    with pytest.raises(RummyError, match="seat 1 was to move, not seat 2"):
        View.from_dict(view)


def test_a_position_that_would_have_been_a_stalemate_is_refused():
    melds = ["2C 2D 2S", "3C 3D 3S", "9C 9D 9H 9S", "AH 2H 3H 4H 5H 6H 7H 8H"]
    stuck = {"phase": "draw", "hand": ["KC"], "hand_sizes": [1, 1], "melds": melds}
    with pytest.raises(RummyError, match="stalemate"):
        View.from_dict(POSITION | stuck | {"discard_pile": ["QC", "QD"]})


ODD_VALUES = [None, True, -1, 0, 1, 2, 11, 200, 2**70, 1.5, "", "AS", "7H", "over", "draw", "play"]
ODD_VALUES += ["reshuffle", "draw stock", "discard AS", "out", "forfeit", [], {}, [[]], ["AS"], [0]]


def damage(values, chance):
    """Replace, remove or repeat one value, at any depth."""
    key = chance.choice(list(values) if isinstance(values, dict) else range(len(values)))
    if isinstance(values[key], list | dict) and values[key] and chance.random() < 0.75:
        damage(values[key], chance)
    elif chance.random() < 0.3:
        del values[key]
    elif isinstance(values, list) and chance.random() < 0.4:
        values.insert(chance.randrange(len(values)), copy.deepcopy(values[key]))
    else:
        values[key] = copy.deepcopy(chance.choice(ODD_VALUES))


@pytest.mark.parametrize("trials", [600, pytest.param(12_000, marks=pytest.mark.slow)])
def test_a_damaged_view_is_refused_or_is_a_position_that_can_be_played(trials):
    rules = HOUSE.replace(max_turns=30, max_rounds=2)
    views = [game.view(0) for index, game in enumerate(positions(rules, 4, 2)) if index % 13 == 0]
    views += [
        View.from_dict(POSITION),
        finished(rules, 2, 1).view(1),
        finished("basic", 4, 3).view(1),
    ]
    chance, accepted = random.Random(trials), 0
    for _ in range(trials):
        values, game = chance.choice(views).to_dict(), None
        for _ in range(chance.choice([1, 1, 2, 4])):
            damage(values, chance)
        with contextlib.suppress(RummyError):
            game = Game.from_view(values, seed=1)
        if game is not None:
            accepted += 1
            if not game.is_over:
                game.step(chance.choice(game.legal_actions()))
            view = game.view(0)
            cards = [
                card for cards in (*game.hands, *view.melds, view.discard_pile) for card in cards
            ]
            assert len(set(cards)) == len(cards) == 52 - view.stock_size
    assert 0.05 < accepted / trials < 0.5
