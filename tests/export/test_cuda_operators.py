"""A node without a CUDA kernel would run on the CPU, silently, with a copy each way."""

import onnx
import pytest
from onnx import TensorProto

from export.bundle import pack_weights
from export.graphs.builder import BOOL, FLOAT, INT, GraphBuilder
from export.graphs.decoder import decoder_graph, rows_graph
from export.graphs.encoder import encoder_graph
from tests.made_up import untrained

FLOATS = {"FLOAT16", "FLOAT", "DOUBLE"}
NUMBERS = FLOATS | {"INT32", "INT64"}
ANY = NUMBERS | {"BOOL", "INT8", "INT16", "UINT8", "UINT16", "UINT32", "UINT64"}

# Part of the CUDAExecutionProvider table in ONNX Runtime's docs/OperatorKernels.md, at this opset.
TABLE_OPSET = 18
TABLE = {
    "Exp GRU HardSigmoid Log MatMul Neg ReduceMean Relu Sigmoid Softmax Softsign": FLOATS,
    "Gemm Sqrt Sum Tanh": FLOATS,
    "Add Div Equal Greater GreaterOrEqual Less Max Min Mul ReduceSum Sub TopK Where": NUMBERS,
    "Cast Concat Expand Gather GatherElements Identity Reshape Scan ScatterElements": ANY,
    "Shape Slice Split Squeeze Transpose Unsqueeze": ANY,
    "Clip": FLOATS | {"INT64"},
    "ConstantOfShape": {"INT64"},
    "If": {"BOOL"},
    "Range": NUMBERS - {"FLOAT16"},
}
KERNELS = {(op, kind) for ops, kinds in TABLE.items() for op in ops.split() for kind in kinds}


def kernels_needed(content):
    model = onnx.shape_inference.infer_shapes(content, check_type=True, strict_mode=True)
    assert [(opset.domain, opset.version) for opset in model.opset_import] == [("", TABLE_OPSET)]
    return set(operators_and_types(model.graph, {}))


def operators_and_types(graph, outer_types):
    ports = (*graph.input, *graph.value_info, *graph.output)
    types = outer_types | {port.name: port.type.tensor_type.elem_type for port in ports}
    types |= {tensor.name: tensor.data_type for tensor in graph.initializer}
    for node in graph.node:
        data = node.input[1 if node.op_type == "Where" else 0]
        yield node.op_type, TensorProto.DataType.Name(types[data])
        for attribute in node.attribute:
            if attribute.HasField("g"):
                yield from operators_and_types(attribute.g, types)


@pytest.mark.parametrize(("variant", "recurrence"), [("HyANS_h", "Scan"), ("CatSeq", "GRU")])
def test_every_node_has_a_cuda_kernel(variant, recurrence):
    model = untrained(variant=variant)
    _, stored = pack_weights(model.weights)
    graphs = [write(model.architecture, stored) for write in (encoder_graph, decoder_graph)]
    needed = set().union(*map(kernels_needed, [*graphs, rows_graph()]))
    assert (recurrence, "FLOAT") in needed
    assert needed - KERNELS == set()


def test_a_missing_operator_or_type_is_found_inside_a_branch():
    graph = GraphBuilder({})
    x, whole = graph.input("x", FLOAT, [1]), graph.input("whole", INT, [1])
    graph.open_subgraph()
    first = graph.close_subgraph(x.op("Atanh"))
    graph.open_subgraph()
    second = graph.close_subgraph((whole @ whole.unsqueeze(1)).cast(FLOAT))
    y = graph.input("which", BOOL, []).op("If", then_branch=first, else_branch=second)
    needed = kernels_needed(graph.finish("branches", {"y": (y, (FLOAT, [1]))}))
    assert needed - KERNELS == {("Atanh", "FLOAT"), ("MatMul", "INT64")}
