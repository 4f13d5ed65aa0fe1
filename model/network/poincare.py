"""The Poincaré ball of curvature -1 (section 3). Points lie along the last dimension.

Maps that only rescale a vector take their factor from a function of its square, which folded.py
shares.
"""

import math

import torch
from torch import Tensor

MAX_NORM = 1 - 1e-3  # Nearer the boundary, float32 can no longer tell points apart.
MIN_SQUARE = 1e-6  # The root has no gradient at 0, and the maps are linear this near it.


def square(x: Tensor) -> Tensor:
    length: Tensor = torch.linalg.vector_norm(x, dim=-1, keepdim=True)
    return length.square()


def root(squared: Tensor) -> Tensor:
    return squared.clamp_min(MIN_SQUARE).sqrt()


def exp0(v: Tensor) -> Tensor:
    """From the tangent space at the origin to the ball."""
    length = root(square(v))
    return v * (length.tanh().clamp_max(MAX_NORM) / length)


def log0(x: Tensor) -> Tensor:
    """From the ball to the tangent space at the origin."""
    return x * log0_factor(square(x))


def log0_factor(xx: Tensor) -> Tensor:
    length = root(xx)
    return length.clamp_max(MAX_NORM).atanh() / length


def bounded_exp0(v: Tensor, radius: float) -> Tensor:
    """exp0 after softly limiting the norm to `radius`; without it, states drift to the boundary."""
    return v * bounded_exp0_factor(square(v), radius)


def bounded_exp0_factor(vv: Tensor, radius: float) -> Tensor:
    vv = vv.clamp_min(MIN_SQUARE)
    length = vv.sqrt()
    return (radius * length * (radius**2 + vv).rsqrt()).tanh() / length


def mobius_add(x: Tensor, y: Tensor) -> Tensor:
    """x ⊕ y."""
    xx, yy, xy = square(x), square(y), (x * y).sum(-1, keepdim=True)
    return ((1 + 2 * xy + yy) * x + (1 - xx) * y) / (1 + 2 * xy + xx * yy)


def distances(x: Tensor, y: Tensor) -> Tensor:
    """For every pair: [..., i, n] and [..., j, n] give [..., i, j]."""
    return distance(square(x), square(y).mT, x @ y.mT)


def distance(xx: Tensor, yy: Tensor, xy: Tensor) -> Tensor:
    """Eq. 1, from the points' dot products."""
    excess = ((xx + yy - 2 * xy) * (2 / (1 - xx)) / (1 - yy)).clamp_min(MIN_SQUARE)
    return torch.log1p(excess + (excess * (excess + 2)).sqrt())  # acosh(1 + excess)


def lifted_exp0(v: Tensor) -> Tensor:
    """[..., n] to [..., n + 1]: exp0(v) in the Klein model times its Lorentz factor, then that
    factor. Worked out from the Klein point, the factor would overflow near the boundary."""
    stretch, lorentz_factor = lifting(square(v))
    return torch.cat([v * stretch, lorentz_factor], -1)


def lifting(vv: Tensor) -> tuple[Tensor, Tensor]:
    length = root(vv)
    from_origin = 2 * length.clamp_max(math.atanh(MAX_NORM))
    return from_origin.sinh() / length, from_origin.cosh()


def einstein_midpoint(weights: Tensor, lifted: Tensor) -> Tensor:
    """The weighted mean of section 4.3: [..., i, j] and [..., j, n + 1] give [..., i, n].

    Weights that are all zero give the origin.
    """
    total = weights @ lifted
    klein = total[..., :-1] / total[..., -1:].clamp_min(MIN_SQUARE)
    return klein * klein_to_ball_factor(square(klein))


def klein_to_ball_factor(kk: Tensor) -> Tensor:
    return 1 / (1 + root(1 - kk))
