"""decoder_step.onnx: one step of `Network.decode` and the top of the pointer's distribution.

Memory is [batch, ...] and state [batch, beam, ...], so nothing is tiled for the beam.
"""

import math
from collections.abc import Mapping

from export.bundle import StoredArray
from export.graphs import ball
from export.graphs.builder import BOOL, FLOAT, INT, GraphBuilder, Port, Value
from export.graphs.encoder import TOKENS, attention_point, memory_ports, word_vectors
from export.graphs.recurrence import euclidean_step, hyperbolic_step
from model.architecture import Architecture
from model.vocabulary.vocabulary import CONTROLS, UNKNOWN

BEAM = ("batch", "beam")


def decoder_graph(architecture: Architecture, stored: Mapping[str, StoredArray]) -> bytes:
    graph, hidden = GraphBuilder(stored), architecture.hidden_size
    ports = memory_ports(architecture)
    keys, values, sharpness, mask = (graph.input(name, *port) for name, port in ports.items())
    symbols = graph.input("symbols", INT, TOKENS)
    state = graph.input("state", FLOAT, ["earlier_batch", "earlier_beam", hidden])
    parents, previous = graph.input("parents", INT, BEAM), graph.input("previous", INT, BEAM)

    stands = symbols.unsqueeze(1).op("Equal", previous.unsqueeze(2)).cast(FLOAT)
    inputs = _embedded(previous).join(_aggregate(stands, values, architecture))
    cell = hyperbolic_step if architecture.hyperbolic else euclidean_step
    state = state.reshape(-1, hidden).take(parents.reshape(-1))
    state = cell(state, inputs.reshape(-1, architecture.embedding_size + hidden), architecture)
    state = state.op("Reshape", previous.op("Shape").join([hidden]))
    attention = (mask - sharpness * _distances(state, keys, architecture)).op("Softmax")
    context = _aggregate(attention, values, architecture)
    readout = graph.linear("readout", state.join(context)).op("Tanh")

    controls, probabilities, top_symbols = _point(readout, attention, symbols)
    outputs: dict[str, tuple[Value, Port]] = {
        "next_state": (state, (FLOAT, [*BEAM, hidden])),
        "controls": (controls, (FLOAT, [*BEAM, CONTROLS])),
        "probabilities": (probabilities, (FLOAT, [*BEAM, "best"])),
        "top_symbols": (top_symbols, (INT, [*BEAM, "best"])),
        "attention": (attention, (FLOAT, [*BEAM, "tokens"])),
    }
    return graph.finish("decoder_step", outputs)


def rows_graph() -> bytes:
    """Picks records from a part of the memory, so that finished ones leave it on the device."""
    graph = GraphBuilder({})
    picked = graph.input("all", FLOAT, ["batch", "m", "n"]).take(graph.input("rows", INT, ["k"]))
    return graph.finish("rows", {"picked": (picked, (FLOAT, ["k", "m", "n"]))})


def _embedded(symbols: Value) -> Value:
    graph = symbols.graph
    is_known = symbols.op("Less", graph.stored["input_of_output"].shape[0])
    return word_vectors(graph.table("input_of_output").take(is_known.op("Where", symbols, UNKNOWN)))


def _aggregate(weights: Value, values: Value, architecture: Architecture) -> Value:
    if not architecture.hyperbolic:
        return (weights @ values) / weights.sum().op("Max", 1.0)
    size = architecture.hidden_size
    return ball.log0_of_midpoint(weights @ values, size, math.sqrt(size))


def _distances(state: Value, keys: Value, architecture: Architecture) -> Value:
    queries = state.graph.linear("attention.query", state)
    if not architecture.hyperbolic:
        return queries @ keys
    return ball.distances(ball.coordinates(-attention_point(queries, architecture)), keys)


def _point(readout: Value, attention: Value, symbols: Value) -> list[Value]:
    """Eq. 7, by one of two branches: copying alone never touches the large output layer."""
    graph = readout.graph
    firsts, top = graph.input("firsts", INT, TOKENS), graph.input("top", INT, [1])
    copy_only = graph.input("copy_only", BOOL, [])
    gate = graph.linear("pointer.gate", readout).op("Sigmoid")
    copied, shape = (1.0 - gate) * attention, attention.op("Shape")
    nothing, symbols = graph.filled(shape), symbols.unsqueeze(1).op("Expand", shape)
    weight, bias = graph.weight("pointer.output.weight"), graph.weight("pointer.output.bias")
    weight, reserved = weight.permute(1, 0), UNKNOWN + 1

    graph.open_subgraph()
    controls = (readout @ weight.slice(0, CONTROLS) + bias.slice(0, CONTROLS)).op("Softmax") * gate
    places = firsts.unsqueeze(1).op("Expand", shape)
    best, places = nothing.op("ScatterElements", places, copied, axis=2, reduction="add").top(top)
    copying = graph.close_subgraph(controls, best, symbols.op("GatherElements", places, axis=2))

    graph.open_subgraph()
    generated = (readout @ weight + bias).op("Softmax") * gate
    words = generated.slice(reserved, 2**31).join(nothing)
    # Padding lands on the last place, as -1, and adds nothing to it.
    words = words.op("ScatterElements", symbols - reserved, copied, axis=2, reduction="add")
    best, places = words.top(top)
    generating = graph.close_subgraph(generated.slice(0, CONTROLS), best, places + reserved)

    return graph.multi("If", 3, copy_only, then_branch=copying, else_branch=generating)
