"""The container of every bot file: safetensors, with a JSON description in the header."""

import json
import os
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import safetensors
import safetensors.numpy

from rummy_agents.features import FEATURE_SETS
from rummy_env import ENV_ID, RummyError
from rummy_env._support.arrays import Array
from rummy_env._support.checks import brief
from rummy_env._support.checksum import checksum
from rummy_env._support.files import check_format
from rummy_env._support.writing import write_atomically

T = TypeVar("T")

BOT_FORMAT = 2
"""Format 2 added the goal `points`, and networks of one's own."""
OWN_NETWORK = "own_network"  # the key that only such a network's description has
SAVED_FORMAT = 3
"""Format 3 is for modules that `save_bot` saved, and no other kind of bot has it."""
SAVED_MODULE = "saved_module"  # the key that only their descriptions have
_HEADER_KEY = "rummy_bot"
_CHECKSUM_KEY = "sha256"  # the first release wrote none


def write_bot(
    path: str | os.PathLike[str], description: dict[str, Any], tensors: dict[str, Array]
) -> None:
    text = json.dumps(description)
    header = {_HEADER_KEY: text, _CHECKSUM_KEY: checksum(text, tensors)}
    write_atomically(path, safetensors.numpy.save(tensors, header))


def read_bot(
    path: str | os.PathLike[str], assemble: Callable[[dict[str, Any], Mapping[str, Array]], T]
) -> T:
    """What `assemble` makes of a file's description and tensors. Any fault names the file."""
    try:
        with safetensors.safe_open(path, "numpy") as file:
            header = file.metadata() or {}
            if _HEADER_KEY not in header:
                raise RummyError(f"{path} is a safetensors file, but not a Rummy bot")
            description = json.loads(header[_HEADER_KEY])
            newest = SAVED_FORMAT if SAVED_MODULE in description else BOT_FORMAT
            check_versions(str(path), description, newest)
            names = file.keys()
            tensors = {name: file.get_tensor(name) for name in names}
        if header.get(_CHECKSUM_KEY) not in (None, checksum(header[_HEADER_KEY], tensors)):
            raise RummyError(f"{path} is damaged: its checksum does not match")
        return assemble(description, tensors)
    except safetensors.SafetensorError as error:
        raise RummyError(f"{path} is cut short, or is not a safetensors file: {error}") from None
    except OSError as error:
        cause = error.strerror or str(error).removesuffix(f": {path}")
        raise RummyError(f"cannot read {path}: {cause}") from error
    except RummyError as error:
        raise RummyError(f"{path}: {error}" if str(path) not in str(error) else error) from None
    except (LookupError, TypeError, ValueError, RecursionError) as error:
        raise RummyError(f"{path} has a damaged description: {error!r}") from None


def check_versions(source: str, description: dict[str, Any], newest_format: int) -> None:
    """Refuse a bot or a run that a later release made."""
    check_format(source, description["format"], newest_format)
    try:
        known("environment", description["environment"], {ENV_ID: ENV_ID})
        known("features", description["features"], FEATURE_SETS)
    except RummyError as error:
        raise RummyError(f"{source}: {error}") from None


def known(what: str, needed: Any, versions: Mapping[Any, T]) -> T:
    if needed not in versions:
        raise RummyError(
            f"it needs {what} {brief(needed)}, and this version of rummy-env has "
            f"{', '.join(map(str, versions))}: upgrade rummy-env"
        )
    return versions[needed]
