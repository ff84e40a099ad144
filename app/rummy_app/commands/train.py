"""`rummy train`."""

import os
from pathlib import Path
from typing import Annotated

import typer

_INTERRUPTED = 130  # what shells report after Ctrl-C


def train(
    config: Annotated[
        str | None, typer.Option(metavar="NAME|FILE", help="A shipped recipe, or a TOML file.")
    ] = None,
    rules: Annotated[str | None, typer.Option(help="basic, match or a TOML file.")] = None,
    players: Annotated[int | None, typer.Option(help="Seats at the table: 2, 3 or 4.")] = None,
    minutes: Annotated[float | None, typer.Option(help="The run's whole budget, in time.")] = None,
    steps: Annotated[
        int | None, typer.Option(help="The budget in decisions, which makes a run repeatable.")
    ] = None,
    seed: Annotated[int | None, typer.Option(help="Decides the first weights and deals.")] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The run's folder; else a new one in runs/.")
    ] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Go on with the run in --out.")] = False,
    init: Annotated[
        str | None, typer.Option(metavar="BOT", help="Start from this learned bot's weights.")
    ] = None,
    against: Annotated[
        str | None, typer.Option(metavar="BOT", help="Play every game against this bot.")
    ] = None,
    threads: Annotated[int | None, typer.Option(help="Threads for torch.")] = None,
    device: Annotated[str, typer.Option(help="Where the network runs: cpu, cuda, ...")] = "cpu",
) -> None:
    """Train a bot by self-play PPO. Options override the recipe's keys."""
    import rummy_training
    from rummy_app.training_display import closing_words, training_display

    with training_display() as on_update:
        report = rummy_training.train(
            config,
            out=out,
            rules=rules,
            players=players,
            minutes=minutes,
            steps=steps,
            seed=seed,
            init=init,
            against=against,
            threads=threads,
            resume=resume,
            device=device,
            on_update=on_update,
        )
    if os.environ.get("RANK", "0") == "0":
        typer.echo(os.fsencode(closing_words(report)))  # a folder's name need not be UTF-8
    if report.progress < 1:
        raise typer.Exit(_INTERRUPTED)
