"""Reads a printed formula as a student would, and works out its value.

It shares nothing with the code that laid the formula out, so it is a second opinion on that too.
"""

import cmath
import math
from collections import ChainMap
from collections.abc import Callable, Iterable, Mapping
from functools import reduce
from typing import Any, NamedTuple

import mpmath
import numpy as np
from sympy import Expr, Symbol

from mechsolve.algebra.numeric import term_values
from mechsolve.algebra.sums import Sum
from mechsolve.algebra.vectors import Vec
from mechsolve.document import mathematics as m
from mechsolve.numerics.overflow import GROWING, LARGE, WIDE

Point = Mapping[Symbol, float]

_TRIGONOMETRIC = ("sin", "cos", "tan")
_OTHERS = ("asin", "acos", "atan", "atan2", "log", "exp", "sinh", "cosh", "tanh")
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{name: getattr(math, name) for name in _TRIGONOMETRIC + _OTHERS},
    **{name: WIDE[name] for name in GROWING},
    "sign": np.sign,
    "step": lambda x: float(x >= 0),
    "min": lambda *parts: np.min(parts),
    "max": lambda *parts: np.max(parts),
    "det": lambda block: np.linalg.det(np.atleast_2d(block)),
    "trace": np.trace,
    "rank": lambda block: np.linalg.matrix_rank(block, 1e-9 * np.max(np.abs(block))),
    "diag": lambda *entries: np.diag(entries),
}


class Misprint(Exception):
    """A formula that is wrong whatever its letters stand for."""


class Reading(NamedTuple):
    value: Any  # a number; or an array of two dimensions, in which a vector is a column
    size: float  # of the terms that made it, against which rounding is judged


def read(node: m.Math, point: Point) -> Reading:
    """A part may be past the range of floats, as e^(1000 (3 − t)) is before a blow at t = 3."""
    reading = _read(node, point)
    if isinstance(reading.size, mpmath.mpf) or isinstance(reading.value, mpmath.mpf):
        return Reading(*(_narrowed(part) for part in reading))
    return reading


def _narrowed(value: Any) -> Any:
    return float(value) if isinstance(value, mpmath.mpf) and abs(value) < 1e60 else value


def _read(node: m.Math, point: Point) -> Reading:
    match node:
        case m.Name() | m.Derivative() | m.Summation() | m.OverMass() | m.Segment():
            if node.means is None:
                raise Misprint(f"nothing says what {node} stands for")
            return meant(node.means, point)
        case m.Number():
            _require_rounded(node)
            return Reading(node.value, abs(node.value))
        case m.Terms(terms):
            return _sum(terms, point)
        case m.Product(factors, join):
            _require_closed(factors)
            readings = [read(factor, point) for factor in factors]
            return reduce(lambda first, second: _product(first, second, join), readings)
        case m.Quotient(top, bottom, bar):
            if bar == m.Bar.SLASH:
                _require_closed((top, bottom))
            above, below = read(top, point), read(bottom, point)
            return Reading(above.value / below.value, above.size / abs(below.value))
        case m.Power(base, exponent):
            _require_closed((base,))
            return _power(read(base, point), read(exponent, point).value)
        case m.Root(content):
            return _power(read(content, point), 0.5)
        case m.Transposed(content):
            value, size = read(content, point)
            return Reading(np.transpose(value), size)
        case m.Absolute(content):
            value, size = read(content, point)
            return Reading(float(np.linalg.norm(value)), size)
        case m.InUnits(content, exponent):
            (value, size), factor = read(content, point), 10.0**exponent * node.scale
            return Reading(value * factor, size * factor)
        case m.Skew(content):
            value, size = read(content, point)
            return Reading(np.cross(np.eye(3), value.ravel()), size)
        case m.Around(content):
            return read(content, point)
        case m.Call():
            return _call(node, point)
        case m.Listed(entries):
            return _assembled([[read(entry, point)] for entry in entries])
        case m.Matrix(rows):
            return _assembled([[read(entry, point) for entry in row] for row in rows])
        case m.Integral(m.Integral()):
            return _multiple_integral(node, point)
        case m.Integral():
            return _integral(node, point)
    raise TypeError(f"no way to read {node!r}")


def meant(means: m.Meaning, point: Point) -> Reading:
    """The value of what a letter stands for."""
    if isinstance(means, Reading):
        return means
    if isinstance(means, Sum | Expr):
        terms = term_values(Sum.of(means), point)
        return Reading(sum(terms, 0.0), sum(map(abs, terms)))
    if isinstance(means, Vec):
        return meant([means.x, means.y, 0], point)
    if isinstance(means, np.ndarray) and means.dtype != object:
        return _reading(means.reshape(-1, 1) if means.ndim < 2 else means, _largest(means))
    if isinstance(means, Iterable):
        rows = [
            row if isinstance(row, Iterable) and not isinstance(row, Sum) else [row]
            for row in means
        ]
        return _assembled([[meant(entry, point) for entry in row] for row in rows])
    if callable(means):
        return meant(means(point), point)
    return Reading(means if isinstance(means, complex) else float(means), float(abs(means)))


def entry_of(marks: str) -> tuple[int, int]:
    """The row and the column, counted from 0, that a subscript such as 12 or 1,12 points to."""
    row, column = marks.split(",") if "," in marks else tuple(marks)
    return int(row) - 1, int(column) - 1


def _largest(value: Any) -> float:
    return float(np.max(np.abs(value), initial=0))


def _reading(value: Any, size: float) -> Reading:
    """A matrix of one entry is a number."""
    return Reading(value.item() if np.size(value) == 1 and np.ndim(value) else value, size)


def _require_rounded(number: m.Number) -> None:
    printed = float(f"{number.digits}e{number.exponent or 0}")
    exact = number.value / number.scale
    last_place = (
        10.0 ** (math.floor(math.log10(abs(printed))) + 1 - number.figures) if printed else 0
    )
    if not abs(printed - exact) <= 0.501 * last_place:
        raise Misprint(f"{exact:.12g} is printed as {printed:.12g}")


def _require_closed(operands: Iterable[m.Math]) -> None:
    if any(isinstance(operand, m.Terms) for operand in operands):
        raise Misprint("a sum has lost its brackets")


def _sum(terms: tuple[m.Term, ...], point: Point) -> Reading:
    """Of ± and ∓ the upper sign is read."""
    _require_closed(term.size for term in terms)
    parts = [read(term.size, point) for term in terms]
    if len({np.shape(part.value) for part in parts if part.size}) > 1:
        raise Misprint("terms of different shapes are added")
    values = (p.value if t.sign in "+±" else -p.value for t, p in zip(terms, parts, strict=True))
    return Reading(sum(values), sum(part.size for part in parts))


def _product(first: Reading, second: Reading, join: m.Join) -> Reading:
    a, b, size = first.value, second.value, first.size * second.size
    if not (np.ndim(a) and np.ndim(b)):
        return Reading(a * b, size)
    if join == m.Join.TIMES and a.shape == b.shape == (3, 1):
        return Reading(np.cross(a, b, axis=0), size)
    left = a.T if join == m.Join.DOT else a
    if left.shape[1] != b.shape[0]:
        raise Misprint(f"matrices of the shapes {a.shape} and {b.shape} are multiplied")
    return _reading(left @ b, max(size, _largest(abs(left) @ abs(b))))


def _power(base: Reading, exponent: Any) -> Reading:
    value: Any
    if np.ndim(base.value):
        value = np.linalg.matrix_power(base.value, round(exponent))
        return Reading(value, _largest(value))
    if isinstance(exponent, complex) or isinstance(base.value, complex):
        value = cmath.exp(exponent * cmath.log(base.value))
        return Reading(value, abs(value))
    # A root's radicand may cancel to a rounding error below zero.
    cancelled = exponent > 0 and -1e-13 * base.size < base.value < 0
    if base.value > 0 and exponent * math.log(base.value) > LARGE:
        value = WIDE["exp"](exponent * mpmath.log(base.value))
    else:
        value = math.pow(0 if cancelled else base.value, exponent)
    return Reading(value, base.size**exponent if 0 < exponent <= 1 else abs(value))


def _call(node: m.Call, point: Point) -> Reading:
    _require_closed((node.argument,))
    inner = node.argument.content if type(node.argument) is m.Fence else node.argument
    parts = [
        read(part, point) for part in (inner.entries if isinstance(inner, m.Listed) else [inner])
    ]
    value = _FUNCTIONS[node.function](*(part.value for part in parts))
    size = _largest(value) if np.ndim(value) else abs(value)
    if node.function in _TRIGONOMETRIC:
        size = max(size, min(parts[0].size, 1.0))
    elif node.function == "det":
        size = float(np.prod(np.linalg.norm(np.atleast_2d(parts[0].value), axis=1)))
    return Reading(value**node.power, size**node.power)


def _assembled(rows: list[list[Reading]]) -> Reading:
    size = max(entry.size for row in rows for entry in row)
    if not any(np.ndim(entry.value) for row in rows for entry in row):
        return _reading(np.array([[entry.value for entry in row] for row in rows]), size)
    # Among blocks, a 0 fills its place.
    blocks = [[np.atleast_2d(entry.value) for entry in row] for row in rows]
    heights = [max(block.shape[0] for block in row) for row in blocks]
    widths = [max(block.shape[1] for block in column) for column in zip(*blocks, strict=True)]
    filled = [
        [b if b.any() else np.zeros((height, wide)) for b, wide in zip(row, widths, strict=True)]
        for row, height in zip(blocks, heights, strict=True)
    ]
    return Reading(np.block(filled), size)


def _integral(node: m.Integral, point: Point) -> Reading:
    from scipy.integrate import quad

    variable = Sum.of(node.variable.means).lone_symbol

    def integrand(value: float) -> Reading:
        return read(node.integrand, ChainMap({variable: value}, point))  # type: ignore[arg-type]

    lower, upper = read(node.lower, point).value, read(node.upper, point).value
    size = abs(upper - lower) * max(integrand(x).size for x in np.linspace(lower, upper, 7)[1:-1])
    value, *_ = quad(
        lambda x: integrand(x).value,
        lower,
        upper,
        epsabs=1e-12 * size,
        epsrel=1e-11,
        limit=200,
        full_output=1,
    )
    return Reading(value, size)


def _multiple_integral(node: m.Math, point: Point) -> Reading:
    """By Gauss's rule, for polynomials of up to the seventh degree and for sines over one turn."""
    if not isinstance(node, m.Integral):
        return read(node, point)
    variable = Sum.of(node.variable.means).lone_symbol
    calls = (part for part in node.walk() if isinstance(part, m.Call))
    count = 12 if any(node.variable in call.walk() for call in calls) else 4
    lower, upper = read(node.lower, point).value, read(node.upper, point).value
    value = size = 0.0
    half = (upper - lower) / 2
    for place, weight in zip(*np.polynomial.legendre.leggauss(count), strict=True):
        at = ChainMap({variable: lower + half * (1 + place)}, point)  # type: ignore[arg-type]
        inner = _multiple_integral(node.integrand, at)
        value, size = value + weight * half * inner.value, size + weight * abs(half) * inner.size
    return Reading(value, size)
