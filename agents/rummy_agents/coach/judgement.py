"""One decision as the coach sees it: each legal move's cost, grade and reason."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rummy_agents.bots.learned.goals import goal_of
from rummy_agents.coach.appraisal import Appraisal
from rummy_agents.coach.grades import grade_of
from rummy_agents.coach.reasons import Reasons
from rummy_agents.coach.slight_reasons import SlightReasons
from rummy_agents.coach.wording import spoken
from rummy_env import IllegalMoveError, Rules, action_id, action_name
from rummy_env.boundary.calls import called_actions, in_words
from rummy_env.engine.actions import DRAW_STOCK, is_draw, is_lay_down
from rummy_env.notation.knocks import PASS, read_call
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
        self._costs = {action: self._rounded(costs[action]) for action in legal}
        self._chance, self._state = self._rounded(appraisal.chances[row]), appraisal.states[row]
        self._is_offered = self._name(DRAW_STOCK) == PASS

    @property
    def chance(self) -> float:
        """The seat's chance of winning the game, if it plays as well as the bot from here."""
        return self._chance

    @property
    def best(self) -> str:
        """A move that costs nothing: the bot's own, with rare exceptions."""
        return self._name(self._best)

    @property
    def moves(self) -> tuple[Verdict, ...]:
        """Every legal move, the cheapest first."""
        return tuple(map(self.of, self._costs))

    def of(self, move: int | str) -> Verdict:
        """The verdict on one move.

        Args:
            move: A legal move, by number or in notation, which may be `pass` or a whole knock.

        Raises:
            IllegalMoveError: If the move is not legal here.
        """
        if not isinstance(move, str):
            return self.of_actions([action_number(move)])
        call = read_call(move)
        return self.of_actions(called_actions(self._state, call) if call else [action_id(move)])

    def of_actions(self, actions: Sequence[int]) -> Verdict:
        """The verdict on the actions of one move, which are several only for a knock.

        Args:
            actions: As a game played them from this position. Only the first is checked.
        """
        action = self._checked(actions[0])
        return self._verdict(self._name(action), self._costs[action], self._reason(action))

    def _checked(self, action: int) -> int:
        if action not in self._costs:
            raise IllegalMoveError(f"cannot {action_name(action)}: it is not legal here")
        return action

    def _verdict(self, move: str, cost: float, reason: str) -> Verdict:
        return Verdict(move, cost, grade_of(cost, goal_of(self._rules)), reason)

    def _name(self, action: int) -> str:
        return in_words(self._state, [action], 0)[0]

    @staticmethod
    def _rounded(chance: float) -> float:
        return round(float(chance), _DECIMALS)

    @functools.cached_property
    def _reasons(self) -> Reasons:
        return Reasons(self._seen, self._rules, self._next_name, self._is_offered)

    @functools.cached_property
    def _slight(self) -> SlightReasons:
        return SlightReasons(self._seen, self._rules, self._next_name)

    def _reason(self, action: int) -> str:
        best, cost = self._best, self._costs[action]
        if action == DRAW_STOCK and len(self._costs) == 1:
            return "Everyone has declined the upcard, so this draw is from the stock."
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
        return self._by_comparison(action)

    def _by_comparison(self, action: int) -> str:
        best, cost = self._best, self._costs[action]
        if action == best:
            return self._for(best)
        if not cost:
            return f"This is as good as {spoken(self.best)}."
        return self._reasons.against(action, best) or self._slight.against(action, best)

    def _for(self, action: int) -> str:
        """What speaks for a move, beside those that cost more."""
        reasons, costs = self._reasons, self._costs
        if is_lay_down(action):
            return reasons.for_laying(action) or self._slight.in_favour(action)
        worse = (each for each in costs if costs[each] > costs[action] and not is_lay_down(each))
        runner_up = next(worse, None)
        fact = None if runner_up is None else reasons.against(runner_up, action)
        if fact is None and is_draw(action):
            fact = reasons.for_drawing(action)
        holding = reasons.for_holding([each for each in costs if is_lay_down(each)])
        return " ".join(filter(None, [holding, fact or self._slight.in_favour(action)]))
