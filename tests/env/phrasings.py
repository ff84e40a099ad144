"""A seeded generator of the ways in which people tell a move.

A phrasing is `plain` if it must be read. Any other may be refused, but never read as another move.
"""

from typing import NamedTuple

from rummy_env import CARD_NAMES

RANKS = "A23456789TJQK"
RANK_WORDS = "ace two three four five six seven eight nine ten jack queen king"
SUIT_WORDS = {"C": "club", "D": "diamond", "H": "heart", "S": "spade"}
SYMBOLS = dict(zip("CDHS", "♣♦♥♠", strict=True))
VERBS = {
    "draw": ["draw", "draws", "drew"],
    "take": ["take", "takes", "took"],
    "pickup": ["pick up", "picks up", "picked up"],
    "meld": ["meld", "melds", "melded"],
    "layoff": ["layoff", "lay off", "lays off", "laid off"],
    "discard": ["discard", "discards", "discarded"],
}
CALLS = {
    "pass": ["pass", "passes", "passed", "declines", "declined"],
    "knock": ["knock", "knocks", "knocked"],
    "gin": ["gin", "gins", "go gin", "goes gin", "went gin"],
}
BEFORE_THE_DISCARD = [" ", " with ", ", discarding ", " by discarding ", " and discards ", ": "]
PILES = {
    "stock": ["stock", "from the stock", "from the deck", "a card from the draw pile"],
    "discard": ["discard", "from the discard pile", "the top discard", "the upcard"],
}
EITHER_PILE = ["from the pile", "a card from the pile", "the top card", "the card", "from the top"]


class Phrasing(NamedTuple):
    text: str
    plain: bool


def digits(card):
    return card[0].replace("T", "10")


def card_phrase(card, chance):
    suit, word = SUIT_WORDS[card[1]], RANK_WORDS.split()[RANKS.index(card[0])]
    name = chance.choice(
        [
            card,
            card.lower(),
            digits(card) + SYMBOLS[card[1]],
            f"{digits(card)} of {suit}s",
            f"{word} of {suit}s",
        ]
    )
    return chance.choice(["", "the ", "an " if card[0] in "A8" else "a "]) + name


def meld_phrase(cards, chance):
    ways = [
        " ".join(cards).lower(),
        ", ".join(card_phrase(card, chance) for card in cards[:-1])
        + f" and {card_phrase(cards[-1], chance)}",
    ]
    if cards[0][1] == cards[1][1]:
        ranks, suit = [digits(card) for card in cards], f" of {SUIT_WORDS[cards[0][1]]}s"
        ways += [f"{cards[0]}-{cards[-1]}"] * (len(cards) < 13)
        ways += [" ".join(ranks) + suit, " ".join(ranks).lower() + suit, ", ".join(ranks) + suit]
    return chance.choice(ways)


def meld_that_takes(move):
    """Three cards on which the lay-off fits, or None if no run ends there."""
    (card,) = move.cards
    if move.place == "set":
        return [other for other in CARD_NAMES if other[0] == card[0] and other != card]
    ranks = RANKS + "A"
    at = ranks.rindex(card[0]) - 3 if move.place == "high" else ranks.index(card[0]) + 1
    return [rank + card[1] for rank in ranks[at : at + 3]] if 0 <= at <= 11 else None


def call_phrasing(call, chance):
    """One way to tell `pass`, `knock 5C` or `gin 5C`."""
    verb, _, card = call.partition(" ")
    said = chance.choice(CALLS[verb])
    if card:
        named = card_phrase(card, chance)
        text = f"{said}{chance.choice(BEFORE_THE_DISCARD)}{named}{chance.choice(['', '.', '!'])}"
    else:
        text = f"{said} {chance.choice(['', 'the upcard', 'on the upcard', 'it'])}".strip()
    return _in_any_case(text, True, chance)


def _in_any_case(text, plain, chance):
    case = chance.choice([str, str, str.capitalize, str.upper, str.title])
    # Capitals can hide whether "A" is an ace.
    return Phrasing(case(text), plain and not (case in (str.upper, str.title) and " a " in text))


def phrasing(move, chance, drawn=None):
    """One way to tell the move. `drawn` is the card of a draw, if the teller saw it."""
    verb, plain = chance.choice(VERBS[move.verb]), True
    if move.verb == "draw":
        verb = chance.choice(VERBS[chance.choice(["draw", "take", "pickup"])])
        ways = [*PILES[move.place], chance.choice(EITHER_PILE)]
        if drawn:
            ways += [f"{card_phrase(drawn, chance)} {PILES[move.place][1]}"]
        rest = chance.choice(ways)
        plain = rest not in EITHER_PILE
    elif move.verb == "meld":
        rest = meld_phrase(move.cards, chance)
    elif chance.random() < 0.1:
        rest, plain = f"a {SUIT_WORDS[move.cards[0][1]]} {move.place}", False  # the rank is untold
    else:
        rest = f"{card_phrase(move.cards[0], chance)} {move.place}"
        if move.verb == "layoff" and chance.random() < 0.5 and (meld := meld_that_takes(move)):
            onto = chance.choice(["on", "onto", "to", "on to", "on Ann's"])
            rest = f"{card_phrase(move.cards[0], chance)} {onto} {meld_phrase(meld, chance)}"
    return _in_any_case(f"{verb} {rest}".strip(), plain, chance)
