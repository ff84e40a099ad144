"""Hand analysis and the rule bots, written slowly from their definitions, on card names alone."""

import functools
import itertools
from fractions import Fraction

RANKS, SUITS = "A23456789TJQK", "CDHS"
DECK = frozenset(rank + suit for rank in RANKS for suit in SUITS)


def value(card):
    return min(RANKS.index(card[0]) + 1, 10)


def ladder(suit, ace_high):
    """A suit in order, with the ace at both ends if it may be high."""
    return [rank + suit for rank in RANKS + "A" * ace_high]


@functools.cache
def all_melds(ace_high):
    """Every meld there is, with runs from low to high."""
    sets = [
        tuple(rank + suit for suit in suits)
        for rank in RANKS
        for size in (3, 4)
        for suits in itertools.combinations(SUITS, size)
    ]
    runs = [
        tuple(ladder(suit, ace_high)[low:high])
        for suit in SUITS
        for low in range(14)
        for high in range(low + 3, min(low + 13, 13 + ace_high) + 1)
    ]
    return sets + runs


@functools.cache
def groups(table, ace_high):
    """Every group of cards that is a meld, or that makes a larger meld of one on the table."""
    melds = [frozenset(meld) for meld in all_melds(ace_high)]
    additions = [
        frozenset(larger) - set(meld)
        for meld in table
        for larger in all_melds(ace_high)
        if _extends(meld, larger)
    ]
    return melds + additions


def _extends(meld, larger):
    if meld[0][0] == meld[1][0]:
        return set(meld) < set(larger)
    return len(meld) < len(larger) and " ".join(meld) in " ".join(larger)


def best_leftovers(hand, table, ace_high):
    """The cards left by each arrangement that leaves the fewest, found by trying them all."""
    hand = frozenset(hand)
    leftovers = {hand}
    for group in groups(tuple(table), ace_high):
        if group <= hand:
            leftovers |= {left - group for left in leftovers if group <= left}
    fewest = min(map(len, leftovers))
    return [left for left in leftovers if len(left) == fewest]


def loose_count(hand, table, ace_high):
    return len(best_leftovers(hand, table, ace_high)[0])


def loose_cards(hand, table, ace_high):
    return frozenset().union(*best_leftovers(hand, table, ace_high))


def table_after(table, move):
    verb, *cards = move.split()
    if verb == "meld":
        return (*table, tuple(cards))
    card, place = cards
    for meld in table:
        is_set = meld[0][0] == meld[1][0]
        larger = (card, *meld) if place == "low" else (*meld, card)
        fits = card[0] == meld[0][0] if is_set else larger in all_melds(True)
        if fits and is_set == (place == "set"):
            return tuple(larger if other == meld else other for other in table)
    raise AssertionError(f"{move} fits nothing")


def held_by_others(view):
    """The cards that other seats took from the pile and have not played since."""
    held = set()
    for event in view.history:
        if event.move != "draw discard":
            held -= set(event.cards)
        elif event.seat != view.seat:
            held |= set(event.cards)
    return held


def guide_score(view, card):
    others, cards = set(view.hand) - {card}, ladder(card[1], view.rules.ace_high)

    def neighbours(distance):
        pairs = list(zip(cards, cards[distance:], strict=False))
        return sum((card, other) in pairs or (other, card) in pairs for other in others)

    of_rank = sum(other[0] == card[0] for other in others)
    return value(card) - 6 * (of_rank + neighbours(1) + Fraction(6, 10) * neighbours(2))


def counter_score(view, card):
    table, ace_high = view.melds, view.rules.ace_high
    kept, held = set(view.hand) - {card}, held_by_others(view)
    unseen = DECK.difference(view.hand, view.discard_pile, held, *table)
    n = loose_count(kept, table, ace_high)
    after = [loose_count(kept | {drawn}, table, ace_high) for drawn in unseen]
    g = sum(n + 1 - loose for loose in after)
    w = sum(loose <= 1 for loose in after)
    fits = loose_count({card}, table, ace_high) == 0
    melds = any(card in meld and set(meld) <= held | {card} for meld in all_melds(ace_high))
    return g + 3 * w - 20 * n + Fraction(5, 100) * value(card) - 4 * (fits or melds)


def allowed_moves(name, view):
    """Every move that the definition of `guide`, `counter` or `holder` allows."""
    hand, table, ace_high = set(view.hand), view.melds, view.rules.ace_high
    loose = loose_count(hand, table, ace_high)
    if view.phase == "draw":
        adds_none = loose_count(hand | {view.discard_pile[-1]}, table, ace_high) <= loose
        return {"draw discard" if adds_none else "draw stock"}

    # The last loose card can be discarded, so one is few enough to go out.
    if name != "holder" or loose <= 1:
        lay_downs = {
            move
            for move in view.legal_moves
            if not move.startswith("discard")
            and loose_count(hand - set(move.split()), table_after(table, move), ace_high) == loose
        }
        if lay_downs:
            return lay_downs

    legal = {move.split()[1] for move in view.legal_moves if move.startswith("discard")}
    score = guide_score if name == "guide" else counter_score
    scores = {card: score(view, card) for card in legal & loose_cards(hand, table, ace_high)}
    best = {card for card in scores if scores[card] == max(scores.values())}
    return {f"discard {card}" for card in best or legal}
