"""`rummy export`."""

from pathlib import Path
from typing import Annotated

import typer


def export(
    bot: Annotated[
        str,
        typer.Argument(
            metavar="BOT", help="A learned bot: a name, a file, a run folder or module:factory@run."
        ),
    ],
    out: Annotated[Path, typer.Option(metavar="FILE", help="Ends in .onnx or .safetensors.")],
    environment: Annotated[
        str | None, typer.Option(help="Whose observations a model takes: rummy-v1 has house rules.")
    ] = None,
) -> None:
    """Write a learned bot as an ONNX model for any language, or as a bot file."""
    import rummy_training

    for path in rummy_training.export(bot, out, environment=environment):
        print(f"Wrote {path} ({path.stat().st_size / 1000:,.0f} kB)")
