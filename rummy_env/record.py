"""A game as short, readable text that replays exactly. docs/coach.md gives the format."""

import itertools
import os
from collections.abc import Iterator, Sequence
from typing import Self

from rummy_env._support.checks import whole_number
from rummy_env.game import Game
from rummy_env.rules import Rules
from rummy_env.transcripts.reading import parse_transcript, read_transcript
from rummy_env.transcripts.transcript import MAX_MOVES, Transcript
from rummy_env.transcripts.writing import save_transcript, transcript_text


class Record:
    """A game's rules, names, deals and moves, finished or not.

    It holds every hidden card and the seed, so give it to no player before the game is over.

    Args:
        game: The game so far.
        names: Each seat's player.
        played_by: For each action, None or whoever made it in place of the seat's player.
    """

    def __init__(
        self,
        game: Game,
        names: Sequence[str] | None = None,
        *,
        played_by: Sequence[str | None] | None = None,
    ) -> None:
        self._transcript = Transcript.of(game, names, played_by)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Read a record's file, and check every move in it."""
        return cls._holding(read_transcript(path))

    @classmethod
    def from_text(cls, text: str, *, max_moves: int = MAX_MOVES) -> Self:
        """Read a record, touching no file. Past 1 MB or `max_moves`, none of it is played."""
        limit = whole_number("max_moves", max_moves, 0, MAX_MOVES)
        return cls._holding(parse_transcript(text, limit))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the record to a file."""
        save_transcript(self._transcript, path)

    def to_text(self) -> str:
        """The text that `save` writes and `from_text` reads."""
        return transcript_text(self._transcript)

    @property
    def rules(self) -> Rules:
        """The rules that the game was played by."""
        return self._transcript.rules

    @property
    def names(self) -> tuple[str, ...]:
        """Each seat's player."""
        return self._transcript.names

    @property
    def actions(self) -> tuple[int, ...]:
        """Every move, of all seats and rounds. A forfeit is not one."""
        return self._transcript.actions

    @property
    def played_by(self) -> tuple[str | None, ...]:
        """For each action, None or whoever made it in place of the seat's player."""
        return self._transcript.played_by

    @property
    def hidden_seats(self) -> tuple[int, ...]:
        """Seats whose cards a typed record does not all name. Its games hold stand-ins."""
        return self._transcript.hidden_seats

    @property
    def ends_before_a_deal(self) -> bool:
        """Whether its text stops between rounds, so that the last game has a deal of the seed's."""
        return self._transcript.ends_before_a_deal

    def game_at(self, step: int | None = None) -> Game:
        """A new game in which `actions[step]` comes next, or by default the game at its end.

        Played on, it has the same stock and the same later deals.
        """
        last = len(self.actions)
        step = last if step is None else whole_number("step", step, 0, last)
        return next(itertools.islice(self._transcript.positions(Game), step, None))

    def games(self) -> Iterator[Game]:
        """`game_at` each step in turn, the end included."""
        return (game.copy() for game in self._transcript.positions(Game))

    def __repr__(self) -> str:
        return f"<Record {self.rules.name}, {', '.join(self.names)}, {len(self.actions)} moves>"

    @classmethod
    def _holding(cls, transcript: Transcript) -> Self:
        record = object.__new__(cls)
        record._transcript = transcript
        return record
