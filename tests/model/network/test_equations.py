"""Each equation of the paper against a slow, literal version, one point at a time."""

import math

import geoopt
import pytest
import torch
from torch.testing import assert_close

from model.network.attention import KEY_RADIUS
from model.network.poincare import exp0
from model.network.recurrence import BIAS_RADIUS
from model.training.start import restored_network
from tests.made_up import sources_of, untrained

BALL = geoopt.PoincareBall(c=torch.tensor(1.0, dtype=torch.float64))
add, log0 = BALL.mobius_add, BALL.logmap0


@pytest.fixture
def network():
    torch.manual_seed(0)
    return restored_network(untrained()).double().eval().requires_grad_(False)


def randn(*shape):
    return torch.randn(shape, dtype=torch.float64)


def bounded(point, radius):
    length = log0(point).norm()
    return BALL.expmap0(log0(point) * radius / math.hypot(radius, length))


def times(matrix, point, radius):
    return bounded(BALL.mobius_matvec(matrix, point), radius)


def test_equation_2_hgru(network):
    cell, inputs = network.rightward, randn(1, 6, 16)
    (radius, step_radius), scale = cell.radii, cell.scale
    (w_r, w_z, w_h), (u_r, u_z, u_h) = (
        weights.permute(1, 2, 0) for weights in (cell.state_weights, cell.input_weights)
    )
    b_r, b_z, b_h = (bounded(BALL.expmap0(bias / scale), BIAS_RADIUS) for bias in cell.biases)
    gain_r, gain_z = cell.gains * scale
    h = BALL.expmap0(randn(16) / 8)
    states = cell(inputs, log0(h)[None] * scale)[0]
    for x, state in zip(BALL.expmap0(inputs[0] / scale), states, strict=True):
        r = (gain_r * log0(add(add(times(w_r, h, radius), times(u_r, x, radius)), b_r))).sigmoid()
        z = (gain_z * log0(add(add(times(w_z, h, radius), times(u_z, x, radius)), b_z))).sigmoid()
        candidate = add(add(times(w_h @ r.diag(), h, radius), times(u_h, x, radius)), b_h)
        h = add(h, times(z.diag(), add(-h, candidate), step_radius))
        assert_close(exp0(state / scale), h)


@pytest.mark.parametrize(("variant", "aware"), [("HyANS_h", True), ("HyANS", False)])
def test_equations_1_5_and_6_matching(variant, aware):
    attention = restored_network(untrained(variant=variant)).double().attention
    attention.requires_grad_(False)
    s, states = randn(32), randn(5, 32)
    scores = attention.match(s[None, None], attention.remember(states[None])[0])[0, 0]
    q = bounded(BALL.expmap0(attention.query(s) / 4), KEY_RADIUS)
    for h, score in zip(states, scores, strict=True):
        k = bounded(BALL.expmap0(attention.key(h) / 4), KEY_RADIUS)
        distance = torch.acosh(1 + 2 * (q - k).dot(q - k) / ((1 - q.dot(q)) * (1 - k.dot(k))))
        beta = attention.log_tau.exp() / torch.exp(-attention.phi * k.norm())
        assert_close(score, -beta * distance)
    assert (attention.phi != 0) == aware


def test_aggregation_in_the_klein_model(network):
    states, alpha, scale = randn(5, 32), randn(5).softmax(0), math.sqrt(32)
    klein = [2 * h / (1 + h.dot(h)) for h in BALL.expmap0(states / scale)]
    weights = [a / (1 - k.dot(k)).sqrt() for a, k in zip(alpha, klein, strict=True)]
    c = sum(weight * k for weight, k in zip(weights, klein, strict=True)) / sum(weights)
    values = network.attention.remember(states[None])[1]
    context = network.attention.aggregate(alpha[None, None], values)[0, 0]
    assert_close(exp0(context / scale), c / (1 + (1 - c.dot(c)).sqrt()))


def test_equation_8_generate_probability(network):
    d, gate = BALL.expmap0(randn(16) / 4), network.pointer.gate
    expected = log0(add(BALL.mobius_matvec(gate.weight, d), BALL.expmap0(gate.bias))).sigmoid()
    assert_close(network.pointer.generate_probability(log0(d)), expected)


def test_equations_7_9_and_10_pointing(network):
    pointer, outputs = network.pointer, network.pointer.output.out_features
    symbols = sources_of(untrained(), "zzz worms eat zzz").batch.symbols[0].tolist()
    readout, alpha = randn(16), randn(4).softmax(0)
    gate, generated = pointer.generate_probability(readout)[0], pointer.output(readout).softmax(0)
    expected = torch.stack(
        [
            gate * (generated[y] if y < outputs else 0)
            + (1 - gate) * sum(a for a, x in zip(alpha, symbols, strict=True) if x == y)
            for y in range(outputs + 4)
        ]
    )
    given = (readout[None, None], alpha[None, None], torch.tensor([symbols]))
    assert_close(pointer.distribution(*given, copy_only=False)[0, 0], expected)

    targets = torch.arange(outputs + 4)
    copy_mass = (torch.tensor(symbols) == targets[:, None]).double() @ alpha
    readouts = readout.expand(len(targets), -1)
    assert_close(pointer.likelihood(readouts, copy_mass, targets, copy_only=False), expected)
