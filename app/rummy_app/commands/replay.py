"""`rummy replay`."""

from pathlib import Path
from typing import Annotated

import typer

from rummy_app.commands.options import RecordArgument


def replay(
    file: RecordArgument,
    gif: Annotated[
        Path | None, typer.Option(metavar="OUT", help="Write an animation to this file instead.")
    ] = None,
    seat: Annotated[
        int | None, typer.Option(metavar="N", help="Show only what this seat saw, from 0.")
    ] = None,
) -> None:
    """Step through a recorded game, move by move."""
    from rummy_app import replays
    from rummy_env import Record

    frames = replays.frames_of(Record.load(file), seat)
    if gif:
        replays.write_gif(frames, gif)
        print(f"Wrote {gif}")
    else:
        replays.step_through(frames)
