"""`rummy play`."""

import contextlib
import io
import sys
import threading
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from rummy_app.commands.options import BOT_FORMS, PlayersOption, RulesOption

if TYPE_CHECKING:
    from rummy_app.table.lineup import Lineup
    from rummy_app.table.web.setup import Menu
    from rummy_env import Game


def play(
    bots: Annotated[
        list[str] | None,
        typer.Option(
            "--bot",
            metavar="BOT",
            help=f"An opponent: {BOT_FORMS}. Repeat it for more.",
            show_default="medium",
        ),
    ] = None,
    rules: RulesOption = "basic",
    players: PlayersOption = 2,
    terminal: Annotated[bool, typer.Option("--terminal", help="Play here, by typing.")] = False,
    host: Annotated[
        str, typer.Option(help="Where to listen. 0.0.0.0 lets friends on your network in.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(help="The port, or 0 for any that is free.")] = 8052,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Do not open the page.")] = False,
    record: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR",
            help="Where the terminal saves its games. A browser keeps its own.",
            show_default="rummy/games in your settings folder",
        ),
    ] = None,
    tables: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR",
            envvar="RUMMY_TABLES",
            help="Where the browser's games in play are kept, so that they outlast a restart.",
            show_default="rummy/tables in your settings folder",
        ),
    ] = None,
) -> None:
    """Play against the bots, in a browser or in the terminal."""
    from rummy_app.table.lineup import Lineup
    from rummy_env import Game, Rules, RummyError

    lineup = Lineup(bots or ())
    if terminal:
        records = record or Path(typer.get_app_dir("rummy"), "games")
        _play_in_terminal(Game(rules, players), lineup, records)
    elif record:
        raise RummyError("--record needs --terminal: a browser keeps its own games, under Games")
    else:
        from rummy_app.table.web.setup import Menu

        menu = Menu(lineup, Rules.load(rules), players)
        folder = tables or Path(typer.get_app_dir("rummy"), "tables")
        _serve(menu, folder, host, port, open_page=not no_browser)


def _play_in_terminal(game: "Game", lineup: "Lineup", records: Path) -> None:
    from rich.console import Console

    from rummy_app.table.terminal.session import Session

    with contextlib.suppress(ImportError):
        import readline  # noqa: F401  (importing it gives `input` line editing)

    for stream in (sys.stdin, sys.stdout):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # a stray byte is one more typing mistake
    lineup.warm_up(for_gin=game.rules.knocking)
    Session(game, lineup, Console(highlight=False), records).play()


def _serve(menu: "Menu", folder: Path, host: str, port: int, open_page: bool) -> None:
    import webbrowser

    from rummy_app.table.web.rooms import Rooms
    from rummy_app.table.web.server import TableServer

    with TableServer(Rooms(menu, folder=folder), host, port) as server:
        menu.lineup.warm_up()
        typer.echo(f"The table is open at {server.url} (Ctrl+C closes it)")
        if server.invite_url:
            typer.echo(f"Friends on your network can join at {server.invite_url}")
        if others := server.invite_urls[1:]:
            typer.echo(f"If that does not open for them, try {' or '.join(others)}")
        if open_page:
            # Some browsers do not return until they are closed.
            threading.Thread(target=webbrowser.open, args=[server.url], daemon=True).start()
        with contextlib.suppress(KeyboardInterrupt):
            server.run()
