"""Reading JSON that people wrote or other programs sent."""

import json
import re
from typing import Any

from rummy_env._support.checks import brief
from rummy_env._support.files import unfenced
from rummy_env.errors import RummyError

_MAX_DEPTH = 20  # a view needs four levels
# Strings are matched so as to be skipped. One that never closes must not be tried again.
_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*+"?|[][{}]|\b(?:true|false|null)\b', re.IGNORECASE)


def parse_json(text: str, source: str) -> Any:
    """JSON values from text, in which `true`, `false` and `null` may have any letter case."""
    if not text.strip():
        raise RummyError(f"{source} is empty")
    depth = 0

    def check(token: re.Match[str]) -> str:
        nonlocal depth
        depth += (token[0] in "[{") - (token[0] in "]}")
        if depth > _MAX_DEPTH:
            raise RummyError(f"{source} is nested too deeply")
        return token[0] if token[0].startswith('"') else token[0].lower()

    try:
        return json.loads(
            _TOKEN.sub(check, unfenced(text)),
            object_pairs_hook=_unique_keys,
            parse_float=_number,
            strict=False,  # lets a stray tab inside quotes pass, as a space does
        )
    except json.JSONDecodeError as error:
        raise RummyError(f"{source} is not valid JSON: {error}{_habit(error)}") from None
    except RummyError:
        raise
    except ValueError:
        raise RummyError(f"{source} holds a number with too many digits") from None


def _habit(error: json.JSONDecodeError) -> str:
    """Name the habit from another language that stopped the parser, if one did."""
    before, after = error.doc[: error.pos].rstrip(), error.doc[error.pos :]
    if after.startswith(("//", "/*", "#")):
        return ". JSON has no comments"
    if after.startswith(("'", "\N{LEFT DOUBLE QUOTATION MARK}")):
        return '. JSON takes only straight double quotes (")'
    if before.endswith(",") and after.startswith(("]", "}")):
        return ". JSON allows no comma after the last item"
    return ""


def _number(text: str) -> int | float:
    """Languages with one kind of number write 11 as 11.0."""
    number = float(text)
    return int(number) if number.is_integer() else number


def _unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for key, value in pairs:
        if key in values:
            raise RummyError(f"{brief(key)} is given twice")
        values[key] = value
    return values
