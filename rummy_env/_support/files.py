"""Finding the files that ship, and reading those that people write."""

import codecs
import os
import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from rummy_env._support.checks import whole_number
from rummy_env.errors import RummyError

MAX_TEXT_BYTES = 1_000_000

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),  # before UTF-16, whose mark begins this one
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_TRUTH_IN_ANY_CASE = re.compile(r"(?im)=[ \t]*(true|false)(?=[ \t]*(#|$))")


def shipped(folder: str) -> Path:
    """`configs` or `checkpoints`: inside this package when installed, beside it in a checkout."""
    package = Path(__file__).parents[1]
    return package / folder if (package / folder).is_dir() else package.parent / folder


def looks_like_file(name: str | os.PathLike[str]) -> bool:
    """Whether something that could be a name or a path is meant as a path."""
    path = Path(name)
    return bool(path.suffix) or len(path.parts) > 1 or os.path.exists(name)  # noqa: PTH110


def decode_text(data: bytes, source: str) -> str:
    """Text from bytes in whichever encoding and line ending an editor chose."""
    if len(data) > MAX_TEXT_BYTES:
        raise RummyError(f"{source} is larger than the limit of 1 MB")
    encoding = next((name for mark, name in _BYTE_ORDER_MARKS if data.startswith(mark)), None)
    if encoding is None and 0 in data[:2]:
        encoding = "utf-16-le" if data[0] else "utf-16-be"
    for candidate in [encoding] if encoding else ["utf-8-sig", "cp1252"]:
        try:
            text = data.decode(candidate)
        except UnicodeDecodeError:
            continue
        return text.replace("\r\n", "\n").replace("\r", "\n").replace("\N{NO-BREAK SPACE}", " ")
    raise RummyError(f"{source} is not text: save it as UTF-8")


def read_text(path: str | os.PathLike[str]) -> str:
    try:
        with Path(path).open("rb") as file:
            data = file.read(MAX_TEXT_BYTES + 1)
    except (OSError, ValueError) as error:  # the second for a name that no file can have
        raise RummyError(f"cannot read {path}: {getattr(error, 'strerror', error)}") from error
    return decode_text(data, str(path))


def read_toml(path: str | os.PathLike[str], newest_format: int) -> dict[str, Any]:
    """A TOML file's keys in lower case, less `format`, which is checked."""
    text = _TRUTH_IN_ANY_CASE.sub(lambda found: found[0].lower(), read_text(path))
    try:
        values = tomllib.loads(text)
    except ValueError as error:
        raise RummyError(f"{path} is not valid TOML: {error}") from error
    except RecursionError:
        raise RummyError(f"{path} is nested too deeply") from None
    try:
        values = lower_keys(values)
    except RummyError as error:
        raise RummyError(f"{path}: {error}") from None
    check_format(str(path), values.pop("format", 1), newest_format)
    return values


def lower_keys(values: Mapping[Any, Any]) -> dict[str, Any]:
    lowered: dict[str, Any] = {}
    for key, value in values.items():
        name = str(key).strip().lower()
        if name in lowered:
            raise RummyError(f"{name} is given twice")
        lowered[name] = value
    return lowered


def check_format(source: str, version: object, newest: int) -> None:
    if whole_number(f"the format of {source}", version, 1, 2**31) > newest:
        raise RummyError(
            f"{source} has format {version}, and this version of rummy-env reads up to {newest}: "
            "upgrade rummy-env"
        )
