"""Changing cards that a seat cannot know changes nothing that it is given."""

import itertools
import random

import numpy as np
import pytest

import rummy_env
from rummy_env import CARD_NAMES, BatchEnv, Game, IllegalMoveError, Rules
from rummy_env.notation.cards import bitboard, card_id, names_in
from tests.env.playing import SETTINGS, deck_of, gin_positions, positions, same_observation


def mix_hidden_cards(record, seat, chance, stock_too=True):
    """Deal anew the stock and whatever others hold unseen, and change all the luck to come."""
    others = [other for other in range(record["num_players"]) if other != seat]
    unseen = [names_in(int(record["hands"][other] & ~record["shown"][other])) for other in others]
    stock = [CARD_NAMES[card] for card in record["stock"][: record["stock_size"]]]
    cards = [*itertools.chain(*unseen), *stock * stock_too]
    chance.shuffle(cards)
    for other, held in zip(others, unseen, strict=True):
        record["hands"][other] = record["shown"][other] | bitboard(cards.pop() for _ in held)
    cards = cards if stock_too else stock
    # Past its end the stock's array still lists cards that were drawn, and by whom can be guessed.
    record["stock"] = [*map(card_id, cards), *chance.choices(range(52), k=52 - len(cards))]
    record["seed"], record["shuffle_seed"] = chance.getrandbits(63), chance.getrandbits(63)


@pytest.mark.parametrize(("rules", "players"), SETTINGS)
def test_a_game_in_every_phase(rules, players):
    chance, met = random.Random(1), set()
    for game in positions(Rules.load(rules).replace(max_turns=45, max_rounds=2), players, seed=4):
        for seat in range(players):
            twin = game.copy()
            mix_hidden_cards(twin._state, seat, chance)
            assert (twin.state() != game.state()).any()
            assert same_observation(twin.observe(seat), game.observe(seat))
            assert twin.view(seat) == game.view(seat)
            met.add((game.phase, seat == game.to_move))
    assert met == {*itertools.product(["draw", "play"], [False, True]), ("over", False)}


@pytest.mark.parametrize("seed", range(3))
def test_gin_through_the_offer_and_a_knock(seed):
    chance, met = random.Random(1), set()
    for game in gin_positions(Rules.load("gin").replace(max_rounds=4), 2, seed):
        for seat in range(2):
            twin, view = game.copy(), game.view(seat)
            mix_hidden_cards(twin._state, seat, chance)
            assert same_observation(twin.observe(seat), game.observe(seat))
            assert twin.view(seat) == view
            if not game.is_over and (view.is_offered or view.melds):
                met.add((view.phase, seat == game.to_move))
    assert met == {*itertools.product(["draw", "play"], [False, True])}


def test_a_batch_of_gin():
    batch, twin, chance = BatchEnv(8, "gin"), BatchEnv(8, "gin"), random.Random(1)
    observation = batch.reset(seed=1)
    for _ in range(150):
        records = batch.records.copy()
        for record in records:
            mix_hidden_cards(record, record["to_move"], chance)
        assert same_observation(twin.restore(records), observation)
        observation, *_ = batch.step(batch.random_actions())


@pytest.mark.parametrize(("rules", "players"), SETTINGS)
def test_a_batch_through_reshuffles_and_new_deals(rules, players):
    batch, twin, chance = BatchEnv(8, rules, players), BatchEnv(8, rules, players), random.Random(1)
    observation, reshuffled = batch.reset(seed=1), False
    for step in range(500):
        if step % 7 == 0:
            records = batch.records.copy()
            reshuffled |= records["reshuffled"].any()
            for record in records:
                mix_hidden_cards(record, record["to_move"], chance)
            assert same_observation(twin.restore(records), observation)
        observation, *_ = batch.step(batch.random_actions())
    assert reshuffled


def test_two_deals_that_differ_only_in_hidden_cards_look_the_same_through_play():
    own = "4H 5H 6H 7S 8S 2D 3D QC KC AC"
    decks = [
        deck_of(own, "9C 9D 9S KH 7H 2S 3S 4S 5S 6S", up="JD", stock="TD JS TS"),
        deck_of(own, "9C 9D 9S KH 2H 4C 6C 8C TH QH", up="JD", stock="TD QS TS"),
    ]
    moves = (
        "draw stock; meld 4H 5H 6H; discard TD; draw stock; meld 9C 9D 9S; discard KH; draw stock"
    )
    envs = [rummy_env.env(reward="points") for _ in decks]
    for seed, (env, deck) in enumerate(zip(envs, decks, strict=True)):
        env.reset(seed, {"deck": deck, "first_player": 0})
    for move in moves.split(";"):
        for env in envs:
            env.step(rummy_env.action_id(move))
        one, other = envs
        assert same_observation(one.observe("player_0"), other.observe("player_0"))
        assert one.view("player_0") == other.view("player_0")
        assert (one.infos, one.rewards) == (other.infos, other.rewards)
    assert not same_observation(one.observe("player_1"), other.observe("player_1"))


def test_a_waiting_seat_gets_its_own_hand_and_no_moves():
    game = Game("basic", 3, seed=1, first_player=1)
    game.step("draw stock")
    for seat in (0, 2):
        observation = game.observe(seat)
        hand = rummy_env.split_observation(observation["observation"])["hand"]
        assert tuple(np.array(CARD_NAMES)[hand == 1]) == game.hands[seat]
        assert not observation["action_mask"].any()
        assert game.view(seat).legal_moves == ()


def test_a_refusal_does_not_say_where_a_card_is():
    messages = set()
    for other, stock in (("KS", "2D"), ("", "2D KS")):
        game = Game(deck=deck_of("", other, stock=stock), first_player=0)
        game.step("draw stock")
        with pytest.raises(IllegalMoveError) as refused:
            game.step("discard KS")
        messages.add(str(refused.value))
    assert len(messages) == 1
