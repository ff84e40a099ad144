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
from rummy_env.engine.bits import DECK, lowest_card
from rummy_env.engine.instructions import FLAGS, SCRATCH_SIZE, trailing_zeros

_WORD = ir.IntType(64)
_BLOCK = 16  # the most bytes that one instruction can store
_LOW_BITS = 0x7F7F_7F7F_7F7F_7F7F
_GATHER = sum(1 << 7 * byte for byte in range(8))  # moves each byte's top bit into the top byte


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


# `engine.instructions`, where a GPU has a better way than the plain one. Neighbouring threads have
# rows that lie far apart, so each access is a trip to memory of its own: these make few of them.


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


def _store_lanes(row: Row, offset: int, lanes: int) -> None:
    cards = lanes & DECK
    while cards:
        row[offset + lowest_card(cards)] = 1
        cards &= cards - 1


def _load_flags(row: Row, offset: int) -> int:
    """By whole aligned words. Bytes beside the plane share its words, so reading them is safe."""
    before: int = (_address(row) + offset) % 8
    flags = 0
    for start in range(0, before + FLAGS, 8):
        word = _load_word(row, offset - before + start)
        tops = ((word & _LOW_BITS) + _LOW_BITS | word) & ~_LOW_BITS  # of the bytes that are not 0
        flags |= (tops * _GATHER >> 56 & 0xFF) << start
    return flags >> before & (1 << FLAGS) - 1


def _copy_plane(row: Row, offset: int, plane: Row) -> None:
    flags = _load_flags(plane, 0)
    while flags:
        row[offset + trailing_zeros(flags)] = plane[trailing_zeros(flags)]
        flags &= flags - 1


def _age_plane(plane: Row, oldest: int) -> None:
    flags = _load_flags(plane, 0)
    while flags:
        plane[trailing_zeros(flags)] = min(plane[trailing_zeros(flags)] + 1, oldest)
        flags &= flags - 1


def _copy_state(target: Any, source: Any) -> None:
    _copy_record(target, source)


def _scratch() -> Array:
    return cuda.local.array(SCRATCH_SIZE, np.int16)  # type: ignore[no-any-return]


@intrinsic
def _address(typing: Any, row: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.ptrtoint(context.make_array(row)(context, builder, arguments[0]).data, _WORD)

    return types.int64(row), generate


@intrinsic
def _load_word(typing: Any, row: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_pointer(context, builder, row, arguments, _WORD), align=8)

    return types.int64(row, types.int64), generate


@intrinsic
def _clear_block(typing: Any, row: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        block = ir.VectorType(_WORD, _BLOCK // 8)
        builder.store(block(None), _pointer(context, builder, row, arguments, block), align=_BLOCK)
        return context.get_dummy_value()

    return types.void(row, types.int64), generate


def _pointer(context: Any, builder: Any, row_type: Any, arguments: Any, item: Any) -> Any:
    row, index = arguments
    data = context.make_array(row_type)(context, builder, row).data
    return builder.bitcast(builder.gep(data, [index]), item.as_pointer())


@intrinsic
def _copy_record(typing: Any, target: Any, source: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pointers = [builder.bitcast(each, _WORD.as_pointer()) for each in arguments]
        cgutils.memcpy(builder, *pointers, _WORD(target.size // 8))
        return context.get_dummy_value()

    return types.void(target, source), generate


_INSTRUCTIONS: dict[Any, Any] = {
    instructions.popcount: _popcount,
    instructions.clear: _clear,
    instructions.store_lanes: _store_lanes,
    instructions.load_flags: _load_flags,
    instructions.copy_plane: _copy_plane,
    instructions.age_plane: _age_plane,
    instructions.copy_state: _copy_state,
    instructions.scratch: _scratch,
}
