"""Intervals and ratings."""

import itertools

import numpy as np
import pytest

from rummy_agents.arena.statistics import Contests, rated, ratings, ratio_interval, share_interval


def test_a_ratios_interval_allows_for_counts_that_vary():
    assert ratio_interval(np.array([1, 3]), np.array([1, 1])) == pytest.approx((0.04, 3.96), 1e-2)
    assert ratio_interval(np.array([2, 6, 20]), np.array([1, 3, 10])) == (2, 2)
    assert ratio_interval(np.array([2]), np.array([1])) is None


def test_independent_games_get_wilsons_interval():
    assert share_interval(np.repeat([1.0, 0.0], [800, 200])) == pytest.approx(
        (0.7741, 0.8236), abs=1e-4
    )


@pytest.mark.parametrize("share", [0.0, 1.0])
@pytest.mark.parametrize("deals", [1, 10, 1000])
def test_a_clean_sweep_keeps_an_interval_that_holds_it(share, deals):
    low, high = share_interval(np.full(deals, share))
    assert 0 <= low <= share <= high <= 1
    assert high - low == pytest.approx(3.8415 / (deals + 3.8415), rel=1e-4)


@pytest.mark.parametrize(
    "chances",
    [(0.09, 0.42, 0.49), (0.3, 0.0, 0.7), (0.02, 0.86, 0.12), (0.0, 0.06, 0.94)],
    ids=["independent", "both games alike", "the cards decide", "lopsided"],
)
def test_intervals_cover_the_truth_95_times_in_100(chances):
    shares = np.random.default_rng(0).choice([0, 0.5, 1], (2000, 300), p=chances)
    truth = np.dot([0, 0.5, 1], chances)
    covered = [low <= truth <= high for low, high in map(share_interval, shares)]
    assert 0.93 < np.mean(covered) < 0.97


@pytest.mark.parametrize("players", [2, 3, 4])
def test_ratings_recover_the_strengths_behind_the_games(players):
    elo = np.array([-300.0, 50.0, 250.0])
    strength = 10 ** (elo / 400)
    chance = strength[:, None] / (strength[:, None] + (players - 1) * strength)
    games = 1e6 * (1 - np.eye(3))
    assert ratings(games * chance, games * (1 - chance), players) == pytest.approx(elo, abs=0.1)


def test_ten_to_one_is_400_points():
    wins, losses = np.array([[[0, 1e6], [0, 0]], [[0, 1e5], [0, 0]]])
    assert ratings(wins, losses, 2) == pytest.approx([200, -200], abs=0.1)


def test_a_sweep_has_finite_ratings_and_no_result_has_equal_ones():
    sweep, nothing = np.array([[0, 100.0], [0, 0]]), np.zeros((2, 2))
    assert 300 < ratings(sweep, nothing, 2)[0] < 600
    assert ratings(nothing, nothing, 4) == pytest.approx([0, 0], abs=1e-6)


def paired_contests(random, elo, deals, luck):
    """Each pairing's own deals, played from both seats. In a share `luck`, the cards decide."""
    for a, b in itertools.combinations(range(len(elo)), 2):
        chance = 1 / (1 + 10 ** ((elo[b] - elo[a]) / 400))
        skill = random.binomial(2, (chance - luck / 2) / (1 - luck), deals)
        wins = np.zeros((deals, 2, 2))
        wins[:, 0, 1] = np.where(random.random(deals) < luck, 1, skill)
        wins[:, 1, 0] = 2 - wins[:, 0, 1]
        yield Contests((a, b), wins, np.zeros_like(wins))


@pytest.mark.parametrize(("deals", "luck"), [(100, 0.0), (100, 0.6), (5, 0.0), (5, 0.6)])
def test_rating_intervals_cover_the_truth_95_times_in_100(deals, luck):
    random, elo, covered = np.random.default_rng(0), np.array([-60, 0, 10, 50]), []
    for _ in range(300):
        _, intervals = rated(list(paired_contests(random, elo, deals, luck)), 4, imagined=1 / 3)
        covered += [low <= true <= high for true, (low, high) in zip(elo, intervals, strict=True)]
    assert 0.93 < np.mean(covered) < (0.97 if deals == 100 else 0.99)


@pytest.mark.parametrize("players", [2, 4])
def test_independent_games_get_the_textbook_interval_and_repeated_ones_no_better(players):
    wins, losses = np.zeros((2, 40_000, 2, 2))
    wins[:10_000, 0, 1] = losses[10_000:, 0, 1] = 1
    error = 1.96 * 400 / np.log(10) / np.sqrt(40_000 * 0.25 * 0.75) / 2
    for times in (1, 2):
        elo, intervals = rated([Contests((0, 1), times * wins, times * losses)], 2, players)
        assert intervals[0] == pytest.approx((elo[0] - error, elo[0] + error), abs=0.01)


def test_a_sweep_has_a_wide_interval():
    wins = np.zeros((100, 2, 2))
    wins[:, 0, 1] = 2
    _, ((low, high), _) = rated([Contests((0, 1), wins, np.zeros_like(wins))], 2)
    assert 0 < low < high - 300
