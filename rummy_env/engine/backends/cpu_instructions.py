"""`engine.instructions` in LLVM's terms, for which numba has no spelling."""

from collections.abc import Callable, Iterator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, type_callable
from numba.np.arrayobj import populate_array

from rummy_env.engine import instructions
from rummy_env.engine.instructions import FLAGS, LANE_BITS, LANE_FLAGS, LANES, SCRATCH_SIZE

_BYTE, _WORD = ir.IntType(8), ir.IntType(64)
_PLACES = [LANE_BITS * lane + flag for lane in range(LANES) for flag in range(LANE_FLAGS)]
# 52 flags move as two overlapping vectors of 32: with AVX2, LLVM aborts on a vector of 52.
_HALF = ir.IntType(32)
_BITS = ir.VectorType(ir.IntType(1), _HALF.width)
_BYTES = ir.VectorType(_BYTE, _HALF.width)
_CHOICES = ir.VectorType(ir.IntType(32), _HALF.width)  # of a shuffle
_HALF_STARTS = _WORD(0), _WORD(FLAGS - _HALF.width)
_CACHE_LINE = 64
_FOR_WRITING, _NEAREST_CACHE, _DATA_CACHE = 1, 3, 1  # the last arguments of `llvm.prefetch`
_SCRATCH = types.Array(types.int16, 1, "C")


def register() -> None:
    word, void = types.int64, types.void
    _define(instructions.popcount, _popcount, lambda _: word(word))
    _define(instructions.trailing_zeros, _trailing_zeros, lambda _: word(word))
    _define(instructions.clear, _clear, lambda row: void(row))
    _define(instructions.store_lanes, _store_lanes, lambda row, _, __: void(row, word, word))
    _define(instructions.load_flags, _load_flags, lambda row, _: word(row, word))
    _define(instructions.copy_plane, _copy_plane, lambda row, _, plane: void(row, word, plane))
    _define(instructions.age_plane, _age_plane, lambda plane, _: void(plane, types.int8))
    _define(instructions.copy_state, _copy_state, lambda target, source: void(target, source))
    _define(instructions.scratch, _scratch, lambda: _SCRATCH())


def _define(function: Any, generate: Callable[..., Any], typed: Callable[..., Any]) -> None:
    type_callable(function)(lambda context: typed)
    lower_builtin(function, types.VarArg(types.Any))(generate)


def _popcount(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.ctpop(arguments[0])


def _trailing_zeros(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.cttz(arguments[0], ir.IntType(1)(0))


def _clear(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    row = context.make_array(signature.args[0])(context, builder, arguments[0])
    cgutils.memset(builder, row.data, row.nitems, 0)
    # A batch clears the next row soon, and a large one would wait for that row's memory.
    _prefetch(builder, builder.gep(row.data, [row.nitems]), row.nitems)
    return context.get_dummy_value()


def _prefetch(builder: Any, start: Any, size: Any) -> None:
    """Ask for bytes that will be written. It is only a hint, so any address is safe."""
    hints = [ir.IntType(32)(value) for value in (_FOR_WRITING, _NEAREST_CACHE, _DATA_CACHE)]
    signature = ir.FunctionType(ir.VoidType(), [start.type, *(hint.type for hint in hints)])
    prefetch = builder.module.declare_intrinsic("llvm.prefetch", fnty=signature)
    with cgutils.for_range_slice(builder, _WORD(0), size, _WORD(_CACHE_LINE)) as (offset, _):
        builder.call(prefetch, [builder.gep(start, [offset]), *hints])


def _halves(context: Any, builder: Any, signature: Any, arguments: Any) -> Iterator[Any]:
    """The first flag of each half, and the address of its bytes."""
    row = context.make_array(signature.args[0])(context, builder, arguments[0])
    for start in _HALF_STARTS:
        address = builder.gep(row.data, [builder.add(arguments[1], start)])
        yield start, builder.bitcast(address, _BYTES.as_pointer())


def _store_lanes(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """Each entry takes the byte of the word that has its bit, and tests that bit."""
    word = builder.bitcast(arguments[2], ir.VectorType(_BYTE, _WORD.width // _BYTE.width))
    for start, address in _halves(context, builder, signature, arguments):
        places = _PLACES[start.constant :][: _HALF.width]
        which = _CHOICES([place // _BYTE.width for place in places])
        masks = _BYTES([1 << place % _BYTE.width for place in places])
        bits = builder.and_(builder.shuffle_vector(word, word, which), masks)
        flags = builder.zext(builder.icmp_unsigned("==", bits, masks), _BYTES)
        builder.store(flags, address, align=1)
    return context.get_dummy_value()


def _load_flags(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    flags = _WORD(0)
    for start, address in _halves(context, builder, signature, arguments):
        bits = builder.icmp_signed("!=", builder.load(address, align=1), _BYTES(None))
        half = builder.zext(builder.bitcast(bits, _HALF), _WORD)
        flags = builder.or_(flags, builder.shl(half, start))
    return flags


def _copy_plane(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """Written as a loop, it would first test whether the source and the target overlap."""
    source = context.make_array(signature.args[2])(context, builder, arguments[2]).data
    for start, address in _halves(context, builder, signature, arguments):
        half = builder.bitcast(builder.gep(source, [start]), address.type)
        builder.store(builder.load(half, align=1), address, align=1)
    return context.get_dummy_value()


def _age_plane(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """A loop would widen each byte to 64 bits. The halves overlap, so both are read first."""
    halves = _halves(context, builder, signature, [arguments[0], _WORD(0)])
    oldest = builder.insert_element(_BYTES(None), arguments[1], _HALF(0))
    oldest = builder.shuffle_vector(oldest, oldest, _CHOICES(None))
    for address, ages in [(address, builder.load(address, align=1)) for _, address in halves]:
        begun = builder.icmp_signed(">", ages, _BYTES(None))
        growing = builder.and_(begun, builder.icmp_signed("<", ages, oldest))
        builder.store(builder.add(ages, builder.zext(growing, _BYTES)), address, align=1)
    return context.get_dummy_value()


def _copy_state(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    (target, source), size = arguments, _WORD(signature.args[0].size)
    cgutils.raw_memcpy(builder, target, source, size, itemsize=1, align=1)
    return context.get_dummy_value()


def _scratch(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    array, item = context.make_array(_SCRATCH)(context, builder), ir.IntType(16)
    memory, size = cgutils.alloca_once(builder, item, SCRATCH_SIZE), _WORD(item.width // 8)
    populate_array(array, memory, [_WORD(SCRATCH_SIZE)], [size], size, meminfo=None)
    return array._getvalue()
