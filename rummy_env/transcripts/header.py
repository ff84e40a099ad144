"""The lines before the first deal: the rules, the players, and what the players are called."""

import json
import re
from collections.abc import Sequence
from typing import Any

from rummy_env._support.checks import brief, one_of
from rummy_env._support.json_input import parse_json
from rummy_env.errors import RummyError
from rummy_env.rules import PRESETS, Rules, checked_players
from rummy_env.transcripts.transcript import checked_names

HEADER_KEYS = ("format", "rules", "players", "seed")
DEAL_KEYS = ("first", "upcard", "stock", "reshuffle")
HOLDS, IS_LEFT_WITH = "holds", "is left with"

_PLAIN_NAME = re.compile(r"[^\W\d_][\w'-]*(?: [\w'-]+)*")
_RESERVED = re.compile(
    rf"(?i){'|'.join(HEADER_KEYS + DEAL_KEYS)}|(?:round|seat) ?\d*|.* (?:{HOLDS}|{IS_LEFT_WITH})"
)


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
    ]
    shortest = min(options, key=len)
    return ", ".join(shortest)


def read_rules(text: str) -> Rules:
    """Never from a file, since a record may come from a stranger."""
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


def write_names(names: Sequence[str]) -> str:
    return ", ".join(names) if _are_plain(names) else json.dumps(list(names))


def read_names(text: str) -> tuple[str, ...]:
    if text.startswith("["):
        names = checked_names(parse_json(text, "the list of names"))
    else:
        names = checked_names(re.split(r" ?[,;] ?", text.strip(",; ")))
    if len(names) == 1:
        raise RummyError("name each player, with commas between them, as in 'players: Ann, Bob'")
    checked_players(len(names))
    return names


def labels_of(names: Sequence[str]) -> list[str]:
    """What each seat's lines begin with: its name, unless a name could be misread."""
    return list(names) if _are_plain(names) else [f"seat {seat}" for seat in range(len(names))]


def seats_by_label(names: Sequence[str]) -> dict[str, int]:
    folded = [name.casefold() for name in names]
    named = {name: seat for seat, name in enumerate(folded) if folded.count(name) == 1}
    return named | {f"seat {seat}": seat for seat in range(len(names))}


def _are_plain(names: Sequence[str]) -> bool:
    distinct = len({name.casefold() for name in names}) == len(names)
    return distinct and all(_PLAIN_NAME.fullmatch(n) and not _RESERVED.fullmatch(n) for n in names)
