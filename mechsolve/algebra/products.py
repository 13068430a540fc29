"""Factors of one term that a person would write as one."""

import sympy
from sympy import Expr

from mechsolve.algebra.functions import Larger, Magnitude, Sign, Smaller, Step
from mechsolve.algebra.sums import Sum, hold, inside, power_of, total

_MERGING = (sympy.exp, Step, Sign)


def factors_merged(value: Sum) -> Sum:
    """e^a e^b is e^(a + b), max(x, 0) step(x) is max(x, 0), and |x| sgn x is x."""
    if not any(isinstance(atom, _MERGING) for atom in value.atoms):
        return value
    return total(_switches_merged(_exponentials_merged(term)) for term in value)


def _exponentials_merged(term: Sum) -> Sum:
    (monomial,) = term.terms
    found = frozenset((atom, p) for atom, p in monomial if isinstance(atom, sympy.exp))
    if sum(abs(power) for _, power in found) < 2:
        return term
    exponent = total(inside(atom) * power for atom, power in found)
    return term / Sum([(found, 1)]) * sympy.exp(exponent.expr)


def _switches_merged(term: Sum) -> Sum:
    (monomial,) = term.terms
    above = {atom: power for atom, power in monomial if power > 0}
    for atom, power in above.items():
        if isinstance(atom, Step):
            idle = any(_ramp_of(other) == inside(atom).opened() for other in above)
            term *= power_of(atom, -power if idle else 1 - power)
        elif isinstance(atom, Sign) and power == 1 and Magnitude(*atom.args) in above:
            term *= hold(inside(atom)) / atom / Magnitude(*atom.args)
    return term


def _ramp_of(atom: Expr) -> Sum | None:
    """x, if the atom is a ramp that vanishes wherever x is negative, or a power of one."""
    if atom.is_Pow and atom.exp.is_positive:
        atom = atom.base
    if not isinstance(atom, Larger | Smaller) or 0 not in atom.args:
        return None
    return Sum.of(sum(atom.args) * (1 if isinstance(atom, Larger) else -1)).opened()
