"""The exact hand analysis, against brute force."""

import random

import numba
import pytest

from rummy_agents.analysis import hand as analysis
from rummy_env.engine.bits import RANKS
from rummy_env.engine.melds import TableMelds
from rummy_env.notation.cards import bitboard, names_in
from tests.agents import plain


@numba.njit
def analyse(hand, table, candidates):
    outlook = analysis.outlook(hand, table, candidates)
    return outlook, analysis.loose_cards(hand, table, outlook.loose)


def compiled(hand, melds, ace_high, candidates=()):
    sets = [meld for meld in melds if meld[0][0] == meld[1][0]]
    runs = [meld for meld in melds if meld not in sets]
    table = TableMelds(
        sets=sum(map(bitboard, sets)),
        run_lows=bitboard(run[0] for run in runs),
        run_highs=sum(bitboard(run[-1:]) << RANKS * (run[-1][0] == "A") for run in runs),
        ace_high=int(ace_high),
    )
    outlook, loose = analyse(bitboard(hand), table, bitboard(candidates))
    return outlook, set(names_in(loose))


def crowded_position(rng, ace_high):
    """A hand and a table from few ranks or suits, where sets and runs want the same cards."""
    ranks, suits = rng.choice([(4, 4), (5, 4), (6, 3), (7, 4), (13, 1), (13, 2), (13, 4)])
    low = rng.choice([0, 10, 11, rng.randrange(13)])
    ranks, suits = (plain.RANKS * 2)[low : low + ranks], rng.sample(plain.SUITS, suits)
    cards, table = {rank + suit for rank in ranks for suit in suits}, []
    for _ in range(rng.randrange(4)):
        melds = [m for m in plain.all_melds(ace_high) if len(m) <= 5 and cards.issuperset(m)]
        if melds and len(cards) > 8:
            table.append(rng.choice(melds))
            cards -= set(table[-1])
    size = min(len(cards), rng.choice([1, 4, 7, 9, 10, 10, 11, 11]))
    return set(rng.sample(sorted(cards), size)), tuple(table)


@pytest.mark.parametrize(
    ("hand", "table", "ace_high", "count", "loose"),
    [
        ("4H 5H 6H 9C 9D 9S KS", [], False, 1, "KS"),
        ("5H 6H 7H 7C 7D", [], False, 2, "5H 6H 7C 7D"),  # either meld, but not both
        ("5H 6H 7H 7C 7D 7S", [], False, 0, ""),
        ("4H 5H 6H 7H 7C 7D", [], False, 0, ""),
        ("7H 8H 2H", ["4H 5H 6H"], False, 1, "2H"),  # lay-offs chain, but leap no gap
        ("7H 8H 7C 7D", ["4H 5H 6H"], False, 1, "8H"),
        ("9H", ["9C 9D 9S"], False, 0, ""),
        ("QS KS AS", [], False, 3, "QS KS AS"),
        ("QS KS AS", [], True, 0, ""),
        ("KS AS 2S", [], True, 3, "KS AS 2S"),
        ("QS KS AS 2S 3S", [], True, 2, "QS KS 2S 3S"),  # the ace serves one end only
        ("JS QS KS AS 2S 3S", [], True, 0, ""),
        ("2S", ["QS KS AS"], True, 1, "2S"),
        ("KS", ["AS 2S 3S"], True, 1, "KS"),
    ],
)
def test_hands_worked_out_on_paper(hand, table, ace_high, count, loose):
    position = hand.split(), [tuple(meld.split()) for meld in table], ace_high
    outlook, cards = compiled(*position)
    assert (outlook.loose, cards) == (count, set(loose.split()))
    assert (plain.loose_count(*position), plain.loose_cards(*position)) == (count, cards)


@pytest.mark.parametrize("ace_high", [False, True])
@pytest.mark.parametrize("count", [1500, pytest.param(20_000, marks=pytest.mark.slow)])
def test_loose_cards_are_those_that_brute_force_finds(ace_high, count):
    rng = random.Random(count)
    for _ in range(count):
        position = *crowded_position(rng, ace_high), ace_high
        outlook, cards = compiled(*position)
        expected = plain.loose_count(*position), plain.loose_cards(*position)
        assert (outlook.loose, cards) == expected, position


@pytest.mark.parametrize("ace_high", [False, True])
def test_an_outlook_is_what_trying_each_card_finds(ace_high):
    rng = random.Random(1)
    for _ in range(300):
        hand, table = crowded_position(rng, ace_high)
        hand = set(sorted(hand)[:10])
        candidates = rng.sample(sorted(plain.DECK.difference(hand, *table)), 25)
        loose = plain.loose_count(hand, table, ace_high)
        after = {card: plain.loose_count(hand | {card}, table, ace_high) for card in candidates}
        expected = analysis.Outlook(
            loose=loose,
            total_gain=sum(loose + 1 - left for left in after.values()),
            helpful=bitboard(card for card in after if after[card] <= loose),
            melding=bitboard(card for card in after if after[card] <= loose - 2),
            nearing=bitboard(card for card in after if after[card] <= 2),
            winning=bitboard(card for card in after if after[card] <= 1),
        )
        assert compiled(hand, table, ace_high, candidates)[0] == expected, (hand, table)
