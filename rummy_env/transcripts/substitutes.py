"""The label of moves that someone made in another's seat, such as `Guide for Ann`."""

import json
import re
from collections.abc import Sequence

from rummy_env._support.json_input import parse_json
from rummy_env.transcripts.transcript import checked_names

_WORDS = r"[^\W\d_][\w'-]*(?: [\w'-]+)*?"
_LABEL = re.compile(rf'(?i)("(?:[^"\\]|\\.)*"|{_WORDS}) for (.+)')
_MISREAD = re.compile("[#:]|(?<= ) ")  # a remark, the label's end, and a space that is dropped


def write_label(substitute: str, seat_label: str, names: Sequence[str]) -> str:
    """The substitute's name is a JSON string if it could be misread."""
    plain = f"{substitute} for {seat_label}"
    found = _LABEL.fullmatch(plain)
    is_a_player = plain.casefold() in (name.casefold() for name in names)
    if found and found[1] == substitute and not substitute.startswith('"') and not is_a_player:
        return plain
    quoted = _MISREAD.sub(lambda sign: f"\\u{ord(sign[0]):04x}", json.dumps(substitute))
    return f"{quoted} for {seat_label}"


def read_label(label: str) -> tuple[str, str] | None:
    """The substitute and the seat's label, if it is such a label."""
    if not (found := _LABEL.fullmatch(label)):
        return None
    name = parse_json(found[1], "the name") if found[1].startswith('"') else found[1]
    return checked_names([name])[0], found[2]
