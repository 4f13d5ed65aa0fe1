"""recurrence.py for graphs."""

import math
from collections.abc import Sequence

from export.graphs.ball import Point, bounded_exp0, exp0, log0_scale, mobius_add
from export.graphs.builder import FLOAT, INT, GraphBuilder, Value
from model.architecture import Architecture
from model.network.recurrence import BIAS_RADIUS

DIRECTIONS = ("rightward", "leftward")


class HyperbolicCells:
    """Eq. 2 for several cells at once, so that both directions share one loop's nodes.

    States are √n·log0(h), [cells, 1, batch, n], and the two gates are [cells, 2, batch, n].
    """

    def __init__(
        self, graph: GraphBuilder, names: Sequence[str], architecture: Architecture
    ) -> None:
        def stacked(parameter: str) -> Value:
            parts = (graph.weight(f"{name}.{parameter}").unsqueeze(0) for name in names)
            return graph.op("Concat", *parts, axis=0)

        self.size = graph.stored[f"{names[0]}.biases"].shape[1]
        self.scale = math.sqrt(self.size)
        self.radius, self.step_radius = architecture.operand_radius, architecture.step_radius
        self.state_weights, self.input_weights = (
            _gates_and_candidate(stacked(name).permute(0, 2, 1, 3) / (self.scale * self.radius))
            for name in ("state_weights", "input_weights")
        )
        biases = _gates_and_candidate(stacked("biases").unsqueeze(2) / (self.scale * BIAS_RADIUS))
        self.biases = [bounded_exp0(bias, BIAS_RADIUS) for bias in biases]
        self.gains = stacked("gains").unsqueeze(2)

    def step(self, state: Value, inputs: Value) -> Value:
        """The next state, given inputs [cells, 1, batch, input size]."""
        gates = self._affine(0, state, inputs)
        opened = (gates.vector * (log0_scale(gates, self.scale) @ self.gains)).op("Sigmoid")
        r, z = state.graph.multi("Split", 2, opened, [1, 1], axis=1)
        h = exp0(state, 1 / self.scale)
        way = mobius_add(-h, self._affine(1, r * state, inputs))
        move = bounded_exp0(z * way.vector, self.step_radius, log0_scale(way, 1 / self.step_radius))
        moved = mobius_add(h, move)
        return moved.vector * log0_scale(moved, self.scale)

    def _affine(self, part: int, state: Value, inputs: Value) -> Point:
        """W ⊗ h ⊕ U ⊗ x ⊕ b, for the gates (part 0) or the candidate (part 1)."""
        from_state = bounded_exp0(state @ self.state_weights[part], self.radius)
        from_input = bounded_exp0(inputs @ self.input_weights[part], self.radius)
        both, bias = mobius_add(from_state, from_input), self.biases[part]
        return mobius_add(both, bias, both.vector @ bias.vector.permute(0, 1, 3, 2))


def _gates_and_candidate(parts: Value) -> list[Value]:
    return parts.graph.multi("Split", 2, parts, [2, 1], axis=1)


def hyperbolic_both_ways(inputs: Value, lanes: Value, architecture: Architecture) -> Value:
    """Reads the rows of `inputs` that [steps, 2, lanes] name, and gives a state for each."""
    graph = inputs.graph
    cells = HyperbolicCells(graph, DIRECTIONS, architecture)
    origin = graph.filled(graph.op("Concat", [2, 1], lanes.shape(2, 3), [cells.size], axis=0))
    # The inputs are gathered and projected inside the loop, where they stay in the cache.
    graph.open_subgraph()
    state = cells.step(graph.input("earlier", FLOAT), inputs.take(graph.input("reads", INT)))
    body = graph.close_subgraph(state, state.op("Identity"))
    return graph.multi("Scan", 2, origin, lanes.unsqueeze(2), body=body, num_scan_inputs=1)[1]


def hyperbolic_step(state: Value, inputs: Value, architecture: Architecture) -> Value:
    """The decoder's cell, on [rows, hidden] and [rows, input]."""
    cells = HyperbolicCells(state.graph, ["decoder"], architecture)
    return cells.step(state.unsqueeze(0, 1), inputs.unsqueeze(0, 1)).reshape(-1, cells.size)


def euclidean_both_ways(inputs: Value, lanes: Value, architecture: Architecture) -> Value:
    fixed = {"hidden_size": architecture.hidden_size // 2, "linear_before_reset": 1}
    first, second = (
        inputs.take(lanes.take(side, axis=1)).op("GRU", *_gru_weights(inputs.graph, name), **fixed)
        for side, name in enumerate(DIRECTIONS)
    )
    return first.join(second, axis=1)


def euclidean_step(state: Value, inputs: Value, architecture: Architecture) -> Value:
    graph, size = state.graph, architecture.hidden_size
    operands = (inputs.unsqueeze(0), *_gru_weights(graph, "decoder"), None, state.unsqueeze(0))
    return graph.op("GRU", *operands, hidden_size=size, linear_before_reset=1).reshape(-1, size)


def _gru_weights(graph: GraphBuilder, name: str) -> list[Value]:
    """torch puts the reset gate before the update gate, and ONNX after it."""

    def reordered(parameter: str) -> Value:
        weight = graph.weight(f"{name}.gru.{parameter}_l0")
        reset, update, new = graph.multi("Split", 3, weight, num_outputs=3)
        return update.join(reset, new, axis=0).unsqueeze(0)

    biases = reordered("bias_ih").join(reordered("bias_hh"))
    return [reordered("weight_ih"), reordered("weight_hh"), biases]
