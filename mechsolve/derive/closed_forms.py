"""Frequencies, mode shapes and undamped amplitudes as formulae, where those come out short."""

from collections.abc import Mapping, Sequence
from functools import cmp_to_key

import sympy
from sympy import Symbol

from mechsolve.algebra.known_signs import Signs
from mechsolve.algebra.linear import cofactor, determinant
from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.signs import tidy_root
from mechsolve.algebra.sums import ONE, ZERO, Sum, common_factor, hold, root, symbol, total
from mechsolve.algebra.tidy import clearing_factor, compact, simplest, size
from mechsolve.derive.linearization import LinearModel, Matrix

SQUARE = symbol("_square")  # of a frequency
MOST_FREEDOMS = 3
SHORT = 14  # the size of one formula

Values = Mapping[Symbol, float]


def dynamic_stiffness(model: LinearModel, square: Sum) -> Matrix:
    """K − ω²M"""
    rows = zip(model.stiffness, model.mass, strict=True)
    return [[k - m * square for k, m in zip(*row, strict=True)] for row in rows]


def is_small(model: LinearModel) -> bool:
    entries = (entry for row in (*model.mass, *model.stiffness) for entry in row)
    return 1 < len(model.mass) <= MOST_FREEDOMS and sum(map(size, entries)) <= 6 * SHORT


def squared_frequencies(model: LinearModel, values: Values) -> list[Sum] | None:
    """Every root of det(K − ω²M), ascending."""
    if not is_small(model):
        return None
    polynomial = compact(determinant(dynamic_stiffness(model, Sum.of(SQUARE))).opened())
    # With many symbols the roots are never short, and factoring is slow.
    if len(polynomial.atoms) > 7 or len(polynomial) > 8:
        return None
    roots: list[Sum] = []
    for factor in sympy.Mul.make_args(sympy.factor(polynomial.expr)):
        base, repeats = factor.as_base_exp()
        if SQUARE in base.free_symbols:
            roots += _roots(Sum.of(base), values, model.signs.at(values)) * int(repeats)
    short = len(roots) == len(model.mass) and all(_length(own) <= SHORT for own in roots)
    return sorted(roots, key=lambda own: evaluate(own, values)) if short else None


def in_fixed_order(model: LinearModel, squares: Sequence[Sum]) -> list[Sum]:
    """Ascending where that is known, and else as their symbols come in the matrices."""
    entries = [entry for row in (*model.mass, *model.stiffness) for entry in row]

    def places(square: Sum) -> list[list[bool]]:
        return sorted([name not in entry.symbols for entry in entries] for name in square.symbols)

    def compare(first: Sum, second: Sum) -> int:
        return model.signs.of(first - second) or 0

    return sorted(sorted(squares, key=places), key=cmp_to_key(compare))


def _roots(polynomial: Sum, values: Values, signs: Signs) -> list[Sum]:
    slope = polynomial.diff(SQUARE)
    c, b, a = polynomial.at_zero([SQUARE]), slope.at_zero([SQUARE]), slope.diff(SQUARE) / 2
    if not a:
        return [simplest(-c / b, signs.given)]
    discriminant = (b**2 - a * c * 4).opened()
    if a.has([SQUARE]) or len(discriminant) > SHORT or evaluate(discriminant, values) < 0:
        return []
    spread = tidy_root(discriminant, signs)
    return [simplest((spread * sign - b) / a / 2, signs.given) for sign in (-1, 1)]


def _length(value: Sum) -> int:
    """With what stands under roots."""
    return (
        size(value)
        + sum(
            size(Sum.of(power.base))
            for power in value.expr.atoms(sympy.Pow)
            if power.exp.q == 2 and power.free_symbols
        )
        * 2
    )


def mode_shape(model: LinearModel, square: Sum, values: Values) -> list[Sum] | None:
    """Scaled to make the first coordinate that moves 1. Any row's cofactors give it."""
    matrix, shapes = dynamic_stiffness(model, square), []
    given = model.signs.at(values).given
    for row in range(len(matrix)):
        parts = [simplest(cofactor(matrix, row, j).opened(), given) for j in range(len(matrix))]
        if first := next(filter(None, parts), None):
            shapes.append([simplest(part / first, given) for part in parts])
    shape = min(shapes, key=lambda parts: sum(map(_length, parts)), default=None)
    return shape if shape and all(_length(part) <= SHORT for part in shape) else None


def one_mode(model: LinearModel, signs: Signs, whole: bool = False) -> tuple[Sum, Sum]:
    """ω_n and ζ of one freedom. If the stiffness is kept `whole`, no root is taken apart."""
    ((mass,),), ((damping,),), ((stiffness,),) = model.mass, model.damping, model.stiffness
    signs = signs.assuming([stiffness, mass])
    frequency = root(hold(stiffness) / mass) if whole else tidy_root(stiffness / mass, signs)
    if not damping:
        return frequency, ZERO
    product = simplest(hold(stiffness) * hold(mass), signs.given)
    return frequency, hold(damping) / (root(product) if whole else tidy_root(product, signs)) / 2


def frequency_polynomial(model: LinearModel, longest: int) -> tuple[list[Sum], Sum] | None:
    """The coefficients of det(K − ω²M) by rising powers of ω², and the factor taken out of them."""
    polynomial = compact(determinant(dynamic_stiffness(model, Sum.of(SQUARE))))
    if size(polynomial) > longest:
        return None
    shared = common_factor(polynomial).subs({SQUARE: ONE})
    shared *= (-1) ** (len(model.mass) + shared.negative)
    polynomial, coefficients = polynomial / shared, []
    for power in range(len(model.mass) + 1):
        coefficients.append(simplest(polynomial.at_zero([SQUARE]), {}))
        polynomial = polynomial.diff(SQUARE) / (power + 1)
    return coefficients, shared


def one_response(
    model: LinearModel, frequency: Sum, force: Sequence[Sum], signs: Signs
) -> tuple[Sum, tuple[Sum, Sum]]:
    """X = |f|/√((k − mω²)² + (cω)²); and those two parts, times one positive factor."""
    omega = hold(frequency)
    real = model.stiffness[0][0] - hold(model.mass[0][0]) * omega**2
    imaginary = hold(model.damping[0][0]) * omega
    scale = clearing_factor(real, imaginary)
    scale = scale * sign if (sign := signs.of(scale)) else ONE
    real, imaginary = hold(real * scale), imaginary * scale

    def length(x: Sum, y: Sum) -> Sum:
        return root(hold(x) ** 2 + hold(y) ** 2) if x and y else signs.magnitude(hold(x or y))

    return length(*force) * scale / length(real, imaginary), (real, imaginary)


def undamped_amplitudes(
    model: LinearModel, frequency: Sum, forcing: Sequence[Sum]
) -> tuple[list[Sum], Sum] | None:
    """By Cramer's rule: each coordinate's numerator, and the determinant below them all."""
    if not is_small(model) or any(map(any, model.damping)):
        return None
    matrix = [list(map(hold, row)) for row in dynamic_stiffness(model, hold(frequency) ** 2)]
    numerators = [
        total(cofactor(matrix, row, column) * hold(force) for row, force in enumerate(forcing))
        for column in range(len(matrix))
    ]
    return numerators, determinant(matrix)
