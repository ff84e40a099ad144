"""`rummy review`."""

import json
from typing import Annotated

import typer

from rummy_app.commands.options import JsonOption, RecordArgument


def review(
    file: RecordArgument,
    seat: Annotated[int, typer.Option(metavar="N", help="Whose moves to judge, from 0.")] = 0,
    bot: Annotated[
        str, typer.Option("--bot", metavar="BOT", help="A bot that has learned what moves cost.")
    ] = "expert",
    as_json: JsonOption = False,
    every_move: Annotated[
        bool, typer.Option("--all", help="List every move, and not just the errors.")
    ] = False,
) -> None:
    """Show where a seat lost its chances in a recorded game, and why."""
    from rich.console import Console

    import rummy_agents
    from rummy_app.review_report import review_report

    result = rummy_agents.review(file, seat, bot)
    if as_json:
        print(json.dumps(result.to_dict(), indent=2))
    else:
        Console().print(review_report(result, every_move))
