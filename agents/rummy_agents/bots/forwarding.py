"""Bots that wrap another, and pass it whatever they lack through `__getattr__`."""

import copy
import inspect
from typing import Any, TypeVar

T = TypeVar("T")


def plays_batches(bot: object) -> bool:
    """Whether `act_batch` is this bot's play. A forwarded one would bypass a wrapper's `act`."""
    plays_singly = _defines(bot, "act") or _defines(bot, "choose")
    return hasattr(bot, "act_batch") and (_defines(bot, "act_batch") or not plays_singly)


def plays_by(bot: object, method: str, *, rather_than: str) -> bool:
    """Whether it has `method`, and has the other one only by forwarding, if at all."""
    if not callable(getattr(bot, method, None)):
        return False
    lacks_other = getattr(bot, rather_than, None) is None
    return lacks_other or (_defines(bot, method) and not _defines(bot, rather_than))


def copied(value: T, memo: dict[int, Any]) -> T:
    """A deep copy, even of a wrapper.

    `deepcopy` alone asks a wrapper for its hooks. It then gets the inner bot's, or recurses for
    ever on a copy that has no inner bot yet.
    """
    if id(value) in memo or not _forwards(value):
        return copy.deepcopy(value, memo)
    twin = memo[id(value)] = object.__new__(type(value))
    vars(twin).update({name: copied(part, memo) for name, part in vars(value).items()})
    return twin


def _forwards(value: object) -> bool:
    """Whether it has `__getattr__`, and has made no provision for being copied."""
    provides = _defines(value, "__deepcopy__") or _defines(value, "__setstate__")
    is_plain = type(value).__new__ is object.__new__ and _defines(value, "__dict__")
    return hasattr(type(value), "__getattr__") and is_plain and not provides


def _defines(value: object, name: str) -> bool:
    return inspect.getattr_static(value, name, None) is not None
