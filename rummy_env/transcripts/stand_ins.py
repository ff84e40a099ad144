"""Finding a round's shuffles from the cards that a record names.

The round begins with the seed's deal, every card of it a stand-in. When a card is named, it changes
places with a stand-in from the same shuffle, so that what has been played so far stays legal.
"""

from collections.abc import Iterable, Sequence

from rummy_env.engine.bits import bit
from rummy_env.engine.state import State
from rummy_env.errors import RummyError
from rummy_env.notation.cards import CARD_NAMES, card_id, cards_in


class StandIns:
    def __init__(self, state: State) -> None:
        self._state = state
        self.deck: list[int] = state["stock"][::-1].tolist()
        self.restocks: dict[int, list[int]] = {}
        """Each reshuffled stock, top card first, by the turn on which it was made."""
        # The shuffle that each card not yet named was last in.
        self._shuffle_of: dict[int, list[int]] = dict.fromkeys(self.deck, self.deck)

    def reshuffled(self) -> None:
        self.restocks[int(self._state["turn"])] = order = self.stock()
        self._shuffle_of |= dict.fromkeys(order, order)

    def stock(self) -> list[int]:
        """The stock's cards, top card first."""
        cards: list[int] = self._state["stock"][: self._state["stock_size"]][::-1].tolist()
        return cards

    def held_by(self, seat: int) -> list[int]:
        """The stand-ins in the seat's hand."""
        hand = cards_in(int(self._state["hands"][seat]))
        return [card for card in hand if card in self._shuffle_of]

    def give(self, seat: int, names: Iterable[str]) -> bool:
        """Make the seat hold these cards, and say whether it can."""
        for card in map(card_id, names):
            held = self._state["hands"][seat] & bit(card)
            if not any(
                self._put(card, other) for other in ([card] if held else self.held_by(seat))
            ):
                return False
        return True

    def place(self, name: str, present: int, where: str) -> None:
        """Make this the card that lies where `present` does."""
        if self._put(card_id(name), present):
            return
        if present not in self._shuffle_of:
            raise RummyError(f"{where} is {CARD_NAMES[present]}, not {name}")
        raise RummyError(f"{where} cannot be {name}, which is elsewhere")

    def stack(self, names: Sequence[str]) -> None:
        """Put these cards on top of the stock."""
        if len(names) > (size := self._state["stock_size"]):
            raise RummyError(f"the stock has {size} cards, not {len(names)}")
        for depth, name in enumerate(names):
            self.place(name, int(self._state["stock"][size - 1 - depth]), f"its card {depth + 1}")

    def _put(self, card: int, present: int) -> bool:
        """Swap `card` with `present` and mark it as named, if both are stand-ins of one shuffle."""
        if card != present:
            order = self._shuffle_of.get(card, [])
            if not order or order is not self._shuffle_of.get(present, []):
                return False
            one, other = order.index(card), order.index(present)
            order[one], order[other] = present, card
            hands, both = self._state["hands"], bit(card) | bit(present)
            holds_just_one = ((hands & both) != 0) & ((hands & both) != both)
            hands[holds_just_one] ^= both
            for cards in (self._state["stock"], self._state["pile"]):
                was_card, was_present = cards == card, cards == present
                cards[was_card], cards[was_present] = present, card
        self._shuffle_of.pop(card, None)
        return True
