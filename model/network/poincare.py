"""The Poincaré ball of curvature -1 (section 3). Points lie along the last dimension."""

import math

import torch
from torch import Tensor

MAX_NORM = 1 - 1e-3  # Nearer the boundary, float32 can no longer tell points apart.
MIN_SQUARE = 1e-6  # The root has no gradient at 0, and the maps are linear this near it.


def square(x: Tensor) -> Tensor:
    length: Tensor = torch.linalg.vector_norm(x, dim=-1, keepdim=True)
    return length.square()


def norm(x: Tensor) -> Tensor:
    return square(x).clamp_min(MIN_SQUARE).sqrt()


def exp0(v: Tensor) -> Tensor:
    """From the tangent space at the origin to the ball."""
    length = norm(v)
    return v * (length.tanh().clamp_max(MAX_NORM) / length)


def log0(x: Tensor) -> Tensor:
    """From the ball to the tangent space at the origin."""
    length = norm(x)
    return x * (length.clamp_max(MAX_NORM).atanh() / length)


def bounded_exp0(v: Tensor, radius: float) -> Tensor:
    """exp0 after softly limiting the norm to `radius`; without it, states drift to the boundary."""
    squared = square(v).clamp_min(MIN_SQUARE)
    length = squared.sqrt()
    return v * ((radius * length * (radius**2 + squared).rsqrt()).tanh() / length)


def mobius_add(x: Tensor, y: Tensor) -> Tensor:
    """x ⊕ y."""
    xx, yy, xy = square(x), square(y), (x * y).sum(-1, keepdim=True)
    return ((1 + 2 * xy + yy) * x + (1 - xx) * y) / (1 + 2 * xy + xx * yy)


def conformal_factor(x: Tensor) -> Tensor:
    """λ, by which the ball stretches lengths at x."""
    return 2 / (1 - square(x))


def distances(x: Tensor, y: Tensor) -> Tensor:
    """Eq. 1 for every pair: [..., i, n] and [..., j, n] give [..., i, j]."""
    apart = square(x) + square(y).mT + (-2 * x) @ y.mT
    excess = (apart * (conformal_factor(x) / 2) * conformal_factor(y).mT).clamp_min(MIN_SQUARE)
    return torch.log1p(excess + (excess * (excess + 2)).sqrt())  # acosh(1 + excess)


def lifted_exp0(v: Tensor) -> Tensor:
    """[..., n] to [..., n + 1]: exp0(v) in the Klein model times its Lorentz factor, then that
    factor. Worked out from the Klein point, the factor would overflow near the boundary."""
    length = norm(v)
    distance = 2 * length.clamp_max(math.atanh(MAX_NORM))
    return torch.cat([v * (distance.sinh() / length), distance.cosh()], -1)


def einstein_midpoint(weights: Tensor, lifted: Tensor) -> Tensor:
    """The weighted mean of section 4.3: [..., i, j] and [..., j, n + 1] give [..., i, n].

    Weights that are all zero give the origin.
    """
    total = weights @ lifted
    klein = total[..., :-1] / total[..., -1:].clamp_min(MIN_SQUARE)
    return klein / (1 + (1 - square(klein)).clamp_min(MIN_SQUARE).sqrt())
