"""Writing a file so that a crash or a full disk leaves the old one whole."""

import contextlib
import math
import os
import stat
import time
from collections.abc import Iterator
from pathlib import Path

from rummy_env._support.checks import brief
from rummy_env.errors import RummyError

_SECONDS_BETWEEN_TRIES = 0.1


class FileBlockedError(RummyError):
    """A write was denied. On Windows that lasts only while another program has the file open."""


@contextlib.contextmanager
def writing_to(path: Path) -> Iterator[None]:
    """Turn the system's errors into ones that name the file."""
    try:
        yield
    except (OSError, UnicodeEncodeError) as error:  # the second for a name that no file can have
        kind = FileBlockedError if isinstance(error, PermissionError) else RummyError
        raise kind(f"cannot write {path}: {getattr(error, 'strerror', None) or error}") from error


def checked_file_path(path: object) -> Path:
    """A caller's name for a file to write, unless no file could have it."""
    name = os.fspath(path) if isinstance(path, os.PathLike) else path
    if not isinstance(name, str) or not name or "\0" in name:
        raise RummyError(f"expected the name of a file to write, not {brief(path)}")
    # `Path` would drop the end of `games/` or `games/.`, and so make a file called `games`.
    if os.path.basename(name) in ("", ".", "..") or os.path.isdir(name):  # noqa: PTH112, PTH119
        raise RummyError(f"cannot write {name}: that is a folder, so add a name for the file")
    return Path(name)


def write_atomically(path: str | os.PathLike[str], data: bytes, wait_seconds: float = 2.0) -> None:
    """Replace the file in one step, waiting a while if it is blocked, as by a virus scanner.

    A symbolic link stays, and the file that it points to is replaced.
    """
    path = checked_file_path(path)
    with writing_to(path):
        for _ in range(math.ceil(wait_seconds / _SECONDS_BETWEEN_TRIES)):
            with contextlib.suppress(PermissionError):
                return _replace(path, data)
            time.sleep(_SECONDS_BETWEEN_TRIES)
        return _replace(path, data)


def _replace(path: Path, data: bytes) -> None:
    with contextlib.suppress(FileNotFoundError):
        # A device or a pipe, such as /dev/stdout, must not give way to a file. A loop of links
        # raises here.
        if not stat.S_ISREG(path.stat().st_mode):
            path.write_bytes(data)
            return
    path = path.resolve()
    partial = path.with_name(f".{path.name}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with partial.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except BaseException:  # Ctrl-C too
        with contextlib.suppress(OSError):
            partial.unlink()
        raise
