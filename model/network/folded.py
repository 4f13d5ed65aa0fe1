"""The fast path of poincare.py for attention, which never builds the points themselves.

exp0 and log0 only rescale a vector. So the products are taken of the vectors as they are, and the
factors are applied to the far smaller results. Each vector here is `scale` times a tangent.
"""

from typing import Any

import torch
from torch import Tensor

from model.network import poincare
from model.network.poincare import MIN_SQUARE


class _Square(torch.autograd.Function):
    """The squared norm, with a gradient that takes one pass where autograd's takes three."""

    @staticmethod
    def forward(context: Any, vectors: Tensor) -> Tensor:
        context.save_for_backward(vectors)
        return poincare.square(vectors)

    @staticmethod
    def backward(context: Any, grad_squares: Tensor) -> Tensor:
        vectors: Tensor = context.saved_tensors[0]
        return vectors * (2 * grad_squares)


def _square(vectors: Tensor) -> Tensor:
    squares: Tensor = _Square.apply(vectors)  # type: ignore[no-untyped-call]
    return squares


def bounded_exp0(vectors: Tensor, scale: float, radius: float) -> tuple[Tensor, Tensor]:
    """The factors that would turn the vectors into points, and those points' squares."""
    squares = _square(vectors) / scale**2
    factors = poincare.bounded_exp0_factor(squares, radius)
    return factors / scale, squares * factors.square()


def log0_of_midpoint(weights: Tensor, vectors: Tensor, scale: float) -> Tensor:
    """The Einstein midpoint: [..., i, j] and [..., j, n] give [..., i, n]."""
    stretches, lorentz_factors = poincare.lifting(_square(vectors) / scale**2)
    total = (weights * stretches.mT) @ vectors
    to_klein = 1 / (weights * lorentz_factors.mT).sum(-1, keepdim=True).clamp_min(MIN_SQUARE)
    squares = _square(total) * (to_klein / scale).square()
    to_ball = poincare.klein_to_ball_factor(squares)
    return total * (to_klein * to_ball * poincare.log0_factor(squares * to_ball.square()))
