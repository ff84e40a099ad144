"""Why one move is better than another, in facts that a player can check on the table."""

import functools
from collections.abc import Callable, Sequence

from rummy_agents.analysis.hand import (
    Outlook,
    completers,
    is_tidy,
    loose_after_draw,
    outlook,
)
from rummy_agents.analysis.info_state import read_info_state, v1_entry
from rummy_agents.coach.wording import cards_that, each_card, listed, opening, spoken
from rummy_agents.features.v1.tokens import near
from rummy_env import Rules
from rummy_env._support.arrays import Array
from rummy_env.engine import layout as at
from rummy_env.engine.actions import DRAW_DISCARD, PLACES, is_draw, is_lay_down
from rummy_env.engine.bits import CARDS, fold_aces, read_plane, same_ranks
from rummy_env.engine.melds import after_laying, fits_anywhere
from rummy_env.engine.scoring import hand_points, move_points
from rummy_env.rendering.captions import counted


class Reasons:
    """One decision, as the mover observes it. `next_name` is what to call the seat after it.

    Each method gives a sentence, or None if no fact speaks for the better move.
    """

    def __init__(self, seen: Array, rules: Rules, next_name: str, is_offered: bool = False) -> None:
        self._row = row = seen.tolist()  # the analysis runs as Python here, on Python's integers
        self._rules, self._next = rules, next_name
        self._position = position = read_info_state(row)
        self._hand, self._table = position.hand, position.table
        self._unseen, self._is_offered = position.unseen, is_offered
        self._stock_size = row[at.STOCK_SIZE]
        self._stock_is_known = any(row[at.STOCK : at.STOCK + CARDS])
        self._next_holds = read_plane(row, at.SHOWN + CARDS)
        self._only_going_out = "" if rules.target_score else ", and only going out wins the round"
        self._outlook = functools.cache(self._outlook_without)

    def against(self, worse: int, better: int) -> str | None:
        if is_draw(better):
            return self.for_drawing(better)
        if is_lay_down(worse):
            return (
                self._untidy(worse)
                or self._opens_the_table(worse, better)
                or self._needless(worse, better)
            )
        if is_lay_down(better):
            return self._breaks_a_meld(_cards(worse)) or self.for_laying(better)
        return self._between_discards(_cards(worse), _cards(better))

    def for_drawing(self, action: int) -> str | None:
        return self._for_taking() if action == DRAW_DISCARD else self._for_the_stock()

    def for_laying(self, action: int) -> str | None:
        """The points that a meld or lay-off gains. They decide nothing in a single round."""
        if not self._rules.target_score:
            return None
        held, scored = self._points(_cards(action)), move_points(self._rules, action)
        scores = f"scores {counted(scored, 'point')} and " if scored else ""
        return (
            f"{opening(action)} {scores}takes {counted(held, 'point')} out of your hand, "
            "which would count for whoever goes out."
        )

    def for_holding(self, lay_downs: Sequence[int]) -> str | None:
        """Why the best move is a discard, though these melds and lay-offs are legal."""
        if not lay_downs:
            return None
        if opened := functools.reduce(int.__or__, map(self._opened_by, lay_downs)):
            fact = f"laying down would let others lay off {listed(opened, 'or')}"
        else:
            fact = self._for_waiting()
        return f"Hold back for now: {fact}{self._only_going_out}."

    def _for_waiting(self) -> str:
        """What cards gain by staying in the hand, besides giving others no room."""
        if self._rules.rummy_multiplier > 1 and not v1_entry(self._row, at.LAID_EARLIER):
            return "going out all in one turn multiplies what the other hands score you"
        return "cards in your hand stay free to join other melds"

    def _for_taking(self) -> str | None:
        top, gain = self._position.top, self._gain_of_the_top()
        if loose_after_draw(self._hand | top, self._table) <= 1:
            return f"Taking {listed(top)} lets you go out."
        if gain >= 1:
            return f"{listed(top)} {'completes a meld' if gain >= 3 else 'adds to a meld'}."
        now = self._outlook(0)
        swaps = (self._outlook(card, top) for card in each_card(self._hand))
        best = max(
            (each.melding.bit_count() for each in swaps if each.loose <= now.loose), default=0
        )
        if best <= now.melding.bit_count():
            return None
        return (
            f"With {listed(top)} you can wait on {cards_that(best, 'complete')} a meld; "
            f"without it, on {now.melding.bit_count() or 'none'}."
        )

    def _for_the_stock(self) -> str | None:
        if self._gain_of_the_top() >= 1:
            return None
        fact = f"{listed(self._position.top)} adds nothing to your melds"
        helpful = self._outlook(0).helpful.bit_count()
        if not helpful or self._stock_is_known or self._is_offered:
            return f"{fact}."
        return f"{fact}; {helpful} of the {self._unseen.bit_count()} unseen cards would."

    def _untidy(self, action: int) -> str | None:
        loose = loose_after_draw(self._hand, self._table)
        if is_tidy(self._hand, self._table, loose, action):
            return None
        left = loose_after_draw(self._hand & ~_cards(action), after_laying(self._table, action))
        return (
            f"{opening(action)} leaves {counted(left, 'card')} outside melds; "
            f"your best arrangement leaves {loose}."
        )

    def _opens_the_table(self, action: int, better: int) -> str | None:
        opened = self._opened_by(action) & ~(self._opened_by(better) if is_lay_down(better) else 0)
        if known := opened & self._next_holds:
            return f"{self._next} took {listed(known)}, and {spoken(action)} makes room to lay off."
        return f"{opening(action)} lets others lay off {listed(opened, 'or')}." if opened else None

    def _needless(self, action: int, better: int) -> str | None:
        if is_lay_down(better):
            return None
        return f"{opening(action)} can wait: {self._for_waiting()}{self._only_going_out}."

    def _breaks_a_meld(self, card: int) -> str | None:
        fewest = max(loose_after_draw(self._hand, self._table) - 1, 0)
        left = self._outlook(card).loose
        if left <= fewest:
            return None
        return (
            f"Discarding {listed(card)} leaves {counted(left, 'card')} outside melds, "
            f"where {fewest} would do."
        )

    def _between_discards(self, worse: int, better: int) -> str | None:
        """The weightiest fact that speaks for discarding `better` and keeping `worse`."""
        after_worse, after_better = self._outlook(worse), self._outlook(better)
        keeps, throws = listed(worse), listed(better)
        if after_worse.loose > after_better.loose:
            return (
                f"Discarding {keeps} leaves {counted(after_worse.loose, 'card')} outside melds; "
                f"discarding {throws} leaves {after_better.loose}."
            )
        if (gift := self._gift(worse)) and not self._gift(better):
            return gift
        measures: list[tuple[Callable[[Outlook], int], str, str]] = [
            (lambda hand: hand.winning, "let", "you go out"),
            (lambda hand: hand.melding, "complete", "a meld"),
            (lambda hand: hand.helpful, "add", "to a meld"),
        ]
        for cards, verb, rest in measures if after_worse.loose == after_better.loose else ():
            more, fewer = cards(after_better).bit_count(), cards(after_worse).bit_count()
            if more > fewer:
                return (
                    f"Keeping {keeps} leaves {cards_that(more, verb)} {rest}; "
                    f"keeping {throws} leaves {fewer or 'none'}."
                )
            if more < fewer:
                break  # the hand speaks for the other discard, so lesser counts would mislead
        return self._safer(worse, better) or self._lighter(worse, better)

    def _gift(self, card: int) -> str | None:
        """What the next seat could surely do with a discard."""
        if card & completers(self._next_holds, self._table.ace_high):
            of_rank = self._next_holds & same_ranks(card)
            is_set = of_rank.bit_count() >= 2
            partners = of_rank if is_set else self._run_partners(card)
            kind = "set" if is_set else "run"
            return f"{self._next} holds {listed(partners)}, so {listed(card)} gives them a {kind}."
        may_lay_off = not self._rules.meld_first or v1_entry(self._row, at.HAS_MELDED + 1)
        if may_lay_off and (card & fits_anywhere(self._table)):
            return f"{self._next} can take {listed(card)} and lay it off."
        return None

    def _run_partners(self, card: int) -> int:
        held = each_card(self._next_holds)
        pairs = (one | other for one in held for other in held if one < other)
        return next(pair for pair in pairs if card & completers(pair, self._table.ace_high))

    def _safer(self, worse: int, better: int) -> str | None:
        near_worse, near_better = (near(card, self._table.ace_high) for card in (worse, better))
        if (near_worse & self._next_holds) and not (near_better & self._next_holds):
            taken = listed(near_worse & self._next_holds)
            return f"{self._next} holds {taken}, and {listed(worse)} could go with that."
        refused = read_plane(self._row, at.DISCARDED + CARDS) & ~(worse | better)
        if (near_better & refused) and not (near_worse & refused):
            return (
                f"{self._next} has discarded {listed(near_better & refused)}, close to "
                f"{listed(better)}, and nothing close to {listed(worse)}."
            )
        return None

    def _lighter(self, worse: int, better: int) -> str | None:
        saved = self._points(better) - self._points(worse)
        if not self._rules.target_score or saved <= 0:
            return None
        return (
            f"Keeping {listed(better)} and not {listed(worse)} gives "
            f"{counted(saved, 'more point')} to anyone who goes out first."
        )

    def _gain_of_the_top(self) -> int:
        after = loose_after_draw(self._hand | self._position.top, self._table)
        return self._outlook(0).loose + 1 - after

    def _opened_by(self, action: int) -> int:
        """The cards that others may hold or draw, and could lay off only after this move."""
        others_melded = any(self._row[at.HAS_MELDED + 1 : at.LAID_EARLIER])
        if self._rules.meld_first and not others_melded:
            return 0
        fitting = fits_anywhere(after_laying(self._table, action)) & ~fits_anywhere(self._table)
        return int(fitting) & (self._unseen | self._position.shown)

    def _outlook_without(self, card: int, taken: int = 0) -> Outlook:
        return outlook((self._hand & ~card) | taken, self._table, self._unseen)

    def _points(self, cards: int) -> int:
        return hand_points(cards, self._rules.ace_points)


def _cards(action: int) -> int:
    return fold_aces(int(PLACES[action]))
