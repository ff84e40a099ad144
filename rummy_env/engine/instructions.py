"""Single machine instructions that numba has no spelling for. They work only inside kernels."""

from collections.abc import Iterator
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

_WORD = ir.IntType(64)
# 52 flags move as two overlapping vectors of 32: with AVX2, LLVM aborts on a vector of 52.
_HALF = ir.IntType(32)
_BITS = ir.VectorType(ir.IntType(1), _HALF.width)
_BYTES = ir.VectorType(ir.IntType(8), _HALF.width)
_HALF_STARTS = _WORD(0), _WORD(52 - _HALF.width)


def _popcount(context: Any, word: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return types.int64(types.int64), generate


def _trailing_zeros(context: Any, word: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], ir.IntType(1)(0))

    return types.int64(types.int64), generate


def _halves(context: Any, builder: Any, signature: Any, arguments: Any) -> Iterator[Any]:
    """The first flag of each half, and the address of its bytes."""
    row = context.make_array(signature.args[0])(context, builder, arguments[0])
    for start in _HALF_STARTS:
        address = builder.gep(row.data, [builder.add(arguments[1], start)])
        yield start, builder.bitcast(address, _BYTES.as_pointer())


def _store_flags(context: Any, row: Any, offset: Any, flags: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        for start, address in _halves(context, builder, signature, arguments):
            bits = builder.bitcast(builder.trunc(builder.lshr(arguments[2], start), _HALF), _BITS)
            builder.store(builder.zext(bits, _BYTES), address, align=1)

    return types.void(row, types.int64, types.int64), generate


def _load_flags(context: Any, row: Any, offset: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        flags = _WORD(0)
        for start, address in _halves(context, builder, signature, arguments):
            bits = builder.icmp_signed("!=", builder.load(address, align=1), _BYTES(None))
            half = builder.zext(builder.bitcast(bits, _HALF), _WORD)
            flags = builder.or_(flags, builder.shl(half, start))
        return flags

    return types.int64(row, types.int64), generate


def _copy_plane(context: Any, row: Any, offset: Any, plane: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        source = context.make_array(signature.args[2])(context, builder, arguments[2]).data
        for start, address in _halves(context, builder, signature, arguments):
            half = builder.bitcast(builder.gep(source, [start]), address.type)
            builder.store(builder.load(half, align=1), address, align=1)

    return types.void(row, types.int64, plane), generate


popcount: Any = intrinsic(_popcount)
trailing_zeros: Any = intrinsic(_trailing_zeros)
# (row, offset, flags): the low 52 bits of `flags` become 52 bytes of a contiguous int8 row.
store_flags: Any = intrinsic(_store_flags)
# (row, offset): the reverse, with a bit for each byte that is not zero.
load_flags: Any = intrinsic(_load_flags)
# (row, offset, plane): copies 52 bytes. A loop would first test whether the two overlap.
copy_plane: Any = intrinsic(_copy_plane)
