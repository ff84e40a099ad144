"""The arena, and `evaluate`."""

import dataclasses
import pickle
import threading
from collections import Counter

import numpy as np
import pytest

from rummy_agents import Score, evaluate, load
from rummy_agents.arena import games as arena
from rummy_agents.bots.seating import SeatedBot
from rummy_env import PRESETS, Game, Rules, RummyError, action_id
from tests.agents.helpers import (
    Diarist,
    ForgetfulDiarist,
    first_legal,
    is_one_seat_of_one_round,
    recording,
)


def steady(name):
    return load(name, deterministic=True)


def tally_by_hand(lone, rival, rules, players, seeds):
    wins, points = np.zeros((2, 2, len(seeds)), int)
    rounds, stalemates = np.zeros((2, len(seeds)), int)
    for deal, seed in enumerate(seeds):
        for seat in range(players):
            game = Game(rules, players, seed)
            while not game.is_over:
                game.step((lone if game.to_move == seat else rival).act(game.observe(game.to_move)))
            if game.winner is not None:
                wins[int(game.winner != seat), deal] += 1
            points[:, deal] += game.scores[seat], sum(game.scores) - game.scores[seat]
            rounds[deal] += len(game.rounds)
            stalemates[deal] += sum(result.went_out is None for result in game.rounds)
    return wins, points, rounds, stalemates, np.zeros(len(seeds), int), ({}, {})


@pytest.mark.parametrize("at_once", [5, 2048])
@pytest.mark.parametrize(
    ("rules", "players"),
    [(Rules(), 2), (Rules(max_turns=20), 4), (Rules.load("match").replace(max_turns=25), 3)],
)
def test_the_arena_counts_what_playing_each_game_by_hand_does(monkeypatch, rules, players, at_once):
    monkeypatch.setattr(arena, "_GAMES_AT_ONCE", at_once)
    bots, seeds = (steady("holder"), steady("guide")), np.arange(7)
    tally = arena.play_deals(*map(SeatedBot, bots), rules, players, seeds)
    np.testing.assert_equal(tuple(tally), tally_by_hand(*bots, rules, players, seeds))


@pytest.mark.parametrize("players", [2, 3, 4])
def test_seats_are_paired_so_that_equal_bots_come_out_exactly_equal(players):
    one, copies = evaluate([steady("guide")] * 2, num_players=players, deals=200).bots
    assert one.win_rate == pytest.approx(copies.win_rate)
    assert one.win_rate == pytest.approx((1 - one.stalemate_rate) / players)
    assert one.points_per_round == pytest.approx(copies.points_per_round)
    assert (one.games, one.rating) == (200 * players, pytest.approx(0, abs=1e-3))


def test_games_that_nobody_wins_count_against_both():
    first, second = evaluate(["guide", "counter"], Rules(max_turns=16), deals=300).bots
    assert 0.2 < first.stalemate_rate == second.stalemate_rate < 0.8
    assert first.win_rate + second.win_rate + first.stalemate_rate == pytest.approx(1)


def test_intervals_match_the_spread_between_seeds():
    scores = [evaluate(["counter", "guide"], deals=100, seed=seed).bots[0] for seed in range(60)]
    for figure in "win_rate", "margin":
        spread = np.std([getattr(score, figure) for score in scores], ddof=1)
        error = np.mean([np.diff(getattr(score, f"{figure}_ci")) / 2 for score in scores])
        assert error == pytest.approx(1.96 * spread, rel=0.25)


@pytest.mark.parametrize(("rules", "players"), [("basic", 2), ("basic", 4), ("match", 3)])
def test_the_margin_is_a_seats_points_less_the_mean_of_the_others(rules, players):
    lone, copy = evaluate(["holder", "guide"], rules, players, deals=10).bots
    assert lone.margin == pytest.approx(lone.points_per_round - copy.points_per_round)
    assert lone.margin + (players - 1) * copy.margin == pytest.approx(0, abs=1e-9)
    assert lone.margin_ci[0] < lone.margin < lone.margin_ci[1]
    assert copy.margin_ci == pytest.approx(np.flip(lone.margin_ci) / (1 - players))


def test_a_score_from_before_the_margin_has_none():
    score = Score("guide", 0.5, (0.4, 0.6), 30.0, 0.0, 100, 0.0)
    for added in "margin", "margin_ci", "abandoned":
        del vars(score)[added]
    fields = dataclasses.asdict(pickle.loads(pickle.dumps(score)))
    assert (fields["margin"], fields["margin_ci"], fields["abandoned"]) == (None, None, 0)


def test_guides_that_loop_for_ever_are_stopped():
    guide = SeatedBot(steady("guide"))
    tally = arena.play_deals(guide, guide, Rules(max_turns=10**9), 2, np.array([273, 274, 275]))
    assert tally.abandoned.tolist() == tally.stalemates.tolist() == [0, 2, 0]
    assert tally.wins.sum(axis=0).tolist() == [2, 0, 2]
    assert tally.rounds.tolist() == [2, 2, 2]


@pytest.mark.parametrize(("moves", "rounds"), [(40, 10), (41, 11)])
def test_a_match_that_nobody_can_win_is_stopped(monkeypatch, moves, rounds):
    monkeypatch.setattr(arena, "MAX_GAME_MOVES", moves)
    monkeypatch.setattr(arena, "MAX_ROUND_MOVES", 5)
    monkeypatch.setattr(arena, "_GAMES_AT_ONCE_UNBATCHED", 3)
    rules = Rules(target_score=100, max_turns=2, max_rounds=10**9)
    idler = SeatedBot(Scripted(first_legal))
    tally = arena.play_deals(idler, idler, rules, 2, np.arange(2))
    assert tally.rounds.tolist() == tally.stalemates.tolist() == [2 * rounds] * 2
    score = evaluate([Scripted(first_legal)] * 2, rules, deals=2).bots[0]
    assert (score.abandoned, score.games, score.win_rate) == (4, 4, 0)


@pytest.mark.parametrize("rules", PRESETS.values())
def test_no_game_under_a_preset_is_long_enough_to_be_stopped(rules):
    longest_round = 2 * rules.max_turns + 52  # a draw and a discard a turn, and each card laid
    assert longest_round < arena.MAX_ROUND_MOVES
    assert longest_round * rules.max_rounds < arena.MAX_GAME_MOVES


def test_the_seed_fixes_the_result():
    def result(seed):
        return evaluate(["random", "guide"], deals=20, seed=seed).bots

    assert result(1) == result(1) != result(2)


@pytest.mark.parametrize("players", [2, 3])
def test_a_cross_table_holds_each_pairing_and_ranks_the_bots(players):
    names = ["guide", "holder", "random"]
    bots = [steady("guide"), steady("holder"), "random"]
    result = evaluate(bots, num_players=players, deals=100)
    assert [score.name for score in result.bots] == names
    assert [result.cross_table[bot][bot] for bot in range(3)] == [None] * 3
    for a, b in (0, 1), (1, 0):
        alone = evaluate([bots[a], bots[b]], num_players=players, deals=100).bots[0]
        cell = result.cross_table[a][b]
        assert (cell.win_rate, cell.win_rate_ci) == (alone.win_rate, alone.win_rate_ci)
    for score, row in zip(result.bots, result.cross_table, strict=True):
        assert score.win_rate == pytest.approx(np.mean([cell.win_rate for cell in row if cell]))
        assert score.games == 2 * 100 * players
    guide, holder, random = (score.rating for score in result.bots)
    assert random < guide < holder
    assert guide + holder + random == pytest.approx(0, abs=1e-6)


def test_progress_rises_to_the_total():
    calls = []
    evaluate(["guide"] * 3, num_players=3, deals=10, on_progress=lambda *call: calls.append(call))
    assert calls == sorted(set(calls))
    assert calls[-1] == (180, 180)


@pytest.mark.parametrize("kind", [Diarist, ForgetfulDiarist])
def test_a_bot_with_memory_gets_an_instance_for_each_seat_of_each_game(kind):
    factory, made = recording(kind)
    evaluate(["guide", factory], num_players=3, deals=20)
    diaries = [diary for bot in made for diary in getattr(bot, "diaries", [bot.seen])]
    assert len(diaries) == 20 * 3 * 2
    assert all(map(is_one_seat_of_one_round, diaries))
    assert len({bot.seed for bot in made}) == len(made)
    assert (len(made) < len(diaries)) == hasattr(kind, "reset")


def test_each_hand_of_each_deal_comes_to_the_lone_bot_once_and_to_copies_otherwise():
    (lone, lone_made), (rival, rivals_made) = recording(Diarist), recording(Diarist)
    evaluate([lone, rival], num_players=3, deals=5)
    own, others = (
        Counter(bot.seen[0]["observation"].tobytes() for bot in made)
        for made in (lone_made, rivals_made)
    )
    assert [*own.values()] == [1] * 15
    assert others == own + own


def test_a_bot_is_shown_its_own_observation_and_nothing_behind_it():
    factory, made = recording(Diarist)
    evaluate([factory, "guide"], deals=2)
    shown = [observation for bot in made for observation in bot.seen]
    assert {tuple(observation) for observation in shown} == {("observation", "action_mask")}
    assert all(array.base is None for observation in shown for array in observation.values())


def test_an_instance_with_memory_is_copied_and_left_as_it_was():
    bot = Diarist()
    assert evaluate([bot, "random"], deals=5).bots[0].win_rate > 0.5
    assert bot.seen == []


class Scripted:
    name = "mine"

    def __init__(self, act):
        self.act = act


class ScriptedBatch(Scripted):
    def act_batch(self, observations):
        return self.act(observations)


@pytest.mark.parametrize(
    ("kind", "act", "message"),
    [
        (Scripted, lambda _: action_id("discard KS"), "played an illegal move: discard KS"),
        (Scripted, lambda _: None, "did not give a move: an action must be an integer, not None"),
        (Scripted, lambda _: "draw stock", "did not give a move: an action must be an integer"),
        (Scripted, lambda _: -1, "did not give a move: action -1 is out of range"),
        (Scripted, lambda _: 1 / 0, r"failed: ZeroDivisionError.*test_evaluation.py, line \d+"),
        (ScriptedBatch, lambda _: np.array([0]), r"gave moves of shape \(1,\) for 4 positions"),
        (ScriptedBatch, lambda _: np.zeros(4), "did not give a move: an action must be an integer"),
        (ScriptedBatch, lambda _: np.full(4, 999), "did not give a move: action 999 is out of"),
        (ScriptedBatch, lambda _: np.zeros((4, 1), int), r"gave moves of shape \(4, 1\)"),
        (ScriptedBatch, lambda _: None, "did not give a move"),
        (ScriptedBatch, lambda seen: seen["action_mask"].fill(1) or [2] * 4, "played an illegal"),
    ],
)
def test_a_bot_that_misbehaves_is_named_with_what_it_did(kind, act, message):
    with pytest.raises(RummyError, match=f"bot mine {message}"):
        evaluate([kind(act), "guide"], deals=4)


def test_a_bot_that_cannot_be_copied_is_told_to_bring_a_factory():
    with pytest.raises(RummyError, match=r"bot mine cannot be copied.*give a factory"):
        evaluate([Scripted(threading.Lock()), "guide"])


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"bots": ["guide"]}, "at least two bots"),
        ({"bots": "guide"}, "at least two bots"),
        ({"deals": 0}, "deals must be from 1"),
        ({"deals": 10**12}, "deals must be from 1 to 10,000,000"),
        ({"deals": 2.5}, "deals must be a whole number"),
        ({"num_players": 1}, "num_players must be from 2 to 4"),
        ({"rules": "mach"}, "did you mean 'match'"),
    ],
)
def test_bad_settings_are_refused_by_name(settings, message):
    with pytest.raises(RummyError, match=message):
        evaluate(**{"bots": ["guide", "guide"]} | settings)
