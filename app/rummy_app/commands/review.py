"""`rummy review`."""

import json
import os
from pathlib import Path
from typing import Annotated

import typer

from rummy_app.commands.options import JsonOption


def review(
    context: typer.Context,
    paths: Annotated[
        list[Path],
        typer.Argument(metavar="FILE_OR_DIR...", help="A game's record, or several, or folders."),
    ],
    seat: Annotated[
        int,
        typer.Option(
            metavar="N",
            help="Whose moves to judge, from 0.",
            show_default="0 for one file, and otherwise every seat",
        ),
    ] = 0,
    bot: Annotated[
        str, typer.Option("--bot", metavar="BOT", help="A bot that has learned what moves cost.")
    ] = "expert",
    as_json: JsonOption = False,
    every_move: Annotated[
        bool, typer.Option("--all", help="List every move, and not just the errors.")
    ] = False,
    annotate: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Write the records here, with the review as remarks."),
    ] = None,
) -> None:
    """Show where a seat lost its chances in a recorded game, or each player's cost over many."""
    from rich.console import Console

    import rummy_agents
    from rummy_agents.coach.many_games import review_many
    from rummy_app.reports import progress_bar
    from rummy_app.review_report import review_report, summary_report
    from rummy_env import Record

    source = context.get_parameter_source("seat")
    only = seat if source and source.name == "COMMANDLINE" else None
    if len(paths) == 1 and not os.path.isdir(paths[0]):  # noqa: PTH112
        record = Record.load(paths[0])
        result = rummy_agents.review(record, seat, bot)
        values, report = result.to_dict(), review_report(result, record.game_at(), every_move)
        errors = review_many(paths, bot, only, annotate, every_move).errors if annotate else {}
    else:
        with progress_bar("Reviewing") as on_progress:
            summary = review_many(paths, bot, only, annotate, every_move, on_progress)
        values, report, errors = summary.to_dict(), summary_report(summary), summary.errors
    if as_json:
        print(json.dumps(values, indent=2))
    else:
        Console().print(report)
    for error in errors.values():
        typer.echo(f"error: {error}", err=True)
    if errors:
        raise typer.Exit(1)
