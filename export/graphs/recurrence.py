"""recurrence.py for graphs."""

import math
from collections.abc import Sequence

from export.graphs.ball import Point, dot, exp0, log0, mobius_add
from export.graphs.builder import FLOAT, Value, Writer
from model.architecture import Architecture
from model.network.recurrence import BIAS_RADIUS

DIRECTIONS = ("rightward", "leftward")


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


def hyperbolic_both_ways(rightward: Value, leftward: Value, architecture: Architecture) -> Value:
    """From each direction's inputs, [steps, lanes, embedding], to [2, lanes, steps, hidden / 2]."""
    writer = rightward.writer
    cells = HyperbolicCells(writer, DIRECTIONS, architecture)
    origin = writer.filled(writer.op("Concat", [2, 1], rightward.shape(1, 2), [cells.size], axis=0))

    # The inputs are projected inside the loop, where the products stay in the processor's cache.
    writer.open_subgraph()
    names = ("tangent", "point", "square", "rightward_input", "leftward_input")
    tangent, point, square, *both = (writer.input(name, FLOAT) for name in names)
    projected = cells.project(0, both[0]).join(cells.project(1, both[1]), axis=0)
    projected = projected.reshape(2, -1, 3, cells.size).permute(0, 2, 1, 3)
    tangent, h = cells.step(tangent, Point(point, square), projected)
    body = writer.close_subgraph(tangent, *h, tangent * cells.scale)

    start = (origin, origin, origin.slice(0, 1))
    states = writer.multi("Scan", 4, *start, rightward, leftward, body=body, num_scan_inputs=2)[3]
    return states.op("Squeeze", [2]).permute(1, 2, 0, 3)


def hyperbolic_step(state: Value, inputs: Value, architecture: Architecture) -> Value:
    """The decoder's cell, on [rows, hidden] and [rows, input]."""
    cells = HyperbolicCells(state.writer, ["decoder"], architecture)
    projected = cells.project(0, inputs).reshape(1, -1, 3, cells.size).permute(0, 2, 1, 3)
    tangent = (state / cells.scale).unsqueeze(0, 1)
    return cells.step(tangent, exp0(tangent), projected)[0].reshape(-1, cells.size) * cells.scale


def euclidean_both_ways(rightward: Value, leftward: Value, architecture: Architecture) -> Value:
    fixed = {"hidden_size": architecture.hidden_size // 2, "linear_before_reset": 1}
    first, second = (
        inputs.op("GRU", *_gru_weights(inputs.writer, name), **fixed)
        for inputs, name in zip((rightward, leftward), DIRECTIONS, strict=True)
    )
    return first.join(second, axis=1).permute(1, 2, 0, 3)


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
