"""Kernels as a GPU's machine code, kept beside the processor's. Making them needs no GPU."""

import functools
import hashlib
import importlib.metadata
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from cuda.bindings import nvjitlink, nvvm
from cuda.core import Linker, LinkerOptions, ObjectCode
from numba.core import event
from numba.core.caching import FunctionCache, IndexDataCacheFile

from rummy_env._support.interrupts import interrupts_held
from rummy_env.engine.backends.cache import dropped_if_damaged, fingerprint
from rummy_env.engine.backends.cuda.parameters import ParameterType
from rummy_env.engine.backends.rows import Signature
from rummy_env.errors import RummyError

_EMPTY_PROGRAM = b"""
target triple = "nvptx64-nvidia-cuda"
target datalayout = "e-i64:64-i128:128-v16:16-v32:32-n16:32:64"
!nvvmir.version = !{!0}
!0 = !{i32 2, i32 0}
"""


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
    """The kernel for a GPU of this compute capability, from the cache or else newly compiled."""
    try:
        folder = FunctionCache(function).cache_path
    except RuntimeError:  # no folder anywhere can be written
        return _compiled(function, types, capability)
    key = fingerprint(function), Signature.of(function), list(types), capability, _toolchain()
    # A file for each key, so that ranks which compile side by side cannot overwrite one another.
    name = f"{function.__name__}.cuda-{hashlib.sha256(repr(key).encode()).hexdigest()[:32]}"
    file = IndexDataCacheFile(folder, name, source_stamp=None)
    binary: Binary | None = None
    with dropped_if_damaged(file):
        binary = file.load(name)
    if binary is None:
        file.save(name, binary := _compiled(function, types, capability))
    return binary


@interrupts_held()  # as on the processor, an interrupted compile would break later ones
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
        cause = _brief_cause(error)
        raise RummyError(
            f"cannot compile {function.__name__} for this GPU ({architecture}): {cause}"
        ) from error


def _toolchain() -> tuple[object, ...]:
    """All that decides the machine code besides the kernel: the tools, and our use of them."""
    folder = Path(__file__).parent
    sources = [*sorted(folder.glob("*.py")), folder.parent / "rows.py"]
    try:
        versions = importlib.metadata.version("numba-cuda"), _nvvm_release(), nvjitlink.version()
    except Exception as error:  # each library has errors of its own
        raise RummyError(f"cannot load CUDA's compiler: {_brief_cause(error)}") from error
    return *versions, [path.read_bytes() for path in sources]


@functools.cache
def _nvvm_release() -> str:
    """The heading that NVVM puts on PTX, which names its build. `nvvm.version()` is only 2.0."""
    program = nvvm.create_program()
    try:
        nvvm.add_module_to_program(program, _EMPTY_PROGRAM, len(_EMPTY_PROGRAM), "empty")
        nvvm.compile_program(program, 0, [])
        ptx = bytearray(nvvm.get_compiled_result_size(program))
        nvvm.get_compiled_result(program, ptx)
    finally:
        nvvm.destroy_program(program)
    return ptx.decode()


def _brief_cause(error: Exception) -> str:
    return " ".join(str(error).split())[:200]
