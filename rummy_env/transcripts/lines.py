"""Cutting a record's text into its header, rounds and moves. Nothing is played here."""

import contextlib
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from rummy_env._support.checks import brief, checked_seed, unknown
from rummy_env._support.files import check_format
from rummy_env.errors import RummyError
from rummy_env.notation.knocks import CALL_VERB, with_knocks_joined
from rummy_env.rules import Rules
from rummy_env.transcripts import header, substitutes
from rummy_env.transcripts.header import DEAL_KEYS, HEADER_KEYS, HOLDS, IS_LEFT_WITH
from rummy_env.transcripts.players import REMARK, Players
from rummy_env.transcripts.transcript import RECORD_FORMAT

MOVE = "move"

_LONGEST_LINE = 5_000  # four names of the greatest length, with every letter escaped
_ROUND = re.compile(r"(?i)round ?:? ?([0-9]{1,9})? ?[:.]?")
_CODE_FENCE = re.compile(r"^(?:`{3,}|~{3,})(?: ?\w+$)?|(?<!`)`{3,}$")
_LIST_MARK = re.compile(r"^(?:[-*>•] )?(?:[0-9]+[.)] ?)?")  # a bullet, or the turn's number
_HAND = re.compile(rf"(?i) ({HOLDS}|{IS_LEFT_WITH})$")
_VERB = rf"(?:dr[ae]w|take|took|pick|meld|la(?:y|id)|discard|forfeit|{CALL_VERB})"
_BETWEEN_MOVES = re.compile(rf"(?i);|(?:[,.] ?(?:and |then )?| and | then )(?={_VERB})")


class RecordLine(NamedTuple):
    """One thing that a line says."""

    line: int
    kind: str
    """MOVE, HOLDS, IS_LEFT_WITH, or one of DEAL_KEYS."""
    seat: int | None
    text: str
    by: str | None = None
    """Whoever made a move in place of the seat's player."""


@dataclass
class WrittenRound:
    line: int
    deal: list[RecordLine] = field(default_factory=list)
    play: list[RecordLine] = field(default_factory=list)
    """Moves and reshuffles."""
    left: list[RecordLine] = field(default_factory=list)


@contextlib.contextmanager
def on_line(number: int) -> Iterator[None]:
    try:
        yield
    except RummyError as error:
        raise type(error)(f"line {number}: {error}") from None


class WrittenGame:
    """A record's lines, sorted out. One with more than `max_moves` is refused."""

    def __init__(self, text: str, max_moves: int) -> None:
        self.rules, self.seed = Rules(), 0
        self._has_substitutes = False
        self.rounds: list[WrittenRound] = []
        self._players: Players | None = None
        self._given: set[tuple[str, int | None]] = set()
        self._max_moves, self._moves = max_moves, 0
        lines = [_CODE_FENCE.sub("", line.strip()).strip() for line in text.split("\n")]
        heads = {" ".join(line.partition(":")[0].split()) for line in lines}
        self._labels = {_HAND.sub("", _LIST_MARK.sub("", head)) for head in heads}
        for number, line in enumerate(lines, 1):
            if line:
                with on_line(number):
                    self._add(number, line)
        if self._players is None:
            raise RummyError("it holds no game: a record has a line like 'players: Ann, Bob'")

    @property
    def players(self) -> Players:
        assert self._players is not None  # no round begins without them
        return self._players

    def _add(self, number: int, written: str) -> None:
        line = " ".join(written.split())
        line = self._players.without_remark(line) if self._players else REMARK.sub("", line)
        if not (line := line.strip()):
            return
        if len(written) > _LONGEST_LINE:
            raise RummyError(f"it is longer than the limit of {_LONGEST_LINE:,} characters")
        if found := _ROUND.fullmatch(line):
            if found[1] and int(found[1]) != len(self.rounds) + 1:
                raise RummyError(f"expected round {len(self.rounds) + 1}, not round {found[1]}")
            self._begin_round(number)
            return
        label, colon, rest = (part.strip() for part in line.partition(":"))
        if not colon:
            raise RummyError(
                f"{brief(line)} has no colon: write a turn like 'Ann: draw stock; discard KS', "
                "and begin a remark with #"
            )
        if not self._is_player(_HAND.sub("", label)):  # a name such as "1. Ann" keeps its number
            label = _LIST_MARK.sub("", label)
        # A player may be called First or Stock, and then a move tells the line from a heading.
        moves = self._is_player(label) and re.match(_VERB, rest, re.IGNORECASE)
        heading = label.casefold() if not moves else ""
        if heading in HEADER_KEYS:
            self._add_header(heading, written.partition(":")[2].strip(), rest)
            return
        if not self.rounds:
            self._begin_round(number)
        if heading in DEAL_KEYS:
            self._add_entry(number, heading, self._seat(rest) if heading == "first" else None, rest)
        elif substitution := self._substitution(label):
            by, seat = substitution
            self._add_entry(number, MOVE, seat, rest, by)
        else:
            self._add_entry(number, *self._kind_and_seat(label), rest)

    def _add_header(self, key: str, verbatim: str, value: str) -> None:
        if self.rounds:
            raise RummyError(f"{key} must come before the first deal: a record holds one game")
        self._once(key, None)
        if key == "format":
            check_format("the record", header.read_number(value), RECORD_FORMAT)
            self._has_substitutes = header.read_number(value) != 1
        elif key == "rules":
            self.rules = header.read_rules(value)
        elif key == "seed":
            self.seed = checked_seed(header.read_number(value))
        else:
            self._players = Players(verbatim, self._labels)

    def _begin_round(self, number: int) -> None:
        if self._players is None:
            keys = ", ".join(HEADER_KEYS)
            raise RummyError(f"expected one of {keys}: the players are named before the deal")
        if self.rounds and not self.rounds[-1].play:
            raise RummyError(f"round {len(self.rounds)} has no moves")
        self.rounds.append(WrittenRound(number))
        self._given.clear()

    def _add_entry(
        self, number: int, kind: str, seat: int | None, text: str, by: str | None = None
    ) -> None:
        current = self.rounds[-1]
        if kind in (MOVE, "reshuffle"):
            parts = filter(str.strip, _BETWEEN_MOVES.split(text)) if kind == MOVE else [text]
            texts = with_knocks_joined([part.strip(" .,") for part in parts])
            entries = [RecordLine(number, kind, seat, each, by) for each in texts]
            current.play += entries
            self._moves += len(entries) * (kind == MOVE)
            if max(self._moves, len(current.play) / 2) > self._max_moves:
                raise RummyError(f"the game is longer than the limit of {self._max_moves:,} moves")
            return
        if current.play and kind != IS_LEFT_WITH:
            raise RummyError(
                f"a deal comes before its moves: is 'round {len(self.rounds) + 1}' missing?"
            )
        self._once(kind, None if kind == "first" else seat)
        (current.left if kind == IS_LEFT_WITH else current.deal).append(
            RecordLine(number, kind, seat, text)
        )

    def _substitution(self, label: str) -> tuple[str, int] | None:
        """The substitute and the seat, if the label names one."""
        if not self._has_substitutes or self._is_player(_HAND.sub("", label)):
            return None
        found = substitutes.read_label(label)
        return found and (found[0], self._seat(found[1]))

    def _kind_and_seat(self, label: str) -> tuple[str, int]:
        if (seat := self.players.seat(label)) is not None:
            return MOVE, seat
        if hand := _HAND.search(label):
            return hand[1].casefold(), self._seat(label[: hand.start()])
        raise unknown("player or heading", label.casefold(), [*self.players.seats, *DEAL_KEYS])

    def _is_player(self, label: str) -> bool:
        return self._players is not None and self._players.seat(label) is not None

    def _seat(self, label: str) -> int:
        if (seat := self.players.seat(label)) is None:
            raise unknown("player", label.casefold(), self.players.seats)
        return seat

    def _once(self, kind: str, seat: int | None) -> None:
        if (kind, seat) in self._given:
            what = kind if seat is None else f"what {self.players.names[seat]} {kind}"
            raise RummyError(f"{what} is given twice")
        self._given.add((kind, seat))
