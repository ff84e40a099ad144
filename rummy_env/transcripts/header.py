"""The lines before the first deal: their headings, and the rules."""

import re
from typing import Any

from rummy_env._support.checks import brief, one_of
from rummy_env.errors import RummyError
from rummy_env.rules import PRESETS, Rules

HEADER_KEYS = ("format", "rules", "players", "seed")
DEAL_KEYS = ("first", "upcard", "stock", "reshuffle")
HOLDS, IS_LEFT_WITH = "holds", "is left with"


def write_rules(rules: Rules) -> str:
    """The nearest preset, and where the rules differ from it."""
    options = [
        [name]
        + [
            f"{key} = {str(value).lower()}"
            for key, value in vars(rules).items()
            if value != own[key]
        ]
        for name, own in ((name, vars(preset)) for name, preset in PRESETS.items())
        if own["going_out"] == rules.going_out
    ]
    shortest = min(options, key=len)
    return ", ".join(shortest)


def read_rules(text: str) -> Rules:
    """A preset and changes to it. It may not name a file: a record can come from a stranger."""
    values: dict[str, Any] = {}
    for part in filter(str.strip, re.split("[,;]", text.lower())):
        key, equals, value = (piece.strip().strip("\"'") for piece in part.partition("="))
        if not equals:
            key, value = "preset", one_of("rules", key, PRESETS)
        if key in values:
            raise RummyError(f"{brief(key)} is given twice")
        values[key] = {"true": True, "false": False}.get(value, read_number(value))
    return Rules.from_dict(values)


def read_number(text: str) -> int | str:
    """The number that the text is. Any other text is left for its reader to refuse."""
    return int(text) if re.fullmatch(r"-?[0-9]{1,30}", text) else text
