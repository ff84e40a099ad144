"""One decision under knocking, where a whole knock is one move."""

import functools
from collections.abc import Sequence

from rummy_agents.coach.appraisal import Appraisal
from rummy_agents.coach.judgement import Judgement, Verdict
from rummy_agents.coach.knock_reasons import KnockReasons
from rummy_agents.coach.knock_worth import deadwood_of_knock
from rummy_agents.coach.wording import spoken
from rummy_env import ACTION_NAMES, MOVES, Rules
from rummy_env.boundary.knocks import whole_knocks_in
from rummy_env.engine.actions import PLACES, is_discard, is_draw, is_lay_down
from rummy_env.notation.knocks import GIN, KNOCK


class KnockJudgement(Judgement):
    """A meld or lay-off, asked about by itself, stands for the best knock that it leaves open."""

    def __init__(self, appraisal: Appraisal, row: int, rules: Rules, next_name: str):
        super().__init__(appraisal, row, rules, next_name)
        self._worth, self._exact_chance = appraisal.knocks[row], appraisal.chances[row]
        self._has_begun = bool(self._state["sets"] | self._state["runs"])
        self._discards = [a for a in self._costs if is_discard(a) and not self._has_begun]

    @property
    def best(self) -> str:
        """A move that costs nothing: the bot's own, with rare exceptions."""
        return self._best_knock if self._knocks_with(self._best) else self._name(self._best)

    @property
    def moves(self) -> tuple[Verdict, ...]:
        """The draws, or the discards and whole knocks, the cheapest first."""
        others = [action for action in self._costs if not self._knocks_with(action)]
        knocks = dict.fromkeys([self._best_knock, *self._knocks]) if self._can_knock else ()
        verdicts = [*map(self.of, knocks), *map(self.of, others)]
        return tuple(sorted(verdicts, key=lambda each: (each.move != self.best, each.cost)))

    def of_actions(self, actions: Sequence[int]) -> Verdict:
        """The verdict on the actions of one move: a single one, or all of a knock's."""
        if not self._knocks_with(self._checked(actions[0])):
            return super().of_actions(actions)
        deadwood, last = deadwood_of_knock(self._state, list(actions)), actions[-1]
        move = ACTION_NAMES[actions[0]]
        if is_discard(last):
            move = f"{KNOCK if deadwood else GIN} {MOVES[last].cards[0]}"
        cost = self._rounded(self._exact_chance - self._worth[deadwood])
        return self._verdict(move, cost, self._about_knocking(deadwood, cost))

    @functools.cached_property
    def _reasons(self) -> KnockReasons:
        return KnockReasons(self._seen, self._rules, self._next_name, self._is_offered)

    @functools.cached_property
    def _knocks(self) -> dict[str, int]:
        return {str(call): deadwood for call, deadwood in whole_knocks_in(self._state).items()}

    @functools.cached_property
    def _deadwoods(self) -> dict[int, int]:
        """By each action that is part of a knock, the least deadwood that it leaves open."""
        actions = filter(self._knocks_with, self._costs)
        return {action: deadwood_of_knock(self._state, [action]) for action in actions}

    @property
    def _can_knock(self) -> bool:
        return bool(self._deadwoods)

    @property
    def _least(self) -> int:
        return min(self._deadwoods.values())

    @functools.cached_property
    def _best_knock(self) -> str:
        """Only gin that melds every card, where the rules allow that, is no whole knock."""
        whole = (move for move, deadwood in self._knocks.items() if deadwood == self._least)
        return next(whole, ACTION_NAMES[min(self._deadwoods, key=self._deadwoods.__getitem__)])

    def _knocks_with(self, action: int) -> bool:
        return bool(is_lay_down(action) or self._has_begun)

    def _about_knocking(self, deadwood: int, cost: float) -> str:
        reasons, best = self._reasons, self._best
        if deadwood > self._least:
            least = f"{spoken(self._best_knock)} leaves {self._least or 'none'}"
            return f"This leaves {deadwood} deadwood, where {least}."
        if cost:
            return reasons.for_waiting(deadwood, int(PLACES[best]), self._last_turn)
        if self._last_turn:
            return reasons.for_knocking_last(deadwood)
        return reasons.for_knocking(
            deadwood, int(PLACES[self._discards[0]]) if self._discards else 0
        )

    def _reason(self, action: int) -> str:
        reasons, best, cost = self._reasons, self._best, self._costs[action]
        if is_draw(action):
            return super()._reason(action)
        if cost and self._knocks_with(best):
            if self._last_turn:
                return reasons.for_knocking_last(self._least)
            return reasons.for_knocking(self._least, int(PLACES[action]))
        if action == best and self._can_knock:
            return reasons.for_waiting(self._least, int(PLACES[best]), self._last_turn)
        return reasons.no_other_turn() if self._last_turn else self._by_comparison(action)
