"""Dealing hidden cards from an observation, held against doing so from a view."""

import random

import numpy as np
import pytest

from rummy_env import (
    LAYOUT,
    BatchEnv,
    Game,
    Rules,
    RummyError,
    observation_from_view,
    split_observation,
)
from rummy_env.positions.draws import most_fresh_cards
from tests.env.playing import any_setting, positions, same_observation, throw_away_a_stock_card

CARD_BITS = 1 << 16 * (np.arange(52) // 13) + np.arange(52) % 13


def holdings(batch):
    """[seat, card]: the share of the batch's games in which the seat holds the card."""
    return (batch.records["hands"][:, : batch.num_players, None] & CARD_BITS != 0).mean(axis=0)


@pytest.mark.parametrize("seed", range(12))
def test_each_deal_gives_back_the_observation(seed):
    chance = random.Random(seed)
    for game in positions(*any_setting(seed), seed):
        if not game.is_over and chance.random() < 0.15:
            seen = game.observe(chance.randrange(game.num_players))
            batch = BatchEnv.from_observation(seen, 5, seed)
            assert (batch.observe(0)["observation"] == seen["observation"]).all()
            batch.restore(batch.records)  # which checks every card of every game
            assert same_observation(Game.from_observation(seen, seed).observe(0), seen)


def test_the_view_keeps_the_cards_that_others_are_known_to_hold():
    game = Game(seed=1, first_player=1)
    upcard = game.view(0).discard_pile[-1]
    thrown = game.hands[1][0]
    game.step("draw discard")
    game.step(f"discard {thrown}")
    view = Game.from_observation(game.observe(0), seed=1).view(0)
    assert view.shown == ((), (upcard,))
    assert Game.from_view(view, seed=2).view(0) == view
    assert game.view(0).shown == ()  # its history tells


@pytest.mark.parametrize("seed", range(24))
def test_the_view_keeps_all_that_needs_no_history_as_the_game_goes_on(seed):
    chance = random.Random(seed)
    only_in_a_history = {"discarded", "passed", "reshuffled", "has_melded", "laid_earlier"}
    for played in positions(*any_setting(seed), seed):
        if played.is_over or chance.random() > 0.06:
            continue
        game = Game.from_observation(played.observe(chance.randrange(played.num_players)), seed)
        for _ in range(6):
            seen = split_observation(game.observe(0)["observation"])
            kept = split_observation(observation_from_view(game.view(0))["observation"])
            assert {name for name in seen if (seen[name] != kept[name]).any()} <= only_in_a_history
            if not game.is_over:
                game.step(chance.choice(game.legal_actions()))


@pytest.mark.parametrize(("players", "turns"), [(2, 5), (2, 34), (3, 31), (3, 34), (4, 25)])
def test_cards_fall_as_they_do_from_the_view(players, turns):
    game = Game("basic", players, seed=players, first_player=0)
    for turn in range(turns):
        if turn < 51 - 7 * players - 6 * (players == 2):  # until the reshuffle
            throw_away_a_stock_card(game)
        else:
            game.step("draw stock")
            game.step(f"discard {game.hands[game.to_move][turn % 3]}")
    view = game.view(0)
    expected = holdings(BatchEnv.from_games([Game.from_view(view, seed) for seed in range(1500)]))
    found = holdings(BatchEnv.from_observation(game.observe(0), 20_000, seed=1))
    assert ((found == 0) == (expected == 0)).all()
    assert np.abs(found - expected).max() < 0.055  # four standard errors
    assert ((found > 0) & (found < 1)).sum() > 10


@pytest.mark.parametrize("players", [3, 4])
def test_the_true_deal_is_never_ruled_out(players):
    """Random players pass cards round and round, which writes over many ages."""
    batch = BatchEnv(32, Rules(max_turns=150), players)
    seen, tight = batch.reset(seed=1), 0
    for step in range(330):
        seen, *_ = batch.step(batch.random_actions())
        for record, row in zip(
            batch.records[step % 8 :: 8], seen["observation"][step % 8 :: 8], strict=True
        ):
            if record["reshuffled"]:
                fresh = np.bitwise_count(record["hands"] & ~record["shown"] & record["reshuffled"])
                true = np.roll(fresh[:players], -record["to_move"])
                most = most_fresh_cards(split_observation(row.astype(int)))[:players]
                assert (true <= most).all()
                tight += (true == most).all()
    assert tight > 50


def test_a_seed_decides_the_deals_and_every_row_differs():
    seen = Game(seed=1).observe(1)
    one, same, other = (BatchEnv.from_observation(seen, 50, seed).records for seed in (1, 1, 2))
    assert (one == same).all()
    assert len({*one["hands"][:, 1], *other["hands"][:, 1]}) == 100


def test_unknown_cards_in_the_pile_are_dealt_too():
    position = {"rules": "basic", "phase": "draw", "hand": "4H 5H 6H 9C 9D TD QS", "melds": []}
    position |= {"hand_sizes": [7, 7, 7], "discard_pile": "KD", "stock_size": 18}
    game = Game.from_observation(observation_from_view(position), seed=1)
    assert (len(game.view(0).discard_pile), game.view(0).discard_pile[-1]) == (13, "KD")


def test_a_batch_from_games_plays_on_as_they_would_and_leaves_them_alone():
    games = [Game("match", 3, seed) for seed in range(3)]
    batch = BatchEnv.from_games(games, reward="points")
    seen, *_ = batch.step([0, 1, 0])
    for game, action, row in zip(games, [0, 1, 0], seen["observation"], strict=True):
        game.step(action)
        assert (game.observe(game.to_move)["observation"] == row).all()


def test_games_that_do_not_go_together_are_refused():
    over = Game()
    over.forfeit()
    for games, message in [
        ([], "one or more games"),
        (Game(), "one or more games"),
        ([Game(), over], "game 1 is over"),
        ([Game(), Game("printed")], "differ from this batch in rediscard"),
    ]:
        with pytest.raises(RummyError, match=message):
            BatchEnv.from_games(games)


def test_what_no_game_gives_is_refused():
    game = Game(seed=1)
    row = game.observe(0)["observation"]
    for given, message in [
        (game, "expected one observation"),
        (np.stack([row, row]), r"shape \(2, 1078\)"),
        ([[1], [1, 2]], "expected one observation"),
        (row / 2, "scaled or changed"),
        (row * 0, "game that is over"),
    ]:
        with pytest.raises(RummyError, match=message):
            Game.from_observation(given)


def test_a_damaged_observation_is_refused_or_gives_a_game_that_plays():
    *_, game = (g.copy() for g in positions(Rules(max_turns=50), 3, 1) if not g.is_over)
    chance, refused = random.Random(1), 0
    for part in [*LAYOUT.values()] * 12:
        row = game.observe(0)["observation"]
        row[part.offset + chance.randrange(part.size)] = chance.choice([0, 1, 2, 5, 60, 127])
        try:
            batch = BatchEnv.from_observation(row, 3, seed=1)
        except RummyError:
            refused += 1
        else:
            batch.restore(batch.records)
    assert refused > 100
