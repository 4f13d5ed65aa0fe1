"""poincare.py for graphs, in as few nodes as it will go.

Atanh and Acosh have no CUDA kernels, so they are written with Log and Sqrt.
"""

from typing import NamedTuple

from export.graphs.builder import Value
from model.network.poincare import MAX_NORM, MIN_SQUARE


class Point(NamedTuple):
    """A point with its squared norm, which most operations give without another pass."""

    vector: Value
    square: Value


def dot(x: Value, y: Value) -> Value:
    return (x * y).sum()


def exp0(v: Value, radius: float | None = None) -> Point:
    """With a radius, `bounded_exp0`."""
    square = dot(v, v) + MIN_SQUARE / 100
    length = square.op("Sqrt")
    if radius is None:
        norm = length.op("Tanh").op("Min", MAX_NORM)
    else:
        norm = (length / (square / radius**2 + 1.0).op("Sqrt")).op("Tanh")
    return Point(v * (norm / length), norm * norm)


def log0(x: Point) -> Value:
    return x.vector * log0_factor(x.square)


def log0_factor(square: Value) -> Value:
    norm = square.op("Clip", MIN_SQUARE, MAX_NORM**2).op("Sqrt")
    return ((1.0 + norm) / (1.0 - norm)).op("Log") / (norm + norm)


def mobius_add(x: Point, y: Point, *, negate_x: bool = False, then_log0: bool = False) -> Point:
    """x ⊕ y, or -x ⊕ y. `then_log0` folds log0 into the coefficients; the square stays the sum's."""
    twice_xy = dot(x.vector, y.vector) * (-2.0 if negate_x else 2.0)
    shared = twice_xy + y.square
    denominator = twice_xy + x.square * y.square + 1.0
    square = (shared + x.square) / denominator
    if then_log0:
        denominator = denominator / log0_factor(square)
    of_x = x.vector * ((shared + 1.0) / denominator)
    of_y = y.vector * ((1.0 - x.square) / denominator)
    return Point(of_y - of_x if negate_x else of_x + of_y, square)


def lift(x: Point) -> Value:
    factor = 2.0 / (1.0 - x.square)
    return (x.vector * factor).join(factor - 1.0)


def log0_of_midpoint(weights: Value, lifted: Value, size: int, scale: float) -> Value:
    """`scale` times log0 of the Einstein midpoint. A Klein norm k lies at atanh(k) / 2."""
    total = weights @ lifted
    klein = total.slice(0, size) / total.slice(size, size + 1).op("Max", MIN_SQUARE)
    norm = dot(klein, klein).op("Clip", MIN_SQUARE, 1 - MIN_SQUARE).op("Sqrt")
    return klein * (((1.0 + norm) / (1.0 - norm)).op("Log") / (norm * (4 / scale)))


def as_query(x: Point) -> Value:
    """Its product with `as_key(y)` is cosh d(x, y) - 1, so Eq. 1 is one matrix product."""
    factor = 2.0 / (1.0 - x.square)
    return (x.vector * factor).join(factor * x.square, factor)


def as_key(y: Point) -> Value:
    factor = 1.0 / (1.0 - y.square)
    return (y.vector * (factor * -2.0)).join(factor, factor * y.square)


def distances(queries: Value, keys: Value) -> Value:
    excess = (queries @ keys).op("Max", MIN_SQUARE)
    return (excess + 1.0 + (excess * (excess + 2.0)).op("Sqrt")).op("Log")
