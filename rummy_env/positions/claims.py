"""Reading a view's JSON values into clean ones, each checked by itself."""

import contextlib
import dataclasses
import functools
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from typing import Any, ClassVar, Protocol, TypeAlias, TypeVar

import numpy as np

from rummy_env._support.checks import brief, one_of, whole_number
from rummy_env._support.files import check_format, lower_keys
from rummy_env.cards import CARD_NAMES, card_id, words_in
from rummy_env.engine.bits import CARDS, RANKS
from rummy_env.engine.state import MAX_HAND, MAX_PLAYERS
from rummy_env.errors import RummyError
from rummy_env.events import ENDINGS, PHASES, RESHUFFLE, Cards, Event, RoundResult
from rummy_env.moves import ACTION_NAMES, MOVES, action_id
from rummy_env.rules import MAX_LIMIT, PRESETS, Rules

VIEW_FORMAT = 1
MAX_SCORE = 2**53  # what JSON numbers hold exactly, and far from overflowing the engine's

_REQUIRED = ("rules", "phase", "hand", "hand_sizes", "melds", "discard_pile")
_OPTIONAL = (
    "seat",
    "to_move",
    "round",
    "turn",
    "taken",
    "legal_moves",
    "scores",
    "stock_size",
    "history",
    "winner",
    "last_round",
    "format",
)
_NULL_IS_A_CLAIM = ("to_move", "taken", "winner")

T = TypeVar("T")


class _Dataclass(Hashable, Protocol):
    __dataclass_fields__: ClassVar[dict[str, Any]]


ViewLike: TypeAlias = Mapping[str, Any] | _Dataclass
"""A view's JSON values, or a `View`, which is defined on top of this package."""


def read_claims(values: object) -> dict[str, Any]:
    """The fields of a `View` that `values` gives, as the view would hold them."""
    given = _fields("view", values, [*_REQUIRED, *_OPTIONAL], _REQUIRED)
    check_format("the view", _whole(given.pop("format", VIEW_FORMAT)), VIEW_FORMAT)
    rules = _rules(given["rules"])
    with about("hand_sizes"):
        players = len(_items(given["hand_sizes"]))
        if not 2 <= players <= MAX_PLAYERS:
            raise RummyError(f"give a size for each of 2 to {MAX_PLAYERS} seats, not {players}")
    read = _Reader(rules, players)
    readers: dict[str, Callable[[Any], object]] = {
        "rules": lambda _: rules,
        "seat": read.seat,
        "to_move": _optional(read.seat),
        "phase": lambda name: one_of("phase", name, PHASES),
        "round": _number(1, rules.max_rounds if rules.target_score else 1),
        "turn": _number(1, rules.max_turns),
        "hand": _hand,
        "taken": _optional(_card),
        "legal_moves": _moves,
        "hand_sizes": read.by_seat(_number(0, MAX_HAND)),
        "scores": read.by_seat(_score),
        "melds": read.melds,
        "discard_pile": _cards,
        "stock_size": _number(0, CARDS),
        "history": read.history,
        "winner": _optional(read.seat),
        "last_round": read.round_result,
    }
    given = {k: v for k, v in given.items() if v is not None or k in _NULL_IS_A_CLAIM}
    return {"seat": 0, "history": ()} | _read_each(given, readers)


@contextlib.contextmanager
def about(subject: str) -> Iterator[None]:
    """Put `subject` before the message of any error in the block."""
    try:
        yield
    except RummyError as error:
        raise RummyError(f"{subject}: {error}") from None


def is_set(meld: Cards) -> bool:
    return len({card[0] for card in meld}) == 1


@dataclasses.dataclass(frozen=True)
class _Reader:
    """The fields whose reading depends on the rules or the number of seats."""

    rules: Rules
    num_players: int

    def seat(self, value: object) -> int:
        return whole_number("a seat", _whole(value), 0, self.num_players - 1)

    def by_seat(self, read: Callable[[Any], T]) -> Callable[[Any], tuple[T, ...]]:
        def read_all(values: object) -> tuple[T, ...]:
            items = _items(values)
            if len(items) != self.num_players:
                raise RummyError(f"give one for each of {self.num_players} seats, not {len(items)}")
            return tuple(map(read, items))

        return read_all

    def melds(self, values: object) -> tuple[Cards, ...]:
        return tuple(self._meld(_cards(meld)) for meld in _items(values))

    def history(self, values: object) -> tuple[Event, ...]:
        events = []
        for number, value in enumerate(_items(values), 1):
            with about(f"event {number}"):
                events.append(self._event(_fields("event", value, _names(Event), ["move"])))
        return tuple(events)

    def round_result(self, values: object) -> RoundResult:
        names = _names(RoundResult)
        given = _fields("round result", values, names, [n for n in names if n != "went_out"])
        readers: dict[str, Callable[[Any], object]] = dict.fromkeys(names, self.by_seat(_score))
        readers |= {
            "round": _number(1, MAX_LIMIT),
            "ending": lambda name: one_of("ending", name, ENDINGS[1:]),
            "went_out": _optional(self.seat),
            "hands": self.by_seat(_hand),
            "melds": self.melds,
            "out_bonus": _score,
        }
        return RoundResult(**_read_each({"went_out": None} | given, readers))

    def _meld(self, cards: Cards) -> Cards:
        """The meld in its proper order."""
        written = " ".join(cards) or "an empty list"
        if len(set(cards)) < len(cards):
            raise RummyError(f"{written} is not a meld: it repeats a card")
        if len(cards) < 3:
            raise RummyError(f"{written} is not a meld: a meld has 3 cards or more")
        ordered = _hand(cards)
        if is_set(ordered):
            return ordered
        if len({card[1] for card in cards}) > 1:
            raise RummyError(f"{written} is not a meld: its cards share neither rank nor suit")
        ranks = [card_id(card) % RANKS for card in ordered]
        ace_low = ranks[-1] - ranks[0] == len(ranks) - 1
        ace_high = ranks == [0, *range(RANKS + 1 - len(ranks), RANKS)]
        # A whole suit is both: there the order as written decides.
        if ace_high and self.rules.ace_high and (not ace_low or cards[-1] == ordered[0]):
            return ordered[1:] + ordered[:1]
        if ace_low:
            return ordered
        cause = "aces are low under these rules" if ace_high else "its ranks are not in a row"
        raise RummyError(f"{written} is not a meld: {cause}")

    def _event(self, given: dict[str, Any]) -> Event:
        cards = _cards(given.get("cards") or ())
        passed = _optional(_card)(given.get("passed"))
        if isinstance(given["move"], str) and given["move"].strip().lower() == RESHUFFLE:
            return Event(_optional(self.seat)(given.get("seat")), RESHUFFLE, _hand(cards), passed)
        move = MOVES[action_id(given["move"])]
        if move.place == "discard":
            if len(cards) != 1:
                raise RummyError("'draw discard' needs the card that was taken, in 'cards'")
        elif not cards or sorted(cards) == sorted(move.cards):
            cards = move.cards
        else:
            raise RummyError(f"'{move}' does not show {' '.join(cards)}")
        return Event(self.seat(given.get("seat")), str(move), cards, passed)


@functools.cache
def _names(record: Any) -> list[str]:
    return [field.name for field in dataclasses.fields(record)]


def _fields(what: str, values: object, valid: list[str], needed: Sequence[str]) -> dict[str, Any]:
    if dataclasses.is_dataclass(values):
        values = vars(values)
    if not isinstance(values, Mapping):
        raise RummyError(f"expected the {what}'s keys and their values, not {brief(values)}")
    given = {one_of(f"{what} key", key, valid): value for key, value in lower_keys(values).items()}
    if missing := [name for name in needed if given.get(name) is None]:
        raise RummyError(f"the {what} lacks {', '.join(missing)}")
    return given


def _read_each(
    given: dict[str, Any], readers: dict[str, Callable[[Any], object]]
) -> dict[str, Any]:
    clean = {}
    for name, value in given.items():
        with about(name):
            clean[name] = readers[name](value)
    return clean


def _rules(given: object) -> Rules:
    """Never from a file: a view may come from anywhere, and must not choose what is opened."""
    if isinstance(given, Rules):
        return given
    if isinstance(given, Mapping):
        return Rules.from_dict({name: _whole(value) for name, value in given.items()})
    try:
        return PRESETS[one_of("rules", given, PRESETS)]
    except RummyError as error:
        raise RummyError(f"{error}, or give the rules' fields") from None


def _items(values: object) -> Sequence[Any]:
    if isinstance(values, np.ndarray):
        values = values.tolist()
    if not isinstance(values, list | tuple):
        raise RummyError(f"expected a list, not {brief(values)}")
    return values


def _optional(read: Callable[[Any], T]) -> Callable[[Any], T | None]:
    return lambda value: None if value is None else read(value)


def _whole(value: object) -> object:
    """JSON has one kind of number, and some languages write 8 as 8.0."""
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _number(low: int, high: int) -> Callable[[Any], int]:
    return lambda value: whole_number("the value", _whole(value), low, high)


def _score(value: object) -> int:
    return whole_number("the value", _whole(value), 0, MAX_SCORE)


def _card(name: object) -> str:
    return CARD_NAMES[card_id(name)]


def _cards(names: object) -> Cards:
    """Cards from a list, or from one string."""
    items = words_in(names) if isinstance(names, str) else _items(names)
    if len(items) > CARDS:
        raise RummyError(f"{len(items):,} cards are more than a deck")
    return tuple(map(_card, items))


def _hand(names: object) -> Cards:
    return tuple(sorted(_cards(names), key=card_id))


def _moves(names: object) -> tuple[str, ...]:
    return tuple(ACTION_NAMES[action] for action in sorted(map(action_id, _items(names))))
