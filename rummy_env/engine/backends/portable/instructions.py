"""Pointers, the stack, and the one instruction that WebAssembly needs spelt another way."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin
from numba.np.arrayobj import populate_array

from rummy_env.engine.instructions import FLAGS, load_flags

_WORD = ir.IntType(64)
_VECTOR_BYTES = 16


@intrinsic
def address_of(_: Any, pointer: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.ptrtoint(arguments[0], _WORD)

    return types.int64(pointer), generate


@intrinsic
def items_at(_: Any, pointer: Any, count: Any) -> Any:
    """Numba's own `carray` needs the reference counts that kernels turn off."""
    kind = types.Array(pointer.dtype, 1, "C")

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        array = context.make_array(kind)(context, builder)
        size = _WORD(context.get_abi_sizeof(context.get_data_type(pointer.dtype)))
        populate_array(array, arguments[0], [arguments[1]], [size], size, meminfo=None)
        return array._getvalue()

    return kind(pointer, types.int64), generate


@intrinsic
def zeros_on_stack(_: Any, record: Any) -> Any:
    """A pointer to one blank item of a record type, which lasts as long as the calling function."""
    kind = types.CPointer(record.instance_type)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        words = ir.ArrayType(_WORD, -(-kind.dtype.size // 8))
        memory = cgutils.alloca_once(builder, words)
        cgutils.memset(builder, memory, _WORD(8 * words.count), 0)
        return builder.bitcast(memory, context.get_value_type(kind))

    return kind(record), generate


def _load_flags(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """With WebAssembly's vectors, LLVM silently miscompiles the CPU's test of 32 bytes at once."""
    row = context.make_array(signature.args[0])(context, builder, arguments[0])
    vector, flags = ir.VectorType(ir.IntType(8), _VECTOR_BYTES), _WORD(0)
    for first in range(0, FLAGS, _VECTOR_BYTES):
        start = _WORD(min(first, FLAGS - _VECTOR_BYTES))
        address = builder.gep(row.data, [builder.add(arguments[1], start)])
        part = builder.load(builder.bitcast(address, vector.as_pointer()), align=1)
        are_set = builder.icmp_signed("!=", part, vector(None))
        bits = builder.zext(builder.bitcast(are_set, ir.IntType(_VECTOR_BYTES)), _WORD)
        flags = builder.or_(flags, builder.shl(bits, start))
    return flags


# These types are more exact than those that the CPU registers, so this is the one chosen.
lower_builtin(load_flags, types.Array, types.int64)(_load_flags)
