"""Making up the cards that a seat did not see, to give a whole history that it cannot rule out."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from random import Random
from typing import NamedTuple

from rummy_env import ACTION_NAMES, CARD_NAMES, Event
from rummy_env.engine.actions import DRAW_STOCK
from rummy_env.events import RESHUFFLE

STOCK_DRAW = ACTION_NAMES[DRAW_STOCK]


class SeenRound(NamedTuple):
    """What a seat knows of a round, from its deal on."""

    events: Sequence[Event]
    upcard: str
    """The card that the deal turned up."""
    hands: Mapping[int, Iterable[str]]
    """By seat, cards that it holds after the last event."""
    draws: Mapping[int, str]
    """Cards that were drawn face down, by how many draws from the stock came before."""


class Deal(NamedTuple):
    hands: list[list[str]]
    """By seat, as they were dealt."""
    draws: list[str]
    """Every card that was drawn from the stock, in turn."""


def first_upcard(events: Sequence[Event], pile: Sequence[str]) -> str:
    """The first event is a draw or a pass, so it takes that card or passes it over."""
    return (events[0].passed or events[0].cards[0]) if events else pile[0]


def sample_deal(seen: SeenRound, num_players: int, hand_size: int, random: Random) -> Deal:
    """One of the deals that agree with what was seen, each as likely as another.

    A card that a seat receives face down is a *gap*, to be filled from the stock of the time. When
    a card comes to light, it fills one of its holder's gaps from the stock that it was last in.
    Each choice leaves the later ones as many gaps, which is why all deals are equally likely.
    """
    cards = [""] * (num_players * hand_size)  # those dealt, and then those drawn
    stocks = [set(CARD_NAMES) - {seen.upcard}]  # the cards of each that are yet to be placed
    gaps: dict[tuple[int, int], list[int]] = defaultdict(list)  # by seat and stock
    for place in range(len(cards)):
        gaps[place // hand_size, 0].append(place)
    dealt = len(cards)

    def bring_to_light(seat: int, shown: Iterable[str]) -> None:
        for card in shown:
            for number, stock in enumerate(stocks):
                if card in stock:
                    stock.remove(card)
                    places = gaps[seat, number]
                    cards[places.pop(random.randrange(len(places)))] = card

    for event in seen.events:
        if event.seat is None:
            stocks += [set(event.cards)] * (event.move == RESHUFFLE)
        elif event.move != STOCK_DRAW:
            bring_to_light(event.seat, event.cards)
        elif card := (event.cards[0] if event.cards else seen.draws.get(len(cards) - dealt)):
            stocks[-1].discard(card)
            cards.append(card)
        else:
            gaps[event.seat, len(stocks) - 1].append(len(cards))
            cards.append("")
    for seat, hand in seen.hands.items():
        bring_to_light(seat, hand)

    rest = [random.sample(sorted(stock), len(stock)) for stock in stocks]
    for (_, number), places in gaps.items():
        for place in places:
            cards[place] = rest[number].pop()
    hands = [cards[start : start + hand_size] for start in range(0, dealt, hand_size)]
    return Deal(hands, cards[dealt:])
