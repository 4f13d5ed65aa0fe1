"""The geometry of poincare.py, written for graphs in as few nodes as possible.

Points are held on the hyperboloid, where Möbius addition is a Lorentz boost and the distance and
the midpoint are one matrix product each. The point exp0(v) lies at the distance d = 2‖v‖ from the
origin, and has the coordinates (cosh d, sinh d · v / ‖v‖).

A point keeps its vector unscaled, beside two numbers a row that say how to scale it. Most nodes
then work on those numbers, and few pass over the vectors.

Of the hyperbolic functions only Tanh has a CUDA kernel, so the others are written with Exp and Log.
"""

import math
from typing import NamedTuple

from export.graphs.builder import Value
from model.network.poincare import MAX_NORM, MIN_SQUARE

_FARTHEST = 2 * math.atanh(MAX_NORM)
_LEAST_SQUARE = MIN_SQUARE / 100  # Keeps a vector of zeros from being divided by its length.


class Point(NamedTuple):
    """The point (time, vector) / unit of the hyperboloid."""

    time: Value  # [..., 1]
    vector: Value  # [..., n]
    unit: Value | float  # [..., 1]

    def in_ball(self) -> "BallPoint":
        return BallPoint(self.time + self.unit, self.vector, self.unit)

    def coordinates(self) -> Value:
        """Joins the coordinates into one tensor, [..., n + 1], with cosh d last."""
        return self.vector.join(self.time) / self.unit


class BallPoint(NamedTuple):
    """The point vector / divisor of the Poincaré ball, as the left side of an addition needs it."""

    divisor: Value  # [..., 1]
    vector: Value  # [..., n]
    unit: Value | float  # As in `Point`.


def dot(x: Value, y: Value) -> Value:
    return (x * y).sum()


def exp0(v: Value, scale: float = 1.0) -> Point:
    """Maps `scale · v` from the tangent space at the origin to the hyperboloid."""
    length = _square(v).op("Sqrt")
    return _at_distance((length * (2 * scale)).op("Clip", None, _FARTHEST), v, length)


def exp0_in_ball(v: Value, scale: float = 1.0) -> BallPoint:
    """Gives `exp0(v, scale).in_ball()` in fewer nodes."""
    length = _square(v).op("Sqrt")
    return _at_norm((length * scale).op("Tanh").op("Clip", None, MAX_NORM), v, length)


def bounded_exp0(v: Value, radius: float, scale: Value | None = None) -> Point:
    """Maps `radius · scale · v` to the hyperboloid, after softly limiting its norm to `radius`.

    Callers divide their weights by the radius, which costs nothing once the graph is loaded.
    """
    square = _square(v)
    share = _share_of_radius(square if scale is None else square * (scale * scale))
    return _at_distance(share * (2 * radius), v, square.op("Sqrt"))


def bounded_exp0_in_ball(v: Value, radius: float) -> BallPoint:
    """Gives `bounded_exp0(v, radius).in_ball()` in fewer nodes."""
    square = _square(v)
    return _at_norm((_share_of_radius(square) * radius).op("Tanh"), v, square.op("Sqrt"))


def log0_scale(x: Point, scale: float = 1.0) -> Value:
    """Gives the factor that turns the vector of x into `scale · log0(x)`."""
    cosh = (x.time / x.unit).op("Clip", 1 + MIN_SQUARE)
    sinh = _sinh_of(cosh)
    distance = (cosh + sinh).op("Log").op("Clip", None, _FARTHEST)
    return distance / (sinh * x.unit) * (scale / 2)


def mobius_add(x: BallPoint, y: Point, product: Value | None = None) -> Point:
    """Gives x ⊕ y. Pass the dot `product` of the two vectors if there is a cheaper way to it."""
    product = dot(x.vector, y.vector) if product is None else product
    both_times = (x.divisor * y.time + product) / x.unit  # The time of y plus that of the sum.
    return Point(both_times - y.time, y.vector + x.vector * (both_times / x.divisor), y.unit)


def mobius_way(x: BallPoint, y: Point) -> Point:
    """Gives (-x) ⊕ y, the way from x to y."""
    both_times = (x.divisor * y.time - dot(x.vector, y.vector)) / x.unit
    return Point(both_times - y.time, y.vector - x.vector * (both_times / x.divisor), y.unit)


def poincare_norm(x: Point) -> Value:
    return ((x.time - x.unit) / (x.time + x.unit)).op("Clip", MIN_SQUARE).op("Sqrt")


def log0_of_midpoint(total: Value, size: int, scale: float) -> Value:
    """Gives `scale` times log0 of the Einstein midpoint, from the weighted sum of coordinates.

    Divided by its last entry, that sum is a Klein point, whose norm k lies at distance atanh(k).
    """
    vector, last = total.split(size, 1)
    last = last.op("Clip", MIN_SQUARE)
    norm = (dot(vector, vector) / (last * last)).op("Clip", MIN_SQUARE, 1 - MIN_SQUARE).op("Sqrt")
    return vector * (((1.0 + norm) / (1.0 - norm)).op("Log") / (norm * last * (4 / scale)))


def distances(negated: Value, others: Value) -> Value:
    """Computes Eq. 1 from the coordinates of -x, [..., i, n + 1], and of y, [..., n + 1, j]."""
    cosh = (negated @ others).op("Clip", 1 + MIN_SQUARE)
    return (cosh + _sinh_of(cosh)).op("Log")


def _square(v: Value) -> Value:
    return dot(v, v).op("Clip", _LEAST_SQUARE)


def _share_of_radius(square: Value) -> Value:
    return square.op("Softsign").op("Sqrt")  # Softsign is x / (1 + x).


def _sinh_of(cosh: Value) -> Value:
    return (cosh * cosh - 1.0).op("Sqrt")


def _at_distance(distance: Value, vector: Value, length: Value) -> Point:
    """Gives the point that lies at `distance` from the origin, in the direction of `vector`."""
    rising = distance.op("Exp") * 0.5
    falling = 0.25 / rising
    unit = length / (rising - falling)
    return Point((rising + falling) * unit, vector, unit)


def _at_norm(norm: Value, vector: Value, length: Value) -> BallPoint:
    """Gives the point of the ball that has this `norm`, in the direction of `vector`."""
    divisor = length / norm
    # Between 0 and 1, HardSigmoid is a · x + b in one node: here (1 - norm²) / 2.
    return BallPoint(divisor, vector, divisor * (norm * norm).op("HardSigmoid", alpha=-0.5))
