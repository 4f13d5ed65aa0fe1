"""recurrence.py for graphs."""

import math
from collections.abc import Sequence

from onnx import TensorProto

from export.graphs.ball import Point, dot, exp0, log0, mobius_add
from export.graphs.builder import FLOAT, Value, Writer
from model.architecture import Architecture
from model.network.recurrence import BIAS_RADIUS


class HyperbolicCells:
    """Eq. 2 for several cells at once, so that both directions share one loop's nodes.

    States are [cells, 1, batch, n], and the two gates are [cells, 2, batch, n].
    """

    def __init__(self, writer: Writer, names: Sequence[str], architecture: Architecture) -> None:
        def stacked(parameter: str) -> Value:
            parts = (writer.weight(f"{name}.{parameter}").unsqueeze(0) for name in names)
            return writer.op("Concat", *parts, axis=0)

        self.names, self.writer = names, writer
        self.size = writer.stored[f"{names[0]}.biases"].shape[1]
        self.scale = math.sqrt(self.size)
        self.radius, self.step_radius = architecture.operand_radius, architecture.step_radius
        weights = stacked("state_weights").permute(0, 2, 1, 3)
        self.gate_weights, self.candidate_weights = _gates_and_candidate(weights)
        biases = exp0(stacked("biases").unsqueeze(2) / self.scale, BIAS_RADIUS)
        self.gate_biases, self.candidate_biases = map(Point, *map(_gates_and_candidate, biases))
        self.gains = stacked("gains").unsqueeze(2) * self.scale

    def project(self, cell: int, inputs: Value) -> Value:
        """U·log0(x) for all three parts: [..., 3n]."""
        weights = self.writer.weight(f"{self.names[cell]}.input_weights").reshape(0, -1)
        return inputs @ (weights / self.scale)

    def step(self, tangent: Value, h: Point, projected: Value) -> tuple[Value, Point]:
        """The next state, as log0(h) and as h, from projected inputs [cells, 3, batch, n]."""
        to_gates, to_candidate = map(
            Point, *map(_gates_and_candidate, exp0(projected, self.radius))
        )
        gates = mobius_add(exp0(tangent @ self.gate_weights, self.radius), to_gates)
        gates = mobius_add(gates, self.gate_biases, then_log0=True)
        opened = (gates.vector * self.gains).op("Sigmoid")
        r, z = self.writer.multi("Split", 2, opened, [1, 1], axis=1)
        candidate = exp0((r * tangent) @ self.candidate_weights, self.radius)
        candidate = mobius_add(mobius_add(candidate, to_candidate), self.candidate_biases)
        way = mobius_add(h, candidate, negate_x=True, then_log0=True).vector
        moved = mobius_add(h, exp0(z * way, self.step_radius)).vector
        h = Point(moved, dot(moved, moved))  # Carried from step to step, the square would drift.
        return log0(h), h


def _gates_and_candidate(parts: Value) -> list[Value]:
    return parts.writer.multi("Split", 2, parts, [2, 1], axis=1)


def hyperbolic_both_ways(inputs: Value, lengths: Value, architecture: Architecture) -> Value:
    """[tokens, batch, embedding] to [tokens, batch, hidden]."""
    writer = inputs.writer
    cells = HyperbolicCells(writer, ["rightward", "leftward"], architecture)
    mirror = _mirror(inputs, lengths)
    mirrored = inputs.reshape(-1, architecture.embedding_size).take(mirror)
    batch = inputs.shape(1, 2)
    origin = writer.filled(writer.op("Concat", [2, 1], batch, [cells.size], axis=0))

    # The inputs are projected inside the loop, where the products stay in the processor's cache.
    writer.open_subgraph()
    names = ("tangent", "point", "square", "rightward_input", "leftward_input")
    tangent, point, square, *both = (writer.input(name, FLOAT) for name in names)
    projected = cells.project(0, both[0]).join(cells.project(1, both[1]), axis=0)
    projected = projected.reshape(2, -1, 3, cells.size).permute(0, 2, 1, 3)
    tangent, h = cells.step(tangent, Point(point, square), projected)
    body = writer.close_subgraph(tangent, *h, tangent * cells.scale)

    start = (origin, origin, origin.slice(0, 1))
    states = writer.multi("Scan", 4, *start, inputs, mirrored, body=body, num_scan_inputs=2)[3]
    rightward, leftward = writer.multi("Split", 2, states, [1, 1], axis=1)
    return rightward.op("Squeeze", [1, 2]).join(leftward.reshape(-1, cells.size).take(mirror))


def _mirror(sequences: Value, lengths: Value) -> Value:
    """[tokens, batch]: the flat rows that turn each sequence round. Padding gets any row."""
    writer = sequences.writer
    tokens, batch = (sequences.shape(axis, axis + 1).op("Squeeze") for axis in (0, 1))
    backwards = (lengths - 1 - writer.op("Range", 0, tokens, 1).unsqueeze(1)).op("Max", 0)
    return backwards * batch + writer.op("Range", 0, batch, 1)


def hyperbolic_step(state: Value, inputs: Value, architecture: Architecture) -> Value:
    """The decoder's cell, on [rows, hidden] and [rows, input]."""
    cells = HyperbolicCells(state.writer, ["decoder"], architecture)
    projected = cells.project(0, inputs).reshape(1, -1, 3, cells.size).permute(0, 2, 1, 3)
    tangent = (state / cells.scale).unsqueeze(0, 1)
    return cells.step(tangent, exp0(tangent), projected)[0].reshape(-1, cells.size) * cells.scale


def euclidean_both_ways(inputs: Value, lengths: Value, architecture: Architecture) -> Value:
    writer, size = inputs.writer, architecture.hidden_size // 2
    directions = zip(
        *(_gru_weights(writer, name) for name in ("rightward", "leftward")), strict=True
    )
    weights = [rightward.join(leftward, axis=0) for rightward, leftward in directions]
    fixed = {"hidden_size": size, "direction": "bidirectional", "linear_before_reset": 1}
    states = inputs.op("GRU", *weights, lengths.cast(TensorProto.INT32), **fixed)
    return states.permute(0, 2, 1, 3).reshape(0, 0, -1)


def euclidean_step(state: Value, inputs: Value, architecture: Architecture) -> Value:
    writer, size = state.writer, architecture.hidden_size
    operands = (inputs.unsqueeze(0), *_gru_weights(writer, "decoder"), None, state.unsqueeze(0))
    return writer.op("GRU", *operands, hidden_size=size, linear_before_reset=1).reshape(-1, size)


def _gru_weights(writer: Writer, name: str) -> list[Value]:
    """torch puts the reset gate before the update gate, and ONNX after it."""

    def reordered(parameter: str) -> Value:
        weight = writer.weight(f"{name}.gru.{parameter}_l0")
        reset, update, new = writer.multi("Split", 3, weight, num_outputs=3)
        return update.join(reset, new, axis=0).unsqueeze(0)

    biases = reordered("bias_ih").join(reordered("bias_hh"))
    return [reordered("weight_ih"), reordered("weight_hh"), biases]
