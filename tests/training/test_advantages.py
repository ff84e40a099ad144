import numpy as np
import pytest
import torch
from torch import tensor

from rummy_agents.features import DEFAULT_FEATURES
from rummy_env import NUM_ACTIONS, OBSERVATION_SIZE, Rules
from rummy_env.batch import Results
from rummy_training.devices import HOST
from rummy_training.ppo.experience import Experience, Trajectories
from rummy_training.ppo.objectives import OBJECTIVES
from rummy_training.ppo.update import sample_decisions

NOBODY = -1
round_outcomes = OBJECTIVES["win"].outcomes


def empty(size):
    nothing = (torch.zeros((0, size), dtype=torch.int8) for size in (OBSERVATION_SIZE, NUM_ACTIONS))
    experience = Experience.empty(size, DEFAULT_FEATURES.of(*nothing, None))
    experience.banked[:] = 0
    return experience


def results(scores, winners, went_out=None):
    unused = np.zeros(len(winners))
    went_out = winners if went_out is None else went_out
    return Results(tensor(scores), tensor(winners), tensor(went_out), unused, unused)


def test_hand_worked_win_loss_and_truncation():
    trajectories, experience = Trajectories(8, num_games=2, num_players=2, device=HOST), empty(8)
    both, basic = tensor([0, 1]), Rules()
    trajectories.extend(both, tensor([0, 0]))  # decisions 0 and 1
    trajectories.extend(both, tensor([1, 1]))  # 2 and 3
    trajectories.extend(both[:1], tensor([0]))  # 4
    # Seat 0 wins game 0, and game 1 reaches the turn limit.
    ended = results([[40, 0], [0, 0]], [0, NOBODY])
    over = tensor([True, True])
    trajectories.close(over, round_outcomes(ended, over, basic))
    trajectories.extend(
        both[:1], tensor([1])
    )  # 5 and 6, in the next game, which is left unfinished
    trajectories.extend(both[:1], tensor([1]))
    experience.values[:7] = tensor([0.5, 0.3, 0.4, 0.6, 0.8, 0.5, 0.7])

    trajectories.write_advantages(experience, gae_lambda=0.5)

    assert experience.advantages[:7].tolist() == pytest.approx(
        [
            (0.8 - 0.5) + 0.5 * (1 - 0.8),  # follows the winner's own next decision
            0 - 0.3,  # the turn limit is worth nothing to either seat
            0 - 0.4,  # the loser's last move carries the loss
            0 - 0.6,
            1 - 0.8,
            0.7 - 0.5,  # leans on the value of the decision that is still open
            np.nan,
        ],
        abs=1e-6,
        nan_ok=True,
    )


def test_points_count_from_the_decision_that_they_follow():
    trajectories, experience = Trajectories(3, num_games=1, num_players=3, device=HOST), empty(3)
    game = tensor([0])
    for seat in (0, 0, 1):
        trajectories.extend(game, tensor([seat]))
    # Seat 0 melds for 6 and decides again, and then seat 1 goes out for 60.
    experience.banked[:], experience.values[:] = tensor([[0, 0.06, -0.03], [0.1, 0.05, 0.2]])
    ended = results([[6, 60, 0]], [1])
    over = tensor([True])
    trajectories.close(over, OBJECTIVES["points"].outcomes(ended, over, Rules()))
    trajectories.write_advantages(experience, gae_lambda=1)
    returns = experience.values + experience.advantages
    assert 100 * returns.numpy() == pytest.approx([6 - 60 / 2, -60 / 2, 60], abs=1e-4)


def test_a_round_of_a_match_is_worth_the_chance_of_winning_the_match():
    ended = results(
        [[30, 30], [90, 10], [50, 10], [30, 30], [20, 104]],
        winners=[NOBODY] * 4 + [1],
        went_out=[0, 0, 0, NOBODY, 1],
    )
    over = tensor([False] * 4 + [True])
    level, far_ahead, ahead, stalled, lost = round_outcomes(ended, over, Rules.load("match"))
    assert level.tolist() == [0.5, 0.5]
    assert 0.5 < ahead[0] < far_ahead[0] < 1
    assert far_ahead.sum().item() == pytest.approx(1)
    assert (stalled < level).all()
    assert lost.tolist() == [0, 1]


def test_training_on_a_share_of_decisions_is_unbiased():
    random, count = np.random.default_rng(0), 200_000
    experience = empty(1)._replace(
        advantages=tensor(random.normal(0.3, 1, count)),
        log_probs=tensor(random.random(count)).log(),
        scales=torch.ones(count),
    )
    experience.advantages[:100] = np.nan
    rows, importance = sample_decisions(experience, 0.3, random)

    taken = experience.advantages[rows]
    assert rows.min() >= 100
    assert len(rows.unique()) / count == pytest.approx(0.3, abs=0.01)
    assert (rows.diff() < 0).float().mean().item() == pytest.approx(0.5, abs=0.02)  # shuffled
    assert taken.abs().mean() > 1.2 * experience.advantages.abs().nanmean()
    assert (taken * importance).mean().item() == pytest.approx(0.3, abs=0.02)
