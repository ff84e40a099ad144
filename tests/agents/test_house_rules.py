"""Hand analysis and bots under house rules, against a search of the plain rules' legal moves."""

import copy
import dataclasses
import random

import gymnasium
import numpy as np
import pytest

import rummy_agents
from rummy_agents import BotFile, LearnedBot
from rummy_agents.features import FEATURE_SETS
from rummy_agents.features.v1.layout import FACT
from rummy_env import ACTION_NAMES, CARD_NAMES, Game, Rules, RummyError, observation_from_view
from tests.env.plain_rummy import PlainRummy
from tests.env.playing import any_setting, deal, play
from tests.learned.positions import positions, untrained


def fewest_left(view, hand):
    """The fewest cards that any series of legal melds and lay-offs leaves in this hand."""
    plain = PlainRummy(view.rules, 1, 0)
    plain.hands, plain.melds, plain.mover = [[*hand]], [[*meld] for meld in view.melds], 0
    plain.shown, plain.laid_in, plain.turn, plain.drawn, plain.taken = (
        [set()],
        [set()],
        1,
        True,
        None,
    )
    plain.has_melded = [any(e.seat == view.seat and "meld" in e.move for e in view.history)]
    seen = set()

    def search(state):
        key = frozenset(state.hands[0]), frozenset(map(tuple, state.melds))
        if key in seen:
            return len(hand)
        seen.add(key)
        fewest = len(state.hands[0])
        for move in state.legal_moves():
            if not move.startswith("discard"):
                after = copy.deepcopy(state, {id(view.rules): view.rules})
                after.play(move)
                fewest = min(fewest, search(after))
        return fewest

    return search(plain)


def crowded_game(seed):
    """Dealt from few ranks, so that melds, lay-offs and ways out are common."""
    rules, players = any_setting(seed)
    rules = rules.replace(hand_size=3 + seed % 4, target_score=0, max_turns=12)
    chance, ranks = random.Random(seed), ["QKA23", "56789", "JQKA2"][seed % 3]
    deck = sorted(chance.sample(CARD_NAMES, 52), key=lambda card: card[0] not in ranks)
    return Game(rules, players, seed, deck=deck)


@pytest.mark.parametrize("seeds", [range(60), pytest.param(range(60, 400), marks=pytest.mark.slow)])
def test_the_analysis_is_exact_and_every_bot_goes_out_when_it_can(seeds):
    bots = [
        rummy_agents.load(name, seed=0) for name in ("guide", "counter", "holder", "easy", "expert")
    ]
    ways_out = 0
    for seed in seeds:
        game, mover = crowded_game(seed), rummy_agents.load(["guide", "random"][seed % 2], seed)
        while not game.is_over:
            view, seen = game.view(game.to_move), game.observe(game.to_move)
            if view.phase == "play":
                loose = fewest_left(view, view.hand)
                rows = (row[None] for row in seen.values())
                (tokens,) = FEATURE_SETS[1].of(*rows, None, even_if_forced=True).tokens
                # With the best discard gone, one card fewer is loose.
                assert (
                    tokens[: len(view.hand), FACT.loose_without].min() == max(loose - 1, 0)
                    or not loose
                )
                if view.rules.must_discard:
                    assert tokens[: len(view.hand), FACT.loose_above_best].min() == 0
                for bot in bots * (loose <= 1):
                    trial = game.copy()
                    while trial.to_move == view.seat:
                        trial.step(bot.act(trial.observe(view.seat)))
                    assert trial.winner == view.seat, (bot, view)
                    ways_out += 1
            game.step(mover.act(seen))
    assert ways_out > 5 * len(seeds) / 3


def test_cards_that_go_out_are_counted_exactly():
    for seed in range(40):
        game, mover = crowded_game(seed), rummy_agents.load("guide", seed)
        while not game.is_over and len(game.actions) < 7 + seed % 5:
            game.step(mover.act(game.observe(game.to_move)))
        if game.phase != "draw":
            continue
        view, rows = game.view(game.to_move), (r[None] for r in game.observe(game.to_move).values())
        held = {card for event in view.history for card in event.cards}
        unseen = set(CARD_NAMES) - held - {*view.hand, *view.discard_pile}
        expected = sum(fewest_left(view, [*view.hand, card]) <= 1 for card in unseen)
        token = sorted([*view.hand, view.discard_pile[-1]], key=CARD_NAMES.index).index(
            view.discard_pile[-1]
        )
        assert FEATURE_SETS[1].of(*rows, None, True).tokens[0, token, FACT.winning] == expected


def test_no_bot_takes_two_bare_melds_for_a_way_out():
    rules = {"hand_size": 5, "must_discard": True}
    game = play(deal("4H 5H 9C 9D 9S", "", up="6H", rules=rules), "draw discard")
    assert ACTION_NAMES[rummy_agents.load("holder").act(game.observe(0))].startswith("discard")
    advice = rummy_agents.advise(game.view(0))
    assert sum(move.probability > 0 for move in advice.moves) > 1


def test_advice_for_a_seven_card_deal():
    position = {"rules": {"hand_size": 7}, "phase": "play", "hand": "4H 5H 6H 9C 9D TD QS KS"}
    position |= {"hand_sizes": [8, 7], "melds": [], "discard_pile": "KD"}
    assert len(rummy_agents.advise(position).moves) == 9


def test_a_network_plays_alike_once_widened_and_on_either_version():
    file = rummy_agents.read_bot_file("hard")
    wider = BotFile((file.networks[0].reading(FEATURE_SETS[2]),), file.patience)
    view = play(Game(Rules(), seed=1), "draw stock").view
    seat = view(0).to_move
    answers = [
        LearnedBot(bot).predict({key: row[None] for key, row in seen.items()})[0]
        for bot in (file, wider)
        for seen in (observation_from_view(view(seat), version=version) for version in (0, 1))
    ]
    np.testing.assert_allclose(answers, [answers[0]] * 4, atol=1e-6)


@pytest.mark.filterwarnings("ignore:.*out of date")
@pytest.mark.parametrize("observe", ["dict", "flat", "analysis"])
def test_the_gymnasium_environments(observe):
    options = {"rules": "printed", "observe": observe}
    for env in (
        rummy_agents.SoloEnv(**options),
        gymnasium.make("Rummy-v1", **options),
        gymnasium.make_vec("Rummy-v1", 2, **options),
    ):
        env.reset(seed=1)
        assert env.observation_space.contains(env.step(env.action_masks().argmax(-1))[0])
    with pytest.raises(RummyError, match="in Gymnasium is Rummy-v1"):
        gymnasium.make("Rummy-v0", **options)


def test_a_network_trained_under_house_rules_plays_only_where_they_are_set():
    general = untrained(0, (("match", 2), ("match", 4))).networks[0]
    special = dataclasses.replace(
        untrained(1, (("match", 4),)).networks[0], house_rules=("restock",)
    )
    both = BotFile((special, general))
    for rules, players, network in [
        ("printed", 4, special),
        ("match", 4, general),
        ("printed", 2, general),
    ]:
        seen = positions(rules, players)
        assert both.network_for(Rules.load(rules), players) is network
        expected = LearnedBot(BotFile((network,))).predict(seen)[0]
        np.testing.assert_array_equal(LearnedBot(both).predict(seen)[0], expected)


def test_a_reason_claims_no_lay_off_for_seats_that_have_not_melded():
    position = {"phase": "play", "hand": "7H 2C 9S KC QD 3S 5D 8D", "melds": ["4H 5H 6H"]}
    position |= {"rules": {"meld_first": True}, "hand_sizes": [8, 10], "discard_pile": "KD"}
    advice = rummy_agents.advise(position)
    assert not any("others lay off" in move.reason for move in advice.moves)
    assert "rough under house rules" in advice.assumed[-1]
