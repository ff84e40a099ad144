"""What a run plays for: how a round's end is valued, and how a value head learns to foresee it."""

from typing import Protocol

import numpy as np
from torch import Tensor
from torch.nn import functional

from rummy_agents.analysis.standing import strength
from rummy_agents.bots.goals import POINTS_UNIT
from rummy_env import Rules
from rummy_env._support.arrays import Array
from rummy_env.batch import Results
from rummy_env.engine.backends.cpu import CPU
from rummy_env.engine.jit import per_game
from rummy_env.engine.state import NOBODY, State

_STALL_COST = 0.25  # the share of its win probability that a seat loses in a match's stalemate


class Objective(Protocol):
    """A decision's return is its round's outcome, less what was already banked when it was made."""

    def outcomes(self, results: Results, over: Array, rules: Rules) -> Array:
        """[round, seat]: where each seat stands once these rounds have ended."""

    def write_banked(self, records: Array, games: Array, banked: Array) -> None:
        """The part of its outcome that the mover in each of these games already has."""

    def expected(self, value: Tensor) -> Tensor:
        """The return that a value head's output stands for."""

    def loss(self, value: Tensor, returns: Tensor) -> Tensor:
        """[decision]: the value head's error."""


class Win:
    """The chance of winning the game. A value head gives its log-odds."""

    def outcomes(self, results: Results, over: Array, rules: Rules) -> Array:
        """A game that nobody wins is a loss for all, so that stalling never pays."""
        num_players = results.scores.shape[1]
        outcomes: Array = (results.winner[:, None] == np.arange(num_players)).astype(np.float32)
        for row in np.flatnonzero(~over):
            scores = results.scores[row].tolist()
            strengths = np.array([strength(x, rules.target_score, num_players) for x in scores])
            kept = 1 - _STALL_COST * (results.went_out[row] == NOBODY)
            outcomes[row] = kept * strengths / strengths.sum()
        return outcomes

    def write_banked(self, records: Array, games: Array, banked: Array) -> None:
        banked[:] = 0

    def expected(self, value: Tensor) -> Tensor:
        return value.sigmoid()

    def loss(self, value: Tensor, returns: Tensor) -> Tensor:
        chances = returns.clamp(0, 1)
        return functional.binary_cross_entropy_with_logits(value, chances, reduction="none")


class Points:
    """The margin still to come in this round. A value head gives it in `POINTS_UNIT`s."""

    def outcomes(self, results: Results, over: Array, rules: Rules) -> Array:
        scores = results.scores.astype(np.float64)
        others = (scores.sum(axis=1, keepdims=True) - scores) / (scores.shape[1] - 1)
        margins: Array = ((scores - others) / POINTS_UNIT).astype(np.float32)
        return margins

    def write_banked(self, records: Array, games: Array, banked: Array) -> None:
        CPU.run(_movers_lead, records, games=games, out=[banked])

    def expected(self, value: Tensor) -> Tensor:
        return value

    def loss(self, value: Tensor, returns: Tensor) -> Tensor:
        return (value - returns).square() / 2


OBJECTIVES: dict[str, Objective] = {"win": Win(), "points": Points()}


@per_game
def _movers_lead(game: State) -> float:
    own, others = game.scores[game.to_move], 0
    for seat in range(game.num_players):
        others += game.scores[seat] * (seat != game.to_move)
    return float((own - others / (game.num_players - 1)) / POINTS_UNIT)
