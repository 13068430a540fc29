"""Time, and derivatives with respect to it."""

from collections.abc import Iterable

from sympy import Symbol

from mechsolve.algebra.sums import Sum, symbol, total
from mechsolve.algebra.vectors import Vec

TIME = symbol("t")


def dot(coordinate: Symbol) -> Symbol:
    return symbol(f"{coordinate.name}_dot")


def ddot(coordinate: Symbol) -> Symbol:
    return symbol(f"{coordinate.name}_ddot")


def with_rates(coordinates: Iterable[Symbol]) -> list[Symbol]:
    return [s for q in coordinates for s in (q, dot(q), ddot(q))]


def rate(value: Sum, coordinates: Iterable[Symbol]) -> Sum:
    """d/dt by the chain rule, through the coordinates, their rates and time itself."""
    return value.diff(TIME) + total(
        value.diff(q) * dot(q) + value.diff(dot(q)) * ddot(q) for q in coordinates
    )


def vector_rate(vector: Vec, coordinates: Iterable[Symbol]) -> Vec:
    """d/dt of m e(φ) is m' e(φ) + m φ' k × e(φ)."""
    moving = tuple(coordinates)
    turning = Vec((magnitude * rate(angle, moving), angle) for magnitude, angle in vector)
    return vector.map(lambda magnitude: rate(magnitude, moving)) + turning.left()


def define_with_rates(
    coordinate: Symbol, value: Sum, coordinates: Iterable[Symbol] = ()
) -> dict[Symbol, Sum]:
    """A coordinate and its two rates, given the coordinate as a function of time and others."""
    others = tuple(coordinates)
    speed = rate(value, others)
    return {coordinate: value, dot(coordinate): speed, ddot(coordinate): rate(speed, others)}
