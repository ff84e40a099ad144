"""Kernels as a GPU's machine code, kept beside the processor's. Making them needs no GPU."""

import hashlib
import importlib.metadata
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from cuda.core import Linker, LinkerOptions, ObjectCode
from numba.core import event
from numba.core.caching import FunctionCache, IndexDataCacheFile

from rummy_env.engine.backends.cache import fingerprint
from rummy_env.engine.backends.cuda.parameters import ParameterType
from rummy_env.engine.backends.rows import Signature
from rummy_env.errors import RummyError


class Binary(NamedTuple):
    ptx: str
    cubin: bytes
    """What is loaded, since a driver that is older than the compiler refuses its PTX."""

    @property
    def entry(self) -> str:
        return str(re.findall(r"\.entry (\S+)\(", self.ptx)[0])


def binary_of(
    function: Callable[..., Any], types: Sequence[ParameterType], capability: tuple[int, int]
) -> Binary:
    try:
        folder = FunctionCache(function).cache_path
    except RuntimeError:  # no folder anywhere can be written
        return _compiled(function, types, capability)
    key = fingerprint(function), Signature.of(function), list(types), capability, _toolchain()
    # A file for each key, so that ranks which compile side by side cannot overwrite one another.
    name = f"{function.__name__}.cuda-{hashlib.sha256(repr(key).encode()).hexdigest()[:32]}"
    file = IndexDataCacheFile(folder, name, source_stamp=None)
    binary: Binary | None = file.load(name)
    if binary is None:
        file.save(name, binary := _compiled(function, types, capability))
    return binary


def _compiled(
    function: Callable[..., Any], types: Sequence[ParameterType], capability: tuple[int, int]
) -> Binary:
    architecture = "sm_{}{}".format(*capability)
    try:
        from rummy_env.engine.backends.cuda.compiler import ptx_of  # slow, and seldom needed

        with event.trigger_event("numba:compile"):  # so that a command can say why it waits
            ptx = ptx_of(function, types, capability)
        linker = Linker(ObjectCode.from_ptx(ptx.encode()), options=LinkerOptions(arch=architecture))
        return Binary(ptx, bytes(linker.link("cubin").code))
    except Exception as error:  # each of the compiler's libraries has errors of its own
        cause = " ".join(str(error).split())[:200]
        raise RummyError(
            f"cannot compile {function.__name__} for this GPU ({architecture}): {cause}"
        ) from error


def _toolchain() -> tuple[str, list[bytes]]:
    """What decides the machine code, and no kernel names."""
    folder = Path(__file__).parent
    sources = [*sorted(folder.glob("*.py")), folder.parent / "rows.py"]
    return importlib.metadata.version("numba-cuda"), [path.read_bytes() for path in sources]
