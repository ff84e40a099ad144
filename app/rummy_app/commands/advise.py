"""`rummy advise`."""

import contextlib
import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, BinaryIO

import typer

from rummy_app.commands.options import BOT_FORMS, JsonOption

if TYPE_CHECKING:
    from rummy_agents import Advice, BotLike

_STANDARD_INPUT = "-"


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
    from rummy_env.files import MAX_TEXT_BYTES

    with _opened(file) as source:
        if stream:
            _answer_lines(source, bot)
            return
        name = "standard input" if file == _STANDARD_INPUT else file
        advice = _advice_for(source.read(MAX_TEXT_BYTES + 1), name, bot)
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


def _advice_for(data: bytes, source: str, bot: "BotLike") -> "Advice":
    import rummy_agents
    from rummy_agents.json_input import parse_json
    from rummy_env import View
    from rummy_env.files import decode_text

    view = View.from_dict(parse_json(decode_text(data, source), source))
    # What a user's own bot prints must not mix with the answer.
    with contextlib.redirect_stdout(sys.stderr):
        return rummy_agents.advise(view, bot)


def _answer_lines(source: BinaryIO, name: str) -> None:
    import rummy_agents
    from rummy_agents.advice import ADVICE_FORMAT
    from rummy_agents.json_input import read_lines
    from rummy_env import RummyError

    with contextlib.redirect_stdout(sys.stderr):
        bot, label = rummy_agents.load(name, 0, deterministic=True), rummy_agents.bot_label(name)
    for number, line in enumerate(read_lines(source), 1):
        answer: dict[str, Any]
        try:
            answer = _advice_for(line, f"line {number}", bot).to_dict() | {"bot": label}
        except RummyError as error:
            answer = {"format": ADVICE_FORMAT, "error": str(error)}
        print(json.dumps(answer), flush=True)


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
