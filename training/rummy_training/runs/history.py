"""The measurements of each update so far."""

import array
from collections.abc import Iterable, Iterator, Mapping

import numpy as np

from rummy_env._support.arrays import Array

# Kinds of column, each followed by a slash and a rival's label.
EVAL_WIN_RATE, EVAL_MARGIN, EVAL_GAMES = "eval_win_rate", "eval_margin", "eval_games"


class History:
    """A table with a row for each update, kept packed because every save holds all of it."""

    def __init__(self, columns: Iterable[str] = (), table: Array | None = None) -> None:
        # A stored column may be named after a file whose name is not UTF-8.
        self.columns = [name.encode(errors="replace").decode() for name in columns]
        self._values = array.array("d", b"" if table is None else table.tobytes())
        self.latest: Mapping[str, float] = next(self.rows(len(self) - 1)) if len(self) else {}

    def __len__(self) -> int:
        return len(self._values) // len(self.columns) if self.columns else 0

    def append(self, row: Mapping[str, float]) -> None:
        self.columns = self.columns or list(row)
        self._values.extend(row[name] for name in self.columns)
        self.latest = row

    def rows(self, start: int) -> Iterator[dict[str, float]]:
        width = len(self.columns)
        for index in range(start, len(self)):
            values = self._values[index * width : (index + 1) * width]
            yield dict(zip(self.columns, values, strict=True))

    def just_passed(self, every: int) -> bool:
        """Whether the latest update took the steps up to, or past, a multiple of this number."""
        steps = [0.0, *(row["steps"] for row in self.rows(max(len(self) - 2, 0)))]
        return len(steps) > 1 and steps[-1] // every > steps[-2] // every

    def of_kind(self, kind: str) -> list[str]:
        """The columns of one kind, such as `win_rate`: one for each opponent."""
        return [name for name in self.columns if name.startswith(f"{kind}/")]

    def labels(self, kind: str) -> list[str]:
        return [name.partition("/")[2] for name in self.of_kind(kind)]

    def column(self, name: str) -> Array:
        return np.array(self._values[self.columns.index(name) :: len(self.columns)])

    def table(self) -> Array:
        """float64 [update, column]"""
        return np.array(self._values).reshape(len(self), len(self.columns))
