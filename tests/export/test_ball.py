"""The graphs' geometry, in float32 on the hyperboloid, against poincare.py in float64."""

from itertools import product

import numpy as np
import pytest
import torch

from export.graphs import ball
from export.graphs.builder import FLOAT, GraphBuilder
from export.sessions import ort
from model.network import poincare

SIZE = 6
LENGTHS = [0, 1e-4, 1e-2, 0.3, 1, 2]


def tangents(lengths, seed):
    directions = np.random.default_rng(seed).normal(size=(len(lengths), SIZE))
    return torch.nn.functional.normalize(torch.tensor(directions)) * torch.tensor(lengths)[:, None]


U, V = (
    tangents(lengths, seed)
    for seed, lengths in enumerate(zip(*product(LENGTHS, repeat=2), strict=True))
)


def assert_graph_gives(expected, formula, *operands, tolerance=2e-5):
    graph, matrix = GraphBuilder({}), (FLOAT, [None, None])
    feed = {f"x{n}": operand.float().numpy() for n, operand in enumerate(operands)}
    result = formula(*(graph.input(name, *matrix) for name in feed))
    graph = graph.finish("formula", {"result": (result, matrix)})
    (actual,) = ort.InferenceSession(graph, providers=["CPUExecutionProvider"]).run(None, feed)
    np.testing.assert_allclose(actual, expected, atol=tolerance, rtol=tolerance, equal_nan=False)


def log0(point):
    return point.vector * ball.log0_scale(point)


def test_log0_undoes_exp0_up_to_the_edge_of_the_ball():
    v = tangents([*LENGTHS, 3.7, 4, 100], seed=0)
    assert_graph_gives(poincare.log0(poincare.exp0(v)), lambda v: log0(ball.exp0(v)), v)


@pytest.mark.parametrize("radius", [0.5, 2.5])
def test_the_soft_bound(radius):
    v = tangents([*LENGTHS, 100], seed=0)
    expected = poincare.log0(poincare.bounded_exp0(v, radius))
    assert_graph_gives(expected, lambda v: log0(ball.bounded_exp0(v / radius, radius)), v)


@pytest.mark.parametrize("left", [ball.exp0_in_ball, lambda u: ball.exp0(u).in_ball()])
@pytest.mark.parametrize(("v", "tolerance"), [(V, 2e-5), (-U, 2e-4)], ids=["any", "opposite"])
def test_mobius_addition(left, v, tolerance):
    expected = poincare.log0(poincare.mobius_add(poincare.exp0(U), poincare.exp0(v)))

    def formula(u, v):
        return log0(ball.mobius_add(left(u), ball.exp0(v)))

    assert_graph_gives(expected, formula, U, v, tolerance=tolerance)


def test_the_way_from_a_bounded_point():
    x, y = poincare.bounded_exp0(U, 0.8), poincare.exp0(V)

    def formula(u, v):
        return log0(ball.mobius_way(ball.bounded_exp0_in_ball(u / 0.8, 0.8), ball.exp0(v)))

    assert_graph_gives(poincare.log0(poincare.mobius_add(-x, y)), formula, U, V)


def test_distances():
    def formula(u, v):
        x, y = ball.exp0(u.op("Neg")).coordinates(), ball.exp0(v).coordinates()
        return ball.distances(x, y.permute(1, 0))

    expected = poincare.distances(poincare.exp0(U), poincare.exp0(V))
    assert_graph_gives(expected, formula, U, V, tolerance=1e-4)


def test_the_midpoint_of_many_points_of_one_and_of_none():
    weights = torch.cat([torch.ones(1, len(V)), torch.eye(len(V)), torch.zeros(1, len(V))]).double()
    expected = poincare.log0(poincare.einstein_midpoint(weights, poincare.lifted_exp0(V)))

    def formula(weights, v):
        return ball.log0_of_midpoint(weights @ ball.exp0(v).coordinates(), SIZE, 1.0)

    assert_graph_gives(expected, formula, weights, V, tolerance=1e-4)
