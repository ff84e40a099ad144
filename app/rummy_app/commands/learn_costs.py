"""`rummy learn-costs`."""

from pathlib import Path
from typing import Annotated

import typer

from rummy_app.commands.options import PlayersOption, RulesOption, SeedOption


def learn_costs(
    bot: Annotated[
        str, typer.Argument(metavar="BOT", help="A difficulty, a bot file or a run folder.")
    ],
    out: Annotated[Path, typer.Option(metavar="FILE", help="The .safetensors file to write.")],
    rules: RulesOption = "basic",
    players: PlayersOption = 2,
    steps: Annotated[int, typer.Option(help="Turns to play.")] = 1_000_000,
    seed: SeedOption = 0,
) -> None:
    """Teach a bot what moves cost, so that it can review games. Its play does not change."""
    import rummy_training
    from rummy_app.reports import progress_bar

    with progress_bar("Learning") as on_progress:
        rummy_training.learn_costs(bot, out, rules, players, steps, seed, on_progress=on_progress)
    print(f"Wrote {out}")
