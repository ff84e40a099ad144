"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

BOT_FORMS = (
    "a shipped bot's name, a bot file, a run folder, an ONNX model, module:factory, "
    "module:factory@run for a network of your own, cmd:COMMAND or openspiel:NAME"
)

RulesOption = Annotated[
    str, typer.Option("--rules", help="basic, match, printed, gin or a TOML file.")
]
PlayersOption = Annotated[int, typer.Option("--players", help="Seats at the table: 2, 3 or 4.")]
SeedOption = Annotated[int, typer.Option("--seed", help="The same seed gives the same result.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON instead of a table.")]
RecordArgument = Annotated[Path, typer.Argument(metavar="FILE", help="A game's record.")]
