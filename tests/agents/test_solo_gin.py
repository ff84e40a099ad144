"""Gin in the Gymnasium environments."""

import itertools

import gymnasium
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence

from rummy_agents import SoloEnv, SoloVectorEnv
from rummy_env import Game, RummyError, action_id, split_observation
from tests.agents.helpers import deck_of
from tests.agents.test_solo import steady
from tests.agents.test_solo_vector import MODES, game_in, run
from tests.env.test_gin import GIN, RUBBISH, THREE_MELDS

ID = "rummy_agents:Rummy-v1"
ONE_ROUND = GIN.replace(target_score=0)
KNOCKER = f"{THREE_MELDS} 5H"
UNDERCUTTER = "5C 6C 7C QS KS 8D 9D TD AH 2H"  # 3 deadwood after its lay-offs on KNOCKER's melds


def dealt(*cards, first_player, rules=ONE_ROUND, reward="points"):
    env = SoloEnv(rules=rules, reward=reward)
    env.reset(seed=0, options={"deck": deck_of(*cards), "first_player": first_player})
    return env


@pytest.mark.filterwarnings("error", "ignore:.*maximum and minimum values are equal")
@pytest.mark.parametrize("observe", ["dict", "flat", "analysis"])
def test_gymnasiums_checker_passes(observe):
    check_env(gymnasium.make(ID, rules="gin", reward="points", observe=observe))


@pytest.mark.parametrize(("reward", "paid"), [("win", -1), ("points", -27)])
def test_a_learner_who_is_undercut_pays(reward, paid):
    env = dealt(KNOCKER, UNDERCUTTER, "KC KH", first_player=0, reward=reward)
    game = Game(ONE_ROUND, deck=deck_of(KNOCKER, UNDERCUTTER, "KC KH"), first_player=0)
    for move in ("pass", "pass", "draw stock"):
        game.step(move)
    steps = [env.step(action) for action in [0, 0, *game.actions_for("knock KH")]]
    assert [step[1:3] for step in steps] == [(0, False)] * 5 + [(paid, True)]
    assert steps[-1][4]["score"] == 0


@pytest.mark.parametrize(("reward", "paid"), [("win", 1), ("points", 27)])
def test_a_learner_who_undercuts_is_paid(reward, paid):
    env = dealt(UNDERCUTTER, KNOCKER, "KC KH", first_player=1, reward=reward)
    assert env.view().is_offered
    _, earned, terminated, _, info = env.step(0)
    assert (earned, terminated, info["score"]) == (paid, True, 27)


def test_the_opponent_may_pass_before_the_learner_moves():
    view = dealt(RUBBISH, KNOCKER, "KC", first_player=1).view()
    assert [(event.seat, event.move) for event in view.history] == [(1, "pass")]
    assert (view.to_move, view.is_offered, view.turn) == (0, True, 1)


def test_a_round_lost_before_the_first_move_counts_in_a_match_and_is_dealt_again_alone():
    cards = RUBBISH, KNOCKER, "8S"  # the upcard makes gin
    match = dealt(*cards, first_player=1, rules=GIN)
    assert (match.view().round, match.view().scores) == (2, (0, 25 + 62))
    assert match.step(action_id("draw discard"))[1] == -(25 + 62)

    alone = dealt(*cards, first_player=1)
    assert (alone.view().to_move, alone.view().scores) == (0, (0, 0))
    assert set(alone.view().hand) != set(RUBBISH.split())
    assert alone.step(action_id("draw discard"))[1] == 0


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize(
    ("rules", "name", "reward"),
    [
        (GIN.replace(target_score=30), "guide", "points"),
        (GIN.replace(target_score=30), "counter", "win"),
        (ONE_ROUND, "holder", "points"),
        (ONE_ROUND.replace(hand_size=3), "guide", "win"),  # many end before the learner moves
    ],
)
def test_each_row_plays_the_single_environments_game(rules, name, reward, mode):
    settings = {"opponents": steady(name), "rules": rules, "reward": reward}
    steps = run(gymnasium.make_vec(ID, 8, autoreset_mode=mode, **settings), 10, 200)
    solo, learner, compared = gymnasium.make(ID, **settings), steady("guide"), 0
    for game in range(8):
        if ends_before_the_learner_moves(rules, name, 10 + game):
            continue  # each then takes another seed in its own way
        observation, _ = first = solo.reset(seed=10 + game)
        assert data_equivalence(first, game_in(steps[0], game))
        total = 0
        for step in itertools.islice(steps, 1, None):
            observation, earned, terminated, truncated, _ = expected = solo.step(
                learner.act(observation)
            )
            assert data_equivalence(game_in(step, game), expected, exact=True)
            total += earned
            if terminated or truncated:
                break
        view = solo.view()
        margin, won = view.scores[0] - view.scores[1], {0: 1, 1: -1, None: 0}[view.winner]
        assert (view.phase, total) == ("over", margin if reward == "points" else won)
        compared += 1
    assert compared >= 4


def ends_before_the_learner_moves(rules, name, seed):
    game, bot = Game(rules, seed=seed), steady(name)
    while game.to_move == 1:
        game.step(bot.act(game.observe(1)))
    return game.is_over


@pytest.mark.parametrize("mode", MODES)
def test_returns_are_margins_where_rounds_often_end_before_the_learner_moves(mode):
    rules = GIN.replace(hand_size=3, target_score=40)
    assert any(ends_before_the_learner_moves(rules, "guide", seed) for seed in range(64))
    envs = SoloVectorEnv(64, steady("guide"), rules, reward="points", autoreset_mode=mode)
    steps, ended = run(envs, 0, 120), 0
    for game in range(64):
        total = 0
        for step in steps[1:]:
            observation, earned, terminated, _, _ = game_in(step, game)
            total += earned
            if terminated:
                own, other = split_observation(observation["observation"])["scores"][:2] @ [100, 1]
                assert total == own - other
                total, ended = 0, ended + 1
    assert ended > 64


@pytest.mark.parametrize("make", [SoloEnv, SoloVectorEnv])
def test_gin_has_one_opponent(make):
    with pytest.raises(RummyError, match="for two players, not 3"):
        make(opponents=["guide", "guide"], rules="gin")
