"""decoder_step.onnx: one step of `Network.decode` and the top of the pointer's distribution.

Memory is [batch, ...] and state [batch, beam, ...], so nothing is tiled for the beam.
"""

import math
from collections.abc import Mapping

import numpy as np

from export.bundle import StoredArray
from export.graphs import ball
from export.graphs.builder import BOOL, FLOAT, INT, GraphBuilder, Port, Value
from export.graphs.encoder import TOKENS, attention_point, memory_ports, word_vectors
from export.graphs.recurrence import euclidean_step, hyperbolic_step
from model.architecture import MAX_BEAM_WIDTH, Architecture
from model.vocabulary.vocabulary import CONTROLS, UNKNOWN

BEAM = ("batch", "beam")
GENERATING = ("generating_batch", "generating_beam")  # Both are 0 where nothing is generated.
FIRST_WORD = UNKNOWN + 1  # The symbols before it are the controls and the unknown word.


def decoder_graph(architecture: Architecture, stored: Mapping[str, StoredArray]) -> bytes:
    """Writes the step. Each output of probabilities has the controls', then the best words'."""
    graph, hidden = GraphBuilder(stored), architecture.hidden_size
    ports = memory_ports(architecture)
    keys, values, sharpness, mask = (graph.input(name, *port) for name, port in ports.items())
    symbols = graph.input("symbols", INT, TOKENS).unsqueeze(1)

    state = _next_state(symbols, values, architecture)
    attention = (mask - sharpness * _distances(state, keys, architecture)).op("Softmax")
    context = _aggregate(attention, values, architecture)
    readout = graph.linear("readout", state.join(context)).op("Tanh")

    gate = graph.linear("pointer.gate", readout).op("Sigmoid")
    copy_mass = (1.0 - gate) * attention
    copied_probabilities, copied_symbols = _copy(readout, gate, copy_mass, symbols)
    generated_probabilities, generated_symbols = _generate(readout, gate, copy_mass, symbols)
    outputs: dict[str, tuple[Value, Port]] = {
        "next_state": (state, (FLOAT, [*BEAM, hidden])),
        "attention": (attention, (FLOAT, [*BEAM, "tokens"])),
        "copied_probabilities": (copied_probabilities, (FLOAT, [*BEAM, None])),
        "copied_symbols": (copied_symbols, (INT, [*BEAM, None])),
        "generated_probabilities": (generated_probabilities, (FLOAT, [*GENERATING, None])),
        "generated_symbols": (generated_symbols, (INT, [*GENERATING, None])),
    }
    return graph.finish("decoder_step", outputs)


def rows_graph() -> bytes:
    """Writes a graph that picks records from a part of the memory, without leaving the device."""
    graph = GraphBuilder({})
    picked = graph.input("all", FLOAT, ["batch", "m", "n"]).take(graph.input("rows", INT, ["k"]))
    return graph.finish("rows", {"picked": (picked, (FLOAT, ["k", "m", "n"]))})


def _next_state(symbols: Value, values: Value, architecture: Architecture) -> Value:
    """Feeds the cell the previous symbol, and the encoder's states wherever that symbol occurs."""
    graph, hidden = symbols.graph, architecture.hidden_size
    state = graph.input("state", FLOAT, ["earlier_batch", "earlier_beam", hidden])
    parents, previous = graph.input("parents", INT, BEAM), graph.input("previous", INT, BEAM)

    occurrences = symbols.op("Equal", previous.unsqueeze(2)).cast(FLOAT)  # [batch, beam, tokens]
    inputs = _embedded(previous).join(_aggregate(occurrences, values, architecture))
    input_size = architecture.embedding_size + hidden
    inputs = inputs.reshape(-1, input_size).shaped("rows", input_size)
    state = state.reshape(-1, hidden).take(parents.reshape(-1)).shaped("rows", hidden)
    cell = hyperbolic_step if architecture.hyperbolic else euclidean_step
    state = cell(state, inputs, architecture)
    return state.op("Reshape", previous.op("Shape").join([hidden])).shaped(*BEAM, hidden)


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
    return ball.distances(attention_point(queries.op("Neg"), architecture).coordinates(), keys)


def _copy(readout: Value, gate: Value, copy_mass: Value, symbols: Value) -> list[Value]:
    """Computes Eq. 7 for hypotheses that may only copy, without the large output layer."""
    graph, shape = readout.graph, copy_mass.op("Shape")
    weight = graph.weight("pointer.output.weight").slice(0, CONTROLS, axis=0).permute(1, 0)
    bias = graph.weight("pointer.output.bias").slice(0, CONTROLS)
    controls = (readout @ weight + bias).op("Softmax") * gate
    # Each symbol's mass is summed at its first position.
    firsts = graph.input("firsts", INT, TOKENS).unsqueeze(1).op("Expand", shape)
    summed = graph.filled(shape).op("ScatterElements", firsts, copy_mass, axis=2, reduction="add")
    # TopK reads its count on the host, so the caller works it out: at most the number of tokens.
    best, positions = summed.top(graph.input("top_copied", INT, [1]))
    best_symbols = symbols.op("Expand", shape).op("GatherElements", positions, axis=2)
    return [controls.join(best), best_symbols]


def _generate(readout: Value, gate: Value, copy_mass: Value, symbols: Value) -> list[Value]:
    """Computes Eq. 7 in full, for the columns of the beam that `generating` lists."""
    graph = readout.graph
    columns = graph.input("generating", INT, ["columns"])
    top = graph.input("top_generated", INT, [1])

    graph.open_subgraph()
    readout, gate, copy_mass = (part.take(columns, axis=1) for part in (readout, gate, copy_mass))
    shape = copy_mass.op("Shape")
    generated = graph.linear("pointer.output", readout).op("Softmax") * gate
    # A word outside the vocabulary has a place after it, at its first position in the text.
    words = generated.slice(FIRST_WORD, 2**31).join(graph.filled(shape))
    # Padding lands on the last place, as -1, and adds nothing to it.
    places = (symbols - FIRST_WORD).op("Expand", shape)
    words = words.op("ScatterElements", places, copy_mass, axis=2, reduction="add")
    missing = MAX_BEAM_WIDTH - (graph.stored["input_of_output"].shape[0] - FIRST_WORD)
    if missing > 0:  # A tiny vocabulary must still fill the widest beam.
        words = words.join(graph.filled(copy_mass.shape(0, 2).join([missing])))
    best, places = words.top(top)
    some = graph.close_subgraph(generated.slice(0, CONTROLS).join(best), places + FIRST_WORD)

    graph.open_subgraph()
    empty = (graph.op("Identity", np.zeros((0, 0, 0), kind)) for kind in (np.float32, np.int64))
    none = graph.close_subgraph(*empty)

    generates = graph.input("generates", BOOL, [])
    return graph.multi("If", 2, generates, then_branch=some, else_branch=none)
