"""Finding the files that ship, and reading those that people write."""

import json
import logging
import os
import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from rummy_env._support.checks import brief, whole_number
from rummy_env.errors import RummyError

MAX_TEXT_BYTES = 1_000_000

_NOT_TEXT = "latin-1"  # any bytes at all decode as this
_CODE_FENCE = re.compile(r"\A\s*+```\w*+(.*)```\s*+\Z", re.DOTALL)
_TRUTH_IN_ANY_CASE = re.compile(r"(?im)=[ \t]*(true|false)(?=[ \t]*(#|$))")

logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())  # it warns of an empty file


def shipped(folder: str) -> Path:
    """A folder of data, such as `configs`: inside this package once installed, else beside it."""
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
    from bs4 import UnicodeDammit  # slow to load, so not before a file is read

    # Named encodings, since statistical detectors misread files as short as ours.
    read = UnicodeDammit(data, user_encodings=[json.detect_encoding(data), "cp1252", _NOT_TEXT])
    if read.unicode_markup is None or read.original_encoding == _NOT_TEXT:
        raise RummyError(f"{source} is not text: save it as UTF-8")
    return re.sub("\r\n?", "\n", read.unicode_markup).replace("\N{NO-BREAK SPACE}", " ")


def read_text(path: str | os.PathLike[str]) -> str:
    try:
        with Path(path).open("rb") as file:
            data = file.read(MAX_TEXT_BYTES + 1)
    except (OSError, ValueError) as error:  # the second for a name that no file can have
        raise RummyError(f"cannot read {path}: {getattr(error, 'strerror', error)}") from error
    return decode_text(data, str(path))


def unfenced(text: str) -> str:
    """The text without the code fence that comes along from a chat or a README."""
    return _CODE_FENCE.sub(r"\1", text)


def read_toml(path: str | os.PathLike[str], newest_format: int) -> dict[str, Any]:
    """A TOML file's keys in lower case, less `format`, which is checked."""
    return parse_toml(read_text(path), str(path), newest_format)


def parse_toml(text: str, path: str, newest_format: int) -> dict[str, Any]:
    text = _TRUTH_IN_ANY_CASE.sub(lambda found: found[0].lower(), unfenced(text))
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
    check_format(path, values.pop("format", 1), newest_format)
    return values


def lower_keys(values: Mapping[Any, Any]) -> dict[str, Any]:
    if not hasattr(values, "items"):
        raise RummyError(f"expected keys and their values, not {brief(values)}")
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
