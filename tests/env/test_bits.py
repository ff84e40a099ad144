"""Bitboard tricks give what counting cards one by one does."""

import numpy as np

from rummy_env.engine.backends.cpu import CPU
from rummy_env.engine.bits import DECK, nth_card
from rummy_env.engine.jit import per_game
from rummy_env.notation.cards import cards_in


@per_game
def pick(cards: int, n: int) -> int:
    return nth_card(cards, n)


def test_the_nth_card_of_any_set_of_cards():
    sets = [DECK, *(np.random.default_rng(1).integers(1 << 62, size=20) & DECK).tolist()]
    cases = [(cards, *each) for cards in sets for each in enumerate(cards_in(cards))]
    cards, places, expected = np.array(cases).T.copy()
    found = np.empty_like(expected)
    CPU.run(pick, cards, places, out=[found])
    assert found.tolist() == expected.tolist()
