"""From explored games to what the critic and the cost heads should say."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from rummy_agents.bots.learned.cost_head import HeadInputs
from rummy_env._support.arrays import Array
from rummy_training.costs.exploring import Decisions, Endings, HalfTurn

T = TypeVar("T", Decisions, HeadInputs)

_LAMBDA = 0.75  # how much of a return comes from what happened, and not from the critic


class Lessons(NamedTuple):
    """Decisions are numbered in order, and each ending names the decision that it came from."""

    decisions: Decisions
    values: Array
    """[decision]: the critic's estimate, for the bot's own play."""
    returns: Array
    """[decision]: how the play that was made turned out; NaN if that is not known."""
    own_of: Array
    """[decision]: its row of `own`, or -1 if the bot would have gone out."""
    own: HeadInputs
    tried_of: Array
    """[decision]: its row of `tried`, or -1."""
    tried: HeadInputs


def lessons_of(halves: Sequence[HalfTurn], critic: Callable[[Decisions], Array]) -> Lessons:
    decisions = _joined([half.decisions for half in halves])
    values, count = critic(decisions), len(decisions.games)
    bounds = np.cumsum([0, *(len(half.decisions.games) for half in halves)])

    # A return stops at the next move that was not the bot's own, since the critic values the bot.
    returns, ahead = np.empty(count, np.float32), np.full(len(halves[0].outcomes), np.nan)
    for index, half in reversed(list(enumerate(halves))):
        ahead = np.where(np.isnan(half.outcomes), ahead, half.outcomes)
        ahead[half.disturbed] = np.nan
        span, games = slice(*bounds[index : index + 2]), half.decisions.games
        returns[span] = ahead[games]
        mixed = values[span] + _LAMBDA * (returns[span] - values[span])
        ahead[games] = np.where(half.decisions.tried | np.isnan(mixed), values[span], mixed)

    def numbered(of: Callable[[HalfTurn], list[Endings]]) -> tuple[Array, HeadInputs]:
        numbers = [
            first + np.searchsorted(half.decisions.games, endings.games)
            for first, half in zip(bounds, halves, strict=False)
            for endings in of(half)
        ]
        inputs = _joined([endings.inputs for half in halves for endings in of(half)])
        rows = np.full(count, -1)
        rows[np.concatenate(numbers)] = np.arange(len(inputs.gap))
        return rows, inputs

    own, tried = numbered(lambda half: half.own), numbered(lambda half: half.tried)
    return Lessons(decisions, values, returns, *own, *tried)


def _joined(parts: list[T]) -> T:
    return type(parts[0])(*map(np.concatenate, zip(*parts, strict=True)))
