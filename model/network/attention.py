"""Matching and aggregation (section 4.3), in the ball and in flat space."""

import math

import torch
from torch import Tensor, nn

from model.architecture import Architecture
from model.network import folded
from model.network.poincare import distance, root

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

    def match(self, decoder_states: Tensor, keys: Tensor) -> Tensor:
        """Eq. 5, without d_b, which cancels in the softmax."""
        queries = self.query(decoder_states)
        to_query, qq = folded.bounded_exp0(queries, self.key_scale, KEY_RADIUS)
        to_key, kk = folded.bounded_exp0(keys, self.key_scale, KEY_RADIUS)
        qk = (queries * to_query) @ keys.mT * to_key.mT
        return -self.beta(root(kk)).mT * distance(qq, kk.mT, qk)

    def beta(self, key_norms: Tensor) -> Tensor:
        """Eq. 6, as τ·exp(φ‖k‖): the paper's φ = 230 would overflow."""
        return torch.exp(self.log_tau + self.phi * key_norms)

    def aggregate(self, weights: Tensor, values: Tensor) -> Tensor:
        return folded.log0_of_midpoint(weights, values, self.state_scale)
