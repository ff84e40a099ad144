"""Telling the article in "a 7 of spades" from the ace in "A 2 3 of clubs".

The words around it decide. Each becomes a letter, so that a phrase can be matched as a pattern:

    r  a rank: 7, K         s  a suit: H, hearts      c  a whole card: 7H     ,  a comma or the like
    w  a rank in a word     n  a suit's noun: heart   m  several: 456H        &  and
    a  a or A               y  a suit's symbol        o  of                   t  the, an
"""

import re

from rummy_env._support.checks import brief
from rummy_env.errors import RummyError

_ONE_CARD = re.compile(r"wo?[sny]|(?:w|c|ro[sny])(?:[,&]|$)|r[sny](?:&|$)|r[,&]+[at]")
_SUIT_FIRST = re.compile(r"(?:^|[cm])[,&]*[sny][^cm]*$")
_BESIDE_AN_ACE = ("2", "k")


def without_articles(words: list[str], shapes: list[str], meld: bool) -> list[str]:
    """The words, less each "a" that is an article. One that could as well be an ace is refused.

    `shapes` has each word's letters from the table above, and `meld` says that they are one meld.
    """
    kept = []
    for place, word in enumerate(words):
        if shapes[place] == "a":
            before, after = "".join(shapes[:place]), "".join(shapes[place + 1 :])
            if not _is_ace(words, place, before, after, meld):
                if _is_article(word, before, after):
                    continue
                raise RummyError(
                    f"in {brief(' '.join(words[place : place + 4]))}, {word!r} could be an ace or "
                    "the word 'a': write each card with its rank and suit, as in AD or 7D"
                )
        kept.append(word)
    return kept


def _is_ace(words: list[str], place: int, before: str, after: str, meld: bool) -> bool:
    capital = words[place] == "A"
    if not after or after[0] in ",&os" or before.endswith(("r", "w", "a", "t")):
        return True  # no article could stand here: "A of clubs", "Q K A"
    if _SUIT_FIRST.search(before) and (capital or before[-1] not in ",&"):
        return True  # "spades: A 7 hearts: 2"
    if after[0] in "ny":  # "a spade" is an ace only among the likes of "7 spade"
        alike = f"r{after[0]}" in before + after and not before.endswith("&")
        return alike or (capital and after[0] == "y")
    leads_a_run = words[place + 1][0].lower() in _BESIDE_AN_ACE
    if after.startswith("rr"):  # but "a 5 6 7 of clubs", with nothing else, may be one run
        return capital or leads_a_run or not re.fullmatch(r"r+o?.", before + after)
    if re.match(r"r[sy][rcm]", after):  # "A K ♥ 4 ♠" is a list with no words in it
        return True
    if re.fullmatch(r"r[,&]ro?.", after):  # "a 2 and 3 of clubs" is too short a meld with no ace
        return meld and leads_a_run
    # An article has a capital only at the start, or where "of" and "and" have one too.
    mid_sentence = bool(before) and not {"Of", "OF", "And", "AND"} & {*words}
    return capital and after[0] == "r" and (mid_sentence or _lists_ranks(before, after))


def _is_article(word: str, before: str, after: str) -> bool:
    if not _ONE_CARD.match(after):
        return False
    if after[0] == "w":  # nobody writes the ace as a letter and the next rank as a word
        return True
    begins_a_phrase = before[-1:] in ("", ",", "&")
    return word == "a" and begins_a_phrase and not (after[0] == "r" and _lists_ranks(before, after))


def _lists_ranks(before: str, after: str) -> bool:
    """Whether "a 7 of spades" is among the likes of "4 9 of hearts", and so may be two cards."""
    return "rr" in f"{before} {after}" and not before.endswith("&")
