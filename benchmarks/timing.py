"""What the benchmarks share: naming the machine, and holding figures against their targets."""

import os
import platform
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from rich.console import Console
from rich.table import Table


class Figure(NamedTuple):
    """A measurement that must lie from `least` to `most`. With neither it is only shown."""

    name: str
    value: float
    unit: str = ""
    least: float | None = None
    most: float | None = None

    @property
    def target(self) -> str:
        bounds = (("at least", self.least), ("at most", self.most))
        rounded = ((word, round(bound, 3)) for word, bound in bounds if bound is not None)
        return ", ".join(f"{word} {bound:,.12g}" for word, bound in rounded)

    @property
    def met(self) -> bool:
        high_enough = self.least is None or self.value >= self.least
        return high_enough and (self.most is None or self.value <= self.most)


def report(title: str, figures: Sequence[Figure]) -> bool:
    """Print the figures, and say whether every target is met."""
    judged = any(figure.target for figure in figures)
    table = Table(title, "", *("Target", "") * judged, box=None)
    table.columns[1].justify = "right"
    for figure in figures:
        digits = 0 if figure.value >= 100 or isinstance(figure.value, int) else 2
        verdict = "[green]met" if figure.met else "[red]MISSED"
        judgement = (figure.target, verdict) if figure.target else ()
        table.add_row(figure.name, f"{figure.value:,.{digits}f}{figure.unit}", *judgement)
    Console().print(table, "")
    return all(figure.met for figure in figures)


def machine() -> str:
    processor, listing = platform.processor() or platform.machine(), Path("/proc/cpuinfo")
    for line in listing.read_text().splitlines() if listing.exists() else ():
        if line.startswith("model name"):
            processor = line.partition(":")[2].strip()
    return (
        f"{processor}, {os.cpu_count()} cores, {platform.system()}, "
        f"Python {platform.python_version()}"
    )
