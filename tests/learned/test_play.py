"""What a learned bot does whatever its weights."""

import numpy as np
import pytest

from rummy_agents import LearnedBot, load
from rummy_env import ACTION_NAMES, LAYOUT, Game, Rules, RummyError
from tests.learned.positions import deck_with, positions, untrained

OTHER_HAND = "AD 3D 5D 7D JD KD AS 3S 5S 7S"


def drawn(hand, top, stock, move="draw stock"):
    game = Game(deck=deck_with(hand, OTHER_HAND, top, stock), first_player=0)
    if move:
        game.step(move)
    return game


def considered(bot, game):
    seen = {key: value[None] for key, value in game.observe(0).items()}
    return {ACTION_NAMES[action] for action in np.flatnonzero(bot.predict(seen)[0][0])}


@pytest.mark.parametrize("rules", ["basic", "match", Rules(rediscard=False, target_score=10_000)])
@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize("patience", [None, 0])
def test_it_plays_only_legal_moves(rules, players, patience):
    bot, seen = LearnedBot(untrained(patience=patience), seed=0), positions(rules, players)
    probabilities, values = bot.predict(seen)
    assert not probabilities[seen["action_mask"] == 0].any()
    np.testing.assert_allclose(probabilities.sum(axis=1), 1, atol=1e-5)
    assert ((values >= 0) & (values <= 1)).all()
    assert probabilities[np.arange(len(values)), bot.act_batch(seen)].all()


@pytest.mark.parametrize(("rules", "players"), [("basic", 2), ("match", 3), ("gin", 2)])
@pytest.mark.parametrize("deterministic", [False, True])
def test_one_position_is_played_as_a_batch_of_one_is(rules, players, deterministic):
    alone, batched = (load("expert", seed=0, deterministic=deterministic) for _ in range(2))
    seen = positions(rules, players)
    rows = [{key: seen[key][row : row + 1] for key in seen} for row in range(0, 1600, 5)]
    moves = [alone.act({key: value[0] for key, value in each.items()}) for each in rows]
    # Sums in another order can tip a tie.
    assert np.mean(moves == np.concatenate([batched.act_batch(each) for each in rows])) > 0.99


def test_it_takes_the_discard_and_goes_out_when_it_can():
    game, bot = drawn("4H 5H 6H 7H 4C 4S 9C 9D 9S KC", "4D", "2C", None), LearnedBot(untrained())
    while not game.is_over:
        assert len(considered(bot, game)) == 1
        game.step(bot.act(game.observe(0)))
    assert game.winner == 0


def test_it_may_hold_a_meld_back_unless_its_patience_is_spent():
    game = drawn("4H 5H 6H 2C 4C 6C 8C TC QC KH", "9D", "9S")
    loose = {f"discard {card}" for card in ["2C", "4C", "6C", "8C", "TC", "QC", "KH", "9S"]}
    assert considered(LearnedBot(untrained(patience=0)), game) == {"meld 4H 5H 6H"}
    assert considered(LearnedBot(untrained(patience=1)), game) == loose | {"meld 4H 5H 6H"}
    assert considered(LearnedBot(untrained()), game) == set(game.legal_moves())


def test_it_samples_its_probabilities_or_plays_the_likeliest():
    seen = drawn("4H 5H 6H 2C 4C 6C 8C TC QC KH", "9D", "9S").observe(0)
    many = {key: np.tile(value, (20_000, 1)) for key, value in seen.items()}
    expected = LearnedBot(untrained()).predict({key: rows[:1] for key, rows in many.items()})[0][0]
    played = LearnedBot(untrained(), seed=0).act_batch(many)
    np.testing.assert_allclose(
        np.bincount(played, minlength=len(expected)) / 20_000, expected, atol=0.01
    )
    np.testing.assert_array_equal(played, LearnedBot(untrained(), seed=0).act_batch(many))
    assert LearnedBot(untrained(), deterministic=True).act(seen) == expected.argmax()


def test_suits_are_interchangeable():
    seen = positions("match", 3)
    swapped = seen["observation"].copy()
    for part in LAYOUT.values():
        if part.shape[-1] == 52:
            planes = swapped[:, part.slice].reshape(len(swapped), -1, 4, 13)
            swapped[:, part.slice] = planes[:, :, [2, 0, 3, 1]].reshape(len(swapped), -1)
    drawing = seen["action_mask"][:, ACTION_NAMES.index("draw stock")] == 1
    before, after = (
        LearnedBot(untrained()).predict(
            {"observation": rows[drawing], "action_mask": seen["action_mask"][drawing]}
        )
        for rows in (seen["observation"], swapped)
    )
    np.testing.assert_allclose(after[0], before[0], atol=1e-5)
    np.testing.assert_allclose(after[1], before[1], atol=1e-5)


def test_a_waiting_seat_has_no_move():
    waiting = drawn("4H 5H 6H 2C 4C 6C 8C TC QC KH", "9D", "9S").observe(1)
    with pytest.raises(RummyError, match="no move to make"):
        LearnedBot(untrained()).act(waiting)
