"""Writing an export's folder. It replaces an earlier export there, and never anything else."""

import contextlib
import json
import os
from collections.abc import Mapping
from pathlib import Path

from rummy_env import RummyError
from rummy_env._support.writing import write_atomically, writing_to

LISTING, LISTING_FORMAT = ".rummy-export.json", 1


def check_folder(out: Path) -> None:
    if os.path.lexists(out) and not os.path.isdir(out):  # noqa: PTH112
        raise RummyError(f"cannot export to {out}: it is a file, and this format needs a folder")


def write_folder(out: Path, files: Mapping[str, bytes]) -> tuple[Path, ...]:
    """Write files by their relative paths, and remove those that only an earlier export had."""
    check_folder(out)
    earlier = _listed_in(out)
    if taken := [name for name in files if name not in earlier and os.path.lexists(out / name)]:
        raise RummyError(
            f"the export would overwrite {out / taken[0]}, which no export wrote: "
            "move that, or export to another folder"
        )
    # Listed first, so that an export which is cut short can be run again.
    _write_listing(out, {*earlier, *files})
    for name, content in files.items():
        write_atomically(out / name, content)
    with writing_to(out):
        for name in earlier - set(files):
            (out / name).unlink(missing_ok=True)
            with contextlib.suppress(OSError):  # only the folders that this has emptied
                os.removedirs((out / name).parent)
    _write_listing(out, set(files))
    return tuple(out / name for name in files)


def _listed_in(out: Path) -> set[str]:
    """A listing that cannot be read vouches for nothing, and none vouches for a file outside."""
    with contextlib.suppress(OSError, ValueError, KeyError, TypeError):
        names = json.loads((out / LISTING).read_bytes())["files"]
        return {name for name in names if out.resolve() in (out / name).resolve().parents}
    return set()


def _write_listing(out: Path, names: set[str]) -> None:
    listing = {"format": LISTING_FORMAT, "files": sorted(names)}
    write_atomically(out / LISTING, json.dumps(listing, indent=1).encode())
