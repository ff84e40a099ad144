"""Calls as LLVM's text, fit for any machine: `python -m` this with a module that lists `CALLS`.

It runs as a process of its own, because numba takes the settings below from its environment.
"""

import functools
import importlib
import os
import subprocess
import sys
from collections.abc import Callable, Sequence
from typing import Any

import numba
import numpy as np
from llvmlite import binding as llvm

from rummy_env.engine.backends.portable import calls
from rummy_env.engine.backends.portable.calls import Items, Local, Number, Struct
from rummy_env.engine.backends.rows import defined
from rummy_env.engine.jit import OPTIONS
from rummy_env.errors import RummyError

_SETTINGS = {
    # Optimising for this machine would fix its pointers' size, and its instructions, in the text.
    "NUMBA_OPT": "0",
    "NUMBA_CPU_NAME": "generic",
    "NUMBA_CPU_FEATURES": "",
    # Whatever a caller's memory holds, no index then reaches outside it.
    "NUMBA_BOUNDSCHECK": "1",
}


@functools.cache
def portable_text(module: str) -> str:
    """The calls that a module lists, as LLVM's text. It takes a minute or so."""
    done = subprocess.run(
        [sys.executable, "-m", __name__, module],
        env=os.environ | _SETTINGS | {"PYTHONPATH": os.pathsep.join(sys.path)},
        capture_output=True,
        text=True,
    )
    if done.returncode:
        raise RummyError(f"the engine could not be compiled: {done.stderr.strip()[-3000:]}")
    return done.stdout


def _linked(functions: Sequence[Callable[..., int]]) -> Any:
    """One module, in which only the calls' own names can be seen."""
    compiled = {calls.symbol_of(function): _as_cfunc(function) for function in functions}
    module, *others = (llvm.parse_assembly(each.inspect_llvm()) for each in compiled.values())
    for other in others:
        module.link_in(other)
    for value in (*module.functions, *module.global_variables):
        if not value.is_declaration:
            value.linkage = "internal"
    for symbol, each in compiled.items():
        entry = module.get_function(each.native_name)
        entry.name, entry.linkage = symbol, "external"
    return module


def _as_cfunc(function: Callable[..., int]) -> Any:
    """The function behind a check of its pointers, and with an index out of range as a code."""
    from rummy_env.engine.backends.portable import instructions  # it changes how numba compiles

    faults, arguments, scope = ["False"], [], dict(vars(instructions), _function=function)
    for name, how in calls.parameters_of(function).items():
        if isinstance(how, Number):
            arguments.append(f"_int64({name})")
            continue
        dtype, address = np.dtype(how.dtype), f"address_of({name})"
        scope[f"_{name}_type"] = numba.from_dtype(dtype)
        local = f"zeros_on_stack(_{name}_type)"
        if isinstance(how, Local):
            arguments.append(f"items_at({local}, 1)[0]")
            continue
        faults.append(f"{address} % {dtype.alignment} != 0")
        if isinstance(how, Struct) and how.may_be_null:
            arguments.append(f"items_at({name} if {address} else {local}, 1)[0]")
        elif isinstance(how, Struct):
            faults.append(f"{address} == 0")
            arguments.append(f"items_at({name}, 1)[0]")
        else:
            count = how.length or f"{name}_size"
            faults.append(f"{count} < 0 or ({count} > 0 and {address} == 0)")
            arguments.append(f"items_at({name}, {count})")

    passed = calls.passed_by_caller(function)
    source = (
        f"def run({', '.join(passed)}):\n"
        f"    if {' or '.join(faults)}:\n"
        f"        return {calls.BAD_POINTER}\n"
        f"    try:\n"
        f"        return _function({', '.join(arguments)})\n"
        f"    except Exception:\n"
        f"        return {calls.DAMAGED}\n"
    )
    signature = numba.int32(*map(_numba_type, passed.values()))
    options: dict[str, Any] = OPTIONS | {"no_cfunc_wrapper": False}
    return numba.cfunc(signature, **options)(defined(source, function, _int64=np.int64, **scope))


def _numba_type(how: Number | Struct | Items) -> Any:
    kind = numba.from_dtype(np.dtype(how.dtype))
    return kind if isinstance(how, Number) else numba.types.CPointer(kind)


if __name__ == "__main__":
    print(_linked(importlib.import_module(sys.argv[1]).CALLS))
