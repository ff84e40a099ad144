"""Gin's rule bots and deadwood facts again, by trying everything on lists of card names."""

import itertools
from fractions import Fraction

from tests.env.plain_rummy import DECK, deadwood, is_run, is_set


def without(hand, card):
    return [other for other in hand if other != card]


def after_discard(hand, rules, barred=None):
    return min(deadwood(without(hand, card), rules) for card in hand if card != barred)


def unseen(view):
    held = set()
    for event in view.history:
        if event.seat != view.seat and event.move == "draw discard":
            held |= set(event.cards)
    return [card for card in DECK if card not in {*view.hand, *view.discard_pile, *held}]


def after_each_draw(hand, view):
    return [after_discard([*hand, card], view.rules) for card in unseen(view)]


def mean_after_draw(hand, view):
    return Fraction(sum(after_each_draw(hand, view)), len(unseen(view)))


def lowest(cards, key):
    scores = {card: key(card) for card in cards}
    return {card for card in cards if scores[card] == min(scores.values())}


def allowed_moves(name, view, drawn, earlier_turns):
    """The moves that a bot's definition allows, with a knock as `knock 5C` or `gin 5C`.

    `earlier_turns` holds the card drawn and the card discarded in each of the seat's turns.
    """
    rules, hand = view.rules, view.hand
    if view.phase == "draw":
        top = view.discard_pile[-1]
        if name == "guide":
            trios = (sorted([top, *two], key=DECK.index) for two in itertools.combinations(hand, 2))
            takes = any(is_set(trio) or is_run(trio, False) for trio in trios)
        else:
            takes = after_discard([*hand, top], rules, top) < mean_after_draw(hand, view)
        return {"draw discard" if takes and "draw discard" in view.legal_moves else "draw stock"}

    cards = without(hand, view.taken)
    if name == "guide":
        cards = [card for card in cards if (drawn, card) not in earlier_turns]
    best = lowest(cards, lambda card: deadwood(without(hand, card), rules))
    least = deadwood(without(hand, min(best)), rules)
    waits = name == "holder" and view.stock_size - rules.wall > 6
    if least <= (0 if waits else rules.knock_limit):
        return {f"{'knock' if least else 'gin'} {card}" for card in best}
    if name != "guide":
        best = lowest(cards, lambda card: mean_after_draw(without(hand, card), view))
    return {f"discard {card}" for card in best}
