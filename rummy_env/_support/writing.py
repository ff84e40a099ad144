"""Writing a file so that a crash or a full disk leaves the old one whole."""

import contextlib
import math
import os
import time
from collections.abc import Iterator
from pathlib import Path

from rummy_env.errors import RummyError

_SECONDS_BETWEEN_TRIES = 0.1


class FileBlockedError(RummyError):
    """A write was denied. On Windows that lasts only while another program has the file open."""


@contextlib.contextmanager
def writing_to(path: Path) -> Iterator[None]:
    """Turn the system's errors into ones that name the file."""
    try:
        yield
    except OSError as error:
        kind = FileBlockedError if isinstance(error, PermissionError) else RummyError
        raise kind(f"cannot write {path}: {error.strerror or error}") from error


def write_atomically(path: Path, data: bytes, wait_seconds: float = 2.0) -> None:
    """Replace the file in one step, waiting a while if it is blocked, as by a virus scanner."""
    with writing_to(path):
        for _ in range(math.ceil(wait_seconds / _SECONDS_BETWEEN_TRIES)):
            with contextlib.suppress(PermissionError):
                return _replace(path, data)
            time.sleep(_SECONDS_BETWEEN_TRIES)
        return _replace(path, data)


def _replace(path: Path, data: bytes) -> None:
    partial = path.with_name(f".{path.name}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with partial.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError:
        with contextlib.suppress(OSError):
            partial.unlink()
        raise
