"""Where a tournament's chance comes from.

A seed alone would not do. It is on the command line, it is usually small, and anyone who guessed
it could deal every hand. So it is hashed with a key that stays out of the tournament's folder.
"""

import contextlib
import functools
import hmac
import os
import secrets
from collections.abc import Callable
from pathlib import Path

from rummy_env import RummyError
from rummy_env._support.files import read_text
from rummy_env._support.writing import checked_file_path


def secret_numbers(key_file: str | os.PathLike[str] | None, seed: int) -> Callable[..., int]:
    """A function from any labels to 63 bits, from which neither key nor seed can be worked out.

    Args:
        key_file: Any text. It is made if it does not exist. None is the user's own.
        seed: Different seeds give unrelated numbers.
    """
    path = default_key_file() if key_file is None else checked_file_path(key_file)
    if not os.path.exists(path):  # noqa: PTH110 - never raises
        _make(path)
    if not (key := read_text(path).strip()):
        raise RummyError(f"the key in {path} is empty: delete the file to get a new one")
    return functools.partial(_number, key.encode(), seed)


def default_key_file() -> Path:
    settings = os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config"
    return Path(settings) / "rummy-env" / "tournament.key"


def _make(path: Path) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        private = functools.partial(os.open, mode=0o600)
        # Another tournament may have just made it.
        with contextlib.suppress(FileExistsError), open(path, "x", opener=private) as file:
            print(secrets.token_hex(32), file=file)
    except OSError as error:
        raise RummyError(
            f"cannot keep the key of the deals in {path}: {error.strerror}. "
            "Name another file with --key"
        ) from error


def _number(key: bytes, *labels: object) -> int:
    return int.from_bytes(hmac.digest(key, repr(labels).encode(), "sha256")[:8]) >> 1
