"""`rummy advise`."""

import codecs
import contextlib
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, BinaryIO

import typer

from rummy_app.commands.options import BOT_FORMS, JsonOption

if TYPE_CHECKING:
    from rummy_agents import Advice
    from rummy_env import View

_STANDARD_INPUT = "-"
_LITTLE_ENDIAN_STARTS = (codecs.BOM_UTF16_LE, b"{\0")


def advise(
    file: Annotated[
        str, typer.Argument(metavar="FILE|-", help="A position as JSON; - is standard input.")
    ] = _STANDARD_INPUT,
    bot: Annotated[str, typer.Option("--bot", metavar="BOT", help=f"Ask {BOT_FORMS}.")] = "expert",
    as_json: JsonOption = False,
    stream: Annotated[
        bool, typer.Option("--stream", help="Answer each line of JSON with a line of JSON.")
    ] = False,
) -> None:
    """Rank the legal moves of a position, as a bot sees them."""
    import rummy_agents
    from rummy_env._support.files import MAX_TEXT_BYTES

    with _opened(file) as source:
        if stream:
            _answer_lines(source, bot)
            return
        name = "standard input" if file == _STANDARD_INPUT else file
        view = _view_in(source.read(MAX_TEXT_BYTES + 1), name)
    with _prints_set_aside():
        advice = rummy_agents.advise(view, bot)
    if as_json:
        print(json.dumps(advice.to_dict(), indent=2))
    else:
        _show(advice)


def _opened(file: str) -> contextlib.AbstractContextManager[BinaryIO]:
    from rummy_env import RummyError

    if file == _STANDARD_INPUT:
        return contextlib.nullcontext(sys.stdin.buffer)
    try:
        return Path(file).open("rb")
    except OSError as error:
        raise RummyError(f"cannot read {file}: {error.strerror}") from error


def _view_in(data: bytes, source: str) -> "View":
    from rummy_env import View
    from rummy_env._support.files import decode_text
    from rummy_env._support.json_input import parse_json

    return View.from_dict(parse_json(decode_text(data, source), source))


def _prints_set_aside() -> contextlib.AbstractContextManager[object]:
    """What a user's own bot prints must not mix with the answer."""
    return contextlib.redirect_stdout(sys.stderr)


def _answer_lines(source: BinaryIO, bot: str) -> None:
    from rummy_agents.coach.advice import ADVICE_FORMAT, Adviser
    from rummy_env import RummyError

    with _prints_set_aside():
        adviser = Adviser(bot)
    for number, line in enumerate(_read_lines(source), 1):
        answer: dict[str, Any]
        try:
            with _prints_set_aside():
                answer = adviser.advise(_view_in(line, f"line {number}")).to_dict()
        except RummyError as error:
            answer = {"format": ADVICE_FORMAT, "error": str(error)}
        print(json.dumps(answer), flush=True)


def _read_lines(stream: BinaryIO) -> Iterator[bytes]:
    """Each line as soon as it arrives. One past the size limit is cut off there, and stays past."""
    from rummy_env._support.files import MAX_TEXT_BYTES

    piece = stream.readline(MAX_TEXT_BYTES + 2)
    # In little-endian UTF-16 a line's last byte comes after the one that means "new line".
    trailing = int(piece.startswith(_LITTLE_ENDIAN_STARTS))
    while piece:
        if len(piece) > MAX_TEXT_BYTES:
            yield piece
            while piece and not piece.endswith(b"\n"):
                piece = stream.readline(MAX_TEXT_BYTES)
            stream.read(trailing)
        else:
            yield piece + stream.read(trailing)
        piece = stream.readline(MAX_TEXT_BYTES + 2)


def _show(advice: "Advice") -> None:
    from rich.console import Console
    from rich.text import Text

    from rummy_app.reports import new_table

    table = new_table("", "Move", "Probability")
    for ranked in advice.moves:
        style = None if ranked.probability else "dim"
        table.add_row(ranked.move, f"{ranked.probability:.1%}", style=style)
    console = Console()
    console.print(Text(f"{advice.bot} plays: {advice.moves[0].move}", "bold"), table)
    if advice.value is not None:
        console.print(Text(f"Chance of winning the {advice.goal}: {advice.value:.0%}"))
