"""Changes to a recipe as they are typed: `KEY=VALUE`."""

import tomllib
from collections.abc import Iterable
from typing import Any

from rummy_env import RummyError
from rummy_env._support.checks import brief

_WORDS = {"true": True, "false": False, "none": None}


def parse_overrides(assignments: Iterable[str]) -> dict[str, Any]:
    """Values are TOML, but text needs no quotes, nor a list its brackets."""
    overrides = {}
    for assignment in assignments:
        key, equals, text = (part.strip() for part in assignment.partition("="))
        if not (key and equals and text):
            raise RummyError(f"--set takes KEY=VALUE, such as width=64, not {brief(assignment)}")
        if key in overrides:
            raise RummyError(f"{key} is given twice")
        overrides[key] = _value(text)
    return overrides


def _value(text: str) -> Any:
    if text.lower() in _WORDS:
        return _WORDS[text.lower()]
    try:
        return tomllib.loads(f"value = {text}")["value"]
    except (ValueError, RecursionError):
        pass
    if "," in text and not text.startswith("{"):
        return [_value(part.strip(" []")) for part in text.split(",")]
    try:
        return float(text)  # TOML has no `.5`
    except ValueError:
        return text
