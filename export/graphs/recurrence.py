"""The cells of model/network/recurrence.py, written for graphs."""

import math
from collections.abc import Sequence

from export.graphs import ball
from export.graphs.ball import Point
from export.graphs.builder import FLOAT, INT, GraphBuilder, Value
from model.architecture import Architecture
from model.network.recurrence import BIAS_RADIUS

DIRECTIONS = ("rightward", "leftward")
GATES, CANDIDATE = 0, 1  # The two parts of a cell's weights.


class HyperbolicCells:
    """Eq. 2 for several cells at once, so that both directions share one loop's nodes.

    States are √n·log0(h), [cells, 1, rows, n], and the two gates are [cells, 2, rows, n].
    """

    def __init__(
        self, graph: GraphBuilder, names: Sequence[str], architecture: Architecture
    ) -> None:
        def stacked(parameter: str) -> Value:
            parts = (graph.weight(f"{name}.{parameter}").unsqueeze(0) for name in names)
            return graph.op("Concat", *parts, axis=0)

        self.cells = len(names)
        self.size = graph.stored[f"{names[0]}.biases"].shape[1]
        self.scale = math.sqrt(self.size)
        self.radius, self.step_radius = architecture.operand_radius, architecture.step_radius
        divisor = self.scale * self.radius
        self.input_weights = stacked("input_weights").permute(0, 2, 1, 3) / divisor
        self.state_weights = _by_part(stacked("state_weights").permute(0, 2, 1, 3) / divisor)
        biases = _by_part(stacked("biases").unsqueeze(2) / (self.scale * BIAS_RADIUS))
        self.biases = [_with_unit_one(ball.bounded_exp0(bias, BIAS_RADIUS)) for bias in biases]
        # log0_scale needs no last multiplication at a scale of 2.
        self.gains = stacked("gains").unsqueeze(2) * (self.scale / 2)

    def step(self, state: Value, inputs: Value) -> Value:
        """Gives the next state, from this one and inputs [cells, 1, rows, input size]."""
        for_gates, for_candidate = self._project(inputs)
        gates = self._affine(GATES, state, for_gates)
        opened = (gates.vector * (ball.log0_scale(gates, 2.0) @ self.gains)).op("Sigmoid")
        reset, update = opened.split(1, 1, axis=1)
        h = ball.exp0_in_ball(state, 1 / self.scale)
        way = ball.mobius_way(h, self._affine(CANDIDATE, reset * state, for_candidate))
        to_tangent = ball.log0_scale(way, 1 / self.step_radius)
        move = ball.bounded_exp0(update * way.vector, self.step_radius, to_tangent)
        moved = ball.mobius_add(h, move)
        return moved.vector * ball.log0_scale(moved, self.scale)

    def _project(self, inputs: Value) -> list[Point]:
        """Gives U ⊗ x for the gates and for the candidate, which share its nodes."""
        product = self._times(inputs, self.input_weights, 3)
        time, vector, unit = ball.bounded_exp0(product, self.radius)
        assert isinstance(unit, Value)
        return list(map(Point, _by_part(time), _by_part(vector), _by_part(unit)))

    def _affine(self, part: int, state: Value, from_input: Point) -> Point:
        """Gives W ⊗ h ⊕ U ⊗ x ⊕ b, for the gates or for the candidate."""
        product = self._times(state, self.state_weights[part], 2 if part == GATES else 1)
        from_state = ball.bounded_exp0_in_ball(product, self.radius)
        both, bias = ball.mobius_add(from_state, from_input), self.biases[part]
        return ball.mobius_add(both.in_ball(), bias, both.vector @ bias.vector.permute(0, 1, 3, 2))

    def _times(self, x: Value, weights: Value, matrices: int) -> Value:
        """Multiplies [cells, 1, rows, m] by [cells, matrices, m, n].

        ONNX Runtime packs a plain matrix once, at loading, but a stack of them at every call. So
        a lone cell, whose weights are large, spends a few more nodes to keep them apart.
        """
        if self.cells > 1:
            return x @ weights
        first, *others = (x @ weights.take(0).take(index) for index in range(matrices))
        return first.join(*others, axis=1) if others else first


def _by_part(stacked: Value) -> list[Value]:
    """Splits [cells, 3, ...] into the two gates and the candidate."""
    return stacked.split(2, 1, axis=1)


def _with_unit_one(x: Point) -> Point:
    """Rescales a constant point, so that sums with it need no division by their unit."""
    return Point(x.time / x.unit, x.vector / x.unit, 1.0)


def hyperbolic_both_ways(inputs: Value, lanes: Value, architecture: Architecture) -> Value:
    """Reads the rows of `inputs` that [steps, 2, lanes] name, and gives a state for each."""
    graph = inputs.graph
    cells = HyperbolicCells(graph, DIRECTIONS, architecture)
    origin = graph.filled(graph.op("Concat", [2, 1], lanes.shape(2, 3), [cells.size], axis=0))
    # The inputs are gathered and projected inside the loop, where they stay in the cache.
    graph.open_subgraph()
    earlier = graph.input("earlier", FLOAT, [2, 1, "lanes", cells.size])
    state = cells.step(earlier, inputs.take(graph.input("reads", INT, [2, 1, "lanes"])))
    body = graph.close_subgraph(state, state.op("Identity"))
    return graph.multi("Scan", 2, origin, lanes.unsqueeze(2), body=body, num_scan_inputs=1)[1]


def hyperbolic_step(state: Value, inputs: Value, architecture: Architecture) -> Value:
    """Runs the decoder's cell on states [rows, hidden] and inputs [rows, input size]."""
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
    """Gives a GRU's weights in ONNX's order, which has the update gate before the reset gate."""

    def reordered(parameter: str) -> Value:
        weight = graph.weight(f"{name}.gru.{parameter}_l0")
        reset, update, new = graph.multi("Split", 3, weight, num_outputs=3)
        return update.join(reset, new, axis=0).unsqueeze(0)

    biases = reordered("bias_ih").join(reordered("bias_hh"))
    return [reordered("weight_ih"), reordered("weight_hh"), biases]
