"""The folder that holds a run, owned by one trainer at a time."""

import contextlib
import itertools
import json
import os
from collections.abc import Iterator
from pathlib import Path

import filelock
import safetensors
import safetensors.numpy

from rummy_agents.bots.learned.bot_file import RUN_BOT_NAME, RUN_STATE_NAME
from rummy_agents.bots.learned.stored import check_versions
from rummy_env import RummyError
from rummy_env._support.checksum import checksum
from rummy_env._support.writing import write_atomically
from rummy_training.runs.saved_state import RUN_FORMAT, SavedState

LOG_NAME = "log.csv"
CURVE_NAME = "curve.png"
BOARD_NAME = "tensorboard"
CHECKPOINTS_NAME = "checkpoints"
_HEADER_KEY = "rummy_run"
_CHECKSUM_KEY = "sha256"
_STATE_WAIT_SECONDS = 60.0  # for a blocked file: a run that cannot save has to stop


def chosen_folder(out: str | os.PathLike[str] | None, config: object, *, resume: bool) -> Path:
    """`out`; or else `runs/RECIPE`, or `runs/RECIPE-2` and so on if that is taken."""
    if out is not None:
        return Path(out)
    if resume:
        raise RummyError("to resume, give the run's folder with --out")
    name = Path(config).stem if isinstance(config, str | os.PathLike) else "bot"
    names = itertools.chain([name], (f"{name}-{number}" for number in itertools.count(2)))
    return next(path for each in names if not (path := Path("runs") / each).exists())


@contextlib.contextmanager
def claimed(folder: Path, *, resume: bool) -> Iterator[None]:
    """Hold the folder's lock. The system frees it however the process ends."""
    if resume and not os.path.isfile(folder / RUN_STATE_NAME):  # noqa: PTH113 - never raises
        raise RummyError(f"there is no run to resume in {folder}: it has no {RUN_STATE_NAME}")
    lock = filelock.FileLock(folder / ".lock", blocking=False)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except filelock.Timeout:
        raise RummyError(f"another trainer is using {folder}") from None
    except OSError as error:
        raise RummyError(f"cannot train in {folder}: {error.strerror or error}") from error
    try:
        if not resume:
            refuse_if_used(folder)
        yield
    finally:
        lock.release()


def refuse_if_used(folder: Path) -> None:
    if os.path.exists(folder / RUN_STATE_NAME):  # noqa: PTH110 - never raises
        raise RummyError(
            f"{folder} already holds a run: go on with --resume, or choose another --out"
        )
    for name in (RUN_BOT_NAME, LOG_NAME, CURVE_NAME, BOARD_NAME):
        if os.path.exists(folder / name):  # noqa: PTH110
            raise RummyError(f"{folder} already holds {name}: choose another --out")
    if any((folder / CHECKPOINTS_NAME).glob("step-*.safetensors")):
        raise RummyError(f"{folder} already holds a run's checkpoints: choose another --out")


def checkpoint_path(folder: Path, steps: int) -> Path:
    """Padded, so that the names sort in the order of training."""
    return folder / CHECKPOINTS_NAME / f"step-{steps:012}.safetensors"


def write_state(folder: Path, state: SavedState) -> None:
    header = {_HEADER_KEY: json.dumps(state.description), _CHECKSUM_KEY: _checksum(state)}
    data = safetensors.numpy.save(state.arrays, header)
    write_atomically(folder / RUN_STATE_NAME, data, _STATE_WAIT_SECONDS)


def read_state(folder: Path) -> SavedState:
    path = folder / RUN_STATE_NAME
    try:
        with safetensors.safe_open(path, "numpy") as file:
            header, names = file.metadata() or {}, file.keys()
            description = json.loads(header[_HEADER_KEY])
            check_versions(str(path), description, RUN_FORMAT)
            state = SavedState(description, {name: file.get_tensor(name) for name in names})
    except RummyError:
        raise
    except (safetensors.SafetensorError, OSError, LookupError, TypeError, ValueError) as error:
        raise RummyError(f"{path} is cut short, or is not a saved run: {error}") from None
    # The engine trusts the games that it is given, so damage must not get that far.
    if header.get(_CHECKSUM_KEY) != _checksum(state):
        raise RummyError(f"{path} is damaged: its checksum does not match")
    return state


def _checksum(state: SavedState) -> str:
    return checksum(json.dumps(state.description), state.arrays)
