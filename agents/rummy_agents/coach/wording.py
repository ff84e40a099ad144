"""Cards and moves as the coach's sentences name them."""

from collections.abc import Sequence

from rummy_env import MOVES
from rummy_env.engine.bits import CARDS, bit
from rummy_env.notation.cards import SUIT_LETTERS, SUIT_SYMBOLS, names_in
from rummy_env.notation.knocks import GIN, PASS, read_call
from rummy_env.notation.moves import action_id
from rummy_env.rendering.captions import counted


def spoken(move: int | str) -> str:
    """A move, by number or in notation, as the object of a sentence, such as `discarding K♠`."""
    if isinstance(move, str) and (call := read_call(move)):
        doing = "going gin" if call.verb == GIN else "knocking"
        return "passing" if call.verb == PASS else f"{doing} with {face(call.discard)}"
    known = MOVES[action_id(move) if isinstance(move, str) else move]
    if known.verb == "draw":
        return "drawing from the stock" if known.place == "stock" else "taking the discard"
    verb = {"discard": "discarding", "meld": "melding", "layoff": "laying off"}[known.verb]
    return f"{verb} {faces(known.cards)}"


def opening(move: int | str) -> str:
    """The same, to begin a sentence."""
    words = spoken(move)
    return words[0].upper() + words[1:]


def face(name: str) -> str:
    return name[0].replace("T", "10") + SUIT_SYMBOLS[SUIT_LETTERS.index(name[1])]


def faces(names: Sequence[str]) -> str:
    return " ".join(map(face, names))


def kind_of(meld: Sequence[str]) -> str:
    """What a meld is, or what two of its cards would become."""
    return "set" if meld[0][0] == meld[1][0] else "run"


def listed(cards: int, last_joiner: str = "and") -> str:
    *others, last = map(face, names_in(cards))
    return f"{', '.join(others)} {last_joiner} {last}" if others else last


def each_card(cards: int) -> Sequence[int]:
    return [bit(card) for card in range(CARDS) if cards & bit(card)]


def cards_that(count: int, verb: str) -> str:
    return f"{counted(count, 'card')} that {verb}{'s' if count == 1 else ''}"
