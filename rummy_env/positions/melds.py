"""Whether cards that someone wrote down are a meld."""

from rummy_env.engine.bits import RANKS
from rummy_env.errors import RummyError
from rummy_env.events import Cards
from rummy_env.notation.card_reading import card_id, read_cards, split_melds
from rummy_env.rules import Rules


def is_set(meld: Cards) -> bool:
    return len({card[0] for card in meld}) == 1


def read_meld(written: object, rules: Rules) -> Cards:
    """One meld's cards, in their proper order."""
    cards = read_cards(written, runs=True)
    try:
        return _ordered(cards, rules)
    except RummyError as error:
        raise RummyError(f"{' '.join(cards) or 'an empty list'} is not a meld: {error}") from None


def read_melds(text: str, rules: Rules) -> list[Cards]:
    return [read_meld(meld, rules) for meld in split_melds(text)]


def _ordered(cards: Cards, rules: Rules) -> Cards:
    if len(set(cards)) < len(cards):
        raise RummyError("it repeats a card")
    if len(cards) < 3:
        raise RummyError("a meld has 3 cards or more")
    ordered = tuple(sorted(cards, key=card_id))
    if is_set(ordered):
        return ordered
    if len({card[1] for card in cards}) > 1:
        several = " (put ; between melds)" * (len(cards) >= 6)
        raise RummyError(f"its cards share neither rank nor suit{several}")
    ranks = [card_id(card) % RANKS for card in ordered]
    ace_low = ranks[-1] - ranks[0] == len(ranks) - 1
    ace_high = ranks == [0, *range(RANKS + 1 - len(ranks), RANKS)]
    # A whole suit is both: there the order as written decides.
    if ace_high and rules.ace_high and (not ace_low or cards[-1] == ordered[0]):
        return ordered[1:] + ordered[:1]
    if ace_low:
        return ordered
    raise RummyError("aces are low under these rules" if ace_high else "its ranks are not in a row")
