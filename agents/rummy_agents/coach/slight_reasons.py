"""What there is to say of a move when none of the weightier `Reasons` speaks for it."""

from itertools import combinations

from rummy_agents.analysis.hand import completers, loose_after_draw, outlook
from rummy_agents.analysis.info_state import read_info_state
from rummy_agents.coach.wording import each_card, listed, opening, spoken
from rummy_env import Rules
from rummy_env._support.arrays import Array
from rummy_env.engine import layout as at
from rummy_env.engine.actions import DRAW_DISCARD, PLACES, is_discard, is_draw
from rummy_env.engine.bits import CARDS, fold_aces, read_plane
from rummy_env.engine.deadwood import arrange
from rummy_env.engine.melds import after_laying
from rummy_env.rendering.captions import counted


class SlightReasons:
    """One decision, as the mover observes it. Every method has something to say."""

    def __init__(self, seen: Array, rules: Rules, next_name: str) -> None:
        row = seen.tolist()
        self._rules, self._next = rules, next_name
        self._position = position = read_info_state(row)
        self._hand, self._table, self._unseen = position.hand, position.table, position.unseen
        self._next_might_hold = position.unseen | read_plane(row, at.SHOWN + CARDS)

    def in_favour(self, action: int) -> str:
        """What a move does, with no other to compare it to."""
        if is_draw(action):
            return self._for_taking() if action == DRAW_DISCARD else self._for_leaving()
        cards = fold_aces(int(PLACES[action]))
        if is_discard(action):
            return self._for_discarding(cards)
        left = loose_after_draw(self._hand & ~cards, after_laying(self._table, action))
        held = counted((self._hand & ~cards).bit_count(), "card")
        return f"{opening(action)} leaves you {held}, with {left or 'none'} outside melds."

    def against(self, worse: int, better: int) -> str:
        if is_draw(better):
            return self.in_favour(better)
        fact = None
        if is_discard(worse) and is_discard(better):
            fact = self._between_discards(int(PLACES[worse]), int(PLACES[better]))
        return fact or f"{self.in_favour(better)} {_by_experience(better)}"

    def _for_taking(self) -> str:
        top = self._position.top
        if partners := self._partners(top):
            return f"{listed(top)} goes with {listed(partners)}, so one more card makes a meld."
        return f"{listed(top)} makes no meld yet. {_by_experience(DRAW_DISCARD)}"

    def _for_leaving(self) -> str:
        """Only a card that would go into a meld gets this far."""
        fact = f"{listed(self._position.top)} fits a meld, but {self._next} would see you take it"
        helpful = outlook(self._hand, self._table, self._unseen).helpful.bit_count()
        return f"{fact}, and {helpful} of the unseen cards fit too." if helpful else f"{fact}."

    def _for_discarding(self, card: int) -> str:
        spare, left = self._spare(self._hand), self._spare(self._hand ^ card)
        if not (card & spare):
            if left.bit_count() <= spare.bit_count():
                return f"Your melds can spare {listed(card)}, which lets you keep the other cards."
            return (
                f"Without {listed(card)} you have {counted(left.bit_count(), 'card')} in no meld."
            )
        outs = sum(not (card & self._spare(self._hand | new)) for new in each_card(self._unseen))
        hope = counted(outs, "unseen card") if outs else "no single draw"
        return f"{listed(card)} is in no meld, and {hope} would put it in one."

    def _between_discards(self, worse: int, better: int) -> str | None:
        keeps, throws = listed(worse), listed(better)
        is_alone = (better & self._spare(self._hand)) and not self._partners(better)
        if is_alone and (partners := self._partners(worse)):
            return f"{keeps} goes with {listed(partners)}, and {throws} has no such partner."
        risks = [self._melds_with(card, self._next_might_hold) for card in (worse, better)]
        if risks[0] > risks[1]:
            return (
                f"{throws} is safer to throw: {self._next} could hold {counted(risks[0], 'pair')} "
                f"to meld with {keeps}, and {risks[1] or 'none'} with {throws}."
            )
        hopes = [self._melds_with(card, self._hand | self._unseen) for card in (worse, better)]
        if hopes[0] > hopes[1]:
            return (
                f"{keeps} could still be in {counted(hopes[0], 'meld')} of three cards, "
                f"and {throws} in {hopes[1] or 'none'}."
            )
        return None

    def _partners(self, card: int) -> int:
        """The cards outside melds that, with this one, lack only an unseen card."""
        others = each_card(self._spare(self._hand) & ~card)
        return sum(other for other in others if self._completing(card | other))

    def _melds_with(self, card: int, pool: int) -> int:
        """How many pairs from the pool make a meld with this card."""
        ace_high = self._table.ace_high
        near = [other for other in each_card(pool & ~card) if completers(card | other, ace_high)]
        return sum(bool(card & completers(a | b, ace_high)) for a, b in combinations(near, 2))

    def _completing(self, cards: int) -> int:
        return int(completers(cards, self._table.ace_high)) & self._unseen

    def _spare(self, hand: int) -> int:
        return int(arrange(hand, self._table, self._rules.ace_points).unmelded)


def _by_experience(better: int) -> str:
    return f"No simple count decides it: the bot favours {spoken(better)} from experience."
