"""`rummy eval`."""

import contextlib
import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from rummy_app.commands.options import BOT_FORMS, JsonOption, PlayersOption, RulesOption, SeedOption


def evaluate(
    bots: Annotated[list[str], typer.Argument(metavar="BOT BOT...", help=f"Each is {BOT_FORMS}.")],
    rules: RulesOption = "basic",
    players: PlayersOption = 2,
    deals: Annotated[int, typer.Option(help="Deals, each played from every seat.")] = 1000,
    seed: SeedOption = 0,
    as_json: JsonOption = False,
    against_each: Annotated[
        bool, typer.Option("--each", help="Play only the first bot against each of the others.")
    ] = False,
    plot: Annotated[Path | None, typer.Option(help="Also draw the cross-table here.")] = None,
    record: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Keep every game in this folder.")
    ] = None,
) -> None:
    """Measure bots: one against copies of another, or a cross-table of three or more."""
    from rich.console import Console

    import rummy_agents
    from rummy_agents.bots.loading import factory_of
    from rummy_app import reports
    from rummy_env import RummyError

    if plot:
        from rummy_app.plots import checked_picture_path, plot_cross_tables

        checked_picture_path(plot)
        if against_each:
            raise RummyError("--plot draws a cross-table, so it cannot go with --each")

    lineups = [[bots[0], rival] for rival in bots[1:]] if against_each and bots[1:] else [bots]
    # Whatever a user's bot prints must stay out of the results.
    with reports.progress_bar("Playing") as on_progress, contextlib.redirect_stdout(sys.stderr):
        for bot in bots:  # a mistake in the last must not cost the games of the others
            factory_of(bot)
        results = [
            rummy_agents.evaluate(
                lineup, rules, players, deals, seed, on_progress=on_progress, record=record
            )
            for lineup in lineups
        ]
    if as_json:
        plain = [result.to_dict() for result in results]
        print(json.dumps(plain if against_each else plain[0], indent=2))
    elif against_each:
        Console().print(reports.rivals_table(results))
    else:
        Console().print(reports.evaluation_tables(results[0]))
    if plot:
        plot_cross_tables(results, plot)
