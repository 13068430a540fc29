"""A tilted equilibrium or steady motion in closed form, such as cos θ = g/(RΩ²)."""

from collections.abc import Mapping
from typing import NamedTuple

import sympy
from sympy import Expr, Symbol

from mechsolve.algebra.linear import determinant
from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.sums import Sum, hold, product, symbol
from mechsolve.algebra.tidy import compact, shortest, size
from mechsolve.derive.linearization import LinearModel

LONGEST_ROW, LONGEST_FORMULA = 30, 24  # sizes beyond which numbers say more than a formula
_COS, _SIN, _ROOT = map(symbol, ("_cos", "_sin", "_root"))
_WAVES = {_COS: sympy.cos, _SIN: sympy.sin}


class Tilt(NamedTuple):
    angle: Symbol  # the equilibrium's own, such as θ_e
    factored: Sum  # the static equation, as a product that is zero
    function: str  # cos, sin or tan
    value: Sum  # of that function of the angle
    square: Sum | None  # of the one natural frequency


def tilt_of(model: LinearModel, values: Mapping[Symbol, float]) -> Tilt | None:
    """Where one angle has one static equation, with a factor that is linear in its sine or cosine.

    `values` holds that angle too, and so picks the factor.
    """
    unknown = [v.lone_symbol for v in model.point.values() if v.symbols - model.solved.keys()]
    rows = [row for rest in model.statics if (row := rest.subs(model.point).subs(model.solved))]
    if len(unknown) != 1 or (angle := unknown[0]) is None:
        return None
    rows = [row for row in rows if row.opened().has([angle])]
    if len(rows) != 1 or size(rows[0]) > LONGEST_ROW:
        return None
    if (static := _polynomial(rows[0], angle)) is None:
        return None

    def restored(value: Expr) -> Sum:
        return Sum.of(value.xreplace({name: wave(angle) for name, wave in _WAVES.items()}))

    for kept, other in ((_COS, _SIN), (_SIN, _COS)):
        factors = sympy.Mul.make_args(sympy.factor(_reduced(static, other)))
        for factor in factors:
            if (found := _solved(factor, kept, other)) is None:
                continue
            function, value = found[0], _short(found[1])
            wanted = evaluate(Sum.of(getattr(sympy, function)(angle)), values)
            if size(value) > LONGEST_FORMULA or abs(evaluate(value, values) - wanted) > 1e-8:
                continue
            square = None if function == "tan" else _square(model, angle, kept, other, found[1])
            factored = product(
                hold(compact(restored(part))) for part in factors if part.has(kept, other)
            )
            return Tilt(angle, factored, function, value, square)
    return None


def _polynomial(value: Sum, angle: Symbol) -> Expr | None:
    """In the angle's cosine and sine; None if the angle stands anywhere else."""
    found = sympy.expand_trig(value.opened().expr)
    found = found.xreplace({wave(angle): name for name, wave in _WAVES.items()})
    return found if not found.has(angle) and found.is_polynomial(*_WAVES) else None


def _reduced(polynomial: Expr, wave: Symbol) -> Expr:
    """With no square of this wave."""
    return sympy.rem(sympy.expand(polynomial), _COS**2 + _SIN**2 - 1, wave)


def _solved(factor: Expr, kept: Symbol, other: Symbol) -> tuple[str, Expr] | None:
    if not factor.has(kept) or sympy.Poly(factor, kept, other).total_degree() != 1:
        return None
    constant = factor.subs({kept: 0, other: 0})
    if not factor.has(other):
        return _WAVES[kept].__name__, -constant / factor.diff(kept)
    return None if constant else ("tan", -factor.diff(_COS) / factor.diff(_SIN))


def _square(
    model: LinearModel, angle: Symbol, kept: Symbol, other: Symbol, value: Expr
) -> Sum | None:
    """Of one coordinate, K/M. Of two, if the other is cyclic: det(Ms² + Cs + K) = s²(as² + b)."""
    count, s = len(model.mass), Sum.of(_ROOT)
    entries = (
        entry for m in (model.mass, model.damping, model.stiffness) for r in m for entry in r
    )
    if count > 2 or sum(map(size, entries)) > 3 * LONGEST_ROW:
        return None
    matrix = [
        [m * s**2 + c * s * (count - 1) + k for m, c, k in zip(*row, strict=True)]
        for row in zip(model.mass, model.damping, model.stiffness, strict=True)
    ]
    if (whole := _polynomial(determinant(matrix).subs(model.solved), angle)) is None:
        return None
    a, damping, b, *rest = sympy.Poly(_reduced(whole, other), _ROOT).all_coeffs()
    square = sympy.cancel(b / a).subs(kept, value)
    if damping or any(rest) or square.has(other):
        return None
    found = _short(square)
    return found if size(found) <= LONGEST_FORMULA else None


def _short(value: Expr) -> Sum:
    factored = sympy.factor(value)
    parts = (hold(Sum.of(base)) ** int(n) for base, n in _powers(factored))
    return shortest(Sum.of(sympy.expand(factored)), compact(product(parts)))


def _powers(value: Expr) -> list[tuple[Expr, Expr]]:
    pairs = (factor.as_base_exp() for factor in sympy.Mul.make_args(value))
    return [(base, n) if n.is_Integer else (base**n, sympy.S.One) for base, n in pairs]
