"""A reward of the user's own: a function from a `Step` to what each seat is paid."""

import traceback
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from rummy_env._support.arrays import Array
from rummy_env._support.checks import brief, one_of
from rummy_env.engine.rewards import REWARDS, forfeit_reward, share_of_others
from rummy_env.errors import RummyError
from rummy_env.observation import Observation
from rummy_env.rules import Rules

FORFEITED = -1  # in place of an action
_LARGEST_REWARD = 1e9  # so that sums of squares stay finite in float32


@dataclass(frozen=True, eq=False)
class Step:
    """One move in each of some games, as a reward function is told of it.

    Every array is numpy's, on any device, and has a row for each game. `RummyEnv` gives one row.
    """

    rules: Rules
    """The rules in force."""
    seat: Array
    """[row]: who moved."""
    action: Array
    """[row]: the move's number, or -1 for an illegal one that forfeited the game."""
    before: Observation
    """The mover's observation before the move."""
    after: Observation
    """The mover's observation after it. If the move ended a round, it is of that round's end."""
    points: Array
    """[row, seat]: what `reward="points"` pays for the move."""
    round_ended: Array
    """[row]: whether the move ended a round."""
    game_ended: Array
    """[row]: whether it ended the game, by termination or by truncation."""
    winner: Array
    """[row]: the seat that has just won the game, or else -1."""

    @property
    def win(self) -> Array:
        """[row, seat]: what `reward="win"` pays for the move."""
        num_players = self.points.shape[1]
        forfeited, won = self.action == FORFEITED, self.winner >= 0
        gains = np.where(forfeited, forfeit_reward(False, self.rules, num_players), won)[:, None]
        gainers = np.where(forfeited, self.seat, self.winner)[:, None]
        shares = np.where(gains, gains * share_of_others(1.0, num_players), 0)
        return np.where(gainers == np.arange(num_players), gains, shares)

    def to_mover(self, amounts: ArrayLike) -> Array:
        """Rewards [row, seat] that pay the mover, and nobody else.

        Args:
            amounts: [row], or one number for all rows.
        """
        rewards = np.zeros(self.points.shape)
        rewards[np.arange(len(rewards)), self.seat] = amounts
        return rewards


RewardFunction: TypeAlias = Callable[[Step], ArrayLike]
RewardLike: TypeAlias = str | RewardFunction
"""`win`, `points`, or a function from a `Step` to rewards [row, seat]."""


def checked_reward(reward: RewardLike) -> RewardLike:
    if callable(reward):
        return reward
    try:
        return one_of("reward", reward, REWARDS)
    except RummyError as error:
        raise RummyError(f"{error}, or give a function of a Step") from None


def rewards_for(step: Step, function: RewardFunction) -> Array:
    """float32 [row, seat]: what the function pays, checked, in a new array."""
    name = f"reward {getattr(function, '__name__', type(function).__name__)}"
    try:
        given = function(step)
    except Exception as error:
        raise RummyError(f"{name} failed: {error!r}{_place_of(error)}") from error
    if (numbers := _as_numbers(given)) is None:
        raise RummyError(f"{name} must return an array of numbers, not {brief(given)}")
    if numbers.shape != step.points.shape:
        advice = ": step.to_mover(amounts) pays the mover" if numbers.ndim < 2 else ""
        raise RummyError(
            f"{name} must return shape {step.points.shape}, which is [row, seat], "
            f"not {numbers.shape}{advice}"
        )
    if not (in_range := np.abs(numbers) <= _LARGEST_REWARD).all():  # which NaN is not
        row, seat = np.argwhere(~in_range)[0]
        raise RummyError(
            f"{name} returned {numbers[row, seat]} for seat {seat} in row {row}, after action "
            f"{step.action[row]}: a reward must be a number within ±{_LARGEST_REWARD:,.0f}"
        )
    return numbers.astype(np.float32, order="C")


def _as_numbers(given: object) -> Array | None:
    try:
        array = np.asarray(given)
    except (TypeError, ValueError, RuntimeError):
        return None
    return array.astype(np.float64, copy=False) if array.dtype.kind in "biuf" else None


def _place_of(error: Exception) -> str:
    """The line of the reward function itself at which it failed, if it is written in Python."""
    frames = traceback.extract_tb(error.__traceback__)[1:]
    return f" ({Path(frames[0].filename).name}, line {frames[0].lineno})" if frames else ""
