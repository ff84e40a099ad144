"""`rummy combine`."""

from pathlib import Path
from typing import Annotated

import typer


def combine(
    bots: Annotated[
        list[str], typer.Argument(metavar="BOT...", help="Difficulties, bot files or run folders.")
    ],
    out: Annotated[Path, typer.Option(metavar="FILE", help="A .safetensors or .onnx file.")],
) -> None:
    """Put bots that were trained for different settings into one file."""
    import rummy_training
    from rummy_agents import BotFile, LearnedBot, read_bot_file

    combined = BotFile.combine([read_bot_file(bot) for bot in bots])
    for path in rummy_training.export(LearnedBot(combined, out.stem), out):
        print(f"Wrote {path}")
