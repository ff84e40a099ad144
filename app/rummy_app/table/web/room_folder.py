"""The folder in which rooms outlast the server: a file for each, named by its code."""

import contextlib
import logging
import time
from pathlib import Path

import filelock

from rummy_app.table.web.messages import RefusedError
from rummy_app.table.web.room import Room
from rummy_app.table.web.saved_rooms import LaterFormatError, SavedRoom
from rummy_env import RummyError

KEPT_SECONDS = 30 * 24 * 3600.0

_log = logging.getLogger(__name__)


class RoomFolder:
    """Several servers may share it, since each locks the rooms that it has open.

    A file that cannot be read is never changed or removed.
    """

    def __init__(self, path: Path) -> None:
        self._path = path
        self._locks: dict[str, filelock.BaseFileLock] = {}
        self._last_fault = ""

    def __contains__(self, code: str) -> bool:
        with contextlib.suppress(OSError):
            return self._file(code).exists()
        return False

    def save(self, room: Room) -> bool:
        """Whether it was saved. If not, the game goes on, and the cause is logged.

        It does not wait for the disk, which would hold up every table at every move.
        """
        partial = self._path / f".{room.code}.partial"
        try:
            self._path.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._lock(room.code)
            partial.touch(mode=0o600)  # it holds the seats' tokens and every hidden card
            partial.write_text(SavedRoom.of(room).model_dump_json(), encoding="utf-8")
            partial.replace(self._file(room.code))
        except (OSError, RummyError) as error:
            fault = str(getattr(error, "strerror", None) or error)
            if fault != self._last_fault:
                _log.warning("Tables cannot be saved in %s: %s", self._path, fault)
            self._last_fault = fault
            return False
        return True

    def load(self, code: str) -> SavedRoom:
        try:
            self._lock(code)
        except filelock.Timeout:
            raise RefusedError(
                "that table is open at another address of this computer", 503
            ) from None
        except OSError:
            pass  # the folder cannot be written, which `save` will report
        try:
            return SavedRoom.read(self._file(code).read_bytes())
        except (OSError, RummyError) as error:
            raise self.unreadable(code, error) from None

    def unreadable(self, code: str, error: Exception) -> RefusedError:
        """Let the file be. The cause may name a hidden card, so only the log is told it."""
        self._unlock(code)
        _log.warning("%s was left as it is, since it cannot be opened: %s", self._file(code), error)
        if isinstance(error, LaterFormatError):
            return RefusedError("a later version of Rummy saved that table: upgrade to go on", 503)
        if isinstance(error, OSError):
            return RefusedError(f"that table's saved game cannot be read: {error.strerror}", 503)
        return RefusedError("that table's saved game is damaged, so it cannot go on", 503)

    def remove(self, code: str) -> None:
        if code in self._locks:
            with contextlib.suppress(OSError):
                self._file(code).unlink(missing_ok=True)
            self._unlock(code)

    def remove_forgotten(self) -> None:
        """Remove the rooms that nobody has come back to for a long time."""
        with contextlib.suppress(OSError):
            for file in self._path.glob("*.json"):
                with contextlib.suppress(OSError, RummyError):
                    if time.time() - file.stat().st_mtime > KEPT_SECONDS:
                        SavedRoom.read(file.read_bytes())
                        self._lock(file.stem)
                        self.remove(file.stem)

    def close(self) -> None:
        for code in list(self._locks):
            self._unlock(code)

    def _file(self, code: str) -> Path:
        return self._path / f"{code}.json"

    def _lock(self, code: str) -> None:
        if code not in self._locks:
            lock = filelock.FileLock(self._path / f".{code}.lock", timeout=0, thread_local=False)
            lock.acquire()  # the system frees it however the process ends
            self._locks[code] = lock

    def _unlock(self, code: str) -> None:
        if lock := self._locks.pop(code, None):
            lock.release()
            with contextlib.suppress(OSError):
                Path(lock.lock_file).unlink()
