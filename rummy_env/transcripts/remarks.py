"""Adding remarks to a record's text, which otherwise stays as its author wrote it."""

import itertools
import textwrap
from collections.abc import Iterable, Mapping, Sequence

from rummy_env.transcripts.lines import MOVE, WrittenGame
from rummy_env.transcripts.transcript import MAX_MOVES

_LONGEST_REMARK = 1_000


def as_remark(words: str) -> str:
    """One line that a record's reader passes over, whatever the words hold."""
    printable = "".join(letter if letter.isprintable() else " " for letter in words)
    return f"# {textwrap.shorten(printable, _LONGEST_REMARK, placeholder=' ...')}"


def with_remarks(
    text: str, movers: Iterable[tuple[int, int | None]], remarks: Mapping[int, Sequence[str]]
) -> str:
    """The text, with each remark on a line of its own after the turn that it is about.

    Args:
        text: A record that has been seen to load.
        movers: For each of its actions, the round and the seat.
        remarks: By the action's step.
    """
    # A turn is the unit, since one written move may be several actions.
    last_lines = [
        max(entry.line for entry in turn)
        for written in WrittenGame(text, MAX_MOVES).rounds
        for _, turn in itertools.groupby(
            (entry for entry in written.play if entry.kind == MOVE), lambda entry: entry.seat
        )
    ]
    turns = itertools.groupby(enumerate(movers), lambda move: move[1])
    lines = [[line] for line in text.split("\n")]
    for line, (_, turn) in zip(last_lines, turns, strict=False):  # a forfeit is no action
        lines[line - 1] += [as_remark(words) for step, _ in turn for words in remarks.get(step, ())]
    return "\n".join(itertools.chain.from_iterable(lines))
