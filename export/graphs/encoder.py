"""encoder.onnx: `Network.encode`, with the best absent phrases if the model has a fixed head."""

import math
from collections.abc import Mapping

from export.bundle import StoredArray
from export.graphs import ball
from export.graphs.builder import FLOAT, INT, GraphBuilder, Port, Value
from export.graphs.recurrence import euclidean_both_ways, hyperbolic_both_ways
from model.architecture import Architecture
from model.decoding.backend import TOP_SUBJECTS
from model.inputs.features import PHRASE_FEATURES, TOKEN_FEATURE_VALUES, TOKEN_FEATURES
from model.network.attention import KEY_RADIUS
from model.network.embedding import GAIN
from model.network.heads import SPAN_SIZE, SUBJECT_GAIN
from model.network.network import MASKED
from model.vocabulary.vocabulary import UNKNOWN

TOKENS, SPANS = ("batch", "tokens"), ("batch", "spans")


def memory_ports(architecture: Architecture) -> dict[str, Port]:
    """Lists what the decoder reads. Its attention is softmax(mask - sharpness · distance)."""
    extra = int(architecture.hyperbolic)  # The hyperboloid has one more coordinate.
    return {
        "keys": (FLOAT, ["batch", architecture.attention_size + extra, "tokens"]),
        "values": (FLOAT, [*TOKENS, architecture.hidden_size + extra]),
        "sharpness": (FLOAT, ["batch", 1, "tokens"]),
        "mask": (FLOAT, ["batch", 1, "tokens"]),
    }


def encoder_graph(architecture: Architecture, stored: Mapping[str, StoredArray]) -> bytes:
    graph = GraphBuilder(stored)
    lengths = graph.input("lengths", INT, ["batch"])
    vectors = word_vectors(graph.input("words", INT, TOKENS))
    inputs = vectors + _hints(graph) if architecture.token_features else vectors
    states = _read_both_ways(inputs, architecture)
    positions = _up_to(states.shape(1, 2))
    mask = positions.op("GreaterOrEqual", lengths.unsqueeze(1, 2)).cast(FLOAT) * MASKED
    memory = (*_memory(states, mask, architecture), mask)
    ports = memory_ports(architecture)
    outputs = {name: (part, ports[name]) for name, part in zip(ports, memory, strict=True)}
    first_state = _first_state(states, lengths, architecture.hidden_size)
    outputs["state"] = (first_state, (FLOAT, ["batch", 1, architecture.hidden_size]))
    if architecture.span_head:
        outputs["span_logits"] = (_span_logits(states), (FLOAT, SPANS))
    if "subject_head.words" in stored:
        count = min(TOP_SUBJECTS, stored["subject_head.words"].shape[0])
        logits, ids = _subject_logits(states, vectors, mask).top([count])
        outputs["subject_logits"] = (logits, (FLOAT, ["batch", "subjects"]))
        outputs["subject_ids"] = (ids, (INT, ["batch", "subjects"]))
    return graph.finish("encoder", outputs)


def word_vectors(words: Value) -> Value:
    """Looks up words. The table stays in half precision, and only these rows are widened."""
    return words.graph.table("embedding.words.weight").take(words).cast(FLOAT) * GAIN


def attention_point(vectors: Value, architecture: Architecture) -> ball.Point:
    """Maps keys or queries to the hyperboloid."""
    scale = math.sqrt(architecture.attention_size)
    return ball.bounded_exp0(vectors / (scale * KEY_RADIUS), KEY_RADIUS)


def _hints(graph: GraphBuilder) -> Value:
    """Sums the embeddings of each token's ending and features."""
    endings = graph.input("endings", INT, TOKENS)
    features = graph.input("features", INT, [*TOKENS, TOKEN_FEATURES])
    one_hot = graph.filled(features.shape(0, 2).join([TOKEN_FEATURE_VALUES])).op(
        "ScatterElements", features, graph.filled(features.op("Shape"), 1.0), axis=2
    )
    ending_vectors = (graph.weight("embedding.endings.weight") * GAIN).take(endings)
    return ending_vectors + one_hot @ (graph.weight("embedding.features.weight") * GAIN)


def _read_both_ways(inputs: Value, architecture: Architecture) -> Value:
    """Runs the two recurrences over [batch, tokens, embedding], giving [batch, tokens, hidden]."""
    graph, inputs = inputs.graph, inputs.reshape(-1, architecture.embedding_size)
    lanes = graph.input("lanes", INT, [2, "lanes", "steps"]).permute(2, 0, 1)
    both_ways = hyperbolic_both_ways if architecture.hyperbolic else euclidean_both_ways
    states = both_ways(inputs, lanes, architecture).reshape(-1, architecture.hidden_size // 2)
    # `places` numbers the states lane by lane, but they lie step by step. Translating the numbers
    # is cheaper than moving the states.
    rows = _up_to(states.shape(0, 1)).op("Reshape", lanes.op("Shape")).permute(1, 2, 0).reshape(-1)
    return (
        states.take(rows.take(graph.input("places", INT, [*TOKENS, 2])))
        .reshape(0, 0, -1)
        .shaped(*TOKENS, architecture.hidden_size)
    )


def _up_to(size: Value) -> Value:
    """Gives 0, 1, ..., size - 1."""
    return size.graph.op("Range", 0, size.op("Squeeze"), 1)


def _memory(states: Value, mask: Value, architecture: Architecture) -> tuple[Value, Value, Value]:
    """Gives the keys, the values and the sharpness of `memory_ports`."""
    graph = states.graph
    keys = graph.linear("attention.key", states)
    if not architecture.hyperbolic:  # The distance is the dot product, and nearer is greater.
        return keys.permute(0, 2, 1), states, graph.filled(mask.op("Shape"), -1.0)
    key = attention_point(keys, architecture)
    log_tau, phi = graph.weight("attention.log_tau"), graph.weight("attention.phi")
    norm = ball.poincare_norm(key).reshape(0, 1, -1)
    beta = (log_tau + phi * norm).op("Exp")
    values = ball.exp0(states, 1 / math.sqrt(architecture.hidden_size)).coordinates()
    return key.coordinates().permute(0, 2, 1), values, beta


def _first_state(states: Value, lengths: Value, size: int) -> Value:
    last = _rows(states, (lengths - 1).unsqueeze(1), size)
    ends = last.slice(0, size // 2).join(states.slice(0, 1, axis=1).slice(size // 2, size))
    return states.graph.linear("bridge", ends).op("Tanh")


def _rows(vectors: Value, positions: Value, size: int) -> Value:
    """Picks from [batch, tokens, size] the vectors at [batch, n] positions."""
    batch = _up_to(vectors.shape(0, 1)).unsqueeze(1)
    return vectors.reshape(-1, size).take(positions + batch * vectors.shape(1, 2))


def _span_logits(states: Value) -> Value:
    """Scores the spans. They outnumber the tokens, so it passes over them as seldom as it can."""
    graph = states.graph
    starts, lasts = (graph.input(name, INT, SPANS) for name in ("span_starts", "span_lasts"))
    features = graph.input("span_features", FLOAT, [*SPANS, PHRASE_FEATURES])
    opening = graph.linear("span_head.opening", states) + graph.weight("span_head.features.bias")
    closing = graph.linear("span_head.closing", states)
    edges = _rows(opening, starts, SPAN_SIZE) + _rows(closing, lasts, SPAN_SIZE)
    weight = graph.weight("span_head.features.weight").permute(1, 0)
    hidden = features.reshape(-1, PHRASE_FEATURES).op("Gemm", weight, edges.reshape(-1, SPAN_SIZE))
    return graph.linear("span_head.score", hidden.op("Relu")).op("Reshape", starts.op("Shape"))


def _subject_logits(states: Value, vectors: Value, mask: Value) -> Value:
    graph = states.graph
    weights = (graph.linear("subject_head.pool", states).permute(0, 2, 1) + mask).op("Softmax")
    pooled_words = weights @ vectors
    pooled = (weights @ states).join(pooled_words).reshape(0, -1)
    expanded = graph.linear("subject_head.expand", pooled).op("Relu")
    topic = graph.linear("subject_head.contract", expanded)
    topic = topic + pooled_words.op("ReduceMean", [1], keepdims=0)
    return graph.linear("subject_head.subjects", topic) + _overlap(graph)


def _overlap(graph: GraphBuilder) -> Value:
    """Gives [batch, phrases]: what each of the head's phrases gains from words in the text."""
    symbols = graph.input("symbols", INT, TOKENS).permute(1, 0)
    outputs = graph.stored["input_of_output"].shape[0]
    held = graph.filled((symbols.shape(0, 1) + outputs).join(symbols.shape(1, 2)))
    held = held.op("ScatterElements", symbols, symbols.op("Greater", UNKNOWN).cast(FLOAT))
    words = graph.table("subject_head.words").cast(INT)
    lengths = words.op("Greater", 0).cast(FLOAT).sum().op("Max", 1.0)
    gains = graph.weight("subject_head.overlap_weights").take(lengths.cast(INT) - 1)
    places = range(graph.stored["subject_head.words"].shape[1])
    counts = graph.op("Sum", *(held.take(words.take(place, axis=1)) for place in places))
    return counts.permute(1, 0) * (gains * SUBJECT_GAIN / lengths).permute(1, 0)
