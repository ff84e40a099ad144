"""What lies on the table: whether play can lead to it, and what lay there a move earlier."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from rummy_env.boundary.knocks import table_with
from rummy_env.engine.actions import SHORTEST_RUN
from rummy_env.engine.bits import CARDS
from rummy_env.engine.deal import hand_size
from rummy_env.engine.melds import TableMelds
from rummy_env.engine.play import is_stalemate
from rummy_env.engine.position import earliest_turn, laid_down
from rummy_env.errors import RummyError
from rummy_env.events import RESHUFFLE, TURN_OVER, Cards, Event
from rummy_env.notation.cards import bitboard
from rummy_env.notation.knocks import PASS
from rummy_env.notation.moves import MOVES, action_id
from rummy_env.positions.knocking import ONLY_IN_A_KNOCK
from rummy_env.positions.melds import is_set
from rummy_env.rules import Rules

_AFTER_THE_STOCK = {
    "shuffle": "the discard pile would have been reshuffled",
    "turn_over": "the discard pile would have been turned over",
    "end": "the round would be over",
}


def check_no_card_twice(places: Iterable[tuple[str, Iterable[str]]]) -> None:
    found: dict[str, str] = {}
    for place, cards in places:
        for card in cards:
            if card in found:
                where = f"twice in {place}"
                if found[card] != place:
                    where = f"in two places: {found[card]} and {place}"
                raise RummyError(f"{card} is {where}")
            found[card] = place


@dataclass
class Position:
    """The part of a round that every seat sees."""

    rules: Rules
    hand_sizes: list[int]
    melds: list[Cards]
    pile: list[str]
    buried: int = 0
    """How many unknown cards lie under those of `pile`."""
    unordered: int = 0
    """How many cards at the bottom of the pile lie in an order that a reshuffle has hidden."""
    stock: list[str] = field(default_factory=list)
    """From its top, if it is known."""

    @property
    def dealt(self) -> int:
        return hand_size(self.rules, len(self.hand_sizes))

    @property
    def melded(self) -> list[str]:
        return [card for meld in self.melds for card in meld]

    @property
    def pile_size(self) -> int:
        return self.buried + len(self.pile)

    @property
    def stock_size(self) -> int:
        return CARDS - sum(self.hand_sizes) - len(self.melded) - self.pile_size

    @property
    def surplus(self) -> int:
        """Cards in hands and melds beyond those dealt: 1 between a draw and its discard, else 0."""
        return sum(self.hand_sizes) + len(self.melded) - self.dealt * len(self.hand_sizes)

    def table(self) -> TableMelds:
        return table_with(self.melds, self.rules)

    def laid_down(self, seat: int, mover: int) -> int:
        """How many cards the seat has put on the table."""
        return laid_down(self.dealt, self.hand_sizes[seat], bool(self.surplus) and seat == mover)

    def check_counts(self, phase: str) -> None:
        """Each turn draws one card and discards one, so hands and melds keep their total."""
        if self.surplus not in {"draw": (0,), "play": (1,), "over": (0, 1)}[phase]:
            dealt = self.dealt * len(self.hand_sizes)
            raise RummyError(
                f"hands and melds hold {dealt + self.surplus} cards in all, but with "
                f"{len(self.hand_sizes)} players they hold {dealt} before a draw (phase 'draw') "
                f"and {dealt + 1} after it (phase 'play')"
            )
        if phase == "draw" and self.buried and not self.pile:
            raise RummyError("the top card of the discard pile lies face up: name it")
        if self.stock_size < 0:
            raise RummyError("hands, melds and the discard pile hold more than 52 cards")
        if phase == "draw" and self.rules.knocking and self.melds:
            raise RummyError(f"{ONLY_IN_A_KNOCK}, so none lies there when a turn begins")

    def check_wall(self) -> None:
        """A turn begins with more cards in the stock than the wall, and draws at most one."""
        if self.rules.wall and self.stock_size + self.surplus <= self.rules.wall:
            raise RummyError(
                f"the stock is down to {self.stock_size}, but the round is void when a turn "
                f"would begin with {self.rules.wall} or fewer, which is the wall"
            )

    def check_stock(self) -> None:
        if self.stock and self.rules.restock != "turn_over":
            raise RummyError("the stock is known only where restock is 'turn_over'")
        if self.stock and len(self.stock) != self.stock_size:
            raise RummyError(f"stock names {len(self.stock)} cards, but it holds {self.stock_size}")

    def check_playable(self, mover: int) -> None:
        """Check that the round goes on from here, with `mover` to move."""
        for seat, size in enumerate(self.hand_sizes):
            if size < 1:
                raise RummyError(f"seat {seat} holds no card, so the round would be over")
            if self.laid_down(seat, mover) < 0:
                raise RummyError(
                    f"seat {seat} holds {size} cards, but a hand has at most {self.dealt}, and "
                    f"one more only for the seat to move (seat {mover}) once it has drawn"
                )
            if self.rules.meld_first and 0 < self.laid_down(seat, mover) < SHORTEST_RUN:
                raise RummyError(f"seat {seat} has laid cards off with no meld, against meld_first")
            if self.rules.knocking and self._laid_earlier(seat, mover):
                raise RummyError(
                    f"{ONLY_IN_A_KNOCK}, but seat {seat} has laid cards down in an earlier turn"
                )
        self.check_wall()
        if self.surplus:
            return
        if not self.pile_size:
            raise RummyError("the discard pile is never empty when a turn begins")
        if not self.stock_size:
            raise RummyError(f"no stock is left, so {_AFTER_THE_STOCK[self.rules.restock]}")
        if is_stalemate(max(self.hand_sizes), self.table(), bitboard(self.melded)):
            raise RummyError("this is a stalemate, so the round would be over")

    def _laid_earlier(self, seat: int, mover: int) -> bool:
        """Whether the seat has laid down cards that cannot date from this turn."""
        return self.laid_down(seat, mover) > 0 and not (seat == mover and self.surplus)

    def earliest_turn(self, mover: int, took_discard: bool) -> int:
        """The first turn in which the table can look like this."""
        pile_size = self.pile_size + (self.surplus and took_discard)
        return earliest_turn(self.dealt, self.hand_sizes, mover, bool(self.surplus), pile_size)

    def undo(self, event: Event) -> None:
        if event.seat is None:
            if self.rules.restock != ("turn_over" if event.move == TURN_OVER else "shuffle"):
                raise RummyError(f"under these rules restock is {self.rules.restock!r}")
            if self.pile_size != 1:
                raise RummyError(f"it leaves one card in the discard pile, not {self.pile_size}")
            if self.buried:
                raise RummyError("name the card that it left in the discard pile")
            self.pile[:0] = event.cards
            self.unordered, self.stock = len(event.cards) * (event.move == RESHUFFLE), []
            return
        if event.kind == PASS:
            if event.passed:
                self._find_on_top(event.passed)
            return
        move = MOVES[action_id(event.move)]
        self.hand_sizes[event.seat] += -1 if move.verb == "draw" else len(move.cards)
        if move.verb == "discard":
            self._find_on_top(move.cards[0])
            self.pile.pop()
        elif move.verb != "draw":
            self._lift(move.cards, move.place)
        elif move.place == "discard":
            self.pile += event.cards
        else:
            if event.cards and self.rules.restock != "turn_over":
                raise RummyError(f"'{move}' does not show {' '.join(event.cards)}")
            if self.stock and not event.cards:
                raise RummyError("the stock is known, so name the card that was drawn, in 'cards'")
            self.stock[:0] = event.cards
            if event.passed:
                self._find_on_top(event.passed)

    def _find_on_top(self, card: str) -> None:
        if self.buried and not self.pile:
            self.buried, self.pile = self.buried - 1, [card]
        if len(self.pile) <= self.unordered and card in self.pile:
            self.pile.remove(card)
            self.unordered = len(self.pile)
            self.pile.append(card)
        if self.pile[-1:] != [card]:
            top = self.pile[-1] if self.pile else "nothing"
            raise RummyError(
                f"it leaves {card} on top of the discard pile, but {top} lies there: "
                "a later move is missing, or the pile is wrong"
            )

    def _lift(self, cards: Cards, place: str) -> None:
        """Take a meld off the table, or a card laid off at `place`."""
        for index, meld in enumerate(self.melds):
            if not place and meld == cards:
                del self.melds[index]
                return
            ends = {"set": meld} if is_set(meld) else {"low": meld[:1], "high": meld[-1:]}
            if len(meld) > 3 and cards[0] in ends.get(place, ()):
                self.melds[index] = tuple(card for card in meld if card != cards[0])
                return
        raise RummyError("the melds on the table do not show it")
