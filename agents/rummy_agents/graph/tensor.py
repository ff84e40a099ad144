"""Writing an ONNX graph as ordinary arithmetic.

A `Tensor` records each operator applied to it, so a function written for numbers or arrays, such
as the engine's bit tricks or the network's forward pass, builds its own graph when given one.
There are three types, promoted as numpy does: conditions are bool, bitboards and indices are
int64, and every other number is float32.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

OPSET = 18  # the first with bitwise operators
_IR_VERSION = 8  # the oldest for that opset, which lets older runtimes load the file

BOOL, INT, FLOAT = _TYPES = np.dtype(np.bool_), np.dtype(np.int64), np.dtype(np.float32)
_UNSIGNED = np.dtype(np.uint64)
_END = np.iinfo(np.int64).max


class Graph:
    """Nodes in the order they were made. A repeated node or constant is kept once."""

    def __init__(self) -> None:
        self._inputs: list[onnx.ValueInfoProto] = []
        self._constants: dict[object, onnx.TensorProto] = {}
        self._nodes: dict[object, onnx.NodeProto] = {}

    def input(self, name: str, dtype: Any, size: int) -> "Tensor":
        """An input of [batch, size]."""
        self._inputs.append(_declaration(name, np.dtype(dtype), (size,)))
        return Tensor(self, name, np.dtype(dtype))

    def constant(self, values: Any, dtype: Any = None) -> "Tensor":
        array = np.asarray(values, dtype or _type_of(values))
        key = array.dtype, array.shape, array.tobytes()
        if key not in self._constants:
            self._constants[key] = numpy_helper.from_array(array, f"c{len(self._constants)}")
        return Tensor(self, self._constants[key].name, array.dtype)

    def node(self, operator: str, inputs: Sequence["Tensor"], **attributes: Any) -> str:
        names = [tensor.name for tensor in inputs]
        key = operator, *names, *attributes.items()
        if key not in self._nodes:
            output = f"t{len(self._nodes)}"
            self._nodes[key] = helper.make_node(operator, names, [output], **attributes)
        return str(self._nodes[key].output[0])

    def model(self, outputs: Mapping[str, tuple["Tensor", tuple[int, ...]]]) -> onnx.ModelProto:
        """The model of these outputs, each with its shape after the batch axis."""
        nodes = [helper.make_node("Identity", [t.name], [name]) for name, (t, _) in outputs.items()]
        needed = {tensor.name for tensor, _ in outputs.values()}
        for node in reversed(self._nodes.values()):
            if node.output[0] in needed:
                nodes.append(node)
                needed.update(node.input)
        graph = helper.make_graph(
            nodes[::-1],
            "rummy_bot",
            self._inputs,
            [_declaration(name, tensor.dtype, shape) for name, (tensor, shape) in outputs.items()],
            [constant for constant in self._constants.values() if constant.name in needed],
        )
        return helper.make_model(
            graph,
            producer_name="rummy-env",
            ir_version=_IR_VERSION,
            opset_imports=[helper.make_opsetid("", OPSET)],
        )


def _declaration(name: str, dtype: np.dtype[Any], shape: tuple[int, ...]) -> onnx.ValueInfoProto:
    element = helper.np_dtype_to_tensor_dtype(dtype)
    return helper.make_tensor_value_info(name, element, ["batch", *shape])


def _arithmetic(operator: str, least: np.dtype[Any] = INT) -> Callable[[Any, Any], "Tensor"]:
    return lambda left, right: apply(operator, *_promoted(left, right, least=least))


def _comparison(operator: str) -> Callable[[Any, Any], "Tensor"]:
    return lambda left, right: apply(operator, *_promoted(left, right), dtype=BOOL)


def _bitwise(operator: str) -> Callable[..., "Tensor"]:
    def combine(*values: Any) -> "Tensor":
        inputs = _promoted(*values, least=BOOL)
        return apply(operator if inputs[0].dtype == BOOL else f"Bitwise{operator}", *inputs)

    return combine


def _shift(direction: str) -> Callable[[Any, Any], "Tensor"]:
    # ONNX shifts only unsigned integers.
    return lambda value, bits: apply(
        "BitShift", *_as_type(_UNSIGNED, value, bits), direction=direction
    ).astype(INT)


def _reflected(operation: Callable[[Any, Any], "Tensor"]) -> Callable[[Any, Any], "Tensor"]:
    return lambda right, left: operation(left, right)


@dataclass(frozen=True, eq=False)
class Tensor:
    graph: Graph
    name: str
    dtype: np.dtype[Any]

    __array_ufunc__ = None  # makes `array * tensor` ask the tensor

    __add__ = __radd__ = _arithmetic("Add")
    __sub__ = _arithmetic("Sub")
    __rsub__ = _reflected(_arithmetic("Sub"))
    __mul__ = __rmul__ = _arithmetic("Mul")
    __truediv__ = _arithmetic("Div", FLOAT)
    __matmul__ = _arithmetic("MatMul")
    __and__ = __rand__ = _bitwise("And")
    __or__ = __ror__ = _bitwise("Or")
    __xor__ = _bitwise("Xor")
    __invert__ = _bitwise("Not")
    __lshift__ = _shift("LEFT")
    __rlshift__ = _reflected(_shift("LEFT"))
    __rshift__ = _shift("RIGHT")
    __lt__ = _comparison("Less")
    __le__ = _comparison("LessOrEqual")
    __gt__ = _comparison("Greater")
    __ge__ = _comparison("GreaterOrEqual")
    __eq__ = _comparison("Equal")  # type: ignore[assignment]

    def __ne__(self, other: object) -> "Tensor":  # type: ignore[override]
        return ~_comparison("Equal")(self, other)

    def __neg__(self) -> "Tensor":
        return _arithmetic("Sub")(0, self)

    def __bool__(self) -> bool:
        raise TypeError("a graph cannot branch on a tensor's value: use `where`")

    def __getitem__(self, index: tuple[Any, ...]) -> "Tensor":
        """Whole numbers, slices and None, which an opening `...` counts from the last axis."""
        from_end = index[0] is Ellipsis
        result, done = self, 0
        for item in reversed(index[1:]) if from_end else index:
            axis = -1 - done if from_end else done
            if item is None:
                result = apply("Unsqueeze", result, self.graph.constant([axis]))
            elif not isinstance(item, slice):
                result = apply("Gather", result, self.graph.constant(item), axis=axis)
                continue
            elif item != slice(None):
                bounds = item.start or 0, _END if item.stop is None else item.stop, axis
                result = apply("Slice", result, *(self.graph.constant([b]) for b in bounds))
            done += 1
        return result

    def astype(self, dtype: np.dtype[Any]) -> "Tensor":
        if dtype == self.dtype:
            return self
        return apply("Cast", self, dtype=dtype, to=helper.np_dtype_to_tensor_dtype(dtype))

    def reshape(self, *shape: int) -> "Tensor":
        """A size of 0 keeps that axis as it is."""
        return apply("Reshape", self, self.graph.constant(shape))

    def sum(self, axis: int, keepdims: bool = False) -> "Tensor":
        return self._reduce("ReduceSum", axis, keepdims)

    def max(self, axis: int, keepdims: bool = False) -> "Tensor":
        return self._reduce("ReduceMax", axis, keepdims)

    def min(self, axis: int, keepdims: bool = False) -> "Tensor":
        return self._reduce("ReduceMin", axis, keepdims)

    def any(self, axis: int, keepdims: bool = False) -> "Tensor":
        return self.max(axis, keepdims) > 0

    def _reduce(self, operator: str, axis: int, keepdims: bool) -> "Tensor":
        axes = self.graph.constant([axis])
        return apply(operator, self.astype(FLOAT), axes, keepdims=int(keepdims))


def apply(
    operator: str, *inputs: Tensor, dtype: np.dtype[Any] | None = None, **attributes: Any
) -> Tensor:
    """Any ONNX operator. The result has the first input's type unless `dtype` says otherwise."""
    graph = inputs[0].graph
    name = graph.node(operator, inputs, **attributes)
    return Tensor(graph, name, inputs[0].dtype if dtype is None else dtype)


minimum = _arithmetic("Min", FLOAT)
maximum = _arithmetic("Max", FLOAT)


def where(condition: Tensor, then: Any, otherwise: Any) -> Tensor:
    _, then, otherwise = _promoted(condition, then, otherwise)
    return apply("Where", condition, then, otherwise, dtype=then.dtype)


def lookup(table: Any, index: Tensor) -> Tensor:
    """`table[index]`, for a constant table."""
    return apply("Gather", index.graph.constant(table), index.astype(INT))


def concatenate(tensors: Sequence[Tensor]) -> Tensor:
    """Join along the last axis."""
    return apply("Concat", *_promoted(*tensors, least=BOOL), axis=-1)


def stack(tensors: Sequence[Tensor]) -> Tensor:
    """Join along a new last axis."""
    return concatenate([tensor[..., None] for tensor in tensors])


def _type_of(value: Any) -> np.dtype[Any]:
    kind = value.dtype.kind if isinstance(value, Tensor) else np.asarray(value).dtype.kind
    return {"b": BOOL, "f": FLOAT}.get(kind, INT)


def _promoted(*values: Any, least: np.dtype[Any] = INT) -> list[Tensor]:
    return _as_type(max([least, *map(_type_of, values)], key=_TYPES.index), *values)


def _as_type(dtype: np.dtype[Any], *values: Any) -> list[Tensor]:
    graph = next(value.graph for value in values if isinstance(value, Tensor))
    return [v.astype(dtype) if isinstance(v, Tensor) else graph.constant(v, dtype) for v in values]
