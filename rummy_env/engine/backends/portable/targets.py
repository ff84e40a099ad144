"""From the compiler's text to an object file, or to a WebAssembly module."""

import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from llvmlite import binding as llvm

from rummy_env._support.checks import brief
from rummy_env.errors import RummyError

_WASM, _WASM_FEATURES = "wasm32-unknown-unknown", "+simd128,+bulk-memory,+sign-ext"
_WASM_IMPORTS = "exp", "log"
_PROCESSORS = re.compile(r"(x86_64|amd64|aarch64|arm64|armv7\w*|wasm32)(-[\w.]+)+")
_EXAMPLES = "x86_64-linux-gnu, x86_64-pc-windows-msvc, arm64-apple-ios or aarch64-linux-android"


def checked_target(target: str | None) -> str:
    """An LLVM triple; by default this machine's. Weights and games are little-endian."""
    if target is None:
        return str(llvm.get_process_triple())
    if not isinstance(target, str) or not _PROCESSORS.fullmatch(target.strip().lower()):
        raise RummyError(f"unknown target {brief(target)}: give a triple such as {_EXAMPLES}")
    return target.strip().lower()


def object_code(text: str, target: str, features: str = "") -> bytes:
    """An object file, for the oldest processor of a checked target."""
    machine = _machine(target, features)
    module = llvm.parse_assembly(text)
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    passes = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=2))
    passes.getModulePassManager().run(module, passes)
    return bytes(machine.emit_object(module))


def webassembly(text: str, symbols: Iterable[str]) -> bytes:
    """A module that exports the symbols, its memory, and `__heap_base`, where its own data ends."""
    if not (linker := shutil.which("wasm-ld")):
        raise RummyError("building the WebAssembly module needs wasm-ld, which is part of lld")
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "code.o").write_bytes(object_code(text, _WASM, _WASM_FEATURES))
        Path(folder, "imports").write_text("\n".join(_WASM_IMPORTS))
        # With the stack first, overflowing it stops the call and cannot reach any data.
        flags = ["--no-entry", "--strip-all", "--stack-first", "--allow-undefined-file=imports"]
        flags += [f"--export={name}" for name in (*symbols, "__heap_base")]
        subprocess.run([linker, *flags, "code.o", "-o", "module.wasm"], cwd=folder, check=True)
        return Path(folder, "module.wasm").read_bytes()


def _machine(target: str, features: str) -> Any:
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    # LLVM reads a triple by place, so one that leaves its vendor out would be misread.
    processor, rest = target.split("-", 1)
    has_vendor = rest.split("-")[0] in ("apple", "pc", "unknown", "w64") or rest.count("-") > 1
    triple = target if has_vendor else f"{processor}-unknown-{rest}"
    try:
        found = llvm.Target.from_triple(triple)
    except RuntimeError:
        raise RummyError(f"this llvmlite cannot compile for {target}") from None
    relocation = "default" if processor == "wasm32" else "pic"
    return found.create_target_machine(
        features=features, opt=2, reloc=relocation, codemodel="default"
    )
