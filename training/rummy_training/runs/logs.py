"""A run's measurements as CSV and for TensorBoard."""

import csv
import io
import math
from collections.abc import Iterable, Mapping
from pathlib import Path

from tensorboard.compat.proto.event_pb2 import Event
from tensorboard.compat.proto.summary_pb2 import Summary
from tensorboard.summary.writer.record_writer import RecordWriter

from rummy_env._support.writing import append, write_atomically
from rummy_training.runs.folder import BOARD_NAME, LOG_NAME
from rummy_training.runs.saved_state import History

_EVENTS_NAME = "events.out.tfevents.rummy"


class Logs:
    """Both logs are views of the history in the saved state.

    They are written afresh from it when a run starts or resumes, so a crash leaves neither a gap
    nor a repeat. TensorBoard's own writer cannot do that, and hides a full disk in its thread.
    """

    def __init__(self, folder: Path, history: History) -> None:
        self._table, self._events = folder / LOG_NAME, folder / BOARD_NAME / _EVENTS_NAME
        self._has_heading = bool(history)
        rows = [history[0].keys(), *map(_cells, history)] if history else []
        write_atomically(self._table, _csv(rows))
        opening = Event(file_version="brain.Event:2")
        write_atomically(self._events, _records([opening, *map(_event, history)]))

    def add(self, row: Mapping[str, float]) -> None:
        append(self._table, _csv([_cells(row)] if self._has_heading else [row, _cells(row)]))
        self._has_heading = True
        append(self._events, _records([_event(row)]))


def _cells(row: Mapping[str, float]) -> list[str]:
    return [
        "" if math.isnan(value) else f"{value:.0f}" if value % 1 == 0 else f"{value:.6g}"
        for value in row.values()
    ]


def _csv(rows: Iterable[Iterable[str]]) -> bytes:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue().encode()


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
