"""Why one move is better than another under knocking, where deadwood is what counts."""

import functools
from collections.abc import Sequence

from rummy_agents.analysis.hand import completers
from rummy_agents.analysis.knocking import Prospect, barred_in, best_knock, prospect
from rummy_agents.coach.reasons import Reasons
from rummy_agents.coach.wording import cards_that, each_card, listed
from rummy_env import Rules
from rummy_env._support.arrays import Array
from rummy_env.boundary.knocks import shows_a_meld
from rummy_env.engine.deadwood import arrange
from rummy_env.rendering.captions import counted


class KnockReasons(Reasons):
    """As `Reasons`. Cards are bitboards, and a knock is known by the deadwood that it leaves."""

    def __init__(self, seen: Array, rules: Rules, next_name: str, is_offered: bool = False) -> None:
        super().__init__(seen, rules, next_name, is_offered)
        self._prospect = functools.cache(self._prospect_without)

    def for_knocking(self, deadwood: int, instead_of: int = 0) -> str:
        """Why to knock now. `instead_of` is the card that waiting would discard, if any."""
        if not deadwood:
            bonus = f"{counted(self._rules.out_bonus, 'point')} and " * (self._rules.out_bonus > 0)
            return f"Gin scores {bonus}all the deadwood in the other hand, and cannot be undercut."
        knock = f"Knocking with {deadwood} deadwood wins the round unless it is undercut"
        if not instead_of:
            return f"{knock}."
        ginning = self._prospect(instead_of).ginning.bit_count()
        waiting = (
            f"only {ginning} of the {self._unseen.bit_count()} unseen cards would give you gin"
        )
        waiting = waiting if ginning else "no one card would give you gin"
        return f"{knock}. If you discard {listed(instead_of)} and wait, {waiting}."

    def for_knocking_last(self, deadwood: int) -> str:
        """The same, where a discard would leave the seat no other turn."""
        if not deadwood:
            return self.for_knocking(deadwood)
        return f"{self.no_other_turn()} You can knock with {deadwood} deadwood."

    def for_waiting(self, deadwood: int, discard: int, is_last_turn: bool) -> str:
        """Why to discard this card, and not to knock with that much deadwood."""
        bonus = self._rules.undercut_bonus
        gain = f"{counted(bonus, 'point')} and the difference" if bonus else "the difference"
        risk = (
            f"{self._next} could undercut a knock by getting down to {deadwood} deadwood, "
            f"and score {gain}."
        )
        if is_last_turn:
            return f"{self.no_other_turn()} {risk}"
        ginning = self._prospect(discard).ginning.bit_count()
        if not ginning:
            return risk
        return f"Discarding {listed(discard)} leaves {cards_that(ginning, 'give')} you gin. {risk}"

    def for_holding(self, lay_downs: Sequence[int]) -> None:
        """Melds stay in the hand until a knock, so there is nothing to explain."""

    def no_other_turn(self) -> str:
        if self._is_at_the_wall(self._stock_size):
            return f"The stock is {self._wall_words()}, so a discard leaves the round void."
        return "The turn limit leaves you no other turn."

    def _for_taking(self) -> str | None:
        top, now, after = listed(self._position.top), self._prospect(0), self._after_taking()
        if self._can_knock_with_the_top():
            goal = f"lets you knock with {after} deadwood" if after else "gives you gin"
            return f"Taking {top} {goal}."
        if after < now.deadwood:
            blind = f"; an unseen card cuts it by {self._mean_saved():.1f} on average"
            is_better = now.deadwood - after > round(self._mean_saved(), 1)
            also = blind if is_better and not self._stock_is_known else ""
            return f"Taking {top} cuts your deadwood from {now.deadwood} to {after}{also}."
        if not self._is_offered and self._is_at_the_wall(self._stock_size - 1):
            return f"A draw would leave the stock {self._wall_words()}, so no turn would follow."
        cards = self._hand | self._position.top
        spare = arrange(self._hand, self._table, self._rules.ace_points).unmelded
        most = max((self._melding(cards ^ card) for card in each_card(spare)), default=0)
        if most <= (without := self._melding(self._hand)):
            return None
        return (
            f"With {top} you can wait on {cards_that(most, 'complete')} a meld; "
            f"without it, on {without or 'none'}."
        )

    def _for_the_stock(self) -> str | None:
        top, now = listed(self._position.top), self._prospect(0).deadwood
        saved, mean = now - self._after_taking(), round(self._mean_saved(), 1)
        fact = (
            f"{top} cuts your deadwood by only {saved}"
            if saved > 0
            else f"{top} does not lower your deadwood of {now}"
        )
        is_blind = not (self._is_offered or self._stock_is_known)
        if is_blind and mean > max(saved, 0):
            return f"{fact}; an unseen card cuts it by {mean} on average."
        if saved <= 0:
            return f"{fact}."
        if self._position.top & completers(self._hand, self._table.ace_high):
            return None
        return f"{top} makes no meld, and taking it shows a card of your hand."

    def _between_discards(self, worse: int, better: int) -> str | None:
        after_worse, after_better = self._prospect(worse), self._prospect(better)
        keeps, throws = listed(worse), listed(better)
        more_deadwood = after_worse.deadwood - after_better.deadwood
        by_deadwood = (
            f"Discarding {keeps} leaves {after_worse.deadwood} deadwood; "
            f"discarding {throws} leaves {after_better.deadwood}."
        )
        breaks_a_meld = more_deadwood > self._points(better) - self._points(worse)
        if more_deadwood > 0 and breaks_a_meld:
            return by_deadwood
        if (gift := self._gift(worse)) and not self._gift(better):
            return gift
        counts = [
            (after_better.ginning.bit_count(), after_worse.ginning.bit_count(), "give", "you gin")
        ]
        if min(after_better.deadwood, after_worse.deadwood) > self._rules.knock_limit:
            counts.append((self._knocking(better), self._knocking(worse), "let", "you knock"))
        melding = self._melding(self._hand ^ better), self._melding(self._hand ^ worse)
        for more, fewer, verb, rest in [*counts, (*melding, "complete", "a meld")]:
            if more > fewer:
                return (
                    f"Keeping {keeps} leaves {cards_that(more, verb)} {rest}; "
                    f"keeping {throws} leaves {fewer or 'none'}."
                )
            if more < fewer:
                break  # the hand speaks for the other discard, so lesser counts would mislead
        return by_deadwood if more_deadwood > 0 else self._safer(worse, better)

    def _knocking(self, discard: int) -> int:
        """How many unseen cards allow a knock next turn. One that shows no meld is none."""
        kept, ace_points = self._hand ^ discard, self._rules.ace_points
        cards = each_card(self._prospect(discard).knocking)
        return sum(shows_a_meld(kept | card, self._table, ace_points) for card in cards)

    def _melding(self, hand: int) -> int:
        """How many unseen cards make a new meld with two of the hand's unmelded ones."""
        spare = arrange(hand, self._table, self._rules.ace_points).unmelded
        return int(completers(spare, self._table.ace_high) & self._unseen).bit_count()

    def _after_taking(self) -> int:
        return best_knock(self._position, barred_in(self._row, self._position)).deadwood

    def _can_knock_with_the_top(self) -> bool:
        cards = self._hand | self._position.top
        within_limit = self._after_taking() <= self._rules.knock_limit
        return within_limit and shows_a_meld(cards, self._table, self._rules.ace_points)

    def _mean_saved(self) -> float:
        return self._prospect(0).total_saved / max(self._unseen.bit_count(), 1)

    def _prospect_without(self, card: int) -> Prospect:
        rules = self._rules
        hand = self._hand & ~card
        return prospect(hand, self._table, rules.ace_points, rules.knock_limit, self._unseen)

    def _is_at_the_wall(self, stock_size: int) -> bool:
        return self._rules.restock == "end" and stock_size <= self._rules.wall

    def _wall_words(self) -> str:
        return "at the wall" if self._rules.wall else "empty"
