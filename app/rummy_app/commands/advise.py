"""`rummy advise`."""

import contextlib
import dataclasses
import io
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, BinaryIO

import typer

from rummy_app.commands.options import BOT_FORMS, JsonOption

if TYPE_CHECKING:
    from rummy_agents import Advice

_STANDARD_INPUT = "-"
_KEEP_BYTES = "surrogateescape"


def _flag(name: str, metavar: str, text: str) -> Any:
    return typer.Option(name, metavar=metavar, help=text, rich_help_panel="A position with no file")


def advise(
    file: Annotated[
        str, typer.Argument(metavar="FILE|-", help="A position as JSON; - is standard input.")
    ] = _STANDARD_INPUT,
    bot: Annotated[str, typer.Option("--bot", metavar="BOT", help=f"Ask {BOT_FORMS}.")] = "expert",
    as_json: JsonOption = False,
    stream: Annotated[
        bool, typer.Option("--stream", help="Answer each line of JSON with a line of JSON.")
    ] = False,
    hand: Annotated[str | None, _flag("--hand", "CARDS", "Your cards.")] = None,
    pile: Annotated[
        str | None, _flag("--pile", "CARDS", "The top discard, or the pile from bottom to top.")
    ] = None,
    stock: Annotated[
        int | None, _flag("--stock", "N", "Cards in the stock, if --pile is not the whole pile.")
    ] = None,
    melds: Annotated[
        list[str] | None, _flag("--melds", "MELDS", "The table's melds: '3S 4S 5S; 9C 9D 9H'.")
    ] = None,
    sizes: Annotated[
        str | None, _flag("--sizes", "N,N", "Cards in each hand in order of play, yours first.")
    ] = None,
    players: Annotated[
        int | None, _flag("--players", "N", "Seats at the table: 2 unless this or --sizes says.")
    ] = None,
    they_took: Annotated[
        list[str] | None,
        _flag("--they-took", "CARDS", "What the next seat took from the pile; 2:QD for seat 2."),
    ] = None,
    taken: Annotated[
        str | None, _flag("--taken", "CARD", "The card that you took from the pile this turn.")
    ] = None,
    phase: Annotated[
        str | None, _flag("--phase", "draw|play", "Before or after your draw, if it is unclear.")
    ] = None,
    scores: Annotated[str | None, _flag("--scores", "N,N", "Each score, yours first.")] = None,
    rules: Annotated[
        str | None,
        _flag("--rules", "RULES", "basic, the default; match, printed, gin or a TOML file."),
    ] = None,
) -> None:
    """Rank the legal moves of a position, as a bot sees them."""
    from rummy_agents.coach.advice import Adviser
    from rummy_app.commands.described_position import PositionFlags
    from rummy_env import RummyError

    flags = PositionFlags(
        hand=hand,
        pile=pile,
        melds=melds or None,
        sizes=sizes,
        players=players,
        stock=stock,
        they_took=they_took or None,
        taken=taken,
        phase=phase,
        scores=scores,
        rules=rules,
    )
    if flags != PositionFlags():
        if stream or file != _STANDARD_INPUT:
            raise RummyError("give the position either as JSON or by --hand and its like, not both")
        position, assumed = flags.position()
    elif stream:
        with _opened(file) as source:
            _answer_lines(source, bot)
        return
    else:
        position, assumed = _read_position(file), []
    with _prints_set_aside():
        advice = Adviser(bot).advise(position)
    advice = dataclasses.replace(advice, assumed=(*advice.assumed, *assumed))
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


def _read_position(file: str) -> Any:
    from rummy_env._support.files import MAX_TEXT_BYTES

    with _opened(file) as source:
        data = source.read(MAX_TEXT_BYTES + 1)
    return _position_in(data, "standard input" if file == _STANDARD_INPUT else file)


def _position_in(data: bytes, source: str) -> Any:
    from rummy_env import RummyError
    from rummy_env._support.checks import brief
    from rummy_env._support.files import decode_text
    from rummy_env._support.json_input import parse_json

    values = parse_json(decode_text(data, source), source)
    if not isinstance(values, dict):  # the adviser would take a string for a file to open
        raise RummyError(f"expected the view's keys and their values, not {brief(values)}")
    return values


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
                answer = adviser.advise(_position_in(line, f"line {number}")).to_dict()
        except RummyError as error:
            answer = {"format": ADVICE_FORMAT, "error": str(error)}
        print(json.dumps(answer), flush=True)


def _read_lines(stream: Any) -> Iterator[bytes]:
    """Each line as soon as it arrives. One past the size limit is cut off there, and stays past."""
    from rummy_env import RummyError
    from rummy_env._support.files import MAX_TEXT_BYTES

    buffered = stream if hasattr(stream, "peek") else io.BufferedReader(stream)
    # The encoding decides where lines end. Stray bytes pass through, for `decode_text` to judge.
    text = io.TextIOWrapper(buffered, json.detect_encoding(buffered.peek(4)), _KEEP_BYTES, "\n")
    try:
        while line := text.readline(MAX_TEXT_BYTES + 1):
            yield line.encode("utf-8", _KEEP_BYTES)
            while line and not line.endswith("\n"):
                line = text.readline(MAX_TEXT_BYTES)
    except UnicodeError:
        raise RummyError(f"the stream began as {text.encoding}, and is that no longer") from None


def _show(advice: "Advice") -> None:
    from rich.console import Console
    from rich.text import Text

    from rummy_app.reports import new_table

    best = advice.moves[0]
    table = new_table("", "Move", "Probability", *["Cost"] * (best.cost is not None))
    if best.reason:
        table.add_column("Why")
        table.columns[0].no_wrap = True
    for ranked in sorted(advice.moves, key=lambda m: (-round(m.probability, 3), m.cost or 0)):
        style = None if ranked.probability else "dim"
        judged: list[Any] = (
            [] if ranked.cost is None else [f"{ranked.cost:.1%}", Text(ranked.reason or "")]
        )
        table.add_row(ranked.move, f"{ranked.probability:.1%}", *judged, style=style)
    console = Console()
    console.print(Text(f"{advice.bot} plays: {best.move}", "bold"), table)
    if advice.goal == "points":
        console.print(Text(f"Expected margin in the rest of the round: {advice.value:+.0f} points"))
    elif advice.value is not None:
        console.print(Text(f"Chance of winning the {advice.goal}: {advice.value:.0%}"))
    for sentence in advice.assumed:
        console.print(Text(f"Assumed: {sentence}", "yellow"))
