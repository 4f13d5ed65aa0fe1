"""Matching and aggregation (section 4.3), in the ball and in flat space."""

import math

import torch
from torch import Tensor, nn

from model.architecture import Architecture
from model.network.poincare import (
    bounded_exp0,
    distances,
    einstein_midpoint,
    lifted_exp0,
    log0,
    norm,
)

KEY_RADIUS = 2.5
INITIAL_SHARPNESS = 5.0


class EuclideanAttention(nn.Module):
    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        self.key = nn.Linear(architecture.hidden_size, architecture.attention_size)
        self.query = nn.Linear(architecture.hidden_size, architecture.attention_size)

    def remember(self, states: Tensor) -> tuple[Tensor, Tensor]:
        """The keys and values of encoder states, [batch, tokens, hidden]."""
        return self.key(states), states

    def match(self, decoder_states: Tensor, keys: Tensor) -> Tensor:
        """Alignment scores, [batch, steps, tokens]."""
        queries: Tensor = self.query(decoder_states)
        return queries @ keys.mT

    def aggregate(self, weights: Tensor, values: Tensor) -> Tensor:
        """The weighted mean of the values, [batch, steps, hidden]; zero if the weights are."""
        return weights @ values / weights.sum(-1, keepdim=True).clamp_min(1)


class HyperbolicAttention(EuclideanAttention):
    def __init__(self, architecture: Architecture) -> None:
        super().__init__(architecture)
        self.state_scale = math.sqrt(architecture.hidden_size)
        self.key_scale = math.sqrt(architecture.attention_size)
        self.log_tau = nn.Parameter(torch.tensor(math.log(INITIAL_SHARPNESS)))
        aware = architecture.hierarchy_aware
        self.phi = nn.Parameter(torch.tensor(1.0 if aware else 0.0), requires_grad=aware)

    def remember(self, states: Tensor) -> tuple[Tensor, Tensor]:
        keys = bounded_exp0(self.key(states) / self.key_scale, KEY_RADIUS)
        return keys, lifted_exp0(states / self.state_scale)

    def match(self, decoder_states: Tensor, keys: Tensor) -> Tensor:
        """Eq. 5, without d_b, which cancels in the softmax."""
        queries = bounded_exp0(self.query(decoder_states) / self.key_scale, KEY_RADIUS)
        return -self.beta(keys).mT * distances(queries, keys)

    def beta(self, keys: Tensor) -> Tensor:
        """Eq. 6, as τ·exp(φ‖k‖): the paper's φ = 230 would overflow."""
        return torch.exp(self.log_tau + self.phi * norm(keys))

    def aggregate(self, weights: Tensor, values: Tensor) -> Tensor:
        return log0(einstein_midpoint(weights, values)) * self.state_scale
