"""What a browser may send, and reading it. Nothing in it is trusted."""

import json
import unicodedata
from typing import Annotated, Any, Self, TypeAlias

from pydantic import AfterValidator, BaseModel, ConfigDict, PlainValidator, ValidationError

from rummy_env import RummyError
from rummy_env._support.checks import brief, one_of, unknown, whole_number

MAX_MESSAGE_BYTES = 2048
MAX_RECORD_BYTES = 200_000
MAX_RECORD_MOVES = 5000  # a match between bots has a few hundred
MAX_RECORD_MESSAGE_BYTES = 2 * MAX_RECORD_BYTES  # JSON spells some characters out
MAX_NAME_LENGTH = 20
MAX_COUNTDOWN = 600
PACES = {"slow": 1.5, "normal": 0.9, "fast": 0.4, "instant": 0.0}
"""Seconds before each move of a bot."""

Message: TypeAlias = dict[str, Any]

_KINDS = {
    "string_type": "text",
    "bool_type": "true or false",
    "int_type": "a whole number",
    "list_type": "a list",
    "model_type": "an object",
    "dict_type": "an object",
}


class RefusedError(RummyError):
    """A refusal with the HTTP status that fits it. Any other `RummyError` is a 400."""

    def __init__(self, reason: str, status: int) -> None:
        super().__init__(reason)
        self.status = status


def check_size(data: str | bytes, limit: int) -> None:
    if len(data) > limit:
        raise RefusedError(f"a request may be at most {limit:,} bytes", 413)


def parse(data: str | bytes, limit: int = MAX_MESSAGE_BYTES) -> Message:
    check_size(data, limit)
    try:
        message = json.loads(data)
    except (ValueError, RecursionError):
        message = None
    if not isinstance(message, dict):
        raise RummyError("a request must be a JSON object")
    return message


def _on_one_line(typed: str) -> str:
    name = " ".join(typed.split())
    if len(name) > MAX_NAME_LENGTH:
        raise RummyError(f"a name may have at most {MAX_NAME_LENGTH} characters")
    if any(map(_is_control, name)):
        raise RummyError("a name may not hold control characters")
    return name


def _is_control(letter: str) -> bool:
    turns_text_round = unicodedata.bidirectional(letter) in ("RLO", "RLE", "RLI")
    return turns_text_round or unicodedata.category(letter) in ("Cc", "Cs")


Name = Annotated[str, AfterValidator(_on_one_line)]
Pace = Annotated[str, PlainValidator(lambda pace: one_of("pace", pace, PACES))]
Seconds = Annotated[int, PlainValidator(lambda n: whole_number("countdown", n, 0, MAX_COUNTDOWN))]


class Body(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", frozen=True)

    @classmethod
    def read(cls, message: Message) -> Self:
        """The checked message, or a one-line error for its first fault."""
        try:
            return cls.model_validate(message)
        except ValidationError as error:
            fault = error.errors()[0]
        *outer, name = fault["loc"] or ["a field"]
        if fault["type"] == "missing":
            raise RummyError(f"the request needs {name!r}")
        if fault["type"] == "extra_forbidden":
            raise unknown("field", name, (SeatChoice if outer else cls).model_fields)
        if kind := _KINDS.get(fault["type"]):
            what = f"each of {outer[-1]}" if isinstance(name, int) else name
            raise RummyError(f"{what} must be {kind}, not {brief(fault['input'])}")
        raise RummyError(fault["msg"].removeprefix("Value error, "))


class SettingsChange(Body):
    countdown: Seconds | None = None
    hints: bool | None = None
    pace: Pace | None = None


class SeatChoice(Body):
    player: str
    name: Name = ""


class RulesChoice(Body):
    rules: str | None = None
    house_rules: dict[str, object] = {}


class OpenRequest(SettingsChange, RulesChoice):
    others: list[SeatChoice]
    name: Name = ""


class JoinRequest(Body):
    code: str
    name: Name = ""
    token: str = ""
    """That of a seat which this person has, or had, at that table."""


class Ticket(Body, extra="ignore"):
    code: str
    token: str


class Greeting(Ticket):
    """A socket's first message."""

    heartbeat: bool = False


class GameChoice(Body):
    """A record's text, or the ticket of a seat whose round is over."""

    record: str | None = None
    ticket: Ticket | None = None


class ReviewRequest(GameChoice):
    seat: int | None = None


class RetryRequest(GameChoice, SettingsChange):
    step: int
    name: Name = ""


class SeatedRequest(Body, extra="ignore"):
    type: str


class AnyTimeRequest(SeatedRequest, extra="forbid"):
    version: object = None


class SettingsRequest(AnyTimeRequest, SettingsChange):
    pass


class PauseRequest(AnyTimeRequest):
    paused: bool


class VersionedRequest(SeatedRequest, extra="forbid"):
    """One that holds only for the table as its sender saw it."""

    version: int


class HintRequest(VersionedRequest):
    explain: bool = False
    """Whether to ask the coach, which takes over ten times as long."""


class PlayRequest(VersionedRequest):
    coach: bool = False
    """Whether a fault should be remarked on."""


class MoveRequest(PlayRequest):
    move: str


class DealRequest(VersionedRequest):
    game: str | None = None
    """The id of the game to replace. It stands for `version`, which every bot's move changes."""


class ReplaceRequest(VersionedRequest):
    seat: int
    name: str | None = None
    """Whom the sender saw in that seat. It stands for `version` likewise."""


class AdmitRequest(AnyTimeRequest):
    seat: int
    agreed: bool = True
