"""`rummy_agents.advise`."""

import json

import numpy as np
import pytest

from rummy_agents import advise, load
from rummy_env import ACTION_NAMES, Game, RummyError


@pytest.mark.parametrize("rules", ["basic", "match"])
@pytest.mark.parametrize("players", [2, 3, 4])
def test_a_full_view_gives_exactly_the_bots_own_probabilities(bot, rules, players):
    game, guide = Game(rules, players, seed=players), load("guide", seed=0)
    while not game.is_over and len(game.actions) < 150:
        seen = game.observe(game.to_move)
        if len(game.actions) % 4 == 0:
            advice = advise(json.loads(json.dumps(game.view(game.to_move).to_dict())), bot)
            (chances,), (value,) = bot.predict({key: row[None] for key, row in seen.items()})
            assert {ranked.move: ranked.probability for ranked in advice.moves} == {
                ACTION_NAMES[action]: chances[action] for action in game.legal_actions()
            }
            assert advice.value == value
            assert advice.goal == {"basic": "round", "match": "match"}[rules]
        game.step(guide.act(seen))


def test_what_is_on_the_table_is_enough(bot, position):
    advice = advise(position, bot)
    legal = {"meld 4H 5H 6H", *(f"discard {card}" for card in position["hand"])}
    assert {ranked.move for ranked in advice.moves} == legal
    chances = [ranked.probability for ranked in advice.moves]
    assert chances == sorted(chances, reverse=True)
    assert sum(chances) == pytest.approx(1)
    assert 0 < advice.value < 1


def test_the_seat_says_whose_hand_it_is(bot, position):
    assert advise(position | {"seat": 1, "hand_sizes": [7, 11]}, bot) == advise(position, bot)


def test_a_taken_card_cannot_go_back_under_match(bot, position):
    position["rules"] = "match"
    assert "discard JC" in [ranked.move for ranked in advise(position, bot).moves]
    taken = advise(position | {"taken": "JC"}, bot)
    assert "discard JC" not in [ranked.move for ranked in taken.moves]


def test_the_scores_move_the_estimate_of_a_match(bot, position):
    position["rules"] = "match"
    behind, ahead = (advise(position | {"scores": s}, bot).value for s in ([0, 90], [90, 0]))
    assert behind < ahead


def test_the_way_out_is_certain(bot, position):
    position |= {"phase": "draw", "hand": "7S 8S", "hand_sizes": [2, 9], "discard_pile": "6S"}
    position["melds"] += ["9C 9D 9H", "JC QC KC"]
    best = advise(position, bot).moves[0]
    assert (best.move, best.probability) == ("draw discard", 1)


def test_a_rule_bot_gives_its_move_and_no_estimate(position):
    advice = advise(position, "guide")
    assert (advice.moves[0].move, advice.moves[0].probability) == ("meld 4H 5H 6H", 1)
    assert advice.value is None


def test_a_users_bot_is_asked_and_held_to_the_rules(position):
    class Fixed:
        def __init__(self, move):
            self.action = np.int64(ACTION_NAMES.index(move))

        def act(self, observation):
            return self.action

    assert advise(position, Fixed("discard QS")).moves[0].move == "discard QS"
    with pytest.raises(RummyError, match="illegal move: discard AS"):
        advise(position, Fixed("discard AS"))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"discard_pile": ["4H"]}, "4H is in two places: the hand and the discard pile"),
        ({"melds": [["3S", "4S", "6S"]]}, "3S 4S 6S is not a meld"),
        ({"hand_sizes": [10, 8]}, "hand has 11 cards"),
        ({"phase": "draw"}, "before a draw"),
        ({"history": [{"seat": 1, "move": "take QD"}]}, "stops before seat 1's discard"),
        ({"hand": None}, "lacks hand"),
        ({"discards": []}, "did you mean 'discard_pile'"),
    ],
)
def test_an_impossible_position_is_refused_with_the_cause(bot, position, change, cause):
    with pytest.raises(RummyError, match=cause):
        advise(position | change, bot)


def test_only_the_mover_gets_advice(bot):
    game = Game(seed=1, first_player=1)
    with pytest.raises(RummyError, match="seat 1 is to move, but this is seat 0's view"):
        advise(game.view(0), bot)
    game.forfeit()
    with pytest.raises(RummyError, match="the game is over"):
        advise(game.view(1), bot)
