"""The calls as WebAssembly. It ships prebuilt, and `make wasm` runs this to build it again."""

import hashlib
import inspect
from pathlib import Path

from rummy_agents.export.portable import interface
from rummy_env._support.files import shipped
from rummy_env.engine.backends import cpu_instructions, portable
from rummy_env.engine.backends.cache import source_digest
from rummy_env.engine.backends.portable.calls import parameters_of, symbol_of

MODULE = shipped("js") / "rummy.wasm"
BUILT_FROM = MODULE.with_suffix(".sha256")


def sources_digest() -> str:
    """Changes whenever the module would: with a kernel, a constant, a layout or the compiler."""
    compiler = [
        *sorted(Path(portable.__file__).parent.glob("*.py")),
        Path(inspect.getfile(cpu_instructions)),
    ]
    parts = [path.read_text("utf-8") for path in compiler]
    parts += [f"{source_digest(call)} {parameters_of(call)}" for call in interface.CALLS]
    return hashlib.sha256("".join(parts).encode()).hexdigest()


def build() -> bytes:
    from rummy_env.engine.backends.portable.compiler import portable_text
    from rummy_env.engine.backends.portable.targets import webassembly

    return webassembly(portable_text(interface.__name__), map(symbol_of, interface.CALLS))


if __name__ == "__main__":
    MODULE.write_bytes(build())
    BUILT_FROM.write_text(sources_digest() + "\n")
