"""Antiderivatives of force laws. They are continuous where a law has a kink or a jump."""

from functools import lru_cache

import sympy
from sympy import Expr, Symbol

from mechsolve.algebra.functions import (
    FUNCTION_NAMES,
    Larger,
    LogCosh,
    Magnitude,
    Sign,
    Smaller,
    our_sympy,
    plain_sympy,
)
from mechsolve.algebra.sums import (
    ZERO,
    Sum,
    hold,
    inside,
    is_root,
    power_of,
    sort_key,
    symbol,
    symbols_in,
    total,
)
from mechsolve.algebra.switches import SWITCHES, argument, branch, switches
from mechsolve.algebra.tidy import size, tidy
from mechsolve.algebra.zero import exactly_zero


class NoPrimitive(ArithmeticError):
    """None was found in the functions that a problem file can hold."""


def primitive(value: Sum, x: Symbol) -> Sum:
    """With any constant of integration."""
    value = _opened(_unclamped(_opened(value, x), x), x)
    smooth = total(term for term in value if not switches(term, [x]))
    switching = (_piecewise(term, x) for term in value - smooth)
    return _smooth(smooth, x) + total(switching)


def from_zero(found: Sum, x: Symbol) -> Sum:
    """Less its value at x = 0, unless that is infinite or depends on the sign of a parameter."""
    try:
        start = _at_zero(found, x)
    except ZeroDivisionError:
        return found
    return found - total(term for term in start if not term.expr.has(*SWITCHES))


def _at_zero(value: Sum, x: Symbol) -> Sum:
    """An exponent that is a parameter is taken to be positive."""
    return value.at_zero([x]).rewrite(lambda a, _: ZERO if a.is_Pow and a.base == 0 else None)


def _opened(value: Sum, x: Symbol) -> Sum:
    """Powers of a bracket that is linear in x integrate as they stand."""
    kept = total(term for term in value if _by_substitution(term, x) is not None)
    return kept + (value - kept).opened([x])


def _unclamped(value: Sum, x: Symbol) -> Sum:
    """max(low, min(high, u)) is u, less what lies beyond either limit."""

    def split(atom: Expr, power: int) -> Sum | None:
        other = {Larger: Smaller, Smaller: Larger}.get(type(atom))
        if other is None:
            return None
        limit, inner = sorted(atom.args, key=lambda part: x in part.free_symbols)
        if inner.func is not other or x in limit.free_symbols:
            return None
        opposite, u = sorted(inner.args, key=lambda part: x in part.free_symbols)
        if x in opposite.free_symbols:
            return None
        low, high = (limit, opposite) if other is Smaller else (opposite, limit)
        return (Sum.of(u) - Larger(u - high, 0) + Larger(low - u, 0)) ** power

    return value.rewrite(split)


def _piecewise(term: Sum, x: Symbol) -> Sum:
    """Each side of the first switch is integrated from there, in y, the switch's own test."""
    calls = [call for call in switches(term, [x]) if not argument(call).diff(x).has([x])]
    calls = [call for call in calls if argument(call).diff(x)]
    if not calls:
        raise NoPrimitive
    test, sides = argument(calls[0]), [term, term]
    slope = hold(test.diff(x))
    for call in calls:
        # Switches at one point go together, as in sgn s |s/a|, where the scale a is positive.
        ratio = argument(call).diff(x) / slope
        if call == calls[0] or (len(ratio) == 1 and exactly_zero(argument(call) - ratio * test)):
            way = -1 if call != calls[0] and ratio.negative else 1
            sides = [branch(sides[0], call, way), branch(sides[1], call, -way)]
    y = symbol(f"{x}_")
    change = {x: (Sum.of(y) - test.at_zero([x])) / slope}
    above, below = (Sum.of(side.subs(change).expr) for side in sides)

    def area(law: Sum, end: Expr) -> Sum:
        found = primitive(law, y)
        return (found - _at_zero(found, y)).subs({y: Sum.of(end)}) / slope

    ahead, behind = Larger(test.expr, 0), Smaller(test.expr, 0)
    mirrored = Sum.of(below.subs({y: -Sum.of(y)}).expr)
    if not (above + mirrored).opened():
        return primitive(above, y).subs({y: Sum.of(Magnitude(test.expr))}) / slope
    if not (above - mirrored).opened():
        return area(above, Magnitude(test.expr)) * Sign(test.expr)
    if not below or not above or not all(_is_polynomial(side, x) for side in sides):
        return area(above, ahead) - area(mirrored, Larger((-test).expr, 0))
    # One side's law holds throughout, with a correction on the other.
    if size(sides[0].part_with([x])) > size(sides[1].part_with([x])):
        return primitive(sides[0], x) + area((below - above).opened(), behind)
    return primitive(sides[1], x) + area((above - below).opened(), ahead)


def _is_polynomial(value: Sum, x: Symbol) -> bool:
    return bool(plain_sympy(value.expr).is_polynomial(x))


def _smooth(value: Sum, x: Symbol) -> Sum:
    found = {term: _by_substitution(term, x) for term in value}
    rest = total(term for term, part in found.items() if part is None)
    return total(part for part in found.values() if part is not None) + _by_sympy(rest, x)


def _by_substitution(term: Sum, x: Symbol) -> Sum | None:
    """Of a constant times f(u) du/dx, where f is a power, an exponential or a tangent."""
    if x not in term.symbols:
        return term * x
    if switches(term, [x]):
        return None
    (monomial,) = term.terms
    for atom, power in sorted(monomial, key=lambda factor: sort_key(factor[0])):
        if x not in symbols_in(atom):
            continue
        for inner, outer in _substitutions(atom, power, x):
            if slope := tidy(inner.diff(x)):
                factor = term / power_of(atom, power) / hold(slope)
                if not factor.has([x]):
                    return factor * outer
    return None


def _substitutions(atom: Expr, power: int, x: Symbol) -> list[tuple[Sum, Sum]]:
    """Each is u, and the integral of the atom's power with respect to u."""
    if isinstance(atom, sympy.exp):
        return [(inside(atom), power_of(atom, power) / power)]
    if atom.is_Pow and x not in atom.exp.free_symbols:
        exponent = Sum.of(atom.exp) * power + 1
        if not exponent:
            return [(inside(atom), Sum.of(sympy.log(Magnitude(atom.base))))]
        raised = power_of(atom, power + 2) if is_root(atom) else Sum.of(atom.base**exponent.expr)
        return [(inside(atom), raised / exponent)]
    if power == -1:
        return [(power_of(atom), Sum.of(sympy.log(Magnitude(power_of(atom).opened().expr))))]
    found = [(power_of(atom), power_of(atom, power + 1) / (power + 1))]
    if power == 1 and isinstance(atom, sympy.tanh):
        found.append((inside(atom), Sum.of(LogCosh(*atom.args))))
    return found


@lru_cache(256)
def _by_sympy(value: Sum, x: Symbol) -> Sum:
    """Its general algorithm can run for minutes, so its only roots are of short quadratics."""
    if not value:
        return ZERO
    plain = plain_sympy(value.expr)
    for power in plain.atoms(sympy.Pow):
        simple = power.base.is_polynomial(x) and sympy.degree(power.base, x) <= 2
        if not (power.exp.is_Integer or (simple and len(power.base.free_symbols) <= 3)):
            raise NoPrimitive
    found = sympy.integrate(plain, x, conds="none").replace(
        sympy.asinh, lambda u: sympy.log(u + sympy.sqrt(u**2 + 1))
    )
    # SymPy's logarithms may be of a negative number.
    found = our_sympy(
        found.replace(sympy.log, lambda u: sympy.log(u if u.is_positive else Magnitude(u)))
    )
    unknown = any(type(call) not in FUNCTION_NAMES for call in found.atoms(sympy.Function))
    if unknown or found.has(sympy.Integral, sympy.RootSum, sympy.I):
        raise NoPrimitive
    return Sum.of(found)
