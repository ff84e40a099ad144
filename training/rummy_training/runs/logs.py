"""A run's history as CSV and for TensorBoard."""

import abc
import contextlib
import csv
import io
import math
import os
import time
from collections.abc import Iterable, Mapping
from pathlib import Path

from tensorboard.compat.proto.event_pb2 import Event, SessionLog
from tensorboard.compat.proto.summary_pb2 import Summary
from tensorboard.summary.writer.record_writer import RecordWriter

from rummy_env._support.writing import write_atomically, writing_to
from rummy_training.runs.history import History

_EVENTS_NAME = "events.out.tfevents.rummy"


class _Log(abc.ABC):
    """A file that mirrors the history.

    It is written afresh when a run starts or resumes, so a crash leaves neither a gap nor a repeat.
    """

    def __init__(self, path: Path, history: History) -> None:
        self._path, self._history = path, history
        self._rows_written = 0
        self._size: int | None = None

    def catch_up(self) -> None:
        """Write the rows that the file lacks. After a failure, a later call makes up for it."""
        with writing_to(self._path):
            # Another size means that a write broke off, or that another program saved the file.
            if self._path.exists() and self._path.stat().st_size == self._size:
                data = self._encode(self._rows_written)
                with self._path.open("ab") as file:
                    file.write(data)
                self._size += len(data)
            else:
                self._size = self._start_afresh()
        self._rows_written = len(self._history)

    @abc.abstractmethod
    def _encode(self, start: int) -> bytes:
        """The rows from `start` on."""

    @abc.abstractmethod
    def _start_afresh(self) -> int:
        """Write the whole history, and return the file's size."""


class CsvLog(_Log):
    def _encode(self, start: int) -> bytes:
        text = io.StringIO()
        writer = csv.writer(text, lineterminator="\n")
        if start == 0 and self._history:
            writer.writerow(self._history.columns)
        writer.writerows(map(_cell, row.values()) for row in self._history.rows(start))
        return text.getvalue().encode()

    def _start_afresh(self) -> int:
        data = self._encode(0)
        write_atomically(self._path, data, wait_seconds=0)
        return len(data)


class TensorBoardLog(_Log):
    """TensorBoard's own writer is not used, because it hides a full disk in its thread."""

    def __init__(self, folder: Path, history: History) -> None:
        super().__init__(folder / _EVENTS_NAME, history)

    def _encode(self, start: int) -> bytes:
        return _records(map(_event, self._history.rows(start)))

    def _start_afresh(self) -> int:
        """A running TensorBoard never reads a file again, but does move on to a later name."""
        folder = self._path.parent
        folder.mkdir(exist_ok=True)
        earlier = list(folder.glob(f"{_EVENTS_NAME}*"))
        numbers = [int(path.suffix[1:]) for path in earlier if path.suffix[1:].isdecimal()]
        path = folder / f"{_EVENTS_NAME}.{max([int(time.time()), *numbers]) + 1}"

        # A restart event at step 0 makes TensorBoard drop what it has read. There are two, since
        # it ignores the first one in a run.
        restart = Event(step=0, session_log=SessionLog(status=SessionLog.START))
        opening = _records([Event(file_version="brain.Event:2"), restart, restart])
        size = path.write_bytes(opening + self._encode(0))
        self._path = path

        # Emptied and not deleted, since TensorBoard stalls if the file that it is reading is gone.
        for superseded in earlier:
            with contextlib.suppress(PermissionError):
                os.truncate(superseded, 0)
        return size


def _cell(value: float) -> str:
    return "" if math.isnan(value) else f"{value:.0f}" if value % 1 == 0 else f"{value:.6g}"


def _event(row: Mapping[str, float]) -> Event:
    values = [
        Summary.Value(tag=name, simple_value=value)
        for name, value in row.items()
        if name not in ("steps", "time") and not math.isnan(value)
    ]
    return Event(wall_time=row["time"], step=int(row["steps"]), summary=Summary(value=values))


def _records(events: Iterable[Event]) -> bytes:
    data = io.BytesIO()
    writer = RecordWriter(data)
    for event in events:
        writer.write(event.SerializeToString())
    return data.getvalue()
