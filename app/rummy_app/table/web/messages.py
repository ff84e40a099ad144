"""Reading what a browser sends. Nothing in it is trusted."""

import json
import unicodedata
from collections.abc import Collection
from typing import Any, TypeAlias, TypeVar

from rummy_env import RummyError
from rummy_env._support.checks import brief, unknown

MAX_MESSAGE_BYTES = 2048
MAX_NAME_LENGTH = 20

Message: TypeAlias = dict[str, Any]
T = TypeVar("T")

_KINDS = {str: "text", bool: "true or false", int: "a whole number", list: "a list"}


class RefusedError(RummyError):
    """A refusal with the HTTP status that fits it. Any other `RummyError` is a 400."""

    def __init__(self, reason: str, status: int) -> None:
        super().__init__(reason)
        self.status = status


def check_size(data: str | bytes) -> None:
    if len(data) > MAX_MESSAGE_BYTES:
        raise RefusedError(f"a request may be at most {MAX_MESSAGE_BYTES:,} bytes", 413)


def parse(data: str | bytes) -> Message:
    check_size(data)
    try:
        message = json.loads(data)
    except (ValueError, RecursionError):
        message = None
    if not isinstance(message, dict):
        raise RummyError("a request must be a JSON object")
    return message


def allow_only(message: Message, names: Collection[str]) -> None:
    for name in message:
        if name not in names:
            raise unknown("field", name, names)


def field(message: Message, name: str, kind: type[T], default: T | None = None) -> T:
    """A field of exactly that type. Without a default it must be there."""
    value = message.get(name, default)
    if value is None:
        raise RummyError(f"the request needs {name!r}")
    if type(value) is not kind:
        raise RummyError(f"{name} must be {_KINDS[kind]}, not {brief(value)}")
    return value


def person_name(message: Message) -> str:
    """The `name` field on one line, or empty if there is none."""
    name = " ".join(field(message, "name", str, "").split())
    if len(name) > MAX_NAME_LENGTH:
        raise RummyError(f"a name may have at most {MAX_NAME_LENGTH} characters")
    if any(map(_is_control, name)):
        raise RummyError("a name may not hold control characters")
    return name


def _is_control(letter: str) -> bool:
    turns_text_round = unicodedata.bidirectional(letter) in ("RLO", "RLE", "RLI")
    return turns_text_round or unicodedata.category(letter) in ("Cc", "Cs")
