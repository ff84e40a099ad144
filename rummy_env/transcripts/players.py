"""The players of a record: the line that names them, and the label that begins each one's lines.

A label is the player's name, or `seat 0`, `seat 1` and so on.
"""

import json
import re
import unicodedata
from collections.abc import Sequence

from rummy_env._support.json_input import parse_json
from rummy_env.errors import RummyError
from rummy_env.rules import checked_players
from rummy_env.transcripts.header import DEAL_KEYS, HEADER_KEYS, HOLDS, IS_LEFT_WITH
from rummy_env.transcripts.transcript import checked_names

REMARK = re.compile(r"(?<!\S)#.*")

_PLAIN_NAME = re.compile(r"[^\W\d_][\w'-]*(?: [\w'-]+)*")
_RESERVED = re.compile(
    rf"(?i){'|'.join(HEADER_KEYS + DEAL_KEYS)}|(?:round|seat) ?\d*|.* (?:{HOLDS}|{IS_LEFT_WITH})"
)
_NUMBER_SIGN = re.compile(r"#\d+")
_AFTER_A_LABEL = rf"(?= ?(?::|{HOLDS}|{IS_LEFT_WITH}|#|$))"


def write_names(names: Sequence[str]) -> str:
    return ", ".join(names) if _are_plain(names) else json.dumps(list(names))


def labels_of(names: Sequence[str]) -> list[str]:
    """The labels that we write: the names, unless one of them could be misread."""
    return list(names) if _are_plain(names) else _seat_labels(names)


class Players:
    """The players that a `players:` line names.

    `listed` is the line after its colon. `labels` holds what stands before the colon on every line
    of the record. Only those tell the name `Seat 1` from a seat, and `Bob #2` from a remark.
    """

    def __init__(self, listed: str, labels: set[str]) -> None:
        used = {_folded(label) for label in labels}
        as_json = listed.startswith("[")
        self.names = names = _json_names(listed) if as_json else _typed_names(listed, used)
        if len(names) == 1:
            raise RummyError(
                "name each player, with commas between them, as in 'players: Ann, Bob'"
            )
        checked_players(len(names))

        folded = [_folded(name) for name in names]
        by_name = _unique(folded) | _unique([name.casefold() for name in names])
        by_number = _unique(_seat_labels(names))
        self.seats = by_name | by_number
        """Each label's seat."""
        if any(
            re.fullmatch(r"seat \d+", n) and by_number.get(n) != s for s, n in enumerate(folded)
        ):
            # A name is another seat's label, so the record may use only names or only numbers.
            # One that we wrote uses numbers: it has a JSON list, and a line for seat 0.
            numbered = as_json if "seat 0" in folded else "seat 0" in used
            self.seats = by_number if numbered else by_name
        named = not as_json and all(name in self.seats for name in folded)
        self.labels = list(names) if named or self.seats is by_name else labels_of(names)
        """What messages call each seat."""

        signed = {name for name in (*names, *folded) if _NUMBER_SIGN.search(name)}
        signed |= {unicodedata.normalize("NFD", name) for name in signed}
        kept = "|".join(map(re.escape, signed)) or "(?!)"
        self._remark = re.compile(rf"(?i)({kept}){_AFTER_A_LABEL}|{REMARK.pattern}")

    def seat(self, label: str) -> int | None:
        """The seat with this label, in any letter case and however its accents are encoded."""
        return self.seats.get(label.casefold(), self.seats.get(_folded(label)))

    def without_remark(self, line: str) -> str:
        """The line up to its remark, which the # of a name such as `Player #1` does not begin."""
        return self._remark.sub(r"\1", line)


def _json_names(listed: str) -> tuple[str, ...]:
    return checked_names(parse_json(listed, "the list of names"))


def _typed_names(listed: str, used: set[str]) -> tuple[str, ...]:
    def split(text: str) -> list[str]:
        return re.split(r" ?[,;] ?", " ".join(text.split()).strip(",; "))

    # "Ann, Bob #2" ends in a remark, unless other players are numbered too or a line is Bob #2's.
    names = split(re.sub(r"(?<!\S)#(?!\d+\s*(?:[,;#]|$)).*", "", listed))
    signed = [name for name in names if _NUMBER_SIGN.search(name)]
    if len(signed) < 2 and not used.intersection(map(_folded, signed)):
        names = split(REMARK.sub("", listed))
    return checked_names(names)


def _folded(label: str) -> str:
    return unicodedata.normalize("NFC", unicodedata.normalize("NFD", label).casefold())


def _unique(labels: list[str]) -> dict[str, int]:
    """The seat of each label that only one seat has."""
    return {label: seat for seat, label in enumerate(labels) if labels.count(label) == 1}


def _seat_labels(names: Sequence[str]) -> list[str]:
    return [f"seat {seat}" for seat in range(len(names))]


def _are_plain(names: Sequence[str]) -> bool:
    distinct = len({name.casefold() for name in names}) == len(names)
    return distinct and all(_PLAIN_NAME.fullmatch(n) and not _RESERVED.fullmatch(n) for n in names)
