"""`rummy tournament`."""

import json
import os
import re
from pathlib import Path
from typing import Annotated

import typer

from rummy_app.commands.options import BOT_FORMS, JsonOption, PlayersOption, RulesOption
from rummy_app.commands.running import INTERRUPTED

_NAMED = re.compile(r"(?P<name>(?!cmd:)[^=]+)=(?P<bot>.+)", re.DOTALL)


def tournament(
    bots: Annotated[
        list[str],
        typer.Argument(
            metavar="BOT BOT...",
            help=f"Each is {BOT_FORMS}. A folder of checkpoints enters them all. "
            "NAME=BOT gives one a name.",
        ),
    ],
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="For the results. The same command carries on.")
    ],
    rules: RulesOption = "basic",
    players: PlayersOption = 2,
    deals: Annotated[
        int, typer.Option(help="Deals for each two entrants, each played from every seat.")
    ] = 100,
    clock: Annotated[float, typer.Option(metavar="SECONDS", help="The time for a move.")] = 10,
    loading: Annotated[
        float, typer.Option(metavar="SECONDS", help="The time to be ready for a game.")
    ] = 30,
    seed: Annotated[int, typer.Option(help="With the key, decides the deals.")] = 0,
    key: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The secret behind the deals; else one of your own."),
    ] = None,
    workers: Annotated[
        int | None, typer.Option(help="Games played at once; else one for each core.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Rate bots that may crash, hang or peek, each in its own process. It is no sandbox."""
    from rich.console import Console

    import rummy_agents
    from rummy_agents.arena.tournaments.folder import PAGE
    from rummy_app import reports

    try:
        with reports.progress_bar("Playing") as on_progress:
            standings = rummy_agents.tournament(
                [_entry(bot) for bot in bots],
                rules,
                players,
                deals,
                seed,
                out=out,
                clock=clock,
                loading=loading,
                workers=workers,
                key=key,
                on_progress=on_progress,
            )
    except KeyboardInterrupt:
        typer.echo("Stopped. The same command carries on.", err=True)
        raise typer.Exit(INTERRUPTED) from None
    if as_json:
        print(json.dumps(standings.to_dict(), indent=2))
    else:
        console = Console()
        console.print(reports.standings_tables(standings, console.width))
        typer.echo(os.fsencode(f"\nWrote {out / PAGE}"))  # a file's name need not be UTF-8


def _entry(text: str) -> str | tuple[str, str]:
    """A name and a bot from NAME=BOT, unless the sign is in a path such as runs/lr=0.1."""
    named = _NAMED.fullmatch(text)
    if named is None:
        return text
    path = named["name"].rpartition("@")[2] + "=" + named["bot"]
    return text if os.path.exists(path) else (named["name"], named["bot"])  # noqa: PTH110
