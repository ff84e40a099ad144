"""Single machine instructions that numba has no spelling for. They work only inside kernels."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

_WORD = ir.IntType(64)
_BITS = ir.VectorType(ir.IntType(1), 52)
_BYTES = ir.VectorType(ir.IntType(8), 52)


def _popcount(context: Any, word: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return types.int64(types.int64), generate


def _trailing_zeros(context: Any, word: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], ir.IntType(1)(0))

    return types.int64(types.int64), generate


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    row = context.make_array(signature.args[0])(context, builder, arguments[0])
    return builder.bitcast(builder.gep(row.data, [arguments[1]]), _BYTES.as_pointer())


def _store_flags(context: Any, row: Any, offset: Any, flags: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        bits = builder.bitcast(builder.trunc(arguments[2], ir.IntType(52)), _BITS)
        address = _address(context, builder, signature, arguments)
        builder.store(builder.zext(bits, _BYTES), address, align=1)

    return types.void(row, types.int64, types.int64), generate


def _load_flags(context: Any, row: Any, offset: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        flags = builder.load(_address(context, builder, signature, arguments), align=1)
        bits = builder.icmp_signed("!=", flags, _BYTES(None))
        return builder.zext(builder.bitcast(bits, ir.IntType(52)), _WORD)

    return types.int64(row, types.int64), generate


popcount: Any = intrinsic(_popcount)
trailing_zeros: Any = intrinsic(_trailing_zeros)
# (row, offset, flags): the low 52 bits of `flags` become 52 bytes of a contiguous int8 row.
store_flags: Any = intrinsic(_store_flags)
# (row, offset): the reverse, with a bit for each byte that is not zero.
load_flags: Any = intrinsic(_load_flags)
