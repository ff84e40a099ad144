"""What the coach says during a game. It is shown only the mover's own view."""

from collections.abc import Sequence
from typing import NamedTuple

from rummy_app.table.lineup import Lineup
from rummy_env import Game, action_name

FAULTS = ("inaccuracy", "mistake", "blunder")
"""The grades that are worth a remark."""


class Hint(NamedTuple):
    move: str
    reason: str | None


class Remark(NamedTuple):
    move: str
    best: str
    cost: float
    grade: str
    reason: str


def hint(lineup: Lineup, game: Game, names: Sequence[str]) -> Hint:
    """The coach's best move, so that following a hint is never a fault."""
    assert game.to_move is not None
    coach = lineup.coach_for(game.rules, game.num_players)
    if coach is None:
        return bare_hint(lineup, game)
    judgement = coach.judge(game.view(game.to_move), names)
    return Hint(judgement.best, judgement.of(judgement.best).reason)


def bare_hint(lineup: Lineup, game: Game) -> Hint:
    assert game.to_move is not None
    return Hint(action_name(lineup.adviser.choose(game.observe(game.to_move))), None)


def remark(
    lineup: Lineup, before: Game, actions: Sequence[int], names: Sequence[str]
) -> Remark | None:
    """On the costliest of one seat's moves from `before`, if that was a fault."""
    coach, game, faults = lineup.coach_for(before.rules, before.num_players), before.copy(), []
    for action in actions:
        if coach is None or game.to_move is None:
            break
        judgement = coach.judge(game.view(game.to_move), names)
        verdict = judgement.of(action)
        if verdict.grade in FAULTS:
            faults.append(Remark(best=judgement.best, **vars(verdict)))
        game.step(action)
    return max(faults, key=lambda fault: fault.cost, default=None)
