"""Bots and hand analysis under knocking."""

from collections import Counter

import numpy as np
import pytest

import rummy_agents
from rummy_agents import (
    CARD_COLUMNS,
    DEADWOOD_CARD_COLUMNS,
    DEADWOOD_SUMMARY_COLUMNS,
    SUMMARY_COLUMNS,
    analyse,
    evaluate,
    load,
)
from rummy_env import CARD_NAMES, Game, Rules, action_name, env
from tests.agents import plain_gin
from tests.env.plain_rummy import deadwood
from tests.env.playing import any_gin_setting, deal, gin_positions, play
from tests.env.test_gin import RUBBISH, THREE_MELDS, drawn

ROUND = Rules.load("gin").replace(target_score=0)
SLOW = pytest.mark.slow


def whole_move(bot, game):
    """Play the bot's next move, or its whole knock, and say which it was."""
    seat, moves = game.to_move, []
    while not moves or (game.to_move == seat and game.view(seat).melds):
        moves.append(action_name(bot.act(game.observe(seat))))
        game.step(moves[-1])
    if len(moves) == 1:
        return moves[0]
    left = game.rounds[-1].hands[seat]
    assert game.rounds[-1].hand_values[seat] == deadwood(
        left + sum(game.rounds[-1].melds, ()), game.rules
    )
    return f"{'knock' if left else 'gin'} {moves[-1].split()[1]}"


@pytest.mark.parametrize(
    ("name", "rounds"),
    [
        ("guide", 10),
        ("counter", 1),
        pytest.param("guide", 200, marks=SLOW),
        pytest.param("counter", 4, marks=SLOW),
        pytest.param("holder", 4, marks=SLOW),
    ],
)
def test_each_move_is_one_that_the_definition_allows(name, rounds):
    bot = load(name, seed=0)
    for seed in range(rounds):
        game, turns, card = Game(ROUND, 2, seed), (set(), set()), None
        while not game.is_over:
            view = game.view(game.to_move)
            allowed = plain_gin.allowed_moves(name, view, card, turns[view.seat])
            move = whole_move(bot, game)
            assert move in allowed, view
            if view.phase == "draw":
                card = min(set(game.hands[view.seat]) - set(view.hand), default=None)
            else:
                turns[view.seat].add((card, move.split()[1]))


def choices(name, game, count=600):
    copies = {key: np.tile(row, (count, 1)) for key, row in game.observe(game.to_move).items()}
    return Counter(map(action_name, load(name, seed=0).act_batch(copies)))


def test_guide_breaks_ties_at_random():
    counts = choices("guide", drawn("2C 3C 4C 7D 7H 7S AS 3S QS TC"))
    assert counts.keys() == {"discard KH", "discard QS", "discard TC"}
    assert min(counts.values()) > 150


def test_guide_never_repeats_a_draw_and_discard():
    game = deal("2C 3C 4C 7D 7H 7S AS 3S 9S KH", RUBBISH, up="5C", rules="gin")
    play(game, "draw discard")
    assert choices("guide", game).keys() == {"discard KH"}
    # The two seats hand 5C and KH to and fro, until the same choice comes again.
    play(game, "discard KH; draw discard; discard AD; draw stock; discard 5C")
    play(game, "draw discard; discard KH; draw discard; discard AC")
    play(game, "draw stock; discard 5C; draw discard")
    assert "discard KH" not in choices("guide", game)


def test_holder_waits_for_gin_where_the_others_knock():
    for name, move in ("guide", "knock KH"), ("counter", "knock KH"), ("holder", "discard KH"):
        assert whole_move(load(name, seed=0), drawn(f"{THREE_MELDS} 5H")) == move


@pytest.mark.parametrize("name", [*rummy_agents.RULE_BOTS, *rummy_agents.LEARNED_BOTS])
def test_every_released_name_plays_gins_variants_legally(name):
    for seed in range(12):
        rules, players = any_gin_setting(seed)
        score = evaluate([name, "guide"], rules, players, deals=3, seed=seed).bots[0]
        assert (score.games, score.abandoned) == (3 * players, 0)


def sensible(game):
    mask = analyse(game.observe(game.to_move)).action_mask
    return {action_name(action) for action in np.flatnonzero(mask)}


def test_a_knock_is_one_sensible_decision_and_gin_is_none():
    game = drawn(f"{THREE_MELDS} 5H")
    assert sensible(game) == {"discard 5H", "discard KH", "meld 7D 7H 7S"}
    game.step("meld 7D 7H 7S")
    while not game.rounds:
        (move,) = sensible(game)
        game.step(move)
    assert game.rounds[0].hands[0] == ("5H",)
    assert sensible(drawn(f"{THREE_MELDS} 8S")) == {"meld 7D 7H 7S"}
    assert sensible(deal(f"{THREE_MELDS} KH", RUBBISH, up="QS", rules="gin")) == {"draw discard"}


def test_a_begun_knock_always_has_one_sensible_way_on():
    steps = 0
    for seed in range(60):
        rules, players = any_gin_setting(seed)
        for game in gin_positions(rules, players, seed) if rules.knocking else ():
            if not game.is_over and game.view(0).melds:
                (move,) = sensible(game)
                assert move in game.legal_moves()
                steps += 1
    assert steps > 20


def test_the_deadwood_columns_are_exact():
    names = SUMMARY_COLUMNS + DEADWOOD_SUMMARY_COLUMNS
    views = [
        (game.view(game.to_move), analyse(game.observe(game.to_move), version=2))
        for game in gin_positions(ROUND, 2, 5)
        if not game.is_over and game.phase == "play" and not game.view(0).melds
    ]
    for view, seen in views[:: len(views) // 3]:
        least = plain_gin.after_discard(view.hand, view.rules, view.taken)
        assert 20 * seen.summary[names.index("best_deadwood")] == pytest.approx(least)
        for card in view.hand:
            row = seen.cards[CARD_NAMES.index(card), len(CARD_COLUMNS) :]
            facts, hand = dict(zip(DEADWOOD_CARD_COLUMNS, row, strict=True)), [*view.hand]
            hand.remove(card)
            now, later = deadwood(hand, view.rules), plain_gin.after_each_draw(hand, view)
            assert 20 * facts["deadwood"] == pytest.approx(now)
            assert 16 * facts["mean_saved"] == 4 * (now * len(later) - sum(later)) // len(later)
            assert 8 * facts["knocking"] == sum(each <= 10 for each in later)
            assert 2 * facts["ginning"] == later.count(0)


def test_version_2_begins_with_version_1_and_is_blank_without_knocking():
    for rules in ("gin", "basic"):
        game = Game(rules, seed=1)
        old, new = (analyse(game.observe(game.to_move), version) for version in (1, 2))
        assert (new.cards[:, : len(CARD_COLUMNS)] == old.cards).all()
        assert (new.summary[: len(SUMMARY_COLUMNS)] == old.summary).all()
        assert new.summary[len(SUMMARY_COLUMNS) :].any() == (rules == "gin")


def test_an_analysed_gin_environment_shows_deadwood():
    table, bot = rummy_agents.observed(env(rules=ROUND)), load("guide", seed=0)
    table.reset(seed=1)
    for agent in table.agent_iter():
        seen, _, over, *_ = table.last()
        assert seen.shape == (1116,)
        assert table.observation_space(agent).contains(seen)
        table.step(None if over else bot.act(table.unwrapped.observe(agent)))
