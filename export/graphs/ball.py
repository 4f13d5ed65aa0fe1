"""poincare.py for graphs, in as few nodes as it will go.

Atanh and Acosh have no CUDA kernels, so they are written with Log and Sqrt.
"""

from typing import NamedTuple

from export.graphs.builder import Value
from model.network.poincare import MAX_NORM, MIN_SQUARE


class Point(NamedTuple):
    """The point `scale · vector`. Operations work out the scale and the squared norm, which are
    one number a row, and pass over the vectors as seldom as they can."""

    vector: Value
    scale: Value
    square: Value


def dot(x: Value, y: Value) -> Value:
    return (x * y).sum()


def exp0(v: Value, radius: float | None = None, scale: Value | None = None) -> Point:
    """Of `scale · v`; with a radius, `bounded_exp0`."""
    square = dot(v, v) + MIN_SQUARE / 100
    length = square.op("Sqrt")
    if radius is None:
        norm = length.op("Tanh").op("Min", MAX_NORM)
    else:
        bound = 1.0 / (scale * scale) if scale else 1.0
        norm = (length / (square / radius**2 + bound).op("Sqrt")).op("Tanh")
    return Point(v, norm / length, norm * norm)


def log0_scale(x: Point) -> Value:
    """log0(x) is this times the vector of x."""
    norm = x.square.op("Clip", MIN_SQUARE, MAX_NORM**2).op("Sqrt")
    return ((1.0 + norm) / (1.0 - norm)).op("Log") * x.scale / (norm + norm)


def mobius_add(x: Point, y: Point) -> Point:
    twice_xy = dot(x.vector, y.vector) * x.scale * (y.scale * 2.0)
    shared = twice_xy + 1.0
    denominator = shared + x.square * y.square
    of_x, of_y = (shared + y.square) * x.scale, (1.0 - x.square) * y.scale
    square = (twice_xy + x.square + y.square) / denominator
    return Point(x.vector * (of_x / of_y) + y.vector, of_y / denominator, square)


def lift(x: Point) -> Value:
    factor = 2.0 / (1.0 - x.square)
    return (x.vector * (x.scale * factor)).join(factor - 1.0)


def log0_of_midpoint(weights: Value, lifted: Value, size: int, scale: float) -> Value:
    """`scale` times log0 of the Einstein midpoint. A Klein norm k lies at atanh(k) / 2."""
    total = weights @ lifted
    klein = total.slice(0, size) / total.slice(size, size + 1).op("Max", MIN_SQUARE)
    norm = dot(klein, klein).op("Clip", MIN_SQUARE, 1 - MIN_SQUARE).op("Sqrt")
    return klein * (((1.0 + norm) / (1.0 - norm)).op("Log") / (norm * (4 / scale)))


def as_query(x: Point) -> Value:
    """Its product with `as_key(y)` is cosh d(x, y) - 1, so Eq. 1 is one matrix product."""
    factor = 2.0 / (1.0 - x.square)
    return (x.vector * (x.scale * factor)).join(factor * x.square, factor)


def as_key(y: Point) -> Value:
    factor = 1.0 / (1.0 - y.square)
    return (y.vector * (y.scale * factor * -2.0)).join(factor, factor * y.square)


def distances(queries: Value, keys: Value) -> Value:
    excess = (queries @ keys).op("Max", MIN_SQUARE)
    return (excess + 1.0 + (excess * (excess + 2.0)).op("Sqrt")).op("Log")
