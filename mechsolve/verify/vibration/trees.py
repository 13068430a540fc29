"""The small motions of a planar tree: from Newton and Euler's equations, against Lagrange's."""

from collections.abc import Mapping

from sympy import Symbol

from mechsolve.derive.derivation import Derivation
from mechsolve.derive.governing import governing, sliding_friction
from mechsolve.simulate.isolator import Isolator
from mechsolve.simulate.statics import FormulaStatics
from mechsolve.verify.vibration.slopes import check_linear
from mechsolve.verify.vibration.solution import (
    Solved,
    has_nonlinear_damping,
    requested,
    small_motions,
)


def of_tree(
    derivation: Derivation, start: Mapping[Symbol, float] | None, needed: bool = False
) -> Solved | None:
    mechanism, relations = derivation.mechanism, derivation.newton_euler.relations
    if (request := requested(mechanism, needed)) is None:
        return None
    dependent = {q: relations[q] for q in mechanism.dependent}
    statics = FormulaStatics(governing(derivation), request, dependent)
    sliding, lagrange = sliding_friction(derivation), derivation.lagrange.rows
    rows = [lagrange[q].equation.residual.subs(sliding) for q in mechanism.independent]
    return small_motions(
        statics,
        lambda about, _: check_linear(rows, mechanism.time_functions, about),
        start if mechanism.initial else None,
        has_nonlinear_damping(mechanism),
        "harmonic" in (mechanism.find or ()),
        Isolator(mechanism, lambda _: relations),
    )
