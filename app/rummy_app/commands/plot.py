"""`rummy plot`."""

import os
from pathlib import Path
from typing import Annotated

import typer


def plot(
    runs: Annotated[
        list[Path], typer.Argument(metavar="RUN...", help="Run folders, or folders that hold runs.")
    ],
    out: Annotated[Path, typer.Option(metavar="FILE", help="Ends in .png, .svg or .pdf.")],
    measure: Annotated[
        str | None,
        typer.Option(metavar="COLUMN", help="A column of log.csv; else the runs' evaluations."),
    ] = None,
    along: Annotated[str, typer.Option(help="steps or minutes.")] = "steps",
) -> None:
    """Compare training runs in one picture, with a band over each recipe's seeds."""
    import rummy_training

    path = rummy_training.plot(runs, out, measure=measure, along=along)
    typer.echo(os.fsencode(f"Wrote {path}"))  # a file's name need not be UTF-8
