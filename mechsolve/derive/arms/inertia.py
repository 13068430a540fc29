"""Inertia tensors of uniform solids, by integration over them."""

from functools import cache
from math import lcm, prod
from typing import NamedTuple

import sympy
from sympy import Expr, Symbol

from mechsolve.algebra.functions import plain_sympy
from mechsolve.algebra.spatial import IDENTITY, NULL, Matrix, Vector
from mechsolve.algebra.sums import ZERO, Sum, hold, symbol
from mechsolve.algebra.trig import sum_angle_form
from mechsolve.model.solids import Solid

# The trailing mark keeps them apart from the author's names.
X, Y, Z, RADIUS, ANGLE = (symbol(f"{name}_") for name in ("x", "y", "z", "r", "phi"))


class Region(NamedTuple):
    point: Vector  # in the variables of integration
    weight: Sum  # what multiplies their differentials
    limits: list[tuple[Symbol, Sum, Sum]]  # the innermost first

    def integral(self, integrand: Sum) -> Sum:
        """Each term is a product of functions of one variable, so its integral is a product."""
        found = ZERO
        for term in (integrand * self.weight).opened():
            rest = term.expr
            parts = []
            for variable, low, high in self.limits:
                rest, own = rest.as_independent(variable, as_Add=False)
                parts.append(_integral(own, variable, low, high))
            found += Sum.of(sympy.expand(rest * prod(parts)))
        return found

    @property
    def extent(self) -> Sum:
        """The volume, or the length of a rod or a hoop."""
        return self.integral(Sum.of(1))


@cache
def _integral(integrand: Expr, variable: Symbol, low: Sum, high: Sum) -> Expr:
    if variable == ANGLE:
        # Over a whole turn, only the mean of a product of sines and cosines is left.
        return (
            sum_angle_form(Sum.of(integrand)).expr.as_independent(variable, as_Add=True)[0]
            * high.expr
        )
    primitive = sympy.Poly(integrand, variable).integrate().as_expr()
    upper, lower = (primitive.subs(variable, plain_sympy(end.expr)) for end in (high, low))
    return upper - lower


def region(solid: Solid) -> Region:
    names = (X, Y, Z)
    spans = [(name, -edge / 2, edge / 2) for name, edge in zip(names, solid.size, strict=True)]
    if solid.shape == "box":
        return Region(Vector(*map(Sum.of, names)), Sum.of(1), spans)
    along = IDENTITY[solid.axis] * names[solid.axis]
    if solid.shape == "rod":
        return Region(along, Sum.of(1), [spans[solid.axis]])
    first, second = (IDENTITY[(solid.axis + k) % 3] for k in (1, 2))
    outward = first * sympy.cos(ANGLE) + second * sympy.sin(ANGLE)
    around = ANGLE, ZERO, Sum.of(2 * sympy.pi)
    if solid.shape == "hoop":
        return Region(outward * solid.radius, solid.radius, [around])
    limits = [(RADIUS, solid.bore, solid.radius), around, spans[solid.axis]]
    return Region(along + outward * RADIUS, Sum.of(RADIUS), limits)


def second_moments(solid: Solid, about: Vector = NULL) -> Matrix:
    """The integrals of xx, xy and the rest over the mass, measured from a point."""
    body = region(solid)
    lever, extent = body.point - about, body.extent

    def over_mass(integrand: Sum) -> Sum:
        mean = sympy.cancel(body.integral(integrand).expr / extent.expr)
        return solid.mass * Sum.of(sympy.expand(mean))

    return Matrix(*((lever * part).map(over_mass) for part in lever))


def collected(value: Sum) -> Sum:
    """As one product, with no fraction inside its bracket: m (3R² + H²)/12."""
    below = lcm(*(c.denominator for c in value.opened().terms.values()))
    return hold(value.opened() * below) / below


def tensor(moments: Matrix) -> Matrix:
    trace = moments.x.x + moments.y.y + moments.z.z
    return (IDENTITY * trace + moments * -1).map(collected)


def shift(mass: Sum, offset: Vector) -> Matrix:
    """What the parallel-axis theorem adds: m (pᵀp 1 − p pᵀ)."""
    outer = Matrix(*(offset * part for part in offset))
    return (IDENTITY * offset.dot(offset) + outer * -1).map(lambda entry: entry.opened() * mass)
