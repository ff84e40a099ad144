"""The chance once a round is scored."""

import re

import pytest

from rummy_agents.coach.between_rounds import chances_after_rounds
from rummy_env import Game, Rules
from tests.advice.test_replay import rummy
from tests.advice.test_review import between


@pytest.mark.parametrize(("rules", "players"), [("match", 2), ("match", 3), ("gin", 2)])
def test_the_chances_follow_the_scores_and_end_with_the_result(rules, players):
    game = between(*["counter"] * players, rules=rules, seed=1)
    by_seat = [chances_after_rounds(game, seat) for seat in range(players)]
    *going_on, (_, last) = zip(game.rounds, zip(*by_seat, strict=True), strict=True)
    assert going_on
    for result, chances in going_on:
        assert sum(chances) == pytest.approx(1, abs=1e-3)
        assert chances.index(max(chances)) == result.scores.index(max(result.scores))
        assert max(chances) < 1
    assert last == tuple(seat == game.winner for seat in range(players))


def test_a_match_that_nobody_wins_ends_with_no_chance_and_one_not_begun_has_none():
    game = between("counter", "counter", rules=Rules(target_score=1000, max_rounds=2))
    assert [chances_after_rounds(game, seat)[-1] for seat in (0, 1)] == [0, 0]
    assert chances_after_rounds(Game("match"), 0) == []


def test_the_commands_graph_ends_with_the_result(tmp_path):
    game = between("counter", "counter", seed=1)
    game.save(tmp_path / "a.rummy")
    for seat, end in (game.winner, "100"), (1 - game.winner, "0"):
        report = rummy("review", tmp_path / "a.rummy", "--seat", seat).stdout
        assert re.search(r"Chance +\d+% \S+ (\d+)%", report)[1] == end
