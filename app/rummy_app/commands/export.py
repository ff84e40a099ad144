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
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Ends in .onnx or .safetensors.")
    ] = None,
    environment: Annotated[
        str | None, typer.Option(help="Whose observations a model takes: rummy-v1 has house rules.")
    ] = None,
    check: Annotated[
        Path | None,
        typer.Option(metavar="MODEL", help="Write nothing, but compare this ONNX file with BOT."),
    ] = None,
) -> None:
    """Write a learned bot as an ONNX model for any language, or as a bot file."""
    import rummy_training
    from rummy_env import RummyError

    if check is not None:
        if out is not None or environment is not None:
            raise RummyError("--check writes nothing, so it takes neither --out nor --environment")
        result = rummy_training.check_export(bot, check)
        if not result.passed:
            raise RummyError(f"{check}: {result}")
        print(f"{check}: {result}")
    elif out is None:
        raise RummyError("give --out FILE to write the bot, or --check MODEL to test a model")
    else:
        for path in rummy_training.export(bot, out, environment=environment):
            print(f"Wrote {path} ({path.stat().st_size / 1000:,.0f} kB)")
