"""The public analysis, against the plain implementation and the learned bots' features."""

import re
from pathlib import Path

import numpy as np
import pytest

from rummy_agents import CARD_COLUMNS, SUMMARY_COLUMNS, analyse, load
from rummy_agents.features import FEATURE_SETS
from rummy_agents.features.v1.analysis import PATIENCE
from rummy_agents.features.v1.layout import CONTEXT_SIZE, FACT, FLAG, TOKEN_SCALE
from rummy_env import CARD_NAMES, LAYOUT, BatchEnv, Game, Rules, RummyError, action_id, action_name
from tests.agents import plain
from tests.agents.helpers import FINISHED_HAND, HOPELESS_HAND, deck_of

SETTINGS = [("basic", 2), ("match", 2), ("match", 4)]
SHORTFALL_SIZES, BEST_SIZES = np.array([3, 2, 1]), np.array([12, 6, 2])


def games_in_play(rules, players, moves):
    """Every fifth position of games that mix sense and chance, short of any reshuffle."""
    bots, seed = (load("counter", 0), load("holder", 0), load("random", 0)), 0
    game = Game(rules, players, seed)
    for move in range(moves):
        if game.is_over or game.view(0).stock_size < 2:
            game = Game(rules, players, seed := seed + 1)
        if move % 5 == 0:
            yield game
        game.step(bots[(game.to_move + seed) % 3].act(game.observe(game.to_move)))


def plain_analysis(view):
    """The `cards` array and the three best prospects, from the manual's definitions."""
    table, ace_high, held = view.melds, view.rules.ace_high, plain.held_by_others(view)
    top = set(view.discard_pile[-1:] if (view.to_move, view.phase) == (view.seat, "draw") else ())
    hand = set(view.hand) | top
    loose = plain.loose_cards(hand, table, ace_high)
    live = plain.DECK.difference(hand, view.discard_pile, held, *table)

    def prospects(kept):
        before = plain.loose_count(kept, table, ace_high)
        after = np.array([plain.loose_count(kept | {card}, table, ace_high) for card in live])
        return np.array([(before + 1 - after).sum(), (after <= before).sum(), (after <= 1).sum()])

    after = {card: prospects(hand - {card}) for card in loose}
    best = np.max([np.zeros(3), *after.values()], axis=0)
    cards = np.zeros((52, 8))
    for card in hand:
        cards[CARD_NAMES.index(card)] = (
            1,
            card in top,
            card in loose,
            plain.loose_count({card}, table, ace_high) == 0,
            any(card in meld and set(meld) <= held | {card} for meld in plain.all_melds(ace_high)),
            *np.minimum((best - after.get(card, best)) / SHORTFALL_SIZES, 8),
        )
    return cards, np.minimum(best / BEST_SIZES, 8)


def plain_sensible_moves(view):
    hand, table, ace_high = set(view.hand), view.melds, view.rules.ace_high
    if view.phase == "draw":
        goes_out = plain.loose_count(hand | {view.discard_pile[-1]}, table, ace_high) <= 1
        return {"draw discard"} if goes_out else set(view.legal_moves)
    count = plain.loose_count(hand, table, ace_high)
    discards = {move for move in view.legal_moves if move.startswith("discard")}
    lay_downs = [
        move
        for move in view.legal_moves
        if move not in discards
        and len(move.split()) <= 4
        and plain.loose_count(hand - set(move.split()), plain.table_after(table, move), ace_high)
        == count
    ]
    if count <= 1 and lay_downs:
        return {min(lay_downs, key=action_id)}
    loose = {f"discard {card}" for card in plain.loose_cards(hand, table, ace_high)}
    return {*lay_downs, *(discards & loose or discards)}


def test_the_cards_and_moves_are_those_of_the_plain_implementation():
    used = np.zeros(len(CARD_COLUMNS), bool)
    games = (game for setting in SETTINGS for game in games_in_play(*setting, moves=600))
    for number, game in enumerate(games):
        players = game.num_players
        seat = (game.to_move + (number % 4 == 0)) % players
        view, seen = game.view(seat), analyse(game.observe(seat))
        cards, best = plain_analysis(view)
        summary = dict(zip(SUMMARY_COLUMNS, seen.summary, strict=True))
        np.testing.assert_allclose(seen.cards, cards, atol=1e-6)
        assert [summary[name] for name in summary if "best_" in name] == pytest.approx(best)
        for name, value in zip(CARD_COLUMNS[2:], cards[:, 1] @ cards[:, 2:], strict=True):
            assert summary[f"top_{name}"] == pytest.approx(value)
        assert summary["loose_points"] * 25 == pytest.approx(
            cards[:, 2] @ [*map(plain.value, CARD_NAMES)]
        )
        assert summary["seat1_hand_size"] * 6 == pytest.approx(
            len(game.hands[(seat + 1) % players])
        )
        moves = {action_name(action) for action in np.flatnonzero(seen.action_mask)}
        assert moves == (plain_sensible_moves(view) if seat == game.to_move else set())
        used |= cards.any(axis=0)
    assert used.all()


@pytest.fixture(scope="module", params=SETTINGS, ids=str)
def positions(request):
    """Random play, which reaches reshuffles."""
    batch = BatchEnv(20, *request.param)
    batch.reset(seed=0)
    steps = [batch.step(batch.random_actions())[0] for _ in range(150)]
    return {key: np.concatenate([step[key] for step in steps]) for key in steps[0]}


def test_it_is_a_plain_function_of_the_learned_bots_features(positions):
    rows, masks, seen = positions["observation"], positions["action_mask"], analyse(positions)
    features = FEATURE_SETS[1].of(rows, masks, PATIENCE, even_if_forced=True)
    tokens = (features.tokens / TOKEN_SCALE)[features.tokens[..., FLAG.present] == 1]
    expected = tokens[:, [(FLAG._asdict() | FACT._asdict())[name] for name in CARD_COLUMNS]]
    expected[:, 5:] *= tokens[:, [FLAG.loose]]
    present = seen.cards[..., 0] == 1
    np.testing.assert_allclose(seen.cards[present], expected.clip(max=8), atol=1e-6)
    assert not seen.cards[~present].any()
    np.testing.assert_equal(seen.summary[:, :CONTEXT_SIZE], features.context.clip(-8, 8))
    for options, sensible in zip(features.options, seen.action_mask, strict=True):
        assert set(options[options >= 0]) == set(np.flatnonzero(sensible))
    assert seen.action_mask.any(axis=1).all()
    assert (seen.action_mask <= masks).all()


def test_a_batch_is_its_rows(positions):
    whole = analyse(positions)
    assert [(part.shape[1:], part.dtype) for part in whole] == [
        ((52, 8), np.float32),
        ((57,), np.float32),
        ((563,), np.int8),
    ]
    for row in 0, 1234:
        alone = analyse({key: rows[row].tolist() for key, rows in positions.items()})
        np.testing.assert_equal(tuple(alone), tuple(part[row] for part in whole))
        np.testing.assert_equal(alone.vector(), whole.vector()[row])
    assert analyse({key: rows[:0] for key, rows in positions.items()}).vector().shape == (0, 473)


def test_hidden_cards_change_nothing():
    others = FINISHED_HAND, "2D 3D 4D 8D 9D TD JD QD KH QH"
    one, other = (
        analyse(Game(deck=deck_of(HOPELESS_HAND, hand, "2S"), first_player=0).observe(0))
        for hand in others
    )
    np.testing.assert_equal(tuple(one), tuple(other))
    assert one.cards.any()


def test_the_last_sight_of_a_truncated_game_is_analysed():
    game = Game(Rules(max_turns=1), deck=deck_of(HOPELESS_HAND, FINISHED_HAND), first_player=0)
    game.step(action_id("draw stock"))
    game.step(action_id("discard KD"))
    seen = analyse(game.observe(0))
    assert game.truncated
    assert (seen.cards[:, 0].sum(), seen.action_mask.sum()) == (10, 0)


def test_a_mask_of_ones_own_is_obeyed_even_if_it_leaves_only_poor_moves():
    game = Game(deck=deck_of(FINISHED_HAND, HOPELESS_HAND), first_player=0)
    game.step(action_id("draw stock"))
    mask = np.arange(563) == action_id("meld AC 2C 3C 4C")
    assert (analyse(game.observe(0) | {"action_mask": mask}).action_mask == mask).all()


def test_noise_stays_within_the_bounds():
    random = np.random.default_rng(0)
    rows = random.integers(-128, 128, (2000, 1078), np.int8)
    rows *= random.random(rows.shape) < random.random((2000, 1)) / 4
    rows[:, LAYOUT["num_players"].offset] = 2
    masks = random.integers(2, size=(2000, 563), dtype=np.int8)
    assert (abs(analyse({"observation": rows, "action_mask": masks}).vector()) <= 8).all()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda seen: seen["observation"], "a dict with 'observation' and 'action_mask'"),
        (lambda seen: seen | {"observation": seen["observation"] / 52}, "scaled"),
        (lambda seen: seen | {"observation": np.zeros(473)}, r"shape \(1078,\)"),
        (lambda seen: seen | {"observation": seen["observation"][None]}, r"shape \(1, 563\)"),
    ],
)
def test_what_is_no_observation_is_refused(change, message):
    with pytest.raises(RummyError, match=message):
        analyse(change(Game(seed=0, first_player=0).observe(0)))


def test_a_later_version_is_refused():
    with pytest.raises(RummyError, match="version must be from 1 to 2"):
        analyse(Game(seed=0).observe(0), version=3)


def test_the_columns_are_those_promised_and_the_manual_explains_each():
    root = Path(__file__).parents[2]
    promised = (root / "tests/project/promised/analysis_v1.txt").read_text("utf-8").split()
    assert promised == [*CARD_COLUMNS, *SUMMARY_COLUMNS]
    page = (root / "docs/analysis.md").read_text("utf-8")
    general = {re.sub(r"^seat\d_", "seatN_", re.sub(r"is_\d", "is_N", name)) for name in promised}
    assert [name for name in general if f"`{name}`" not in page] == []
