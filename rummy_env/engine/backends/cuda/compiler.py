"""From a `per_game` function to PTX. This is the only module that knows of numba-cuda.

Its successor, numba-cuda-mlir, cannot yet compile the named tuples that the engine uses.
"""

import dis
import functools
import inspect
from collections.abc import Callable, Sequence
from types import FunctionType, ModuleType, SimpleNamespace
from typing import Any
from unittest import mock

import numpy as np
from llvmlite import ir
from numba import cuda
from numba.cuda import cgutils, types
from numba.cuda.extending import intrinsic
from numba.cuda.np.numpy_support import carray, from_dtype

from rummy_env._support.arrays import Array, Row
from rummy_env.engine import instructions
from rummy_env.engine.backends.cuda.parameters import ParameterType
from rummy_env.engine.backends.rows import Signature, defined
from rummy_env.engine.instructions import FLAGS, SCRATCH_SIZE, trailing_zeros

_BLOCK = 16  # the most bytes that one instruction can store


def ptx_of(
    function: Callable[..., Any], given: Sequence[ParameterType], capability: tuple[int, int]
) -> str:
    """A kernel of a count of rows, and then of `Signature.parameters` as `c_values` has them."""
    signature = Signature.of(function)
    parameters, arguments = {"_count": types.int64}, []
    for name, (dtype, ndim) in zip(signature.parameters.split(", "), given, strict=True):
        sizes = {f"_{name}_size{axis}": types.int64 for axis in range(ndim)}
        item = from_dtype(dtype)
        parameters |= {name: types.CPointer(item) if ndim else item, **sizes}
        arguments.append(f"_carray({name}, ({', '.join(sizes)},))" if ndim else name)
    # Two functions, since numba drops as unused a write to an array that was made beside it.
    one_row = f"def run(_row, {signature.parameters}):\n    {signature.call()}\n"
    source = (
        f"def run({', '.join(parameters)}):\n"
        f"    _row = _cuda.grid(1)\n"
        f"    if _row < _count:\n"
        f"        _one_row(_row, {', '.join(arguments)})\n"
    )
    body = cuda.jit(defined(one_row, function, _function=_twin(function)), device=True)
    kernel = defined(source, function, _one_row=body, _cuda=cuda, _carray=carray)
    # Each callee would ask the driver what it is being compiled for, and so open GPU 0.
    target = SimpleNamespace(compute_capability=capability)
    with mock.patch("numba.cuda.dispatcher.get_current_device", return_value=target):
        ptx, _ = cuda.compile_ptx(kernel, tuple(parameters.values()), cc=capability)
    return str(ptx)


@functools.cache
def _twin(function: FunctionType) -> Any:
    """The same code as a device function, whose callees are device functions too."""
    function = _INSTRUCTIONS.get(function, function)
    code, scope = function.__code__, dict(function.__globals__)
    named = {each.argval for each in dis.get_instructions(code) if each.opname == "LOAD_GLOBAL"}
    scope |= {name: _swapped(scope[name], code.co_names) for name in named & scope.keys()}
    twin = FunctionType(code, scope, None, function.__defaults__, function.__closure__)
    # Scratch room belongs to the frame that asks for it.
    return cuda.jit(twin, device=True, inline="always" if function is _scratch else "never")


def _swapped(value: Any, attributes: Sequence[str]) -> Any:
    if inspect.ismodule(value) and value not in (np, cuda):  # as in `v1.write_features`
        module, scope = ModuleType(value.__name__), vars(value)
        vars(module).update({name: _swapped(scope[name], ()) for name in scope.keys() & attributes})
        return module
    return _twin(value) if inspect.isfunction(value) else value


# `engine.instructions`, where a GPU has a better way than the plain one. Neighbouring threads write
# to rows that lie far apart, so each store is a trip to memory of its own: these make few of them.


def _popcount(word: int) -> Any:
    return np.int64(cuda.popc(np.int64(word)))


def _clear(row: Row) -> None:
    start = min(-_address(row) % _BLOCK, len(row))
    stop = start + (len(row) - start) // _BLOCK * _BLOCK
    for index in range(start):
        row[index] = 0
    for index in range(start, stop, _BLOCK):
        _clear_block(row, index)
    for index in range(stop, len(row)):
        row[index] = 0


def _store_flags(row: Row, offset: int, flags: int) -> None:
    while flags:
        row[offset + trailing_zeros(flags)] = 1
        flags &= flags - 1


def _copy_plane(row: Row, offset: int, plane: Row) -> None:
    for index in range(FLAGS):
        if plane[index]:
            row[offset + index] = plane[index]


def _copy_state(target: Any, source: Any) -> None:
    _copy_record(target, source)


def _scratch() -> Array:
    return cuda.local.array(SCRATCH_SIZE, np.int16)  # type: ignore[no-any-return]


@intrinsic
def _address(typing: Any, row: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(row)(context, builder, arguments[0]).data
        return builder.ptrtoint(data, ir.IntType(64))

    return types.int64(row), generate


@intrinsic
def _clear_block(typing: Any, row: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(row)(context, builder, arguments[0]).data
        block = ir.VectorType(ir.IntType(64), _BLOCK // 8)
        address = builder.bitcast(builder.gep(data, [arguments[1]]), block.as_pointer())
        builder.store(block(None), address, align=_BLOCK)
        return context.get_dummy_value()

    return types.void(row, types.int64), generate


@intrinsic
def _copy_record(typing: Any, target: Any, source: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        word = ir.IntType(64)
        pointers = [builder.bitcast(each, word.as_pointer()) for each in arguments]
        cgutils.memcpy(builder, *pointers, word(target.size // 8))
        return context.get_dummy_value()

    return types.void(target, source), generate


_INSTRUCTIONS: dict[Any, Any] = {
    instructions.popcount: _popcount,
    instructions.clear: _clear,
    instructions.store_flags: _store_flags,
    instructions.copy_plane: _copy_plane,
    instructions.copy_state: _copy_state,
    instructions.scratch: _scratch,
}
