"""One decision as the coach sees it: each legal move's cost, grade and reason."""

import functools
from dataclasses import dataclass

import numpy as np

from rummy_agents.bots.learned.goals import goal_of
from rummy_agents.coach.appraisal import Appraisal
from rummy_agents.coach.grades import grade_of
from rummy_agents.coach.reasons import Reasons, spoken
from rummy_env import ACTION_NAMES, IllegalMoveError, Rules, action_id
from rummy_env.engine.actions import is_lay_down
from rummy_env.notation.moves import action_number

_DECIMALS = 4


@dataclass(frozen=True)
class Verdict:
    """What the coach says of one move."""

    move: str
    cost: float
    """The share of a game won that it gives up, beside the best move."""
    grade: str
    """One of GRADES."""
    reason: str


class Judgement:
    """Made by `Coach.judge`. A reason is worked out only when its move is asked about."""

    def __init__(self, appraisal: Appraisal, row: int, rules: Rules, next_name: str):
        self._rules, self._next_name = rules, next_name
        self._seen, self._goes_out = appraisal.seen[row], appraisal.goes_out[row]
        self._last_turn, self._dead_end = appraisal.last_turn[row], appraisal.dead_end[row]
        self._best, costs = int(appraisal.best[row]), appraisal.costs[row]
        legal = np.flatnonzero(~np.isnan(costs)).tolist()
        legal.sort(key=lambda action: (action != self._best, costs[action]))
        self._costs = {action: round(float(costs[action]), _DECIMALS) for action in legal}
        self._chance = round(float(appraisal.chances[row]), _DECIMALS)

    @property
    def chance(self) -> float:
        """The seat's chance of winning the game, if it plays as well as the bot from here."""
        return self._chance

    @property
    def best(self) -> str:
        """A move that costs nothing: the bot's own, with rare exceptions."""
        return ACTION_NAMES[self._best]

    @property
    def moves(self) -> tuple[Verdict, ...]:
        """Every legal move, the cheapest first."""
        return tuple(map(self.of, self._costs))

    def of(self, move: int | str) -> Verdict:
        """The verdict on one move.

        Args:
            move: A legal move, by number or in notation.

        Raises:
            IllegalMoveError: If the move is not legal here.
        """
        action = action_id(move) if isinstance(move, str) else action_number(move)
        if action not in self._costs:
            raise IllegalMoveError(f"cannot {ACTION_NAMES[action]}: it is not legal here")
        cost = self._costs[action]
        grade = grade_of(cost, goal_of(self._rules))
        return Verdict(ACTION_NAMES[action], cost, grade, self._reason(action))

    @functools.cached_property
    def _reasons(self) -> Reasons:
        return Reasons(self._seen, self._rules, self._next_name)

    def _reason(self, action: int) -> str:
        best, cost = self._best, self._costs[action]
        if self._goes_out[action]:
            on_the_way = "This goes out." if len(self._costs) == 1 else "You can go out this way."
            return (
                f"You go out with more points by {spoken(best)}."
                if cost and self._goes_out[best]
                else on_the_way
            )
        if self._last_turn and not any(self._costs.values()):
            return "The round is about to end, and no move here does better than another."
        if self._goes_out[best]:
            return f"You can go out this turn, by {spoken(best)} first."
        if self._last_turn:
            return "The round is about to end, so only what you can lay down this turn counts."
        if self._dead_end[action]:
            return "After this the round can only end with nobody out."
        if action == best:
            fact = self._for_the_best()
        elif not cost:
            return f"This is as good as {spoken(best)}."
        else:
            fact = self._reasons.against(action, best)
        return fact or f"The bot prefers {spoken(best)}."

    def _for_the_best(self) -> str | None:
        best, reasons = self._best, self._reasons
        if is_lay_down(best):
            return reasons.for_laying(best)
        worse = [action for action, cost in self._costs.items() if cost]
        runner_up = next((action for action in worse if not is_lay_down(action)), None)
        facts = [
            reasons.for_holding(action for action in worse if is_lay_down(action)),
            None if runner_up is None else reasons.against(runner_up, best),
        ]
        return " ".join(filter(None, facts))
