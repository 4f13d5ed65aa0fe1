"""poincare.py for graphs, in as few nodes as it will go.

Points are held on the hyperboloid, where Möbius addition is a Lorentz boost and the distance and
the midpoint are one matrix product each. The point exp0(v) lies at the distance d = 2‖v‖ from the
origin, and has the coordinates (cosh d, sinh d · v / ‖v‖).

The hyperbolic functions have no CUDA kernels, so they are written with Exp, Log and Sqrt.
"""

import math
from typing import NamedTuple

from export.graphs.builder import Value
from model.network.poincare import MAX_NORM, MIN_SQUARE

_FARTHEST = 2 * math.atanh(MAX_NORM)


class Point(NamedTuple):
    """The point (cosh, scale · vector). Operations work on `cosh` and `scale`, which are one number
    a row, and pass over the vectors as seldom as they can."""

    cosh: Value
    scale: Value
    vector: Value

    def __neg__(self) -> "Point":
        return self._replace(scale=self.scale.op("Neg"))


def dot(x: Value, y: Value) -> Value:
    return (x * y).sum()


def exp0(v: Value, scale: float = 1.0) -> Point:
    """Of `scale · v`."""
    length = _square(v).op("Sqrt")
    return _at_distance((length * (2 * scale)).op("Clip", None, _FARTHEST), v, length)


def bounded_exp0(v: Value, radius: float, scale: Value | None = None) -> Point:
    """Of `radius · scale · v`: callers divide their weights by the radius, which is free."""
    square = _square(v)
    share = (square if scale is None else square * (scale * scale)).op("Softsign")  # x / (1 + x)
    return _at_distance(share.op("Sqrt") * (2 * radius), v, square.op("Sqrt"))


def log0_scale(x: Point, scale: float = 1.0) -> Value:
    """`scale · log0(x)` is this times the vector of x."""
    cosh = x.cosh.op("Clip", 1 + MIN_SQUARE)
    sinh = _sinh_of(cosh)
    distance = (cosh + sinh).op("Log").op("Clip", None, _FARTHEST)
    return distance / sinh * x.scale * (scale / 2)


def mobius_add(x: Point, y: Point, product: Value | None = None) -> Point:
    """x ⊕ y. The dot `product` of the two vectors may be given, if there is a cheaper way to it."""
    product = dot(x.vector, y.vector) if product is None else product
    cosh = x.cosh * y.cosh + product * x.scale * y.scale
    of_x = (cosh + y.cosh) / (x.cosh + 1.0) * x.scale
    return Point(cosh, y.scale, x.vector * (of_x / y.scale) + y.vector)


def poincare_norm(x: Point) -> Value:
    return ((x.cosh - 1.0) / (x.cosh + 1.0)).op("Clip", MIN_SQUARE).op("Sqrt")


def coordinates(x: Point) -> Value:
    """[..., n + 1], with cosh last."""
    return (x.vector * x.scale).join(x.cosh)


def log0_of_midpoint(total: Value, size: int, scale: float) -> Value:
    """`scale` times log0 of the Einstein midpoint, given the weighted sum of `coordinates`.

    Divided by its last entry, that sum is a Klein point, whose norm k lies at distance atanh(k).
    """
    vector, last = total.graph.multi("Split", 2, total, [size, 1], axis=-1)
    last = last.op("Clip", MIN_SQUARE)
    norm = (dot(vector, vector) / (last * last)).op("Clip", MIN_SQUARE, 1 - MIN_SQUARE).op("Sqrt")
    return vector * (((1.0 + norm) / (1.0 - norm)).op("Log") / (norm * last * (4 / scale)))


def distances(negated: Value, others: Value) -> Value:
    """Eq. 1, from the `coordinates` of -x, [..., i, n + 1], and those of y, [..., n + 1, j]."""
    cosh = (negated @ others).op("Clip", 1 + MIN_SQUARE)
    return (cosh + _sinh_of(cosh)).op("Log")


def _square(v: Value) -> Value:
    return dot(v, v).op("Clip", MIN_SQUARE / 100)


def _sinh_of(cosh: Value) -> Value:
    return (cosh * cosh - 1.0).op("Sqrt")


def _at_distance(distance: Value, direction: Value, length: Value) -> Point:
    rising = distance.op("Exp") * 0.5
    falling = 0.25 / rising
    return Point(rising + falling, (rising - falling) / length, direction)
