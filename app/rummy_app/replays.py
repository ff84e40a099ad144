"""A record shown position by position, in the terminal or as a GIF."""

import dataclasses
import io
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from PIL import Image
from rich.console import Console

from rummy_env import Record, RummyError, View, render_picture, render_text
from rummy_env._support.checks import whole_number
from rummy_env._support.writing import write_atomically
from rummy_env.events import Cards

MAX_GIF_FRAMES = 1_000  # Pillow holds them all in memory, at 0.8 MB each
_MILLISECONDS, _LAST_MILLISECONDS = 900, 4_000
_KEYS = "Enter: next, b: back, r: next round, e: end, a number: that move, q: quit"


class Frame(NamedTuple):
    view: View
    hands: Sequence[Cards | None] | None
    """None for those that the view's seat can see."""
    names: Sequence[str]

    def text(self) -> str:
        return render_text(self.view, hands=self.hands, names=self.names)

    def image(self) -> Image.Image:
        return Image.fromarray(render_picture(self.view, hands=self.hands, names=self.names))


def frames_of(record: Record, seat: int | None) -> list[Frame]:
    """The deal and the table after each move: as one seat saw it, or with all known hands open."""
    hidden, frames = record.hidden_seats, []
    if seat is not None and whole_number("seat", seat, 0, len(record.names) - 1) in hidden:
        raise RummyError(f"the record does not name all of {record.names[seat]}'s cards")
    for game in record.games():
        shown = range(game.num_players) if seat is None or game.is_over else [seat]
        hands = [h if s in shown and s not in hidden else None for s, h in enumerate(game.hands)]
        scored = game.is_over and game.rounds[-1].went_out is not None  # so every card is named
        frames.append(Frame(game.view(seat or 0), None if scored else hands, record.names))
    if record.ends_before_a_deal:  # those cards were never on anyone's table
        view = dataclasses.replace(frames[-1].view, discard_pile=())
        frames[-1] = Frame(view, [None] * len(record.names), record.names)
    return frames


def step_through(frames: Sequence[Frame]) -> None:
    """Wait for a key after each position. Into a pipe or a file, just write them all."""
    last, console = len(frames) - 1, Console()
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        print("\n\n".join(f"--- {_title(n, last)}\n{each.text()}" for n, each in enumerate(frames)))
        return
    step: int | None = 0
    while step is not None:
        console.clear()
        print(f"{frames[step].text()}\n\n{_KEYS}")
        try:
            step = step_after(input(f"{_title(step, last)}> "), step, frames)
        except EOFError:
            print()
            return


def step_after(typed: str, step: int, frames: Sequence[Frame]) -> int | None:
    """Where a typed line leads: None to leave, and nowhere if it means nothing."""
    key, last = typed.strip().lower(), len(frames) - 1
    if key.isdecimal():
        return min(int(key[:9]), last)
    later_rounds = (n for n, each in enumerate(frames) if each.view.round > frames[step].view.round)
    steps = {
        "": step + 1 if step < last else None,
        "b": max(step - 1, 0),
        "r": next(later_rounds, last),
        "e": last,
        "q": None,
    }
    return steps.get(key[:1], step)


def write_gif(frames: Sequence[Frame], path: Path) -> None:
    if path.suffix.lower() != ".gif":
        raise RummyError(f"--gif needs a name that ends in .gif, not {path}")
    if len(frames) > MAX_GIF_FRAMES:
        raise RummyError(
            f"a GIF holds {MAX_GIF_FRAMES:,} positions, and this game has {len(frames):,}"
        )
    # One palette for all, so that colours hold still and a frame stores only what changed.
    samples = [frames[index].image() for index in (0, len(frames) // 2, -1)]
    sheet = Image.new("RGB", (samples[0].width, 3 * samples[0].height))
    for index, sample in enumerate(samples):
        sheet.paste(sample, (0, index * sample.height))
    palette = sheet.quantize(255, Image.Quantize.MAXCOVERAGE)
    first, *rest = (f.image().quantize(palette=palette, dither=Image.Dither.NONE) for f in frames)
    durations, data = [_MILLISECONDS] * len(rest) + [_LAST_MILLISECONDS], io.BytesIO()
    first.save(
        data, "GIF", save_all=True, append_images=rest, duration=durations, loop=0, optimize=False
    )
    write_atomically(path, data.getvalue())


def _title(step: int, last: int) -> str:
    return f"Move {step} of {last}" if step else f"The deal, before {last} moves"
