"""Sines and cosines of sums: the sum-angle normal form, and the shortest way to write one."""

from collections import defaultdict
from collections.abc import Callable
from functools import lru_cache

import sympy
from sympy import Expr

from mechsolve.algebra.sums import (
    CACHE,
    HALF,
    ONE,
    ZERO,
    Monomial,
    Sum,
    inside,
    power_of,
    product,
    times,
    total,
)

PI = Sum.of(sympy.pi)
QUARTER = PI * HALF
_WAVES = (sympy.sin, sympy.cos)
_PI_MONOMIAL = next(iter(PI.terms))


@lru_cache(CACHE)
def quarter_turns(angle: Sum) -> tuple[Sum, int]:
    """Split an angle into the rest and a number of right angles, 0 to 3."""
    quarters = 2 * angle.terms.get(_PI_MONOMIAL, 0)
    if not quarters or quarters.denominator != 1:
        return angle, 0
    return angle - QUARTER * quarters, int(quarters) % 4


@lru_cache(CACHE)
def cos(angle: Sum) -> Sum:
    rest, quarters = quarter_turns(angle.opened())
    function = sympy.sin if quarters % 2 else sympy.cos
    sign = -1 if quarters in (1, 2) else 1
    if not rest.atoms or not all(atom.is_Symbol for atom in rest.atoms):
        return Sum.of(function(rest.expr)) * sign
    # All that SymPy would do with an angle of plain symbols, without its slow search for more.
    if rest.expr.could_extract_minus_sign():
        rest, sign = -rest, sign * (-1 if quarters % 2 else 1)
    return power_of(function(rest.expr, evaluate=False)) * sign


@lru_cache(CACHE)
def sin(angle: Sum) -> Sum:
    return cos(angle - QUARTER)


def is_wave(atom: Expr) -> bool:
    return isinstance(atom, _WAVES)


def sum_angle_form(value: Sum) -> Sum:
    """Turn products of sines and cosines into sums, which leaves at most one in each term."""
    return _for_each_polynomial(value, _linear)


def shortest_trig(value: Sum) -> Sum:
    """Apply sin² + cos² = 1 and the addition formulae wherever they save terms."""
    return _for_each_polynomial(value, _shortest) if len(value) > 1 else value


def _for_each_polynomial(value: Sum, change: Callable[[Sum], Sum]) -> Sum:
    """Each product of other factors multiplies a polynomial in sines and cosines."""
    groups = defaultdict(list)
    for monomial, coefficient in value.terms.items():
        rest, waves = _split(monomial)
        groups[rest].append((waves, coefficient))
    return Sum(
        [
            (times(rest, waves), coefficient)
            for rest, terms in groups.items()
            for waves, coefficient in change(Sum(terms)).terms.items()
        ]
    )


@lru_cache(CACHE)
def _split(monomial: Monomial) -> tuple[Monomial, Monomial]:
    waves = frozenset(factor for factor in monomial if factor[1] > 0 and is_wave(factor[0]))
    return monomial - waves, waves


@lru_cache(CACHE)
def _linear(waves: Sum) -> Sum:
    return total(_linear_monomial(monomial) * c for monomial, c in waves.terms.items())


@lru_cache(CACHE)
def _linear_monomial(monomial: Monomial) -> Sum:
    result = ONE
    for wave, power in monomial:
        for _ in range(power):
            result = total(_times_wave(m, wave) * c for m, c in result.terms.items())
    return result


@lru_cache(CACHE)
def _times_wave(monomial: Monomial, wave: Expr) -> Sum:
    """cos a cos b = (cos(a - b) + cos(a + b))/2, with a sine as a shifted cosine."""
    other = next((atom for atom, _ in monomial if is_wave(atom)), None)
    if other is None:
        return Sum([(monomial, 1)]) * power_of(wave)
    a, b = (inside(w) - (QUARTER if isinstance(w, sympy.sin) else ZERO) for w in (other, wave))
    return Sum([(monomial - {(other, 1)}, 1)]) * HALF * (cos(a - b) + cos(a + b))


@lru_cache(CACHE)
def _shortest(waves: Sum) -> Sum:
    if len(waves) == 1:
        return waves
    linear = _linear(waves)
    forms = [waves, _halved(linear, sympy.sin), _halved(linear, sympy.cos), linear]
    if len(linear) == 2:
        forms.append(_as_product(linear))
    return min(forms, key=lambda form: (len(form), sum(map(_degree, form.terms))))


def _degree(monomial: Monomial) -> int:
    """A double angle costs more than the product that it stands for."""
    return sum(3 if _half_angle(atom) is not None else power for atom, power in monomial)


@lru_cache(CACHE)
def _half_angle(atom: Expr) -> Sum | None:
    if is_wave(atom) and all(c % 2 == 0 for c in inside(atom).terms.values()):
        return inside(atom) * HALF
    return None


def _halved(linear: Sum, squared: type) -> Sum:
    """Write double angles as squares of the given function."""

    def halve(atom: Expr, power: int) -> Sum | None:
        half = _half_angle(atom)
        if half is None:
            return None
        if isinstance(atom, sympy.sin):
            return 2 * sin(half) * cos(half)
        return ONE - 2 * sin(half) ** 2 if squared is sympy.sin else 2 * cos(half) ** 2 - 1

    return linear.rewrite(halve)


def _as_product(linear: Sum) -> Sum:
    """Two waves of one size as a product, if that brings in no half angle."""
    phases, sizes = [], set()
    for monomial, c in sorted(linear.terms.items(), key=str):
        wave = next(iter(monomial))[0] if len(monomial) == 1 else None
        if wave is None or not is_wave(wave):
            return linear
        shift = (QUARTER if isinstance(wave, sympy.sin) else ZERO) + (PI if c < 0 else ZERO)
        phases.append(inside(wave) - shift)
        sizes.add(abs(c))
    halves = [(phases[0] + phases[1]) * HALF, (phases[0] - phases[1]) * HALF]
    whole = all(c % 1 == 0 for h in halves for c in quarter_turns(h)[0].terms.values())
    return product(map(cos, halves)) * 2 * sizes.pop() if whole and len(sizes) == 1 else linear
