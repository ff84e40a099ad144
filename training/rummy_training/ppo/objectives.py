"""What a run plays for: how a round's end is valued, and how a value head learns to foresee it."""

from typing import Protocol

from torch import Tensor
from torch.nn import functional

from rummy_agents.analysis.standing import strength
from rummy_agents.bots.learned.goals import POINTS_UNIT
from rummy_env import Rules
from rummy_env._support.arrays import Array, DeviceArray
from rummy_env.batch import Results
from rummy_env.engine.backends.devices import backend_of
from rummy_env.engine.jit import Shared, per_game
from rummy_env.engine.state import NOBODY, State

_STALL_COST = 0.25  # the share of its win probability that a seat loses in a match's stalemate


class Objective(Protocol):
    """A decision's return is its round's outcome, less what was already banked when it was made."""

    log_odds_unit: float
    """About what one in the log-odds of winning a round comes to in a value head's output."""

    def outcomes(self, results: Results, over: Tensor, rules: Rules) -> Tensor:
        """float32 [game, seat]: where each seat stands after a round that ended so."""

    def write_banked(self, records: Tensor, games: Tensor, banked: Tensor) -> None:
        """The part of its outcome that the mover in each of these games already has."""

    def expected(self, value: Tensor) -> Tensor:
        """The return that a value head's output stands for."""

    def loss(self, value: Tensor, returns: Tensor) -> Tensor:
        """[decision]: the value head's error."""


class Win:
    """The chance of winning the game. A value head gives its log-odds."""

    log_odds_unit = 1.0

    def outcomes(self, results: Results, over: Tensor, rules: Rules) -> Tensor:
        scores: DeviceArray = results.scores
        backend = backend_of(scores)
        chances: Tensor = backend.empty(scores.shape, "float32")
        ending = map(backend.array, (scores, results.winner, results.went_out, over))
        stall_cost = 0.0 if rules.knocking else _STALL_COST  # the wall ends any stalling
        backend.run(_write_chances, *ending, rules.target_score, stall_cost, chances)
        return chances

    def write_banked(self, records: Tensor, games: Tensor, banked: Tensor) -> None:
        banked.zero_()

    def expected(self, value: Tensor) -> Tensor:
        return value.sigmoid()

    def loss(self, value: Tensor, returns: Tensor) -> Tensor:
        chances = returns.clamp(0, 1)
        return functional.binary_cross_entropy_with_logits(value, chances, reduction="none")


class Points:
    """The margin still to come in this round. A value head gives it in `POINTS_UNIT`s."""

    log_odds_unit = 25 / POINTS_UNIT

    def outcomes(self, results: Results, over: Tensor, rules: Rules) -> Tensor:
        scores: DeviceArray = results.scores
        others = (scores.sum(1, keepdim=True) - scores) / (scores.shape[1] - 1)
        margins: Tensor = (scores - others) / POINTS_UNIT
        return margins.float().contiguous()

    def write_banked(self, records: Tensor, games: Tensor, banked: Tensor) -> None:
        backend_of(games).run(_movers_lead, records, games=games, out=[banked])

    def expected(self, value: Tensor) -> Tensor:
        return value

    def loss(self, value: Tensor, returns: Tensor) -> Tensor:
        return (value - returns).square() / 2


OBJECTIVES: dict[str, Objective] = {"win": Win(), "points": Points()}


@per_game
def _write_chances(
    scores: Array,
    winner: int,
    went_out: int,
    over: bool,
    target: Shared[int],
    stall_cost: Shared[float],
    chances: Array,
) -> None:
    """A game that nobody wins is a loss for all, so that stalling never pays."""
    seats, total = len(scores), 0.0
    for seat in range(seats):
        chances[seat] = 1.0 * (seat == winner) if over else strength(scores[seat], target, seats)
        total += chances[seat]
    if not over:
        for seat in range(seats):
            chances[seat] *= (1 - stall_cost * (went_out == NOBODY)) / total


@per_game
def _movers_lead(game: State) -> float:
    own, others = game.scores[game.to_move], 0
    for seat in range(game.num_players):
        others += game.scores[seat] * (seat != game.to_move)
    return float((own - others / (game.num_players - 1)) / POINTS_UNIT)
