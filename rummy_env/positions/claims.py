"""Reading a view's JSON values into clean ones, each checked by itself."""

import dataclasses
from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, NamedTuple, TypeAlias, TypeVar

import numpy as np
from pydantic import AfterValidator as Then
from pydantic import BaseModel, Field, PlainValidator, TypeAdapter, model_validator
from pydantic import BeforeValidator as First

from rummy_env._support.checks import about, brief, one_of, whole_number
from rummy_env._support.files import check_format, lower_keys
from rummy_env._support.validation import validated
from rummy_env.boundary.states import MAX_SCORE
from rummy_env.engine.bits import CARDS
from rummy_env.engine.knock import KNOCK_KINDS
from rummy_env.engine.rule_fields import MAX_LIMIT
from rummy_env.engine.state import MAX_HAND, MAX_PLAYERS
from rummy_env.errors import RummyError
from rummy_env.events import ENDINGS, PHASES, RESHUFFLE, SEATLESS, Cards, Event, Knock, RoundResult
from rummy_env.notation.card_reading import CARD_NAMES, card_id, read_cards, read_pile, split_melds
from rummy_env.notation.knocks import PASS, read_call
from rummy_env.notation.moves import ACTION_NAMES, MOVES, action_id, action_of, read_move
from rummy_env.positions.format import VIEW_FORMAT
from rummy_env.positions.melds import read_meld
from rummy_env.rules import PRESETS, Rules, checked_players

T = TypeVar("T")


class _Setting(NamedTuple):
    """What the reading of other fields depends on. Validators get it as their context."""

    rules: Rules
    num_players: int


def read_claims(values: object) -> dict[str, Any]:
    """The fields of a `View` that `values` gives, as the view would hold them, and `buried`."""
    given = _ViewClaims.by_key(values)
    check_format("the view", _whole(given.pop("format", VIEW_FORMAT)), VIEW_FORMAT)
    if isinstance(given.get("shown"), list | tuple) and not given["shown"]:
        del given["shown"]
    given["rules"] = rules = _rules(given["rules"])
    with about("hand_sizes"):
        players = len(_items(given["hand_sizes"]))
        if not 2 <= players <= MAX_PLAYERS:
            raise RummyError(f"give a size for each of 2 to {MAX_PLAYERS} seats, not {players}")
        checked_players(players, rules)
    view = validated(_VIEW, given, context=_Setting(rules, players))
    claims = {name: value for name, value in view if name in view.model_fields_set}
    claims["buried"], claims["discard_pile"] = view.discard_pile
    return {"seat": 0, "history": ()} | claims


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


def _items(values: object) -> list[Any] | tuple[Any, ...]:
    values = values.tolist() if isinstance(values, np.ndarray) else values
    if not isinstance(values, list | tuple):
        raise RummyError(f"expected a list, not {brief(values)}")
    return values


def _one_for_each_seat(values: object, info: Any) -> object:
    if (count := len(_items(values))) != info.context.num_players:
        raise RummyError(f"give one for each of {info.context.num_players} seats, not {count}")
    return values


def _whole(value: object) -> object:
    """JSON has one kind of number, and some languages write 8 as 8.0."""
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _number(low: int, high: int) -> PlainValidator:
    return PlainValidator(lambda value: whole_number("the value", _whole(value), low, high))


def _seat(value: object, info: Any) -> int:
    return whole_number("a seat", _whole(value), 0, info.context.num_players - 1)


def _round(value: object, info: Any) -> int:
    last = info.context.rules.max_rounds if info.context.rules.target_score else 1
    return whole_number("the value", _whole(value), 1, last)


def _turn(value: object, info: Any) -> int:
    return whole_number("the value", _whole(value), 1, info.context.rules.max_turns)


def _sorted(cards: object) -> Cards:
    return tuple(sorted(read_cards(cards), key=card_id))


def _moves(names: object) -> tuple[str, ...]:
    return tuple(ACTION_NAMES[action] for action in sorted(map(action_id, _items(names))))


_List: TypeAlias = Annotated[tuple[T, ...], Field(fail_fast=True), First(_items)]
_BySeat: TypeAlias = Annotated[_List[T], First(_one_for_each_seat)]
_Seat: TypeAlias = Annotated[int, PlainValidator(_seat)]
_Score: TypeAlias = Annotated[int, _number(0, MAX_SCORE)]
_Card: TypeAlias = Annotated[str, PlainValidator(lambda name: CARD_NAMES[card_id(name)])]
_Hand: TypeAlias = Annotated[Cards, PlainValidator(_sorted)]
_Melds: TypeAlias = Annotated[
    _List[Annotated[Cards, PlainValidator(lambda meld, info: read_meld(meld, info.context.rules))]],
    First(lambda melds: split_melds(melds) if isinstance(melds, str) else melds),
]


class _Claims(BaseModel):
    what: ClassVar[str]

    @model_validator(mode="before")
    @classmethod
    def _by_key_first(cls, values: object) -> dict[str, Any]:
        return cls.by_key(values)

    @classmethod
    def by_key(cls, values: object) -> dict[str, Any]:
        """The values by their proper keys. Null means left out, unless it says "nobody"."""
        if dataclasses.is_dataclass(values):
            values = vars(values)
        if not isinstance(values, Mapping):
            raise RummyError(
                f"expected the {cls.what}'s keys and their values, not {brief(values)}"
            )
        given = {
            one_of(f"{cls.what} key", key, cls.model_fields): value
            for key, value in lower_keys(values).items()
        }
        needed = (name for name, field in cls.model_fields.items() if field.is_required())
        if missing := [name for name in needed if given.get(name) is None]:
            raise RummyError(f"the {cls.what} lacks {', '.join(missing)}")
        kept = ("to_move", "taken", "winner", "format")
        return {key: value for key, value in given.items() if value is not None or key in kept}


class _EventClaims(_Claims):
    what = "event"
    seat: _Seat | None = None
    move: Any
    cards: Annotated[Cards, PlainValidator(lambda cards: read_cards(cards or (), runs=True))] = ()
    passed: _Card | None = None

    def event(self) -> Event:
        words = " ".join(str(self.move).lower().replace("_", " ").split())
        if words in SEATLESS:
            if self.seat is not None:
                raise RummyError(f"{words!r} is no seat's move: leave seat out")
            cards = _sorted(self.cards) if words == RESHUFFLE else self.cards
            return Event(None, words, cards, self.passed)
        if self.seat is None:
            raise RummyError("the event lacks seat")
        if call := read_call(words):
            if call.verb != PASS:
                raise RummyError(f"'{call}' is several events: give its melds, then its discard")
            if self.cards:
                raise RummyError(f"'{call}' shows no card: name the upcard in 'passed'")
            return Event(self.seat, PASS, passed=self.passed)
        written = read_move(self.move)
        move, cards = MOVES[action_of(written, self.move)], self.cards
        if move.place == "discard":
            if len(cards := tuple({*cards, *written.cards})) != 1:
                raise RummyError("'draw discard' needs the card that was taken, in 'cards'")
        elif move.place == "stock":
            pass  # the replay judges whether the card could be seen
        elif cards and sorted(cards) != sorted(move.cards):
            raise RummyError(f"'{move}' does not show {' '.join(cards)}")
        return Event(self.seat, str(move), move.cards or cards, self.passed)


class _KnockClaims(_Claims):
    what = "knock"
    kind: Annotated[str, PlainValidator(lambda name: one_of("kind", name, KNOCK_KINDS))]
    scorer: _Seat
    bonus: _Score
    melds: _Melds
    layoffs: Annotated[Cards, PlainValidator(lambda cards: read_cards(cards))]
    unmelded: _Hand


class _ResultClaims(_Claims):
    what = "round result"
    round: Annotated[int, _number(1, MAX_LIMIT)]
    ending: Annotated[str, PlainValidator(lambda name: one_of("ending", name, ENDINGS[1:]))]
    went_out: _Seat | None = None
    hands: _BySeat[_Hand]
    melds: _Melds
    hand_values: _BySeat[_Score]
    meld_points: _BySeat[_Score]
    layoff_points: _BySeat[_Score]
    out_bonus: _Score
    points: _BySeat[_Score]
    scores: _BySeat[_Score]
    multiplier: _Score = 1
    knock: Annotated[_KnockClaims, Then(lambda read: Knock(**dict(read)))] | None = None


class _ViewClaims(_Claims):
    """A default only marks a field as optional: what is left out is worked out from the rest."""

    what = "view"
    rules: Any
    phase: Annotated[str, PlainValidator(lambda name: one_of("phase", name, PHASES))]
    hand: _Hand
    hand_sizes: _BySeat[Annotated[int, _number(0, MAX_HAND)]]
    melds: _Melds
    discard_pile: Annotated[tuple[int, Cards], PlainValidator(read_pile)]
    seat: _Seat = 0
    to_move: _Seat | None = None
    round: Annotated[int, PlainValidator(_round)] = 1
    turn: Annotated[int, PlainValidator(_turn)] = 1
    taken: _Card | None = None
    legal_moves: Annotated[tuple[str, ...], PlainValidator(_moves)] = ()
    scores: _BySeat[_Score] = ()
    stock_size: Annotated[int, _number(0, CARDS)] = 0
    history: _List[Annotated[_EventClaims, Then(_EventClaims.event)]] = ()
    stock: Annotated[Cards, PlainValidator(lambda cards: read_cards(cards))] = ()
    shown: _BySeat[_Hand] = ()
    winner: _Seat | None = None
    last_round: Annotated[_ResultClaims, Then(lambda read: RoundResult(**dict(read)))] | None = None
    format: int = VIEW_FORMAT


_VIEW = TypeAdapter(_ViewClaims)
