"""Whole games, played by the engine and by the plain rules side by side."""

import itertools
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rummy_env import (
    ACTION_NAMES,
    CARD_NAMES,
    NUM_ACTIONS,
    Game,
    IllegalMoveError,
    Rules,
    action_id,
    split_observation,
)
from tests.env.plain_rummy import DECK, PlainRummy
from tests.env.playing import (
    SETTINGS,
    STUCK_HANDS,
    STUCK_MOVES,
    STUCK_STOCK,
    any_gin_setting,
    any_setting,
    deal,
    eager_action,
    tidy_action,
)

ANY_RULES = st.builds(
    Rules,
    ace_high=st.booleans(),
    rediscard=st.booleans(),
    meld_points=st.sampled_from([0, 1, 2, 10_000]),
    layoff_points=st.sampled_from([0, 3, 10_000]),
    out_bonus=st.sampled_from([0, 25, 10_000]),
    target_score=st.sampled_from([0, 1, 30, 10_000]),
    max_turns=st.integers(1, 80),
    max_rounds=st.integers(1, 3),
)


def stock_of(game):
    depths = game.state()[-52:].tolist()
    return [card for depth, card in sorted(zip(depths, CARD_NAMES, strict=True)) if depth]


def check_same(game, plain, seat):
    view = game.view(seat)
    assert sorted(game.legal_moves()) == sorted(plain.legal_moves())
    assert bool(game.legal_moves()) != game.is_over
    assert game.to_move == (None if plain.over else plain.mover)
    assert (game.winner, game.truncated) == (plain.winner, plain.truncated)
    assert list(game.scores) == plain.scores
    assert [sorted(hand) for hand in game.hands] == [sorted(hand) for hand in plain.hands]
    assert [list(meld) for meld in view.melds] == plain.melds
    assert (list(view.discard_pile), stock_of(game)) == (plain.pile, plain.stock)
    everything = itertools.chain(*game.hands, *view.melds, view.discard_pile, stock_of(game))
    assert sorted(everything) == sorted(DECK)
    parts = split_observation(game.observe(seat)["observation"])
    assert {name: part.ravel().tolist() for name, part in parts.items()} == plain.observation(seat)


def play_both(game, choose, chance):
    """Play `game` out beside the plain rules, comparing all after every move."""
    plain = PlainRummy(game.rules, game.num_players, game.to_move)
    plain.deal(game.hands, *game.view(0).discard_pile, stock_of(game))
    # A turn is a draw and at most 11 more moves.
    for _ in range(12 * game.rules.max_turns * game.rules.max_rounds + 1):
        check_same(game, plain, chance.randrange(game.num_players))
        if game.is_over:
            return
        legal = game.legal_actions()
        if (other := chance.randrange(NUM_ACTIONS)) not in legal:
            with pytest.raises(IllegalMoveError):
                game.step(other)
        action, stock_size = choose(legal, chance), len(plain.stock)
        game.step(action)
        plain.play(ACTION_NAMES[action])
        if plain.ending:
            result = game.rounds[-1]
            assert (result.round, result.ending) == (plain.round, plain.ending)
            assert list(result.scores) == plain.scores
            assert [
                sum(each.points[seat] for each in game.rounds) for seat in range(plain.players)
            ] == plain.scores
            if not plain.over:
                plain.deal(game.hands, *game.view(0).discard_pile, stock_of(game))
        elif len(plain.stock) > stock_size:
            plain.restock(stock_of(game))
    pytest.fail("the game did not end")


@pytest.mark.parametrize(("rules", "players"), SETTINGS)
@pytest.mark.parametrize("seeds", [range(2), pytest.param(range(2, 20), marks=pytest.mark.slow)])
def test_the_presets(rules, players, seeds):
    for seed in seeds:
        game = Game(Rules.load(rules).replace(max_rounds=3), players, seed)
        play_both(game, eager_action, random.Random(seed))


@settings(max_examples=30, derandomize=True, deadline=None, database=None)
@given(ANY_RULES, st.integers(2, 4), st.integers(0, 2**63 - 1))
def test_any_rules(rules, players, seed):
    play_both(Game(rules, players, seed), eager_action, random.Random(seed))


@pytest.mark.parametrize("seeds", [range(40), pytest.param(range(40, 300), marks=pytest.mark.slow)])
def test_any_house_rules(seeds):
    endings, multipliers = set(), set()
    for seed in seeds:
        game = Game(*any_setting(seed), seed)
        play_both(game, eager_action, random.Random(seed))
        endings |= {result.ending for result in game.rounds}
        multipliers |= {result.multiplier for result in game.rounds}
    assert endings == {"out", "stalemate", "turn_limit"}
    assert len(multipliers) > 1


def outcomes(game):
    return {result.knock.kind if result.knock else result.ending for result in game.rounds}


@pytest.mark.parametrize("seeds", [range(4), pytest.param(range(4, 40), marks=pytest.mark.slow)])
def test_gin(seeds):
    seen = set()
    for seed in seeds:
        game = Game(Rules.load("gin").replace(max_rounds=6), 2, seed)
        play_both(game, lambda _, chance, game=game: tidy_action(game, chance), random.Random(seed))
        seen |= outcomes(game)
    assert seen >= {"knock", "undercut"}


@pytest.mark.parametrize("seeds", [range(60), pytest.param(range(60, 600), marks=pytest.mark.slow)])
def test_gins_fields_varied(seeds):
    seen = set()
    for seed in seeds:
        game = Game(*any_gin_setting(seed), seed)
        play_both(game, lambda _, chance, game=game: tidy_action(game, chance), random.Random(seed))
        seen |= outcomes(game)
    assert seen >= {"knock", "gin", "out", "stalemate", "turn_limit"}


@pytest.mark.parametrize(
    "trials", [range(40), pytest.param(range(40, 600), marks=pytest.mark.slow)]
)
def test_knocks_from_decks_where_melds_compete_for_cards(trials):
    seen = set()
    for trial in trials:
        chance = random.Random(trial)
        ranks = chance.choice(["A23456", "JQKA23", "456789"])
        close = [card for card in DECK if card[0] in ranks]
        deck = chance.sample(close, len(close)) + [card for card in DECK if card not in close]
        changes = {
            rule: chance.random() < 0.5 for rule in ("ace_high", "must_discard", "rediscard")
        }
        rules = Rules.load("gin").replace(**changes, max_turns=4, target_score=0)
        game = Game(rules.replace(ace_points=chance.choice([1, 15])), 2, trial, deck=deck)
        play_both(game, eager_action, chance)
        seen |= outcomes(game)
    assert seen >= {"knock", "gin", "undercut"}


@pytest.mark.parametrize("ace_high", [False, True])
@pytest.mark.parametrize("players", [2, 4])
def test_decks_stacked_for_long_runs_and_full_sets(ace_high, players):
    """Shuffled decks almost never deal long melds, or several that compete for a card."""
    chance = random.Random(players)
    for trial in range(20):
        deck = (
            sorted(CARD_NAMES, key=lambda card: DECK.index(card) % 13) if trial % 3 == 0 else DECK
        )
        if trial % 3 == 1:
            deck = [rank + suit for suit in "CDHS" for rank in "AKQJT98765432"]
        cut = chance.randrange(52)
        rules = Rules(ace_high, rediscard=trial % 2 == 0, max_turns=8)
        game = Game(rules, players, trial, deck=deck[cut:] + deck[:cut])
        play_both(game, eager_action, chance)


def test_a_round_long_enough_for_ages_to_stop_at_their_limit():
    def pass_the_discard_to_and_fro(legal, _):
        view = game.view(0)
        if view.turn < 5:
            return legal[0]
        return action_id(f"discard {view.taken}" if view.taken else "draw discard")

    game = Game(Rules(max_turns=140), 2, seed=1)
    play_both(game, pass_the_discard_to_and_fro, random.Random(1))
    assert split_observation(game.observe(0)["observation"])["passed"].max() == 127


def test_a_stalemate():
    game, moves = deal(*STUCK_HANDS, stock=STUCK_STOCK), iter(STUCK_MOVES.split(";"))
    play_both(game, lambda *_: action_id(next(moves)), random.Random(1))
    assert game.rounds[-1].ending == "stalemate"


@pytest.mark.parametrize("rules", ["basic", "match"])
def test_exactly_the_moves_in_the_mask_are_accepted(rules):
    game = deal("AH 2H 3H JH QH KH AC AD AS 4H", "", up="TH", rules=rules)
    for move in ("draw discard", "meld JH QH KH", "meld AC AD AS", "meld 2H 3H 4H", "discard AH"):
        accepted = []
        for action in range(NUM_ACTIONS):
            try:
                game.copy().step(action)
            except IllegalMoveError:
                continue
            accepted.append(action)
        assert accepted == game.legal_actions()
        game.step(move)
