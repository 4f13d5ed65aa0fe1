"""Writes ONNX graphs as arithmetic on symbolic values.

Tracing the torch network would freeze the length of its loops and spend several nodes where one
will do, and on a CPU the number of nodes in the encoder's loop decides a request's latency.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from export.bundle import WEIGHTS_FILE, StoredArray

OPSET, IR_VERSION = 18, 9
FLOAT, INT, BOOL = TensorProto.FLOAT, TensorProto.INT64, TensorProto.BOOL


@dataclass(frozen=True)
class Value:
    """A tensor in a graph. Operators add nodes to the graph that is being written."""

    graph: "GraphBuilder"
    name: str

    def __add__(self, other: "Operand") -> "Value":
        return self.graph.op("Add", self, _broadcast(other))

    def __sub__(self, other: "Operand") -> "Value":
        return self.graph.op("Sub", self, _broadcast(other))

    def __rsub__(self, other: "Operand") -> "Value":
        return self.graph.op("Sub", _broadcast(other), self)

    def __mul__(self, other: "Operand") -> "Value":
        return self if _is_one(other) else self.graph.op("Mul", self, _broadcast(other))

    def __truediv__(self, other: "Operand") -> "Value":
        return self if _is_one(other) else self.graph.op("Div", self, _broadcast(other))

    def __rtruediv__(self, other: "Operand") -> "Value":
        return self.graph.op("Div", _broadcast(other), self)

    def __matmul__(self, other: "Value") -> "Value":
        return self.graph.op("MatMul", self, other)

    __radd__, __rmul__ = __add__, __mul__

    def op(self, kind: str, *others: "Operand | None", **attributes: Any) -> "Value":
        return self.graph.op(kind, self, *others, **attributes)

    def sum(self, axis: int = -1) -> "Value":
        return self.op("ReduceSum", [axis], keepdims=1)

    def reshape(self, *shape: int) -> "Value":
        """Reshapes the tensor; as in ONNX, 0 keeps a dimension as it is."""
        return self.op("Reshape", shape)

    def permute(self, *axes: int) -> "Value":
        return self.op("Transpose", perm=axes)

    def unsqueeze(self, *axes: int) -> "Value":
        return self.op("Unsqueeze", axes)

    def slice(self, start: int, stop: int, axis: int = -1) -> "Value":
        return self.op("Slice", [start], [stop], [axis])

    def split(self, *sizes: int, axis: int = -1) -> list["Value"]:
        return self.graph.multi("Split", len(sizes), self, sizes, axis=axis)

    def take(self, indices: "Operand", axis: int = 0) -> "Value":
        return self.op("Gather", indices, axis=axis)

    def join(self, *others: "Operand", axis: int = -1) -> "Value":
        return self.op("Concat", *others, axis=axis)

    def cast(self, to: int) -> "Value":
        return self.op("Cast", to=to)

    def shape(self, start: int, stop: int) -> "Value":
        return self.op("Shape", start=start, end=stop)

    def shaped(self, *shape: int | str) -> "Value":
        """Declares the shape of a float tensor, where ONNX Runtime cannot infer it.

        Tensors whose dimensions have the same names share buffers, which spares most allocations.
        """
        self.graph.declare(helper.make_tensor_value_info(self.name, FLOAT, shape))
        return self

    def top(self, count: "Operand") -> list["Value"]:
        """Gives the `count` greatest entries along the last axis, and their indices."""
        return self.graph.multi("TopK", 2, self, count)


Operand = Value | float | Sequence[int] | NDArray[Any]
Port = tuple[int, Sequence[int | str | None]]  # An input's or an output's type and shape.


def _is_one(operand: Operand) -> bool:
    return isinstance(operand, float) and operand == 1


def _broadcast(operand: Operand) -> Operand:
    """Turns a float into a 1-by-1 matrix.

    ONNX Runtime spreads a true scalar along the last axis alone, so over a column it would make
    one call for each row.
    """
    return np.full((1, 1), operand) if isinstance(operand, float) else operand


@dataclass
class _OpenGraph:
    """The main graph, or the body of a loop or a branch, while it is being written."""

    nodes: list[onnx.NodeProto] = field(default_factory=list)
    inputs: list[onnx.ValueInfoProto] = field(default_factory=list)
    shapes: list[onnx.ValueInfoProto] = field(default_factory=list)

    def close(self, name: str, outputs: Sequence[onnx.ValueInfoProto]) -> onnx.GraphProto:
        return helper.make_graph(self.nodes, name, self.inputs, outputs, value_info=self.shapes)


class GraphBuilder:
    def __init__(self, stored: Mapping[str, StoredArray]) -> None:
        self.stored = stored
        self._names = (f"t{number}" for number in count())
        self._open = [_OpenGraph()]  # The main graph, then the subgraphs inside it.
        self._initialisers: dict[object, TensorProto] = {}

    def input(self, name: str, kind: int, shape: Sequence[int | str | None]) -> Value:
        self._open[-1].inputs.append(helper.make_tensor_value_info(name, kind, shape))
        return Value(self, name)

    def declare(self, shape: onnx.ValueInfoProto) -> None:
        self._open[-1].shapes.append(shape)

    def table(self, name: str) -> Value:
        """Gives a stored array as it is, by pointing into the weights file."""
        array = self.stored[name]
        kind = helper.np_dtype_to_tensor_dtype(array.dtype)
        tensor = TensorProto(name=name, dims=array.shape, data_type=kind)
        tensor.data_location = TensorProto.EXTERNAL
        place = {"location": WEIGHTS_FILE, "offset": array.offset, "length": array.length}
        for key, value in place.items():
            tensor.external_data.add(key=key, value=str(value))
        self._initialisers[name] = tensor
        return Value(self, name)

    def weight(self, name: str) -> Value:
        """Gives a stored array in float32. Constant nodes, such as this cast, run at loading."""
        return self.table(name).cast(FLOAT)

    def linear(self, name: str, x: Value) -> Value:
        product = x @ self.weight(f"{name}.weight").permute(1, 0)
        return product + self.weight(f"{name}.bias") if f"{name}.bias" in self.stored else product

    def filled(self, shape: Value, value: float = 0.0) -> Value:
        return shape.op(
            "ConstantOfShape", value=numpy_helper.from_array(np.array([value], np.float32))
        )

    def op(self, kind: str, *inputs: Operand | None, **attributes: Any) -> Value:
        return self.multi(kind, 1, *inputs, **attributes)[0]

    def multi(self, kind: str, outputs: int, *inputs: Operand | None, **fixed: Any) -> list[Value]:
        names = [next(self._names) for _ in range(outputs)]
        operands = ["" if operand is None else self._name_of(operand) for operand in inputs]
        self._open[-1].nodes.append(helper.make_node(kind, operands, names, **fixed))
        return [Value(self, name) for name in names]

    def open_subgraph(self) -> None:
        self._open.append(_OpenGraph())

    def close_subgraph(self, *outputs: Value) -> onnx.GraphProto:
        ports = [helper.make_empty_tensor_value_info(output.name) for output in outputs]
        return self._open.pop().close(next(self._names), ports)

    def finish(self, name: str, outputs: Mapping[str, tuple[Value, Port]]) -> bytes:
        main, ports = self._open[0], []
        for output, (value, port) in outputs.items():
            main.nodes.append(helper.make_node("Identity", [value.name], [output]))
            ports.append(helper.make_tensor_value_info(output, *port))
        graph = main.close(name, ports)
        graph.initializer.extend(self._initialisers.values())
        opsets = [helper.make_opsetid("", OPSET)]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=IR_VERSION)
        return bytes(model.SerializeToString())

    def _name_of(self, operand: Operand) -> str:
        """Names an operand. Python's floats become float32 constants, and its integers int64."""
        if isinstance(operand, Value):
            return operand.name
        array = np.asarray(operand)
        array = array.astype(np.float32 if array.dtype.kind == "f" else np.int64)
        key = (array.dtype, array.shape, array.tobytes())
        if key not in self._initialisers:
            self._initialisers[key] = numpy_helper.from_array(array, next(self._names))
        return self._initialisers[key].name
