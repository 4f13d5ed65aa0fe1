"""The hyperbolic GRU of Eq. 2 and its Euclidean twin.

Between modules a point x of the ball travels as √n·log0(x). Since W ⊗ x = exp0(W·log0 x), a
Möbius product is then a plain linear layer, and √n gives its entries the size, about 1, that the
optimiser's steps suit.
"""

import math

import torch
from torch import Tensor, nn

from model.architecture import Architecture
from model.network import fused
from model.network.poincare import bounded_exp0, exp0, log0, mobius_add

BIAS_RADIUS = 0.5
GATE_GAIN = 1.5


class HyperbolicGRU(nn.Module):
    def __init__(self, input_size: int, size: int, architecture: Architecture) -> None:
        super().__init__()
        self.scale = math.sqrt(size)
        self.may_fuse = True
        self.radii = (architecture.operand_radius, architecture.step_radius)
        # The dimension of 3 runs over the reset gate, the update gate and the candidate.
        self.input_weights = nn.Parameter(torch.randn(input_size, 3, size) / math.sqrt(input_size))
        self.state_weights = nn.Parameter(torch.randn(size, 3, size) / (2 * self.scale))
        self.biases = nn.Parameter(torch.zeros(3, size))
        # log0 of a point is short, so without a gain every gate would stay near one half.
        self.gains = nn.Parameter(torch.full((2, size), GATE_GAIN))

    def forward(self, inputs: Tensor, state: Tensor) -> Tensor:
        """[batch, steps, input size] and [batch, size] give [batch, steps, size]."""
        return self._run(self._project(inputs), state)

    def read(self, tokens: Tensor, lanes: Tensor) -> Tensor:
        """The states of each lane of tokens, from the origin: [lanes, steps, size]."""
        origin = tokens.new_zeros(len(lanes), len(self.state_weights))
        # Lanes overlap, so there is less to project before they are laid out.
        return self._run(rows_at(self._project(tokens), lanes), origin)

    def _project(self, inputs: Tensor) -> Tensor:
        projected: Tensor = torch.tensordot(inputs, self.input_weights / self.scale, dims=1)
        return projected

    def _run(self, projected: Tensor, state: Tensor) -> Tensor:
        biases = bounded_exp0(self.biases / self.scale, BIAS_RADIUS)
        run = fused.run if self.may_fuse and fused.can_run(projected) else run_plainly
        gains = self.gains * self.scale
        states = run(projected, state / self.scale, self.state_weights, biases, gains, self.radii)
        return states * self.scale


def run_plainly(
    inputs: Tensor,  # [batch, steps, 3, n]: U·log0(x)
    state: Tensor,  # [batch, n]: log0(h)
    weights: Tensor,  # [n, 3, n]: W
    biases: Tensor,  # [3, n]: b
    gains: Tensor,  # [2, n]
    radii: tuple[float, float],
) -> Tensor:
    """Eq. 2, step by step."""
    operand_radius, step_radius = radii

    def affine(from_state: Tensor, from_input: Tensor, bias: Tensor) -> Tensor:
        """W ⊗ h ⊕ U ⊗ x ⊕ b."""
        points = (bounded_exp0(v, operand_radius) for v in (from_state, from_input))
        return mobius_add(mobius_add(*points), bias)

    states = []
    for x in inputs.unbind(1):
        from_state = torch.tensordot(state, weights[:, :2], dims=1)
        r, z = torch.sigmoid(gains * log0(affine(from_state, x[:, :2], biases[:2]))).unbind(1)
        candidate = affine((r * state) @ weights[:, 2], x[:, 2], biases[2])
        h = exp0(state)
        state = log0(mobius_add(h, bounded_exp0(z * log0(mobius_add(-h, candidate)), step_radius)))
        states.append(state)
    return torch.stack(states, 1)


class EuclideanGRU(nn.Module):
    def __init__(self, input_size: int, size: int) -> None:
        super().__init__()
        self.gru = nn.GRU(input_size, size, batch_first=True)

    def forward(self, inputs: Tensor, state: Tensor) -> Tensor:
        states: Tensor = self.gru(inputs, state[None].contiguous())[0]
        return states

    def read(self, tokens: Tensor, lanes: Tensor) -> Tensor:
        origin = tokens.new_zeros(len(lanes), self.gru.hidden_size)
        # Gathered step by step, as nn.GRU would otherwise copy them to be.
        return self.forward(rows_at(tokens, lanes.T).transpose(0, 1), origin)


def recurrence(
    input_size: int, size: int, architecture: Architecture
) -> HyperbolicGRU | EuclideanGRU:
    if architecture.hyperbolic:
        return HyperbolicGRU(input_size, size, architecture)
    return EuclideanGRU(input_size, size)


def rows_at(sequences: Tensor, rows: Tensor) -> Tensor:
    """Looks up `rows` in [sequences, steps, ...], counting through all the sequences."""
    found = sequences.flatten(0, 1).index_select(0, rows.flatten())
    return found.view(*rows.shape, *found.shape[1:])
